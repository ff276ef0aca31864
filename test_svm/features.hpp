#pragma once

#include "harness/cl/device.hpp"

namespace clvet::svm {

template <cl_device_svm_capabilities capability>
bool has_capability(const Device& device) {
  return device.has(Feature::svm) && device.claims(CL_DEVICE_SVM_CAPABILITIES, capability);
}

inline const Feature fine_grain_svm =
    declare_feature("svm_fine_grain", "fine-grained SVM buffers", has_capability<CL_DEVICE_SVM_FINE_GRAIN_BUFFER>);
inline const Feature system_svm =
    declare_feature("svm_system", "fine-grained system SVM", has_capability<CL_DEVICE_SVM_FINE_GRAIN_SYSTEM>);
inline const Feature svm_atomics =
    declare_feature("svm_atomics", "SVM atomics", has_capability<CL_DEVICE_SVM_ATOMICS>);

}  // namespace clvet::svm
