// What a correct driver may do though few do, so that the tests are seen not to blame it.

#include <chrono>
#include <map>
#include <thread>

#include "selftest/layer/builtins.hpp"
#include "selftest/layer/calls.hpp"
#include "selftest/layer/device_answers.hpp"

namespace clvet::layer {
namespace {

/// The layer gets each call before the loader's own checks, so it can stand for a driver that has no loader.
void hide_loader(const std::string& /*argument*/) {
  INTERCEPT(clGetPlatformInfo,
            [](const auto& next, auto platform, cl_platform_info query, size_t room, void* value, size_t* size) {
              return query == CL_PLATFORM_EXTENSIONS ? give(bytes_of(std::string()), room, value, size)
                                                     : next(platform, query, room, value, size);
            });
}

const Behaviour no_loader{"hide_loader", hide_loader};

void put_off_late_callbacks(const std::string& /*argument*/) {
  static std::multimap<cl_event, std::function<void()>> due;
  INTERCEPT(clSetEventCallback, [](const auto& next, cl_event event, cl_int status, auto callback, void* data) {
    if (answer_of<cl_int>(driver().clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) != CL_COMPLETE)
      return next(event, status, callback, data);
    due.emplace(event, [=] { callback(event, status, data); });
    return CL_SUCCESS;
  });
  editing_arguments<&Api::clReleaseEvent>([](cl_event event) {
    while (const auto node = due.extract(event)) node.mapped()();
  })();
}

const Behaviour late_callbacks{"late_callbacks_run_at_release", put_off_late_callbacks};

void give_other_listed_codes(const std::string& /*argument*/) {
  recoding<&Api::clCreateSubBuffer>(CL_INVALID_BUFFER_SIZE, CL_INVALID_VALUE)();
  recoding<&Api::clCreateSubBuffer>(CL_MISALIGNED_SUB_BUFFER_OFFSET, CL_INVALID_VALUE)();
  recoding<&Api::clCreateSubDevices>(CL_INVALID_DEVICE_PARTITION_COUNT, CL_INVALID_VALUE)();
  recoding<&Api::clCreatePipe>(CL_INVALID_OPERATION, CL_INVALID_PIPE_SIZE)();
}

const Behaviour other_codes{"other_listed_codes", give_other_listed_codes};

const Behaviour contention{"contended_reservations_fail", [](const std::string&) {
                             add_prelude(R"(
#define LAYER_CONTENDED(n) (get_global_id(0) % 2 == 1 ? UINT_MAX : (n))
#define reserve_read_pipe(p, n) reserve_read_pipe(p, LAYER_CONTENDED(n))
#define reserve_write_pipe(p, n) reserve_write_pipe(p, LAYER_CONTENDED(n)))");
                           }};

const Behaviour slow_flush{"slow_flush", [](const std::string&) {
                             editing_arguments<&Api::clFlush>([](cl_command_queue) {
                               std::this_thread::sleep_for(std::chrono::milliseconds(120));
                             })();
                           }};

const Behaviour waiting_flush{"flush_waits", [](const std::string&) {
                                INTERCEPT(clFlush,
                                          [](const auto&, auto queue) { return driver().clFinish(queue); });
                              }};

}  // namespace
}  // namespace clvet::layer
