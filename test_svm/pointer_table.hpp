#pragma once

// A kernel that reaches memory only through a table of pointers.

#include "test_svm/allocation.hpp"

namespace clvet::svm {

/// The kernel `scramble_listed`, after all of write_scramble().
void write_scramble_listed(KernelSource& out);

/// Points to a random part of each target, and scrambles those parts. Declaring the targets is left to the caller.
class PointerTable {
 public:
  PointerTable(Fixture& fx, std::vector<Allocation*> targets);

  void set_as_argument_of(const Kernel& kernel) const;
  /// Launches the kernel as it is set, and compares every target with its model.
  void launch_and_check(const Kernel& kernel) const;

 private:
  Fixture& fx_;
  std::vector<Allocation*> targets_;
  std::vector<size_t> firsts_;
  Svm table_;
};

}  // namespace clvet::svm
