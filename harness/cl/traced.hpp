#pragma once

#include <concepts>
#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>

namespace clvet {

/// A value with the C expression that stands for it in the journal: `buffer3`, `CL_MEM_READ_ONLY`, `64`.
template <class T>
struct Traced {
  T value{};
  std::string text = std::is_pointer_v<T> ? "NULL" : "0";

  Traced() = default;
  Traced(T initial, std::string expression) : value(initial), text(std::move(expression)) {}

  // NOLINTBEGIN(google-explicit-constructor): arguments convert as they would in the plain call
  Traced(std::nullptr_t) requires std::is_pointer_v<T> {}

  template <std::integral Number>
  Traced(Number number) requires std::integral<T> : value(static_cast<T>(number)), text(std::to_string(value)) {}

  template <std::convertible_to<T> Other>
  Traced(const Traced<Other>& other) : value(static_cast<T>(other.value)), text(other.text) {}
  // NOLINTEND(google-explicit-constructor)
};

/// The object that an out-parameter points to, as it is now.
template <class T>
Traced<T> read(const Traced<T*>& address) {
  return {*address.value, address.text.starts_with('&') ? address.text.substr(1) : address.text + "[0]"};
}

template <class T>
Traced<T> masked(const Traced<T>& bits, const std::type_identity_t<Traced<T>>& mask) {
  return {bits.value & mask.value, '(' + bits.text + " & (" + mask.text + "))"};
}

}  // namespace clvet

/// Keeps a constant's name for traces and messages: `NAMED(CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS)`.
#define NAMED(constant) (::clvet::Traced<decltype(constant)>((constant), #constant))
