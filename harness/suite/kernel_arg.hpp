#pragma once

#include <concepts>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/suite/memory.hpp"

namespace clvet {

/// One argument of a kernel.
struct KernelArg {
  // NOLINTBEGIN(google-explicit-constructor): an argument list reads like the kernel's own
  KernelArg(const Buffer& buffer);
  /// A buffer, a pipe or an image.
  KernelArg(const Memory& object);
  KernelArg(std::nullptr_t);
  KernelArg(LocalArray array);
  KernelArg(const Traced<cl_sampler>& sampler);
  KernelArg(const Queue& device_queue);
  KernelArg(const Traced<void*>& svm_pointer);

  /// A number takes the type that the kernel's source gives the parameter. Where a typedef or a macro hides that,
  /// a whole number is a `uint` and another keeps its own type.
  template <std::integral Number>
  KernelArg(Number value) : KernelArg(Whole{static_cast<uint64_t>(value), std::cmp_less(+value, 0)}) {}
  KernelArg(float value);
  KernelArg(double value);

  /// One element of any type, by value and bit for bit.
  KernelArg(const HostArray& element);
  /// The same for a host type with the parameter's layout, such as cl_float4 or a struct of such.
  template <class Value>
  requires std::is_trivially_copyable_v<Value> &&
      (std::is_class_v<Value> || std::is_union_v<Value>)KernelArg(const Value& value)
      : KernelArg(Bytes{{reinterpret_cast<const uint8_t*>(&value), sizeof value}}) {}
  // NOLINTEND(google-explicit-constructor)

  struct Whole {
    uint64_t bits;
    bool is_negative;
  };

  std::optional<Memory> memory{};
  std::optional<LocalArray> local{};
  /// The low bits of `whole`.
  cl_uint number = 0;
  std::optional<Whole> whole{};
  std::optional<double> real{};
  /// A value as it is passed, which for `real` has its own type.
  std::vector<uint8_t> bytes{};
  /// A sampler or a queue.
  std::optional<Traced<void*>> handle{};
  std::optional<Traced<void*>> svm{};

 private:
  struct Bytes {
    std::span<const uint8_t> span;
  };
  explicit KernelArg(Whole value);
  explicit KernelArg(Bytes value);
};

namespace internal {

/// The type of each parameter of a kernel that the source defines once, or nothing for one that is not a scalar or
/// vector by its own name.
std::vector<std::optional<Type>> parameter_types(const std::string& source, const std::string& kernel);

/// Returns a sentence if a number did not fit its parameter, and otherwise nothing. Throws std::logic_error for a
/// value that the parameter cannot take.
std::string set_kernel_arg(Calls& calls, const Kernel& kernel, size_t index, const KernelArg& arg,
                           const std::optional<Type>& parameter);

}  // namespace internal
}  // namespace clvet
