#include "harness/repro/runtime.hpp"

#include <cctype>
#include <cmath>
#include <vector>

#include "harness/cl/journal.hpp"
#include "harness/data/format.hpp"
#include "harness/data/text.hpp"
#include "harness/repro/threads.hpp"

namespace clvet::internal {
namespace {

constexpr const char* opening = R"(/* cc repro.c -lOpenCL && ./a.out [device index]
   Exits 1 if the driver misbehaves, 0 if it does not, and 2 if the program cannot run. */
#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WRONG = 41, RIGHT = 42, CANNOT_RUN = 43 };
#define POISON 0xa5a5a5a5a5a5a5a5
#define STOP(verdict, ...) (printf(__VA_ARGS__), putchar('\n'), fflush(stdout), _exit(verdict))
#define CHECK(call) do { cl_int c = (call); if (c) STOP(WRONG, "line %d: %s gave %d", __LINE__, #call, c); } while (0)
#define EXPECT(what, value, holds) if (!(holds) && !is_too_late) STOP(WRONG, "%s is %lld, expected %s", what, (long long)(value), #holds)

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_program program;
static char source[1 << 20];
/* Set while a check expects commands to be held back, although they had to be let go. */
static int is_too_late;

static char* poison(size_t size) { return memset(aligned_alloc(128, size / 128 * 128 + 128), 0xa5, size); }

static FILE* open_file(const char* name) {
  FILE* file = fopen(name, "rb");
  if (!file) STOP(CANNOT_RUN, "cannot open %s: run this in its own folder", name);
  return file;
}
)";

struct Helper {
  /// The helper is included if the statements have this text.
  const char* use;
  const char* definition;
};

const std::vector<Helper> helpers{
    {"load(", R"(
/* The next bytes of the data file, and then poison. */
static char* load(size_t bytes, size_t size) {
  static FILE* data;
  char* block = poison(size);
  if (!data) data = open_file("data.bin");
  if (fread(block, 1, bytes, data) != bytes) STOP(CANNOT_RUN, "data.bin is too short");
  return block;
}
)"},
    {"expect_built(", R"(
static void expect_built(const char* call, cl_int code, cl_program program, cl_device_id built_for) {
  static char log[1 << 16];
  if (code && program) clGetProgramBuildInfo(program, built_for, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
  if (code || !program) STOP(WRONG, "%s gave %d\n%s", call, code, log);
}
)"},
    {"read_module(", R"(
static char* module;
static size_t module_size;

/* What an offline compiler made of kernel.cl. */
static void read_module(const char* name) {
  FILE* file = open_file(name);
  fseek(file, 0, SEEK_END);
  module = poison(module_size = ftell(file));
  rewind(file);
  if (fread(module, 1, module_size, file) != module_size) STOP(CANNOT_RUN, "cannot read %s", name);
}
)"},
    {"expect_equal(", R"(
/* The mask has an x for each byte of an element that is not padding. */
static void expect_equal(const char* what, const char* actual, const char* expected, size_t count, const char* mask) {
  for (size_t size = strlen(mask), i = 0; i < count * size; ++i)
    if (mask[i % size] == 'x' && actual[i] != expected[i])
      STOP(WRONG, "%s: byte %zu of element %zu is 0x%02hhx, expected 0x%02hhx", what, i % size, i / size, actual[i], expected[i]);
}
)"},
    {"expect_multiset(", R"(
static size_t run_bytes;
static int compare_runs(const void* a, const void* b) { return memcmp(a, b, run_bytes); }

/* Runs of elements may come in any order. The mask has an x for each byte of an element that is not padding. */
static void expect_multiset(const char* what, char* actual, char* expected, size_t count, size_t run, const char* mask) {
  const size_t size = strlen(mask);
  for (size_t i = 0; i < count * size; ++i)
    if (mask[i % size] != 'x') actual[i] = expected[i] = 0;
  run_bytes = run * size;
  qsort(actual, count / run, run_bytes, compare_runs);
  qsort(expected, count / run, run_bytes, compare_runs);
  if (memcmp(actual, expected, count * size)) STOP(WRONG, "%s: not the expected ones, in any order", what);
}
)"},
    {"expect_poison(", R"(
static void expect_poison(const char* what, const char* guard, size_t bytes) {
  if (memcmp(guard, poison(bytes), bytes)) STOP(WRONG, "%s: bytes past the end were written", what);
}
)"},
    {"flush_behind(", R"(
static _Atomic int is_flushed;
static int gates_were_forced;

/* Some drivers' clFlush waits for the commands. */
static void* force_gates(void* list) {
  for (int waited = 0; waited < 100 && !is_flushed; ++waited) usleep(1000);
  gates_were_forced = !is_flushed;
  for (cl_event* gate = list; gates_were_forced && *gate; ++gate) clSetUserEventStatus(*gate, CL_COMPLETE);
  return NULL;
}

/* Flushes commands that user events hold back, and gives others a moment in which to run too early. */
static void flush_behind(size_t gate_count, cl_event* gates, size_t queue_count, cl_command_queue* queues) {
  pthread_t watcher;
  is_flushed = 0;
  pthread_create(&watcher, NULL, force_gates, memcpy(calloc(gate_count + 1, sizeof *gates), gates, gate_count * sizeof *gates));
  for (size_t i = 0; i < queue_count; ++i) CHECK(clFlush(queues[i]));
  is_flushed = 1;
  pthread_join(watcher, NULL);
  is_too_late = gates_were_forced;
  usleep(50000);
}

#define open_gate(gate) is_too_late = 0; if (!gates_were_forced) CHECK((usleep(10000), clSetUserEventStatus(gate, CL_COMPLETE)))
)"},
    {"set_soon(", R"(
static cl_int late_status;
static void* set_late(void* event) {
  usleep(300000);
  clSetUserEventStatus(event, late_status);
  return NULL;
}

/* Another thread sets the user event, once this one has had time to block. */
static void set_soon(cl_event event, cl_int status) {
  late_status = status;
  pthread_create(&(pthread_t){0}, NULL, set_late, event);
}
)"},
    {"poll_until_complete(", R"(
static void poll_until_complete(cl_event event) {
  for (cl_int status = CL_QUEUED; status > CL_COMPLETE; usleep(1000))
    CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
}
)"},
    {"mentions(", R"(
static int mentions(cl_device_info query, const char* part) {
  static char text[1 << 16] = " ";
  CHECK(clGetDeviceInfo(device, query, sizeof text - 2, text + 1, NULL));
  return strstr(strcat(text, " "), part) != NULL;
}
)"},
    {"lists(", R"(
/* A version of 0 stands for any. */
static int lists(cl_device_info query, const char* name, cl_version version) {
  static cl_name_version all[1024];
  size_t size;
  CHECK(clGetDeviceInfo(device, query, sizeof all, all, &size));
  for (size_t i = 0; i < size / sizeof *all; ++i)
    if (!strcmp(all[i].name, name) && (!version || (all[i].version & ~CL_VERSION_PATCH_MASK) == version)) return 1;
  return 0;
}
)"},
    {"KHR_ALIAS(", R"(
#define KHR_ALIAS(name) ((__typeof__(&name))clGetExtensionFunctionAddressForPlatform(platform, #name "KHR"))
)"},
    {"ignore_event", "\nstatic void CL_CALLBACK ignore_event(cl_event event, cl_int status, void* data) {}\n"},
    {"ignore_program", "\nstatic void CL_CALLBACK ignore_program(cl_program program, void* data) {}\n"}};

constexpr const char* test_opening = R"(
static void test(void) {
  if (fread(source, 1, sizeof source - 1, open_file("kernel.cl")) == sizeof source - 1) STOP(CANNOT_RUN, "kernel.cl is too long");
  cl_int code;
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &code); CHECK(code);
)";

constexpr const char* closing = R"c(}

/* Drivers pad names with blanks. */
static int is_named(const char* name, const char* wanted) {
  name += strspn(name, " \t\r\n");
  return !strncmp(name, wanted, strlen(wanted)) && !name[strlen(wanted) + strspn(name + strlen(wanted), " \t\r\n")];
}

/* The device with the given index, or else the one that failed. Another's good behaviour would prove nothing. */
static void choose_device(const char* wanted) {
  cl_platform_id platforms[32];
  cl_device_id devices[64];
  cl_uint platform_count = 0, count;
  char platform_name[1024] = "", name[1024] = "", number[16];
  static char listing[1 << 16];
  clGetPlatformIDs(32, platforms, &platform_count);
  for (cl_uint p = 0, index = 0; p < platform_count && p < 32; ++p) {
    if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 64, devices, &count)) continue;
    clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof platform_name, platform_name, NULL);
    for (cl_uint d = 0; d < count && d < 64; ++d, ++index) {
      clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL);
      sprintf(number, "%u", index);
      platform = platforms[p], device = devices[d];
      if (wanted ? !strcmp(wanted, number) : is_named(name, FAILED_DEVICE) && is_named(platform_name, FAILED_PLATFORM)) return;
      snprintf(strchr(listing, 0), sizeof listing - strlen(listing), "\n  %u: %s (%s)", index, name, platform_name);
    }
  }
  STOP(CANNOT_RUN, "there is no device %s. To try another, give its index:%s", wanted ? wanted : FAILED_DEVICE " (" FAILED_PLATFORM ")", listing);
}

