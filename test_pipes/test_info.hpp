#pragma once

#include "harness/clvet.hpp"

namespace clvet::pipes {

/// A test of one rule that needs pipes.
inline TestInfo pipe_test(const char* name, const char* summary, std::string_view rule) {
  return {.name = name, .summary = summary, .rules = {rule}, .needs = {Feature::pipes}};
}

/// One of the device's pipe limits, which must be `least` or more.
inline size_t checked_limit(Fixture& fx, const Traced<cl_device_info>& query, cl_uint least) {
  const Traced<cl_uint> limit = fx.device_info<cl_uint>(query);
  const std::string_view own_rule = fx.checking("pipe.least-limits");
  fx.expect_at_least(query.text, limit, least);
  fx.checking(own_rule);
  return limit.value;
}

}  // namespace clvet::pipes
