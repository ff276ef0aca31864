#pragma once

#include <vector>

#include "selftest/layer/layer.hpp"

namespace clvet::layer {

using Bytes = std::vector<char>;

template <class T>
Bytes bytes_of(const T& value) {
  const char* const first = reinterpret_cast<const char*>(&value);
  return {first, first + sizeof(T)};
}
inline Bytes bytes_of(const std::string& text) { return {text.c_str(), text.c_str() + text.size() + 1}; }

/// Gives an answer as every clGet...Info call does.
cl_int give(const Bytes& answer, size_t room, void* value, size_t* size);
/// Passes a device's answer to one query through `edit`.
void edit_device_answer(cl_device_info query, const std::function<Bytes(Bytes)>& edit);
/// The answer keeps its size. In a list of sizes, each gets the value.
void set_device_number(cl_device_info query, cl_ulong value);
void refuse_device_query(cl_device_info query);
/// Sets every kernel's answer to a query of 64 bits.
void set_kernel_number(cl_kernel_work_group_info query, cl_ulong value);

template <class T>
void set_device_answer(cl_device_info query, const T& value) {
  edit_device_answer(query, [answer = bytes_of(value)](const Bytes&) { return answer; });
}

}  // namespace clvet::layer