/* The test runs in a child, so that a crash or a hang still gets a verdict. */
int main(int argc, char** argv) {
  int status = 0, verdict = RIGHT;
  for (int tries = 1; tries <= TRIES && verdict == RIGHT; ++tries) {
    if (fork() == 0) {
      alarm(SECONDS_ALLOWED);
      choose_device(argc > 1 ? argv[1] : NULL);
      test();
      if (tries < TRIES) _exit(RIGHT);
      STOP(RIGHT, "the driver behaved correctly");
    }
    wait(&status);
    verdict = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
  }
  if (verdict == RIGHT || verdict == CANNOT_RUN) return verdict == RIGHT ? 0 : 2;
  if (WIFSIGNALED(status)) printf("the driver %s\n", WTERMSIG(status) == SIGALRM ? "hung" : "crashed");
  else if (verdict != WRONG) printf("the driver ended the process\n");
  return 1;
}
)c";

/// The definitions that suites put in a journal, and its other lines.
std::pair<std::string, std::string> split_journal(const std::string& journal) {
  std::pair<std::string, std::string> parts;
  bool is_definition = false;
  for (const std::string& line : split(journal, '\n')) {
    if (line + '\n' == Journal::definitions_start || line == Journal::definitions_end) {
      is_definition = line != Journal::definitions_end;
    } else {
      (is_definition ? parts.first : parts.second).append(line + '\n');
    }
  }
  return parts;
}

std::string c_string(const std::string& text) {
  std::string literal = "\"";
  for (const unsigned char c : text)
    literal += std::isalnum(c) != 0 || c == ' ' ? std::string(1, static_cast<char>(c)) : formatted("\\{:03o}", c);
  return literal + '"';
}

}  // namespace

std::string reproducer_program(const std::string& statements, const DeviceIdentity& device,
                               double timeout_seconds) {
  std::string program = formatted(
      "{}\n#define FAILED_PLATFORM {}\n#define FAILED_DEVICE {}\n#define SECONDS_ALLOWED {}\n#define TRIES {}\n",
      opening, c_string(device.platform), c_string(device.name), static_cast<long>(std::ceil(2 * timeout_seconds)),
      has_threads(statements) ? tries_with_threads : 1);
  for (const Helper& helper : helpers) {
    if (statements.find(helper.use) != std::string::npos) program += helper.definition;
  }
  const auto [definitions, rest] = split_journal(statements);
  const ThreadedSource source = with_thread_functions(rest);
  return program + definitions + source.functions + test_opening + source.body + closing;
}

}  // namespace clvet::internal
