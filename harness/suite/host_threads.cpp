#include "harness/suite/host_threads.hpp"

#include <algorithm>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

#include "harness/data/format.hpp"

namespace clvet {
namespace {

/// Ends a thread that waits for one that has failed.
struct Abandoned : std::exception {};

constexpr size_t last_meeting = SIZE_MAX;

}  // namespace

/// Each thread has its own calls and journal, so the only things locked are the case's journal and the meetings.
/// No lock is held during a call into the driver.
class ThreadGroup {
 public:
  ThreadGroup(Fixture& fx, size_t count) : fx_(fx), meetings_(count) {
    if (count > internal::most_threads) throw std::logic_error("the case starts too many threads");
    program_refusal_ = fx.calls().refuse_programs("");
    fx.calls().refuse_programs(program_refusal_);
    while (members_.size() < count) members_.emplace_back(*this, members_.size());
  }

  void run(const std::function<void(HostThread&)>& body) {
    journal().write(concat(internal::threads_start_marker, members_.size()));
    {
      std::vector<std::jthread> threads;
      for (Member& member : members_) {
        guarded(member, [&] { threads.emplace_back([this, &member, &body] { live(member, body); }); });
        if (threads.size() <= member.index) arrive(member.index, last_meeting);
      }
    }
    journal().write(std::string(internal::threads_end_marker));
    for (const Member& member : members_) {
      progress_of(fx_).comparisons += member.progress.comparisons;
      if (!progress_of(fx_).warning) progress_of(fx_).warning = member.progress.warning;
      if (!member.progress.lack_of_evidence.empty())
        progress_of(fx_).lack_of_evidence = member.progress.lack_of_evidence;
      if (!member.cut_argument.empty()) fx_.state().cut_argument = member.cut_argument;
    }
    if (!failure_) return;
    fx_.checking(broken_rule_);
    std::rethrow_exception(failure_);
  }

  void meet(size_t thread, size_t number) {
    arrive(thread, number);
    wait_until([&] { return all_have_reached(number); });
  }

  void offer(size_t slot, cl_event event) {
    const std::scoped_lock lock(mutex_);
    if (slot >= internal::most_thread_slots || !offers_.emplace(slot, event).second)
      throw std::logic_error("the case offers a slot twice, or one that does not exist");
    changed_.notify_all();
  }

  cl_event take(size_t slot) {
    wait_until([&] { return offers_.contains(slot); });
    const std::scoped_lock lock(mutex_);
    return offers_.at(slot);
  }

 private:
  struct Member {
    Member(ThreadGroup& group, size_t number)
        : index(number),
          seed(group.fx_.rng().bits()),
          progress{.rule = progress_of(group.fx_).rule},
          journal(group.journal().branch([&group, this](std::string_view text) { group.record(*this, text); },
                                         [&group, this](std::string_view bytes) { group.keep(*this, bytes); })) {}

    size_t index;
    uint64_t seed;
    CaseProgress progress;
    Journal journal;
    /// The names of the data that its next statement loads.
    std::vector<std::string> given{};
    std::string cut_argument{};
  };

  Journal& journal() const { return fx_.calls().journal(); }

