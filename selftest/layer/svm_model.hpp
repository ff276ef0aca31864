#pragma once

// What a driver for a device with memory of its own would know about SVM. A CPU driver needs none of it, so the
// faults of such drivers are planted here.

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "selftest/layer/layer.hpp"

namespace clvet::layer {

struct SvmAllocation {
  char* start;
  size_t size;
  cl_svm_mem_flags flags;
};

/// Turns on the record that the next two functions read.
void track_svm_allocations();
std::vector<SvmAllocation> svm_allocations();
std::optional<SvmAllocation> svm_allocation_at(const void* pointer);

/// Bytes that can be put back as they were.
class Snapshot {
 public:
  Snapshot(void* start, size_t size) : start_(static_cast<char*>(start)), bytes_(start_, start_ + size) {}
  void restore() const { std::copy(bytes_.begin(), bytes_.end(), start_); }

 private:
  char* start_;
  std::vector<char> bytes_;
};

using SvmPointers = std::vector<const void*>;

struct Residency {
  /// Sets what a kernel remembers of a declaration.
  std::function<void(SvmPointers& remembered, const SvmPointers& declared)> declare =
      [](SvmPointers& remembered, const SvmPointers& declared) { remembered = declared; };
  bool clones_declarations = true;
};

/// A kernel's stores to an allocation are lost unless that is an argument or declared. Each launch waits for its
/// queue, so this suits only cases that hold nothing back.
void require_residency(const Residency& residency);

}  // namespace clvet::layer
