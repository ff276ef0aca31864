#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clvet::internal {

enum class Phase { build, call, compare, exit };

enum class Symptom {
  /// A pass or a skip, or a result of clvet 0.1.
  none,
  wrong_data,
  out_of_bounds,
  /// A query, a status or a time.
  wrong_answer,
  /// A call that had to fail gave another code, or succeeded.
  wrong_code,
  /// A call that had to succeed did not.
  refused_call,
  refused_build,
  crash,
  hang,
  /// Trouble of the host's or of clvet's own.
  host,
};

/// Worst first.
enum class Severity { wrong_data, crash, refused, wrong_answer, invalid_use, advisory };

std::string_view name_of(Phase phase);
std::string_view name_of(Symptom symptom);
std::string_view name_of(Severity severity);
/// These throw std::invalid_argument for an unknown name.
Phase phase_named(std::string_view name);
Symptom symptom_named(std::string_view name);
Severity severity_named(std::string_view name);

/// What went wrong, as data. Grouping, reproducers, shrinking and the gate all go by it.
struct Cause {
  Symptom symptom = Symptom::none;
  Phase phase = Phase::compare;
  /// The call that failed or never returned, and the name of the code that it gave.
  std::string call{};
  std::string code{};
  /// What the check looked at, without its numbers.
  std::string subject{};
  /// Evidence from the driver, by which failures of different tests are one cause: a missing symbol, a compiler's
  /// error, a failed assertion, or the top frames of a crash.
  std::string signature{};

  /// Equal for the results that have this cause, in any run, with any seed and in any shard.
  std::string id{};
  /// An `error` has none, since it says nothing about the driver.
  std::optional<Severity> severity{};

  /// Whether the other went wrong in the same way, whichever test it is of.
  bool is_like(const Cause& other) const;
  /// As a baseline's note has it: "wrong-data", "build-crash", "clCreatePipe=CL_SUCCESS". It leaves the signature
  /// out, since that changes whenever the driver is rebuilt.
  std::string in_baseline() const;
};

}  // namespace clvet::internal
