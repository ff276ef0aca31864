#pragma once

// An OpenCL loader layer that makes a real driver misbehave on request. Load it with OPENCL_LAYERS, and choose
// behaviours with CLVET_LAYER="name;name=argument".

#include "harness/cl/api.hpp"

#include <CL/cl_layer.h>

#include <functional>
#include <string>

namespace clvet::layer {

/// The driver's own entry points, past every hook.
const cl_icd_dispatch& driver();
cl_icd_dispatch& dispatch();

/// Adds a behaviour to the layer. Define one at namespace scope.
struct Behaviour {
  Behaviour(const std::string& name, std::function<void(const std::string& argument)> install);
};

/// Turns on behaviours: "name;name=argument".
void install(const std::string& chosen);

template <auto member>
struct Hooks;

template <class Result, class... Args, Result (*cl_icd_dispatch::*member)(Args...)>
struct Hooks<member> {
  using Next = std::function<Result(Args...)>;

  template <class Hook>
  static void add(Hook hook) {
    Next next = chain() ? chain() : Next(driver().*member);
    chain() = [hook, next](Args... args) { return hook(next, args...); };
    dispatch().*member = [](Args... args) { return chain()(args...); };
  }

  /// Never destroyed, since drivers make calls while the process exits.
  static Next& chain() {
    static Next* const hooks = new Next;
    return *hooks;
  }
};

/// Puts `hook` in front of an entry point. It gets what stood there before, and then the call's arguments.
#define INTERCEPT(entry_point, ...) ::clvet::layer::Hooks<&cl_icd_dispatch::entry_point>::add(__VA_ARGS__)

/// Passes the source of every program through `edit`.
void edit_source(const std::function<std::string(const std::string&)>& edit);
std::string source_of(cl_program program);
/// The kernel's name and parameter list, as its source has them.
std::string signature_of(cl_kernel kernel);

inline bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}
std::string replaced(std::string text, const std::string& from, const std::string& to);

}  // namespace clvet::layer
