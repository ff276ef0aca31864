#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "harness/os/child.hpp"
#include "harness/result/json.hpp"
#include "harness/run/drivers.hpp"

namespace clvet::internal {

class Executor;

/// The run is being stopped. The case at hand gets no result.
struct Cancelled : std::exception {};

struct Answer {
  Json reply{};
  /// A result other than a pass, from the executor or from its death.
  std::optional<Result> trouble{};
};

/// An executor in a child process or, for a debugger, in this one.
class WorkerProcess {
 public:
  WorkerProcess(const Driver& driver, bool in_process, std::function<bool()> cancelled);
  ~WorkerProcess();

  /// Throws Cancelled.
  Answer ask(const Json& request, os::Seconds limit);
  /// Lets it exit, and gives the trouble if it did not do so in good order.
  std::optional<Result> finish(os::Seconds limit);
  /// False once it has died or reported damage.
  bool usable() const { return usable_; }
  /// Whether it died by aborting or exiting, which a driver does on purpose and mostly with a message.
  bool gave_up() const { return gave_up_; }
  std::string take_output();
  /// The end of the last request's journal.
  std::string journal(size_t limit) const;
  std::string data(size_t limit) const { return child_ ? child_->read(os::Record::data, limit) : ""; }

 private:
  Answer ask_child(const Json& request, os::Seconds limit);
  Result trouble_from(const os::Child::Reply& reply, os::Seconds limit);

  std::function<bool()> cancelled_;
  std::optional<os::Child> child_;
  std::string local_journal_;
  std::unique_ptr<Executor> local_executor_;
  bool usable_ = true;
  bool gave_up_ = false;
};

}  // namespace clvet::internal
