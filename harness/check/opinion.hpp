#pragma once

#include "harness/check/front_end.hpp"
#include "harness/check/oclgrind.hpp"
#include "harness/check/source_text.hpp"

namespace clvet::internal {

struct KernelFault {
  /// "a signed integer overflow".
  std::string kind;
  /// Lines of the source, and what else shows it.
  std::vector<std::string> evidence{};

  bool operator==(const KernelFault&) const = default;
};

/// What the referee makes of one test. Its lists are of sentences.
struct Opinion {
  /// Unoptimised, and so as the kernel is written.
  Simulation reference;
  std::vector<KernelFault> faults{};
  /// Why the kernel cannot be called sound, whatever the devices give.
  std::vector<std::string> reservations{};
  /// Why a device that differs need not be wrong.
  std::vector<std::string> latitude{};
  std::vector<std::string> notes{};
  bool has_checked_arithmetic = false;
  bool has_written_output = true;
};

/// Unless it is there already.
void add_fault(Opinion& opinion, KernelFault fault);
/// As a fault or, where Oclgrind is known to be mistaken at times, as a reservation.
void add_complaint(const Complaint& complaint, const SourceText& source, Opinion& opinion);
void add_warning(const Warning& warning, const SourceText& source, Opinion& opinion);

}  // namespace clvet::internal
