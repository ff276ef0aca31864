#include "harness/cl/entry_points.hpp"

#include <dlfcn.h>

#include <map>
#include <string>

#include "harness/cl/errors.hpp"
#include "harness/data/format.hpp"

namespace clvet::internal {
namespace {

std::map<std::string, void*, std::less<>> aliases;

void* in_loader(std::string_view name) { return dlsym(RTLD_DEFAULT, std::string(name).c_str()); }

template <class Function>
void consider_alias(const Device& device, const EntryPoint<Function>& core, const char* extension) {
  const bool has_core = device.version >= core.since && in_loader(core.name) != nullptr;
  if (has_core || !device.extensions.contains(extension) || !device.has(Feature::opencl_1_2)) return;
  const std::string name(core.name);
  if (void* const alias = clGetExtensionFunctionAddressForPlatform(device.platform, (name + "KHR").c_str()))
    aliases[name] = alias;
}

}  // namespace

void use_aliases_of(const Device& device) {
  aliases.clear();
  consider_alias(device, api::clCreateCommandQueueWithProperties, "cl_khr_create_command_queue");
  consider_alias(device, api::clCreateProgramWithIL, "cl_khr_il_program");
  consider_alias(device, api::clGetKernelSubGroupInfo, "cl_khr_subgroups");
}

bool is_called_by_alias(std::string_view name) { return aliases.contains(name); }

bool is_callable(std::string_view name) { return is_called_by_alias(name) || in_loader(name) != nullptr; }

void* find_entry_point(const char* name) {
  if (const auto alias = aliases.find(name); alias != aliases.end()) return alias->second;
  if (void* const function = in_loader(name)) return function;
  throw Unsupported(formatted("needs a libOpenCL that has {}", name));
}

}  // namespace clvet::internal
