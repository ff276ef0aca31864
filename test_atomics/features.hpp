#pragma once

#include "harness/cl/device.hpp"

namespace clvet::atomics {

inline bool has_64_bit_addresses(const Device& device) { return device.claims(CL_DEVICE_ADDRESS_BITS, 64); }

inline const Feature pointer_sized_atomics =
    declare_feature("pointer_sized_atomics", "atomics as wide as an address", [](const Device& device) {
      return device.version.major >= 2 &&
             (!has_64_bit_addresses(device) || (device.extensions.contains("cl_khr_int64_base_atomics") &&
                                                device.extensions.contains("cl_khr_int64_extended_atomics")));
    });

inline const Feature unequal_scopes = declare_feature(
    "unequal_scopes", "synchronisation between unequal memory scopes (OpenCL 3.1)", [](const Device& device) {
      return device.version >= Version{3, 1};
    });

}  // namespace clvet::atomics
