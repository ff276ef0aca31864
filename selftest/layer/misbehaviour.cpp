// Ways in which a driver can take its process down, or get in the harness's way. Unless a comment says otherwise,
// the argument is text that picks the kernels by their signature, or the programs by their source.

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "selftest/layer/device_answers.hpp"

namespace clvet::layer {
namespace {

using Install = std::function<void(const std::string&)>;

/// Empty text picks every kernel but the trivial one, by which clvet tells a broken device from a broken rule.
bool is_picked(const std::string& source, const std::string& text) {
  return contains(source, text) && !(text.empty() && contains(source, "clvet_trivial_kernel"));
}

/// `act` runs before the launch. Unless it returns CL_SUCCESS, that is the launch's result.
Install before_launch(const std::function<cl_int()>& act) {
  return [act](const std::string& text) {
    INTERCEPT(clEnqueueNDRangeKernel,
              [act, text](const auto& next, cl_command_queue queue, cl_kernel kernel, auto... rest) {
                const cl_int code = is_picked(signature_of(kernel), text) ? act() : CL_SUCCESS;
                return code == CL_SUCCESS ? next(queue, kernel, rest...) : code;
              });
  };
}

Install before_build(const std::function<cl_int()>& act) {
  return [act](const std::string& text) {
    INTERCEPT(clBuildProgram, [act, text](const auto& next, cl_program program, auto... rest) {
      const cl_int code = is_picked(source_of(program), text) ? act() : CL_SUCCESS;
      return code == CL_SUCCESS ? next(program, rest...) : code;
    });
  };
}

cl_int crash() {
  // A real fault, because a driver's own handler may return and expect it to strike again.
  static volatile cl_int* volatile nowhere = nullptr;
  return *nowhere;
}

cl_int hang() {
  for (const int number : {SIGTERM, SIGINT, SIGHUP}) std::signal(number, SIG_IGN);
  for (;;) pause();
}

cl_int print_junk() {
  std::string junk = "\x1b[2J\n{\"status\":\"pass\"}\nforged FAILED\n<b>&\"]]>";
  for (int i = 0; i < 300'000; ++i) junk += static_cast<char>(i * 7);
  for (std::FILE* stream : {stdout, stderr}) std::fwrite(junk.data(), 1, junk.size(), stream);
  return CL_SUCCESS;
}

const Behaviour crash_launch{"crash", before_launch(crash)};
const Behaviour hang_launch{"hang", before_launch(hang)};
const Behaviour exit_launch{"exit", before_launch([]() -> cl_int { std::exit(0); })};
const Behaviour junk_launch{"junk", before_launch(print_junk)};
/// As a driver that takes the machine down does, it ends the whole run with no warning.
const Behaviour end_run{"end_run", before_launch([] {
                          kill(getppid(), SIGKILL);
                          return hang();
                        })};
const Behaviour refuse_launch{"refuse", before_launch([] { return CL_INVALID_OPERATION; })};
const Behaviour exhaust_host{"exhaust_host", before_launch([] { return CL_OUT_OF_HOST_MEMORY; })};
const Behaviour refuse_second_launch{"refuse_second", before_launch([] {
                                       static int launches = 0;
                                       return ++launches == 2 ? CL_INVALID_OPERATION : CL_SUCCESS;
                                     })};

/// Every read succeeds, and leaves the caller's memory as it was. It takes no argument.
const Behaviour read_nothing{
    "read_nothing", [](const std::string&) {
      Hooks<&cl_icd_dispatch::clEnqueueReadBuffer>::add(
          [](const auto&, cl_command_queue queue, auto...) { return driver().clFinish(queue); });
    }};

const Behaviour exhaust_device{"exhaust_device", before_launch([] { return CL_OUT_OF_RESOURCES; })};
/// The first such launch in any process is refused, and leaves the file "struck".
const Behaviour refuse_once{
    "refuse_once", before_launch([] {
      return !std::filesystem::exists("struck") && std::ofstream("struck") ? CL_INVALID_OPERATION : CL_SUCCESS;
    })};
/// As the out-of-memory killer does.
const Behaviour kill_worker{"kill_worker", before_launch([] { return std::raise(SIGKILL); })};

/// The argument is TEXT=>MESSAGE.
const Behaviour abort_compiler{"compiler_abort", [](const std::string& argument) {
                                 const size_t arrow = argument.find("=>");
                                 before_build([message = argument.substr(arrow + 2)]() -> cl_int {
                                   std::fprintf(stderr, "%s\n", message.c_str());
                                   std::abort();
                                 })(argument.substr(0, arrow));
                               }};

/// The argument is "program", "context" or "exit".
const Behaviour crash_late{"crash_on_release", [](const std::string& object) {
                             if (object == "program")
                               INTERCEPT(clReleaseProgram, [](const auto&, auto) { return crash(); });
                             INTERCEPT(clReleaseContext, [object](const auto& next, auto context) {
                               if (object == "exit") std::atexit([] { crash(); });
                               return object == "context" ? crash() : next(context);
                             });
                           }};
/// Takes no argument.
const Behaviour hang_late{"hang_on_release", [](const std::string&) {
                            INTERCEPT(clReleaseContext, [](const auto&, auto) { return hang(); });
                          }};

const Behaviour crash_compiler{"compiler_crash", before_build(crash)};
const Behaviour hang_compiler{"compiler_hang", before_build(hang)};

const Behaviour reject_source{"compiler_error", [](const std::string& text) {
                                edit_source([text](const std::string& source) {
                                  return is_picked(source, text) ? source + "\n#error planted <b>&\xff\n" : source;
                                });
                              }};

/// The argument is FROM=>TO.
const Behaviour miscompile{"replace", [](const std::string& argument) {
                             const size_t arrow = argument.find("=>");
                             edit_source([=](const std::string& source) {
                               return replaced(source, argument.substr(0, arrow), argument.substr(arrow + 2));
                             });
                           }};

/// The argument is the new answer.
const Behaviour rename_device{"device_name",
                              [](const std::string& text) { set_device_answer(CL_DEVICE_NAME, text); }};
const Behaviour upgrade{"driver_version",
                        [](const std::string& text) { set_device_answer(CL_DRIVER_VERSION, text); }};

/// Takes no argument.
const Behaviour crash_probe{"crash_on_load", [](const std::string&) {
                              INTERCEPT(clGetDeviceIDs, [](const auto&, auto...) { return crash(); });
                            }};

/// A launch of the kernel makes the file "wedged", and all launches fail while that exists.
const Behaviour wedge{
    "wedge", [](const std::string& text) {
      before_launch([] { return std::filesystem::exists("wedged") ? CL_OUT_OF_RESOURCES : CL_SUCCESS; })("(");
      before_launch([] { return std::ofstream("wedged") ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY; })(text);
    }};

/// The argument is a file. The first launch makes it and crashes, and no context can be made while it exists.
const Behaviour lose_device{"lose_device", [](const std::string& file) {
                              before_launch([file] {
                                std::ofstream(file).put('\n');
                                return crash();
                              })("");
                              INTERCEPT(clCreateContext,
                                        [file](const auto& next, auto properties, auto count, auto devices,
                                               auto notify, auto data, cl_int* code) -> cl_context {
                                          if (!std::filesystem::exists(file))
                                            return next(properties, count, devices, notify, data, code);
                                          *code = CL_DEVICE_NOT_AVAILABLE;
                                          return nullptr;
                                        });
                            }};

}  // namespace
}  // namespace clvet::layer
