#include "harness/run/worker_process.hpp"

#include <csignal>
#include <set>

#include "harness/data/format.hpp"
#include "harness/data/text.hpp"
#include "harness/os/system.hpp"
#include "harness/run/executor.hpp"

namespace clvet::internal {

WorkerProcess::WorkerProcess(const Driver& driver, bool in_process, std::function<bool()> cancelled)
    : cancelled_(std::move(cancelled)) {
  if (!in_process) {
    child_.emplace(std::string(worker_argument), driver.environment());
    return;
  }
  for (const auto& [name, value] : driver.environment()) os::set_environment(name, value);
  local_executor_ =
      std::make_unique<Executor>([this](std::string_view line) { local_journal_ += line; }, Journal::Sink{});
}

WorkerProcess::~WorkerProcess() {
  if (child_) child_->finish(os::Seconds(2), [] { return false; });
}

Answer WorkerProcess::ask(const Json& request, os::Seconds limit) {
  if (cancelled_()) throw Cancelled();
  local_journal_.clear();
  Answer answer = child_ ? ask_child(request, limit) : Answer{local_executor_->answer(request)};
  if (answer.reply.contains("trouble")) {
    answer.trouble = answer.reply.at("trouble").get<Result>();
    usable_ = !answer.reply.at("spoiled");
  }
  return answer;
}

Answer WorkerProcess::ask_child(const Json& request, os::Seconds limit) {
  using Kind = os::Child::Reply::Kind;
  child_->clear_records();
  const os::Child::Reply reply = child_->exchange(json_line(request), limit, cancelled_);
  if (reply.kind == Kind::line) {
    if (Json parsed = Json::parse(reply.text, nullptr, false); parsed.is_object()) return {std::move(parsed)};
  }
  return {.trouble = trouble_from(reply, limit)};
}

std::optional<Result> WorkerProcess::finish(os::Seconds limit) {
  if (!child_) return {};
  child_->clear_records();
  const os::Child::Reply reply = child_->finish(limit, cancelled_);
  if (reply.kind == os::Child::Reply::Kind::died && reply.signal == 0 && reply.exit_status == 0) return {};
  return trouble_from(reply, limit);
}

Result WorkerProcess::trouble_from(const os::Child::Reply& reply, os::Seconds limit) {
  using Kind = os::Child::Reply::Kind;
  usable_ = false;
  // A signal to the whole session reaches the worker too, and that is not the driver's doing.
  if (reply.kind == Kind::cancelled || cancelled_()) throw Cancelled();
  if (reply.kind == Kind::timed_out)
    return {.status = Status::timeout,
            .message = formatted("no answer within {} s", limit.count()),
            .diagnosis = Diagnosis{{Symptom::hang, Phase::call}}};
  // No fault in a process raises these: they come from a person, a scheduler or the out-of-memory killer.
  const std::set<int> sent_by_others{SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGKILL, SIGXCPU, SIGXFSZ};
  if (reply.kind == Kind::stopped || sent_by_others.contains(reply.signal)) {
    return {.status = Status::error,
            .message = formatted("the worker {}, which is the host's doing and not the driver's",
                                 reply.kind == Kind::stopped ? "was suspended" : reply.text),
            .diagnosis = Diagnosis{{Symptom::host, Phase::call}}};
  }
  gave_up_ = reply.signal == 0 || reply.signal == SIGABRT;
  return {.status = Status::crash,
          .message = "the driver's process " + (reply.kind == Kind::died ? reply.text : "sent garbage"),
          .diagnosis = Diagnosis{{Symptom::crash, Phase::call}}};
}

std::string WorkerProcess::take_output() { return child_ ? child_->take_output() : ""; }

std::string WorkerProcess::journal(size_t limit) const {
  if (child_) return child_->read(os::Record::journal, limit);
  return local_journal_.substr(local_journal_.size() - std::min(limit, local_journal_.size()));
}

}  // namespace clvet::internal
