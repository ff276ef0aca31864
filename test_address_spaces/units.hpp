#pragma once

// Programs of two compiled units. Both come from the case's source, in which `UNIT` is 1 or 2. Without that macro
// the source must still build, since the harness builds it before the case runs.

#include "test_address_spaces/test_info.hpp"

namespace clvet::address_spaces {

struct Linking {
  /// The second unit goes into a library first.
  bool through_library = false;
  std::string compile_options{};
};

/// Only direct linking is in the quick tier.
Axis<Linking> linkings();

/// Skips the case if the device has no linker.
std::vector<Program> compile_units(Fixture& fx, const Linking& linking = {});
Program link_units(Fixture& fx, const std::vector<Program>& units, const std::string& options = "");

/// For a program that was built from the case's source alone, and not by a workbench.
Kernel kernel_in(const Workbench& bench, const Program& program, const std::string& name);

}  // namespace clvet::address_spaces
