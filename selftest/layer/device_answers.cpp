#include "selftest/layer/device_answers.hpp"

#include <algorithm>

namespace clvet::layer {

cl_int give(const Bytes& answer, size_t room, void* value, size_t* size) {
  if (value != nullptr && room < answer.size()) return CL_INVALID_VALUE;
  if (value != nullptr) std::copy(answer.begin(), answer.end(), static_cast<char*>(value));
  if (size != nullptr) *size = answer.size();
  return CL_SUCCESS;
}

void edit_device_answer(cl_device_info query, const std::function<Bytes(Bytes)>& edit) {
  INTERCEPT(clGetDeviceInfo, [query, edit](const auto& next, cl_device_id device, cl_device_info asked, size_t room,
                                           void* value, size_t* size) {
    if (asked != query) return next(device, asked, room, value, size);
    size_t real_size = 0;
    next(device, asked, 0, nullptr, &real_size);
    Bytes answer(real_size);
    next(device, asked, answer.size(), answer.data(), nullptr);
    return give(edit(answer), room, value, size);
  });
}

}  // namespace clvet::layer