  /// A reproducer reads its data in order, so the main thread loads it all and each thread copies its own.
  void keep(Member& member, std::string_view bytes) {
    const std::scoped_lock lock(journal_mutex_);
    const std::span data(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
    journal().write(formatted("char* {} = {};", member.given.emplace_back(journal().new_name("given")),
                              journal().block(std::to_string(data.size()), data)));
  }

  void record(Member& member, std::string_view text) {
    // The others go on to their ends, since a reproducer that stopped here could leave one of them waiting.
    if (text.starts_with(internal::case_end_marker)) text = internal::thread_stop_marker;
    if (text.starts_with(Journal::definitions_start)) {
      text.remove_prefix(Journal::definitions_start.size());
      const std::scoped_lock lock(journal_mutex_);
      return journal().define(std::string(text.substr(0, text.rfind(Journal::definitions_end) - 1)));
    }
    std::string statement(text);
    for (const std::string& name : std::exchange(member.given, {})) {
      constexpr std::string_view load = " load(";
      statement.replace(statement.find(load), load.size(), formatted(" copy_of({}, ", name));
    }
    for (const std::string& line : split(statement, '\n')) {
      const std::string tagged = formatted("{}{} */ {}", internal::thread_tag, member.index, line);
      const std::scoped_lock lock(journal_mutex_);
      journal().write(tagged);
    }
  }

  void live(Member& member, const std::function<void(HostThread&)>& body) {
    Calls calls(fx_.device().version, member.journal);
    calls.refuse_programs(program_refusal_);
    const CaseState& outer = fx_.state();
    CaseState state{calls, outer.device, outer.source, outer.builder, {}, outer.kernel_names};
    guarded(member, [&] {
      Fixture own(Workbench(state, fx_.context(), fx_.device_id(), fx_.program(), fx_.prefix_),
                  {member.seed, fx_.elements()}, member.progress);
      own.scope([&] {
        guarded(member, [&] {
          HostThread thread(*this, own, member.index);
          thread.meet();
          body(thread);
        });
        // Nothing may be released while another thread uses it, or still has a user event to set.
        guarded(member, [&] { calls.drain(); });
        member.journal.write("meet(LAST_MEETING);");
        arrive(member.index, last_meeting);
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return all_have_reached(last_meeting); });
      });
      calls.release_since({});
    });
    arrive(member.index, last_meeting);
    member.cut_argument = state.cut_argument;
  }

  void guarded(const Member& member, const std::function<void()>& step) {
    try {
      step();
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (failure_) return;
      failure_ = std::current_exception();
      broken_rule_ = member.progress.rule;
      member.journal.write(std::string(internal::thread_failure_marker));
      changed_.notify_all();
    }
  }

  void arrive(size_t thread, size_t number) {
    const std::scoped_lock lock(mutex_);
    meetings_[thread] = number;
    changed_.notify_all();
  }

  bool all_have_reached(size_t number) const {
    return *std::min_element(meetings_.begin(), meetings_.end()) >= number;
  }

  void wait_until(const std::function<bool()>& holds) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return failure_ || holds(); });
    if (failure_) throw Abandoned();
  }

  Fixture& fx_;
  std::string program_refusal_;
  std::list<Member> members_;
  std::mutex journal_mutex_;

  std::mutex mutex_;
  std::condition_variable changed_;
  /// The number of the latest meeting that each thread has come to.
  std::vector<size_t> meetings_;
  std::map<size_t, cl_event> offers_;
  std::exception_ptr failure_;
  std::string_view broken_rule_;
};

void HostThread::meet() {
  fx.calls().journal().write(formatted("meet({});", ++meetings_));
  group_.meet(index, meetings_);
}

// An offer is written before it is made and a taking after, so wherever a crash cuts the journal, all that is
// taken has been offered.
void HostThread::offer(size_t slot, const Event& event) {
  fx.calls().journal().write(formatted("offer({}, {});", slot, event.text));
  group_.offer(slot, event.value);
}

Event HostThread::take(size_t slot) {
  Event event(group_.take(slot), fx.calls().journal().new_name("event"));
  fx.calls().journal().write(formatted("cl_event {} = take({});", event.text, slot));
  return event;
}

void HostThread::share(const std::vector<Queue>& queues) {
  fx.calls().on_release([&calls = fx.calls(), queues, has_markers = fx.device().has(Feature::opencl_1_2)] {
    for (const Queue& queue : queues) calls.call(api::clFlush, queue);
    for (const Queue& queue : queues) {
      calls.call(api::clFinish, queue);
      if (!has_markers) continue;
      // A driver whose clFinish returns early must not be left with a read into memory that is about to be freed.
      const Traced<cl_event*> marker = calls.variable<cl_event>("marker");
      calls.call(api::clEnqueueMarkerWithWaitList, queue, 0, nullptr, marker);
      calls.call(api::clFlush, queue);
      calls.call(api::clWaitForEvents, 1, marker);
      calls.call(api::clReleaseEvent, read(marker));
    }
  });
}

void in_threads(Fixture& fx, size_t count, const std::function<void(HostThread&)>& body) {
  if (!fx.device().has(Feature::opencl_1_1)) Fixture::skip("needs OpenCL 1.1, which made calls thread-safe");
  ThreadGroup(fx, count).run(body);
}

}  // namespace clvet
