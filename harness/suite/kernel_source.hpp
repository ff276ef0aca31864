#pragma once

#include <map>
#include <string>

#include "harness/cl/device.hpp"
#include "harness/data/text.hpp"
#include "harness/data/types.hpp"
#include "harness/suite/range.hpp"

namespace clvet {

/// The OpenCL C of one case. Many cases may share a program, so every name at program scope is written `$name`
/// and gets the case's own prefix. `$NAME`, in capitals and digits, stands for the text last given to bind(); it
/// ends at an underscore, so `$VERB_pipe` can become `read_pipe`.
///
/// `$IDS` declares `item`, `items` and `group`: the flat local id, group size and group id in any dimension.
class KernelSource {
 public:
  KernelSource(const Device& device, std::string prefix);

  const Device& device() const { return device_; }

  template <class Text>
  KernelSource& operator<<(const Text& text) {
    text_ += with_bindings(concat(text));
    return *this;
  }

  template <class Text>
  KernelSource& bind(const std::string& name, const Text& text) {
    bindings_[name] = with_bindings(concat(text));
    return *this;
  }
  /// Also declares the type if it is a struct.
  KernelSource& bind(const std::string& name, const Type& type);

  /// The source with every `$` resolved and the C++ file's indentation removed.
  std::string text() const;

 private:
  std::string with_bindings(std::string_view source) const;

  const Device& device_;
  std::string prefix_;
  std::map<std::string, std::string> bindings_;
  std::string text_;
};

/// A line with the `reqd_work_group_size` attribute. It is empty if the device has no such groups, when the case
/// must skip.
std::string required_size(const Device& device, Extent group);

struct Case;

/// A case's whole source, with the pragmas for the extensions it needs.
std::string source_of(const Case& test_case, const Device& device, const std::string& prefix);

}  // namespace clvet
