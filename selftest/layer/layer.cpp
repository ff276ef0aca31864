#include "selftest/layer/layer.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <sstream>

namespace clvet::layer {
namespace {

cl_icd_dispatch target{};

std::map<std::string, std::function<void(const std::string&)>>& behaviours() {
  static std::map<std::string, std::function<void(const std::string&)>> all;
  return all;
}

template <class Query, class Object>
std::string text_of(Query query, Object object, cl_uint name) {
  size_t size = 0;
  query(object, name, 0, nullptr, &size);
  std::string text(size + 1, '\0');
  query(object, name, size, text.data(), nullptr);
  return text.substr(0, text.find('\0'));
}

}  // namespace

const cl_icd_dispatch& driver() { return target; }

cl_icd_dispatch& dispatch() {
  static cl_icd_dispatch table{};
  return table;
}

Behaviour::Behaviour(const std::string& name, std::function<void(const std::string&)> install) {
  behaviours()[name] = std::move(install);
}

void install(const std::string& chosen) {
  std::istringstream list(chosen);
  for (std::string item; std::getline(list, item, ';');) {
    const size_t equals = std::min(item.find('='), item.size());
    const auto behaviour = behaviours().find(item.substr(0, equals));
    if (behaviour == behaviours().end()) {
      std::fprintf(stderr, "CLVET_LAYER: there is no behaviour '%s'\n", item.c_str());
      std::abort();
    }
    behaviour->second(item.substr(std::min(equals + 1, item.size())));
  }
}

void edit_source(const std::function<std::string(const std::string&)>& edit) {
  INTERCEPT(clCreateProgramWithSource, [edit](const auto& next, cl_context context, cl_uint count,
                                              const char** strings, const size_t* lengths, cl_int* code) {
    std::string source;
    for (cl_uint i = 0; i < count; ++i) {
      source.append(strings[i], lengths == nullptr || lengths[i] == 0 ? std::strlen(strings[i]) : lengths[i]);
    }
    source = edit(source);
    const char* text = source.c_str();
    return next(context, 1, &text, nullptr, code);
  });
}

std::string source_of(cl_program program) { return text_of(driver().clGetProgramInfo, program, CL_PROGRAM_SOURCE); }

std::string signature_of(cl_kernel kernel) {
  cl_program program = nullptr;
  driver().clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, nullptr);
  const std::string source = source_of(program);
  std::string name = text_of(driver().clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
  const size_t start = source.find("void " + name + '(');
  return start == std::string::npos ? name : source.substr(start, source.find(')', start) - start);
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace clvet::layer

extern "C" {

[[gnu::visibility("default")]] cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
                                                     void* param_value, size_t* param_value_size_ret) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (param_name != CL_LAYER_API_VERSION || (param_value != nullptr && param_value_size < sizeof version)) {
    return CL_INVALID_VALUE;
  }
  if (param_value != nullptr) std::memcpy(param_value, &version, sizeof version);
  if (param_value_size_ret != nullptr) *param_value_size_ret = sizeof version;
  return CL_SUCCESS;
}

[[gnu::visibility("default")]] cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                                                  cl_uint* num_entries_ret,
                                                  const cl_icd_dispatch** layer_dispatch_ret) {
  namespace layer = clvet::layer;
  *num_entries_ret = std::min<cl_uint>(num_entries, sizeof(cl_icd_dispatch) / sizeof(void*));
  std::memcpy(&layer::target, target_dispatch, *num_entries_ret * sizeof(void*));
  layer::dispatch() = layer::target;
  if (const char* const chosen = std::getenv("CLVET_LAYER")) layer::install(chosen);
  *layer_dispatch_ret = &layer::dispatch();
  return CL_SUCCESS;
}

/// Khronos's loader passes over a layer that lacks this. No property is defined yet.
[[gnu::visibility("default")]] cl_int clInitLayerWithProperties(cl_uint num_entries,
                                                                const cl_icd_dispatch* target_dispatch,
                                                                cl_uint* num_entries_ret,
                                                                const cl_icd_dispatch** layer_dispatch_ret,
                                                                const cl_properties* /*properties*/) {
  return clInitLayer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}
}
