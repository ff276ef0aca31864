#include "selftest/layer/device_answers.hpp"

#include <algorithm>

#include "selftest/layer/calls.hpp"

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

void set_device_number(cl_device_info query, cl_ulong value) {
  edit_device_answer(query, [number = bytes_of(value)](Bytes answer) {
    for (size_t i = 0; i < answer.size(); ++i) answer[i] = number[i % number.size()];
    return answer;
  });
}

void refuse_device_query(cl_device_info query) {
  INTERCEPT(clGetDeviceInfo, [query](const auto& next, cl_device_id device, cl_device_info asked, auto... rest) {
    return asked == query ? CL_INVALID_VALUE : next(device, asked, rest...);
  });
}

void set_kernel_number(cl_kernel_work_group_info query, cl_ulong value) {
  editing_answer<&Api::clGetKernelWorkGroupInfo, cl_ulong>(query,
                                                           [value](auto, cl_ulong& answer) { answer = value; })();
}

namespace {

/// "answer=QUERY:VALUE", "refuse_query=QUERY" and "kernel_group_size=VALUE" take numbers.
const Behaviour other_answer{"answer", [](const std::string& argument) {
                               set_device_number(std::stoul(argument, nullptr, 0),
                                                 std::stoull(argument.substr(argument.find(':') + 1)));
                             }};
const Behaviour refusal{"refuse_query",
                        [](const std::string& query) { refuse_device_query(std::stoul(query, nullptr, 0)); }};
const Behaviour group_size{"kernel_group_size", [](const std::string& size) {
                             set_kernel_number(CL_KERNEL_WORK_GROUP_SIZE, std::stoull(size));
                           }};

}  // namespace
}  // namespace clvet::layer
