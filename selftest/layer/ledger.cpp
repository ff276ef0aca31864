// "ledger=FILE" appends a line for each reference that a process gains or gives up: "PID +1 event ADDRESS".
// It also notes a release that the specification leaves undefined, while a user event is still unset, and a
// normal exit.

#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <mutex>
#include <set>
#include <tuple>

#include "selftest/layer/layer.hpp"

namespace clvet::layer {
namespace {

struct Ledger {
  std::ofstream file;
  std::mutex mutex;
  std::set<const void*> unset_user_events;

  /// A release that is enqueued waits for the commands before it, so it is safe behind a user event.
  void enter(int change, std::string_view kind, const void* object, bool is_enqueued = false) {
    if (object == nullptr) return;
    const std::scoped_lock lock(mutex);
    if (change < 0 && kind != "event" && !is_enqueued && !unset_user_events.empty())
      file << getpid() << " +1 unsafe-release 0\n";
    file << getpid() << ' ' << std::showpos << change << std::noshowpos << ' ' << kind << ' ' << object
         << std::endl;
  }

  void mark_unset(const void* event, bool unset) {
    const std::scoped_lock lock(mutex);
    unset ? void(unset_user_events.insert(event)) : void(unset_user_events.erase(event));
  }
};

Ledger* ledger = nullptr;

template <auto... members>
void record_creation(std::string_view kind) {
  (Hooks<members>::add([kind](const auto& next, auto... args) {
     const auto object = next(args...);
     ledger->enter(+1, kind, object);
     return object;
   }),
   ...);
}

template <auto retain, auto release>
void record_references(std::string_view kind) {
  const auto changing_by = [kind](int change) {
    return [kind, change](const auto& next, auto object) {
      ledger->enter(change, kind, object);
      return next(object);
    };
  };
  Hooks<retain>::add(changing_by(+1));
  Hooks<release>::add(changing_by(-1));
}

template <auto... members>
void record_events() {
  (Hooks<members>::add([](const auto& next, auto... args) {
     const auto result = next(args...);
     const cl_event* const event = std::get<cl_event*>(std::tuple(args...));
     // A map gives a pointer, and any other command a code.
     const bool succeeded = std::is_pointer_v<decltype(result)> == static_cast<bool>(result);
     if (event != nullptr && succeeded) ledger->enter(+1, "event", *event);
     return result;
   }),
   ...);
}

void keep_ledger(const std::string& file) {
  using D = cl_icd_dispatch;
  ledger = new Ledger{std::ofstream(file, std::ios::app)};
  std::atexit([] { ledger->enter(0, "exit", ledger); });
  record_creation<&D::clCreateContext, &D::clCreateContextFromType>("context");
  record_creation<&D::clCreateCommandQueue, &D::clCreateCommandQueueWithProperties>("queue");
  record_creation<&D::clCreateBuffer, &D::clCreateBufferWithProperties, &D::clCreateSubBuffer, &D::clCreateImage,
                  &D::clCreateImage2D, &D::clCreateImage3D, &D::clCreatePipe>("memory");
  record_creation<&D::clCreateProgramWithSource, &D::clCreateProgramWithBinary, &D::clCreateProgramWithIL,
                  &D::clLinkProgram>("program");
  record_creation<&D::clCreateKernel, &D::clCloneKernel>("kernel");
  record_creation<&D::clCreateUserEvent>("event");
  record_creation<&D::clSVMAlloc>("svm");
  record_events<
      &D::clEnqueueNDRangeKernel, &D::clEnqueueReadBuffer, &D::clEnqueueWriteBuffer, &D::clEnqueueCopyBuffer,
      &D::clEnqueueFillBuffer, &D::clEnqueueMapBuffer, &D::clEnqueueUnmapMemObject, &D::clEnqueueReadImage,
      &D::clEnqueueWriteImage, &D::clEnqueueReadBufferRect, &D::clEnqueueWriteBufferRect,
      &D::clEnqueueCopyBufferRect, &D::clEnqueueMigrateMemObjects, &D::clEnqueueMarker,
      &D::clEnqueueMarkerWithWaitList, &D::clEnqueueBarrierWithWaitList, &D::clEnqueueSVMMap, &D::clEnqueueSVMUnmap,
      &D::clEnqueueSVMMemcpy, &D::clEnqueueSVMMemFill, &D::clEnqueueSVMMigrateMem, &D::clEnqueueSVMFree,
      &D::clEnqueueTask, &D::clEnqueueCopyImage, &D::clEnqueueCopyBufferToImage, &D::clEnqueueCopyImageToBuffer,
      &D::clEnqueueFillImage, &D::clEnqueueMapImage, &D::clEnqueueNativeKernel>();
  record_references<&D::clRetainContext, &D::clReleaseContext>("context");
  record_references<&D::clRetainCommandQueue, &D::clReleaseCommandQueue>("queue");
  record_references<&D::clRetainMemObject, &D::clReleaseMemObject>("memory");
  record_references<&D::clRetainProgram, &D::clReleaseProgram>("program");
  record_references<&D::clRetainKernel, &D::clReleaseKernel>("kernel");
  record_references<&D::clRetainEvent, &D::clReleaseEvent>("event");
  record_references<&D::clRetainDevice, &D::clReleaseDevice>("device");

  INTERCEPT(clSVMFree, [](const auto& next, cl_context context, void* pointer) {
    ledger->enter(-1, "svm", pointer);
    next(context, pointer);
  });
  INTERCEPT(clEnqueueSVMFree, [](const auto& next, auto queue, cl_uint count, void** pointers, auto callback,
                                 auto... rest) {
    const cl_int code = next(queue, count, pointers, callback, rest...);
    for (cl_uint i = 0; code == CL_SUCCESS && callback == nullptr && pointers != nullptr && i < count; ++i)
      ledger->enter(-1, "svm", pointers[i], true);
    return code;
  });
  INTERCEPT(clCreateSubDevices,
            [](const auto& next, auto parent, auto scheme, cl_uint room, cl_device_id* made, cl_uint* count) {
              const cl_int code = next(parent, scheme, room, made, count);
              for (cl_uint i = 0; code == CL_SUCCESS && made != nullptr && i < *count; ++i)
                ledger->enter(+1, "device", made[i]);
              return code;
            });
  INTERCEPT(clCreateUserEvent, [](const auto& next, auto... args) {
    cl_event event = next(args...);
    ledger->mark_unset(event, true);
    return event;
  });
  INTERCEPT(clSetUserEventStatus, [](const auto& next, cl_event event, cl_int status) {
    if (status <= CL_COMPLETE) ledger->mark_unset(event, false);
    return next(event, status);
  });
}

const Behaviour behaviour{"ledger", keep_ledger};

}  // namespace
}  // namespace clvet::layer
