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

template <class T>
void set_device_answer(cl_device_info query, const T& value) {
  edit_device_answer(query, [answer = bytes_of(value)](const Bytes&) { return answer; });
}

}  // namespace clvet::layer
