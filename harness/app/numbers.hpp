#pragma once

#include <charconv>
#include <string>

#include "harness/data/format.hpp"
#include "harness/data/text.hpp"
#include "harness/data/usage_error.hpp"

namespace clvet::internal {

inline constexpr size_t most_jobs = 128;
inline constexpr size_t most_elements = size_t{1} << 22;

/// Throws UsageError, which names the option and the range.
template <class Number>
Number parse_number(std::string_view option, const std::string& typed, Number least, Number most) {
  const std::string text = trimmed(typed);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc() && end == text.data() + text.size() && value >= least && value <= most) return value;
  throw UsageError(formatted("{} takes a {}number from {} to {}, not '{}'", option,
                             std::is_integral_v<Number> ? "whole " : "", least, most, typed));
}

}  // namespace clvet::internal
