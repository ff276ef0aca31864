#include "harness/suite/kernel_source.hpp"

#include <algorithm>
#include <stdexcept>

#include "harness/suite/test.hpp"

namespace clvet {
namespace {

/// Raw strings carry the indentation of their place in a test. A definition starts in the first column here.
std::string dedented(const std::string& source) {
  std::string text;
  size_t indentation = 0;
  std::ptrdiff_t open_brackets = 0;
  for (const std::string& line : split(source, '\n')) {
    const size_t blanks = line.find_first_not_of(' ');
    if (blanks == std::string::npos) continue;
    if (open_brackets == 0) indentation = blanks;
    text.append(line, std::min(blanks, indentation)).append("\n");
    for (const char c : line) open_brackets += (c == '{' || c == '(' ? 1 : 0) - (c == '}' || c == ')' ? 1 : 0);
  }
  return text;
}

}  // namespace

KernelSource::KernelSource(const Device& device, std::string prefix) : device_(device), prefix_(std::move(prefix)) {
  bind(
      "IDS",
      R"(const uint item = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
    const uint items = get_local_size(0) * get_local_size(1) * get_local_size(2);
    const uint group = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);)");
}

KernelSource& KernelSource::bind(const std::string& name, const Type& type) {
  if (type.is_struct()) *this << "\ntypedef struct { " << type.members() << "} " << type << ";\n";
  return bind(name, type.spelling());
}

std::string KernelSource::text() const {
  std::string prefixed;
  for (const char c : text_) prefixed += c == '$' ? std::string_view(prefix_) : std::string_view(&c, 1);
  return dedented(prefixed);
}

std::string KernelSource::with_bindings(std::string_view source) const {
  std::string text;
  for (size_t dollar = source.find('$'); dollar != std::string_view::npos; dollar = source.find('$')) {
    text += source.substr(0, dollar);
    source.remove_prefix(dollar + 1);
    const std::string name(source.substr(0, source.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789")));
    source.remove_prefix(name.size());
    const auto bound = bindings_.find(name);
    if (!name.empty() && bound == bindings_.end())
      throw std::logic_error("the kernel source leaves $" + name + " unbound");
    text += name.empty() ? "$" : bound->second;
  }
  return text.append(source);
}

std::string required_size(const Device& device, Extent group) {
  group.resize(3, 1);
  if (KernelLimits{device.max_group_size, device.max_item_sizes, 0}.largest(group) != group) return {};
  return concat("__attribute__((reqd_work_group_size(", join(group, ", "), ")))\n");
}

std::string source_of(const Case& test_case, const Device& device, const std::string& prefix) {
  if (!test_case.write) return {};
  KernelSource source(device, prefix);
  for (const Feature feature : test_case.traits.needs) {
    const std::string extension(feature_info(feature).pragma);
    if (device.extensions.contains(extension)) source << "#pragma OPENCL EXTENSION " << extension << " : enable\n";
  }
  test_case.write(source);
  return source.text();
}

}  // namespace clvet
