#pragma once

#include "harness/clvet.hpp"

namespace clvet::pipes {

/// A test of one rule that needs pipes.
inline TestInfo pipe_test(const char* name, const char* summary, std::string_view rule) {
  return {.name = name, .summary = summary, .rules = {rule}, .needs = {Feature::pipes}};
}

}  // namespace clvet::pipes
