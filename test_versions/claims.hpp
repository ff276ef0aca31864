#pragma once

// What a device says, one answer at a time. `Device::features` is all answers together, and so no use here.

#include "harness/clvet.hpp"

namespace clvet::versions {

using Query = Traced<cl_device_info>;
/// 1 or 0.
using Claim = Traced<int>;

template <class T>
Claim is_set(const Traced<T>& value) {
  return {value.value != 0 ? 1 : 0, "(" + value.text + " != 0)"};
}

inline Claim same(const Claim& one, const Claim& other) {
  return {one.value == other.value ? 1 : 0, concat('(', one.text, " == ", other.text, ')')};
}

Claim has_bits(const Fixture& fx, const Query& query, const Traced<cl_bitfield>& bits);
/// Whether an answer that is text has `part` in it.
Claim mentions(const Fixture& fx, const Query& query, const std::string& part);
Claim lists_extension(const Fixture& fx, const std::string& name);
Claim lists_feature(const Fixture& fx, const std::string& macro);
Claim lists_language(const Fixture& fx, Version version);

inline void expect_claim(Fixture& fx, const std::string& what, const Claim& claim) {
  fx.expect_value(what, claim, 1);
}

template <class T>
void expect_limit(Fixture& fx, const Query& query, T least) {
  fx.expect_at_least(query.text, fx.device_info<T>(query), least);
}

template <class T>
void expect_zero(Fixture& fx, const Query& query) {
  fx.expect_value(query.text, fx.device_info<T>(query), 0);
}

/// "max_samplers" for CL_DEVICE_MAX_SAMPLERS, and "driver_version" for CL_DRIVER_VERSION.
std::string name_of(const Query& query);

/// Skips on a custom device, which need not have what its version demands, nor refuse it with the usual codes.
void require_standard_device(const Fixture& fx);
/// Skips unless the device's version is in this range, both ends included.
void require_version(const Fixture& fx, Version first, Version last);
Version platform_version(const Fixture& fx);

}  // namespace clvet::versions
