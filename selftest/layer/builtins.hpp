#pragma once

// Built-ins supplied in OpenCL C, for drivers that lack them and as a place to plant faults.

#include <string>

namespace clvet::layer {

/// Puts text before the source of every program. A later prelude comes before an earlier one.
void add_prelude(const std::string& prelude);

/// Every async copy function, the extensions' too. Work-items share a copy out, and a wait is a barrier.
/// `bend` is OpenCL C that runs before each copy, and `bend_byte` before each byte is stored.
void supply_copies(const std::string& bend = "", const std::string& bend_byte = "");
/// The sub_group_ pipe functions, in terms of the work-item ones.
void supply_sub_group_pipes();

}  // namespace clvet::layer
