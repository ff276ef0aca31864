// A 3.x device refuses each feature that it lacks, in the way that the specification lays down.

#include <atomic>
#include <chrono>
#include <thread>

#include "harness/data/format.hpp"
#include "test_versions/claims.hpp"

namespace clvet::versions {
namespace {

void require_absent(Fixture& fx, bool is_present, const char* what, std::string_view rule) {
  require_standard_device(fx);
  if (is_present) Fixture::skip(formatted("needs a device without {}", what));
  fx.checking(rule);
}

void require_absent(Fixture& fx, Feature feature, std::string_view rule) {
  require_absent(fx, fx.device().has(feature), concat("the feature ", feature_info(feature).name).c_str(), rule);
}

/// Queries have a rule apart from that of the calls, since a wrong answer is not a matter of invalid use.
void check_answers(Fixture& fx, const std::function<void()>& check) {
  const std::string_view rule_of_calls = fx.checking("caps.absent-answers");
  check();
  fx.checking(rule_of_calls);
}

void expect_refused(Fixture& fx, const ReturnCode& code) { fx.expect_code(code, {NAMED(CL_INVALID_OPERATION)}); }

void no_pipes(Fixture& fx) {
  require_absent(fx, Feature::pipes, "caps.no-pipes");
  check_answers(fx, [&] {
    for (const auto& limit : {NAMED(CL_DEVICE_MAX_PIPE_ARGS), NAMED(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS),
                              NAMED(CL_DEVICE_PIPE_MAX_PACKET_SIZE)}) {
      expect_zero<cl_uint>(fx, limit);
    }
  });
  expect_refused(fx, fx.calls().attempt_create(api::clCreatePipe, fx.context(), 0, 4, 4, nullptr));
  fx.expect_code(fx.calls().attempt(api::clGetPipeInfo, fx.poisoned_words(1).memory, NAMED(CL_PIPE_PACKET_SIZE), 0,
                                    nullptr, nullptr),
                 {NAMED(CL_INVALID_MEM_OBJECT)});
}

void no_svm(Fixture& fx) {
  require_absent(fx, Feature::svm, "caps.no-svm");
  Calls& calls = fx.calls();
  const Queue& queue = fx.queue();
  const auto here = calls.host_memory(128);
  const auto there = calls.host_memory(128);
  fx.expect_value("what clSVMAlloc gave",
                  calls.evaluate(api::clSVMAlloc, fx.context(), NAMED(CL_MEM_READ_WRITE), 128, 0), nullptr);
  calls.evaluate(api::clSVMFree, fx.context(), nullptr);
  check_answers(fx, [&] {
    fx.expect_info<cl_bool>(api::clGetMemObjectInfo, fx.poisoned_words(1).memory, NAMED(CL_MEM_USES_SVM_POINTER),
                            NAMED(CL_FALSE));
  });
  expect_refused(
      fx, calls.attempt(api::clEnqueueSVMMemcpy, queue, NAMED(CL_TRUE), here, there, 128, 0, nullptr, nullptr));
  expect_refused(fx, calls.attempt(api::clEnqueueSVMMemFill, queue, here, there, 4, 128, 0, nullptr, nullptr));
  expect_refused(fx, calls.attempt(api::clEnqueueSVMMap, queue, NAMED(CL_TRUE), NAMED(CL_MAP_READ), here, 128, 0,
                                   nullptr, nullptr));
  expect_refused(fx, calls.attempt(api::clEnqueueSVMUnmap, queue, here, 0, nullptr, nullptr));
  expect_refused(
      fx, calls.attempt(api::clEnqueueSVMMigrateMem, queue, 1, calls.array<const void*>("const void*", {here}),
                        nullptr, 0, 0, nullptr, nullptr));
  expect_refused(fx, calls.attempt(api::clEnqueueSVMFree, queue, 1, calls.array<void*>("void*", {nullptr}), nullptr,
                                   nullptr, 0, nullptr, nullptr));
  const Kernel kernel = fx.kernel("mark");
  expect_refused(fx, calls.attempt(api::clSetKernelArgSVMPointer, kernel, 0, nullptr));
  expect_refused(fx, calls.attempt(api::clSetKernelExecInfo, kernel, NAMED(CL_KERNEL_EXEC_INFO_SVM_PTRS),
                                   sizeof(void*), calls.array<void*>("void*", {here})));
}

void no_device_enqueue(Fixture& fx) {
  require_absent(fx, Feature::device_enqueue, "caps.no-device-enqueue");
  expect_zero<cl_bitfield>(fx, NAMED(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES));
  for (const auto& limit :
       {NAMED(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE), NAMED(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE),
        NAMED(CL_DEVICE_MAX_ON_DEVICE_QUEUES), NAMED(CL_DEVICE_MAX_ON_DEVICE_EVENTS)}) {
    expect_zero<cl_uint>(fx, limit);
  }
  fx.expect_code(fx.calls().attempt(api::clGetCommandQueueInfo, fx.queue(), NAMED(CL_QUEUE_SIZE), 4,
                                    fx.calls().variable<cl_uint>("size"), nullptr),
                 {NAMED(CL_INVALID_COMMAND_QUEUE)});
  fx.expect_info<cl_command_queue>(api::clGetCommandQueueInfo, fx.queue(), NAMED(CL_QUEUE_DEVICE_DEFAULT), nullptr);
  const Event event =
      fx.launch(On{fx.new_queue(NAMED(CL_QUEUE_PROFILING_ENABLE))}, fx.kernel("mark"), {{1}}, fx.poisoned_words(1));
  fx.wait({event});
  fx.expect_value("CL_PROFILING_COMMAND_COMPLETE", fx.time_of(event, NAMED(CL_PROFILING_COMMAND_COMPLETE)),
                  fx.time_of(event, NAMED(CL_PROFILING_COMMAND_END)));
}

void no_replaceable_queue(Fixture& fx) {
  require_absent(fx, fx.device().has(Feature::device_enqueue), "device queues", "caps.replaceable-queue");
  // The queue is no device queue either, so that complaint is as good.
  fx.expect_code(fx.calls().attempt(api::clSetDefaultDeviceCommandQueue, fx.context(), fx.device_id(), fx.queue()),
                 {NAMED(CL_INVALID_OPERATION), NAMED(CL_INVALID_COMMAND_QUEUE)});
}

void no_globals(Fixture& fx) {
  require_absent(fx, Feature::program_scope_variables, "caps.no-globals");
  expect_zero<size_t>(fx, NAMED(CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE));
  const auto query = NAMED(CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE);
  fx.expect_value(query.text,
                  fx.calls().query<size_t>(api::clGetProgramBuildInfo, fx.program(), fx.device_id(), query), 0);
}

void no_non_uniform(Fixture& fx) {
  require_absent(fx, Feature::non_uniform_groups, "caps.no-non-uniform");
  const Kernel kernel = fx.kernel("mark");
  fx.limits(kernel).require({2});
  fx.set_args(kernel, {fx.poisoned_words(4)});
  fx.expect_success(fx.attempt_launch(kernel, {{4}, {2}}));
  fx.expect_code(fx.attempt_launch(kernel, {{3}, {2}}), {NAMED(CL_INVALID_WORK_GROUP_SIZE)});
}

void no_sub_groups(Fixture& fx) {
  require_absent(fx, Feature::sub_groups, "caps.no-sub-groups");
  check_answers(fx, [&] { expect_zero<cl_bool>(fx, NAMED(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS)); });
  expect_refused(fx, fx.calls().attempt(api::clGetKernelSubGroupInfo, fx.kernel("mark"), fx.device_id(),
                                        NAMED(CL_KERNEL_MAX_NUM_SUB_GROUPS), 0, nullptr, sizeof(size_t),
                                        fx.calls().variable<size_t>("count"), nullptr));
}

void no_forward_progress(Fixture& fx) {
  require_absent(fx,
                 fx.device_info<cl_bool>(NAMED(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS)).value != CL_FALSE,
                 "independent forward progress", "caps.absent-answers");
  fx.expect_value("whether cl_khr_subgroups is listed", lists_extension(fx, "cl_khr_subgroups"), 0);
}

void expect_no_formats(Fixture& fx, const Traced<cl_mem_flags>& flags, const Traced<cl_mem_object_type>& type) {
  const Traced<cl_uint*> count = fx.calls().variable<cl_uint>("count");
  fx.calls().call(api::clGetSupportedImageFormats, fx.context(), flags, type, 0, nullptr, count);
  fx.expect_value(formatted("the number of formats for {} and {}", flags.text, type.text), read(count), 0);
}

void no_read_write_images(Fixture& fx) {
  require_absent(fx, Feature::read_write_images, "caps.no-image-features");
  expect_no_formats(fx, NAMED(CL_MEM_KERNEL_READ_AND_WRITE), NAMED(CL_MEM_OBJECT_IMAGE2D));
}

void no_3d_writes(Fixture& fx) {
  require_absent(fx, lists_extension(fx, "cl_khr_3d_image_writes").value != 0, "3-D image writes",
                 "caps.no-image-features");
  expect_no_formats(fx, NAMED(CL_MEM_WRITE_ONLY), NAMED(CL_MEM_OBJECT_IMAGE3D));
}

void no_images_from_buffers(Fixture& fx) {
  require_absent(fx, lists_extension(fx, "cl_khr_image2d_from_buffer").value != 0, "2-D images from buffers",
                 "caps.no-image-features");
  expect_zero<cl_uint>(fx, NAMED(CL_DEVICE_IMAGE_PITCH_ALIGNMENT));
  expect_zero<cl_uint>(fx, NAMED(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT));
}

void no_il(Fixture& fx) {
  Calls& calls = fx.calls();
  require_absent(fx, !calls.query_text(api::clGetDeviceInfo, fx.device_id(), NAMED(CL_DEVICE_IL_VERSION)).empty(),
                 "an intermediate language", "caps.no-il");
  check_answers(fx, [&] {
    fx.expect_value("the size of CL_DEVICE_ILS_WITH_VERSION",
                    calls.query_size(api::clGetDeviceInfo, fx.device_id(), NAMED(CL_DEVICE_ILS_WITH_VERSION)), 0);
    fx.expect_value("the size of CL_PROGRAM_IL",
                    calls.query_size(api::clGetProgramInfo, fx.program(), NAMED(CL_PROGRAM_IL)), 0);
  });
  // These calls are wrong in a second way, which cannot be helped: there is no module to give them.
  fx.expect_code(calls.attempt_create(api::clCreateProgramWithIL, fx.context(), calls.host_memory(20), 20),
                 {NAMED(CL_INVALID_OPERATION), NAMED(CL_INVALID_VALUE)});
  fx.expect_code(calls.attempt(api::clSetProgramSpecializationConstant, fx.program(), 0, 4, calls.host_memory(4)),
                 {NAMED(CL_INVALID_OPERATION), NAMED(CL_INVALID_PROGRAM)});
}

void no_timers(Fixture& fx) {
  Calls& calls = fx.calls();
  const auto resolution = calls.query<cl_ulong>(api::clGetPlatformInfo, Traced(fx.device().platform, "platform"),
                                                NAMED(CL_PLATFORM_HOST_TIMER_RESOLUTION));
  require_absent(fx, resolution.value != 0, "a host timer", "caps.no-timers");
  const auto time = calls.variable<cl_ulong>("time");
  expect_refused(fx, calls.attempt(api::clGetHostTimer, fx.device_id(), time));
  expect_refused(
      fx, calls.attempt(api::clGetDeviceAndHostTimer, fx.device_id(), calls.variable<cl_ulong>("time"), time));
}

void CL_CALLBACK ignore(cl_program /*program*/, void* /*data*/) {}

std::atomic<bool> program_was_released;
void CL_CALLBACK note_release(cl_program /*program*/, void* /*data*/) { program_was_released = true; }

void expect_release_callback(Fixture& fx) {
  const Program program = with_fresh_program(fx).program();
  program_was_released = false;
  fx.calls().call(api::clSetProgramReleaseCallback, program, Traced(&note_release, "ignore_program"), nullptr);
  fx.calls().release(program);
  for (int waits = 0; waits < 300 && !program_was_released; ++waits)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  fx.expect(program_was_released, "clSetProgramReleaseCallback took a callback that the release never called");
}

void no_constructors(Fixture& fx) {
  require_standard_device(fx);
  fx.checking("caps.no-program-ctors");
  check_answers(fx, [&] {
    for (const auto& query :
         {NAMED(CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT), NAMED(CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT)}) {
      fx.expect_info<cl_bool>(api::clGetProgramInfo, fx.program(), query, NAMED(CL_FALSE));
    }
  });
  const ReturnCode code = fx.calls().attempt(api::clSetProgramReleaseCallback, fx.program(),
                                             Traced(&ignore, "ignore_program"), nullptr);
  // No query tells whether a device has destructors all the same. If it takes the callback, it must call it.
  if (code.value == CL_SUCCESS) return expect_release_callback(fx);
  expect_refused(fx, code);
}

const Test absent{
    {.name = "caps_without",
     .summary = "Each feature that a 3.x device lacks has no limits, and its calls refuse.",
     .rules = {"caps.no-pipes", "caps.no-svm", "caps.no-device-enqueue", "caps.replaceable-queue",
               "caps.no-globals", "caps.no-non-uniform", "caps.no-sub-groups", "caps.no-image-features",
               "caps.no-il", "caps.no-timers", "caps.no-program-ctors", "caps.absent-answers"},
     .needs = {Feature::opencl_3_0}},
    checks({{"pipes", no_pipes},
            {"svm", no_svm},
            {"device_enqueue", no_device_enqueue},
            {"replaceable_queue", no_replaceable_queue},
            {"program_scope_variables", no_globals},
            {"non_uniform_groups", no_non_uniform},
            {"sub_groups", no_sub_groups},
            {"forward_progress", no_forward_progress},
            {"read_write_images", no_read_write_images},
            {"3d_image_writes", no_3d_writes},
            {"images_from_buffers", no_images_from_buffers},
            {"il", no_il},
            {"timers", no_timers},
            {"constructors", no_constructors}}),
    [](KernelSource& out) { out << "kernel void $mark(global uint* out) { out[get_global_id(0)] = 1; }"; },
    run_check};

}  // namespace
}  // namespace clvet::versions
