#pragma once

// What the faults of sizes, of short paths and of literal arguments share.

#include <array>

#include "selftest/layer/calls.hpp"
#include "selftest/layer/faults/fault.hpp"

namespace clvet::layer {

constexpr size_t low_bits(size_t value, int bits) { return value & ((size_t{1} << bits) - 1); }

/// `call` is a built-in with its parameters, and `value` may call the real one.
inline Plant replacing(const std::string& call, const std::string& value) {
  return with_prelude("#undef " + call.substr(0, call.find('(')) + "\n#define " + call + " (" + value + ')');
}

/// The argument at this position keeps only its low bits.
template <auto member, size_t position>
Plant narrowing(int bits) {
  return editing_arguments<member>([bits](auto&... args) {
    auto& value = std::get<position>(std::tie(args...));
    value = low_bits(value, bits);
  });
}

using Triple = std::array<size_t, 3>;

/// `edit` gets a copy of the origin or region at this position.
template <auto member, size_t position>
Plant editing_triple(void (*edit)(Triple&)) {
  return editing_arguments<member>([edit](auto&... args) {
    static thread_local Triple copy;
    const size_t*& given = std::get<position>(std::tie(args...));
    if (given == nullptr) return;
    std::copy_n(given, copy.size(), copy.begin());
    edit(copy);
    given = copy.data();
  });
}

/// One dimension of a launch.
struct Dimension {
  size_t index;
  size_t offset;
  size_t global;
  /// 0 if the driver chooses.
  size_t local;
};

inline Plant editing_launches(void (*edit)(Dimension&)) {
  return editing_arguments<&Api::clEnqueueNDRangeKernel>([edit](auto, auto, cl_uint dimensions,
                                                                const size_t*& offset, const size_t*& global,
                                                                const size_t*& local, auto...) {
    static thread_local Triple offsets, globals, locals;
    if (global == nullptr || dimensions > 3) return;
    for (size_t d = 0; d < dimensions; ++d) {
      Dimension each{d, offset == nullptr ? 0 : offset[d], global[d], local == nullptr ? 0 : local[d]};
      edit(each);
      std::tie(offsets[d], globals[d], locals[d]) = std::tie(each.offset, each.global, each.local);
    }
    offset = offsets.data();
    global = globals.data();
    if (local != nullptr) local = locals.data();
  });
}

}  // namespace clvet::layer
