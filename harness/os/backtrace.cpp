#include "harness/os/backtrace.hpp"

#include <cxxabi.h>
#include <dlfcn.h>
#include <unwind.h>

#include <array>
#include <atomic>
#include <charconv>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <sstream>

#include "harness/os/descriptor.hpp"

namespace clvet::os {
namespace {

constexpr int most_frames = 48;
constexpr std::string_view backtrace_marker = "// Signal.\n";

int trace_descriptor = -1;
std::atomic<int> fatal_signal = 0;

/// Allocates nothing, since the heap may be what is broken.
_Unwind_Reason_Code write_frame(_Unwind_Context* context, void* frames_left) {
  int was_interrupted = 0;
  const uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);
  // The frames so far were those of signal handlers.
  if (was_interrupted != 0) write_all(trace_descriptor, backtrace_marker);
  if (address == 0 && was_interrupted == 0) return _URC_END_OF_STACK;
  Dl_info place{};
  dladdr(reinterpret_cast<void*>(address), &place);
  std::array<char, 16> digits{};
  const char* const end =
      std::to_chars(digits.begin(), digits.end(), address - reinterpret_cast<uintptr_t>(place.dli_fbase), 16).ptr;
  const std::string_view path = place.dli_fname == nullptr ? "" : place.dli_fname;
  for (const std::string_view part :
       std::initializer_list<std::string_view>{backtrace_start,
                                               path.substr(path.rfind('/') + 1),
                                               "\t0x",
                                               {digits.data(), end},
                                               "\t",
                                               place.dli_sname == nullptr ? "" : place.dli_sname,
                                               "\n"})
    write_all(trace_descriptor, part);
  return --*static_cast<int*>(frames_left) > 0 ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/// Also handles a second fault and the alarm, so that the process always dies of the first signal.
void die_of_fatal_signal(int /*number*/) {
  std::signal(fatal_signal, SIG_DFL);
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_UNBLOCK, &all, nullptr);
  std::raise(fatal_signal);
}

void on_fatal_signal(int number) {
  thread_local bool is_unwinding = false;
  if (int none = 0; fatal_signal.compare_exchange_strong(none, number)) {
    is_unwinding = true;
    // The unwinder takes locks that the crashed code may hold.
    std::signal(SIGALRM, die_of_fatal_signal);
    alarm(2);
    int frames_left = most_frames;
    _Unwind_Backtrace(write_frame, &frames_left);
  }
  // Work-items often crash together, and the first thread's stack will do.
  if (!is_unwinding) sleep(3);
  die_of_fatal_signal(number);
}

std::string demangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void*)> plain(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                     std::free);
  return plain ? std::string(plain.get(), std::strcspn(plain.get(), "(")) : symbol;
}

}  // namespace

void write_backtrace_on_crash(int descriptor) {
  trace_descriptor = descriptor;
  // A compiler that recurses without end leaves no stack to handle the signal on.
  static std::array<char, 1 << 17> spare_stack;
  const stack_t stack{.ss_sp = spare_stack.data(), .ss_size = spare_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_handler = on_fatal_signal;
  action.sa_flags = SA_ONSTACK | SA_NODEFER;
  for (const int number : {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE, SIGTRAP}) sigaction(number, &action, nullptr);
}

std::vector<Frame> backtrace_in(const std::string& text) {
  const size_t start = text.rfind(backtrace_marker);
  if (start == std::string::npos) return {};
  std::vector<Frame> frames;
  std::istringstream lines(text.substr(start + backtrace_marker.size()));
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(backtrace_start)) continue;
    std::istringstream fields(line.substr(backtrace_start.size()));
    Frame& frame = frames.emplace_back();
    for (std::string* field : {&frame.library, &frame.offset, &frame.symbol}) std::getline(fields, *field, '\t');
    frame.symbol = demangled(frame.symbol);
  }
  return frames;
}

}  // namespace clvet::os
