#include "harness/repro/threads.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "harness/data/format.hpp"
#include "harness/data/regex.hpp"
#include "harness/suite/host_threads.hpp"

namespace clvet::internal {
namespace {

constexpr const char* runtime = R"(
#define LAST_MEETING 0x7fffffff
static _Thread_local int own_index;
static int thread_count;
static _Atomic int meetings[MOST_THREADS], is_offered[MOST_SLOTS];
static cl_event offers[MOST_SLOTS];
static void (**thread_bodies)(void);

/* Waits until every thread has come as far. */
static void meet(int number) {
  meetings[own_index] = number;
  for (int other = 0; other < thread_count; ++other)
    while (meetings[other] < number) usleep(20);
}

/* One thread hands an event to the others. */
static void offer(int slot, cl_event event) { offers[slot] = event, is_offered[slot] = 1; }
static cl_event take(int slot) {
  while (!is_offered[slot]) usleep(20);
  return offers[slot];
}

static char* copy_of(const char* data, size_t bytes, size_t size) { return memcpy(poison(size), data, bytes); }

static void* run_thread(void* index) {
  thread_bodies[own_index = (int)(size_t)index]();
  meetings[own_index] = LAST_MEETING;
  return NULL;
}

static void run_threads(int count, void (**bodies)(void)) {
  pthread_t threads[MOST_THREADS];
  thread_count = count, thread_bodies = bodies;
  for (int i = 0; i < count; ++i) meetings[i] = 0;
  for (int i = 0; i < MOST_SLOTS; ++i) is_offered[i] = 0;
  for (size_t i = 0; i < count; ++i)
    if (pthread_create(&threads[i], NULL, run_thread, (void*)i)) STOP(CANNOT_RUN, "cannot start a thread");
  for (int i = 0; i < count; ++i) pthread_join(threads[i], NULL);
}
)";

using Lines = std::vector<std::string>;

std::set<std::string> words_in(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, ' ');
  const Lines words = split(text, ' ');
  return {words.begin(), words.end()};
}

/// A crash or a hang cuts a thread's statements short, and others may be waiting for the user events that it had
/// yet to set.
void set_user_events(Lines& thread) {
  static const Regex creation(R"(^cl_event (\w+) = clCreateUserEvent\()");
  Lines settings;
  for (const std::string& line : thread) {
    const Lines parts = creation.groups_in(line);
    if (!parts.empty()) settings.push_back(parts[1]);
  }
  const std::string all = join(thread, "\n");
  for (const std::string& event : settings) {
    const auto has = [&](const std::string& call) { return all.find(call) != std::string::npos; };
    if (!has("clSetUserEventStatus(" + event + ',') && !has("open_gate(" + event + ')') &&
        !has("set_soon(" + event + ','))
      thread.push_back(formatted("clSetUserEventStatus({}, CL_COMPLETE);", event));
  }
}

class Sorter {
 public:
  void add(const std::string& line) {
    if (line.starts_with(threads_start_marker)) {
      threads_.resize(std::stoul(line.substr(threads_start_marker.size())));
    } else if (line == threads_end_marker) {
      end_threads();
    } else if (line.starts_with(thread_tag)) {
      threads_.at(std::stoul(line.substr(thread_tag.size()))).push_back(line.substr(line.find("*/") + 3));
    } else {
      main_.push_back(line);
    }
  }

  ThreadedSource finish() {
    if (!threads_.empty()) end_threads();
    const std::set<std::string> used = words_in(functions_);
    static const Regex declaration(R"(^((?:struct )?\w+\**) (\w+)( = .*))");
    ThreadedSource source;
    for (const std::string& line : main_) {
      const Lines parts = functions_.empty() ? Lines() : declaration.groups_in(line);
      const bool is_shared = !parts.empty() && used.contains(parts[2]);
      if (is_shared) source.functions += formatted("static {} {};\n", parts[1], parts[2]);
      source.body += "  " + (is_shared ? parts[2] + parts[3] : line) + '\n';
    }
    if (!functions_.empty()) {
      source.functions = formatted("\nenum {{ MOST_THREADS = {}, MOST_SLOTS = {} }};{}\n{}{}", most_threads,
                                   most_thread_slots, runtime, source.functions, functions_);
    }
    return source;
  }

 private:
  void end_threads() {
    Lines names;
    for (Lines& thread : std::exchange(threads_, {})) {
      set_user_events(thread);
      functions_ += formatted("\nstatic void {}(void) {{\n  cl_int code;\n  {}\n}}\n",
                              names.emplace_back(concat("thread", function_count_++)), join(thread, "\n  "));
    }
    main_.push_back(formatted("run_threads({}, (void (*[])(void)){{{}}});", names.size(), join(names, ", ")));
  }

  Lines main_;
  std::vector<Lines> threads_;
  std::string functions_;
  size_t function_count_ = 0;
};

}  // namespace

bool has_threads(const std::string& statements) {
  return statements.find(threads_start_marker) != std::string::npos;
}

ThreadedSource with_thread_functions(const std::string& statements) {
  Sorter sorter;
  for (const std::string& line : split(statements, '\n')) sorter.add(line);
  return sorter.finish();
}

}  // namespace clvet::internal
