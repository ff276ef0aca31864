#include "harness/suite/kernel_arg.hpp"

#include <algorithm>
#include <cctype>

#include "harness/data/c_source.hpp"
#include "harness/data/format.hpp"

namespace clvet {
namespace {

template <class T>
std::span<const uint8_t> bytes_of(const T& value) {
  return {reinterpret_cast<const uint8_t*>(&value), sizeof value};
}

std::optional<Type> type_in(std::string declaration) {
  if (declaration.find_first_of("*[") != std::string::npos) return {};
  std::replace_if(
      declaration.begin(), declaration.end(), [](unsigned char c) { return std::isspace(c); }, ' ');
  std::vector<std::string> words = split(declaration, ' ');
  for (const char* idle : {"", "const", "volatile", "private", "__private", "signed"}) std::erase(words, idle);
  if (words.size() == 3 && words[0] == "unsigned") words = {'u' + words[1], words[2]};
  for (const Type& type : vector_types()) {
    if (words.size() == 2 && type.spelling() == words[0]) return type;
  }
  return {};
}

const Scalar* scalar_of(const std::optional<Type>& type) {
  return type && type->lanes().size() == 1 ? type->lanes()[0].scalar : nullptr;
}

/// Whether the number is in the range of the signed or the unsigned type of this size.
bool fits(KernelArg::Whole number, size_t size) {
  return size == 8 || (number.is_negative ? ~number.bits >> (8 * size - 1) : number.bits >> 8 * size) == 0;
}

}  // namespace

KernelArg::KernelArg(const Buffer& buffer) : memory(buffer.memory) {}
KernelArg::KernelArg(const Memory& object) : memory(object) {}
KernelArg::KernelArg(std::nullptr_t) : memory(Memory()) {}
KernelArg::KernelArg(LocalArray array) : local(array) {}
KernelArg::KernelArg(const Traced<cl_sampler>& sampler) : handle(sampler) {}
KernelArg::KernelArg(const Queue& device_queue) : handle(device_queue) {}
KernelArg::KernelArg(const Traced<void*>& svm_pointer) : svm(svm_pointer) {}
KernelArg::KernelArg(Whole value) : number(static_cast<cl_uint>(value.bits)), whole(value) {}
KernelArg::KernelArg(Bytes value) : bytes(value.span.begin(), value.span.end()) {}
KernelArg::KernelArg(float value) : KernelArg(Bytes{bytes_of(value)}) { real = value; }
KernelArg::KernelArg(double value) : KernelArg(Bytes{bytes_of(value)}) { real = value; }

KernelArg::KernelArg(const HostArray& element) : KernelArg(Bytes{element.bytes()}) {
  if (element.size() != 1) throw std::logic_error("an argument by value is one element; upload() passes an array");
}

std::vector<std::optional<Type>> internal::parameter_types(const std::string& source, const std::string& kernel) {
  std::vector<std::optional<Type>> types;
  for (const std::string& declaration : parameters_of(source, kernel)) types.push_back(type_in(declaration));
  return types;
}

std::string internal::set_kernel_arg(Calls& calls, const Kernel& kernel, size_t index, const KernelArg& arg,
                                     const std::optional<Type>& parameter) {
  const auto set = [&](const Traced<size_t>& size, const Traced<const void*>& address) {
    calls.call(api::clSetKernelArg, kernel, index, size, address);
  };
  const auto refuse = [&](std::string_view given) {
    throw std::logic_error(formatted("the case passes {} as argument {}, which is a {}", given, index, *parameter));
  };
  const auto set_bytes = [&](std::span<const uint8_t> bytes) {
    if (parameter && parameter->size() != bytes.size()) refuse(counted(bytes.size(), "byte"));
    const std::vector<unsigned> numbers(bytes.begin(), bytes.end());
    set(bytes.size(), {bytes.data(), formatted("((unsigned char[]){{{}}})", join(numbers, ", "))});
  };
  const Scalar* const scalar = scalar_of(parameter);

  if (arg.memory) {
    set(NAMED(sizeof(cl_mem)),
        {&arg.memory->value, arg.memory->value == nullptr ? "&(cl_mem){NULL}" : '&' + arg.memory->text});
  } else if (arg.local) {
    set(arg.local->bytes, nullptr);
  } else if (arg.handle) {
    set(NAMED(sizeof(void*)), {&arg.handle->value, formatted("&(void*){{{}}}", arg.handle->text)});
  } else if (arg.svm) {
    calls.call(api::clSetKernelArgSVMPointer, kernel, index, *arg.svm);
  } else if (arg.real && parameter) {
    if (scalar == nullptr || (scalar->name != "float" && scalar->name != "double")) refuse("a fraction");
    const auto narrow = static_cast<float>(*arg.real);
    set_bytes(scalar->size == arg.bytes.size() ? std::span(arg.bytes)
              : scalar->name == "float"        ? bytes_of(narrow)
                                               : bytes_of(*arg.real));
  } else if (!arg.whole) {
    set_bytes(arg.bytes);
  } else {
    // A parameter of four bytes that is no integer gets the bits of a uint.
    const bool is_integer = scalar != nullptr && scalar->kind != Scalar::Kind::floating;
    if (parameter && !is_integer && parameter->size() != sizeof(cl_uint)) refuse("a whole number");
    const Scalar& type = is_integer ? *scalar : *scalar_of(type_named("uint"));
    const std::string& name = type_named(type.name).as_unsigned().spelling();
    const uint64_t bits = type.size == sizeof(cl_uint) ? arg.number : arg.whole->bits & type.all_bits();
    set({type.size, formatted("sizeof(cl_{})", name)},
        {&bits, formatted("&(cl_{}){{{}{}}}", name, bits, type.size == 8 ? "u" : "")});
    if (!fits(*arg.whole, type.size))
      return formatted("argument {} was cut to a {}, which cannot hold {:#x}", index, type.name, arg.whole->bits);
  }
  return {};
}

}  // namespace clvet
