#pragma once

#include "selftest/layer/calls.hpp"
#include "selftest/layer/faults/fault.hpp"

namespace clvet::layer {

/// The call gives `code` and does nothing where `applies` to its arguments.
template <auto member, class Applies>
Plant answering(cl_int code, Applies applies) {
  return [=] {
    Hooks<member>::add([=](const auto& next, auto... args) { return applies(args...) ? code : next(args...); });
  };
}

}  // namespace clvet::layer
