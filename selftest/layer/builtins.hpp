#pragma once

// Built-ins supplied in OpenCL C, for drivers that lack them and as a place to plant faults.
//
// "supply_copies" gives every async copy function, the extensions' too: work-items share a copy out, and a wait is
// a barrier. "supply_sub_group_pipes" gives the sub_group_ pipe functions in terms of the work-item ones.

#include <string>

namespace clvet::layer {

/// Puts text before the source of every program. An earlier behaviour's prelude comes before a later one's.
void add_prelude(const std::string& prelude);

/// Defines `LAYER_IS(pointer, type)`, which holds in any address space.
inline constexpr const char* type_test = R"(
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#define LAYER_IS(pointer, type) __builtin_types_compatible_p(__typeof__(((void)0, *(pointer))), type)
)";

}  // namespace clvet::layer
