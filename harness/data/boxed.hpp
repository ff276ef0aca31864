#pragma once

#include <memory>
#include <utility>

namespace clvet::internal {

/// A value that takes no room beyond a pointer until it is edited. It copies like the value itself.
template <class Value>
class Boxed {
 public:
  Boxed() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): it stands for the value
  Boxed(Value value) : value_(std::make_unique<Value>(std::move(value))) {}
  Boxed(const Boxed& other) : value_(other.value_ ? std::make_unique<Value>(*other.value_) : nullptr) {}
  Boxed(Boxed&&) noexcept = default;
  Boxed& operator=(Boxed other) noexcept {
    value_ = std::move(other.value_);
    return *this;
  }
  ~Boxed() = default;

  const Value& operator*() const {
    static const Value empty{};
    return value_ ? *value_ : empty;
  }
  const Value* operator->() const { return &**this; }

  Value& edit() {
    if (!value_) value_ = std::make_unique<Value>();
    return *value_;
  }

 private:
  std::unique_ptr<Value> value_;
};

}  // namespace clvet::internal
