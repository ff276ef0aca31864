#pragma once

// A program with a few variables that several kernels change, and the host's model of one copy of them.

#include "test_address_spaces/test_info.hpp"

namespace clvet::address_spaces {

/// Writes the kernels `$advance` and `$advance_in_callee`, which do the same.
void write_update_kernels(KernelSource& out);

class VariableModel {
 public:
  /// `owner` says in messages whose variables these are.
  explicit VariableModel(Fixture& fx, std::string owner = "the program");

  /// Enqueues a kernel that reports every variable and then changes it. `group` is 0 for the driver's choice.
  Event step(const Workbench& bench, const Kernel& kernel, const On& on, size_t group = 1, size_t offset = 0);
  Event step(const Workbench& bench, const Kernel& kernel) { return step(bench, kernel, {bench.queue()}); }
  /// Compares what all steps since the last check reported. Those on other queues must have finished.
  void check();

  /// The work-items of a step.
  static constexpr size_t items = 48;

 private:
  struct Report {
    size_t step;
    Buffer buffer;
    Words expected;
  };

  Fixture* fx_;
  std::string owner_;
  Words given_;
  Words cleared_;
  uint32_t steps_ = 0;
  std::vector<Report> reports_;
};

}  // namespace clvet::address_spaces
