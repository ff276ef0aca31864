#pragma once

// Initialisers in OpenCL C for values that the host knows.

#include "test_address_spaces/test_info.hpp"

namespace clvet::address_spaces {

/// Values that depend on `name` and the type alone, since source is written without the run's seed. They have
/// integers' limits and negative zeros, but no denormals or NaNs, which a constant need not keep.
HostArray constants(std::string_view name, Type type, size_t count);

std::string literal(const HostArray& values, size_t index);
/// All of them, in braces.
std::string literals(const HostArray& values);

HostArray zeros(Type type, size_t count);

}  // namespace clvet::address_spaces
