#pragma once

#include <string_view>
#include <utility>

#include "harness/cl/api.hpp"

namespace clvet {

template <class Raw>
struct ObjectKind;

#define CLVET_OBJECT_KIND(Raw, noun, release_call)            \
  template <>                                                 \
  struct ObjectKind<Raw> {                                    \
    static constexpr std::string_view type = #Raw;            \
    static constexpr std::string_view variable = noun;        \
    static constexpr const auto& release = api::release_call; \
  }

CLVET_OBJECT_KIND(cl_command_queue, "queue", clReleaseCommandQueue);
CLVET_OBJECT_KIND(cl_context, "context", clReleaseContext);
CLVET_OBJECT_KIND(cl_device_id, "device", clReleaseDevice);
CLVET_OBJECT_KIND(cl_event, "event", clReleaseEvent);
CLVET_OBJECT_KIND(cl_kernel, "kernel", clReleaseKernel);
CLVET_OBJECT_KIND(cl_mem, "memory", clReleaseMemObject);
CLVET_OBJECT_KIND(cl_program, "program", clReleaseProgram);
CLVET_OBJECT_KIND(cl_sampler, "sampler", clReleaseSampler);

#undef CLVET_OBJECT_KIND

/// Owns one reference to an OpenCL object of any kind.
class Handle {
 public:
  template <class Raw>
  explicit Handle(Raw object)
      : object_(object),
        release_call_(ObjectKind<Raw>::release.name),
        release_([](void* raw) { return ObjectKind<Raw>::release.function(static_cast<Raw>(raw)); }) {}
  Handle(Handle&& other) noexcept
      : object_(std::exchange(other.object_, nullptr)),
        release_call_(other.release_call_),
        release_(other.release_) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  Handle& operator=(Handle&&) = delete;
  ~Handle() { release(); }

  /// Null once released.
  void* get() const { return object_; }
  std::string_view release_call() const { return release_call_; }
  cl_int release() { return object_ == nullptr ? CL_SUCCESS : release_(std::exchange(object_, nullptr)); }

 private:
  void* object_;
  std::string_view release_call_;
  cl_int (*release_)(void*);
};

}  // namespace clvet
