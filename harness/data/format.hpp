#pragma once

// Only fmt's small core is included here, and its implementation is compiled once, in format.cpp. clvet.hpp leaves
// this header out, so that a private suite does not need fmt.

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <type_traits>

#include "harness/data/text.hpp"

namespace clvet {
namespace internal {

/// Numbers and text go to fmt as they are, and anything else as what its operator<< writes.
template <class T>
using FormatArgument = std::conditional_t<
    std::is_arithmetic_v<T>, T,
    std::conditional_t<std::is_convertible_v<const T&, std::string_view>, std::string_view, std::string>>;

template <class T>
FormatArgument<T> format_argument(const T& value) {
  if constexpr (std::is_same_v<FormatArgument<T>, std::string>) {
    return concat(value);
  } else {
    return value;
  }
}

std::string format_erased(fmt::string_view pattern, fmt::format_args args);

template <class... Args>
std::string format_converted(fmt::string_view pattern, const Args&... args) {
  return format_erased(pattern, fmt::make_format_args(args...));
}

}  // namespace internal

/// As fmt::format.
template <class... Args>
std::string formatted(fmt::format_string<internal::FormatArgument<Args>...> pattern, const Args&... args) {
  return internal::format_converted(pattern, internal::format_argument(args)...);
}

}  // namespace clvet
