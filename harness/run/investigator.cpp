#include "harness/run/investigator.hpp"

#include "harness/data/format.hpp"
#include "harness/data/printable.hpp"
#include "harness/data/text.hpp"
#include "harness/run/shrink.hpp"
#include "harness/run/worker_process.hpp"

namespace clvet::internal {
namespace {

constexpr size_t turns_per_kind = 3;
constexpr size_t most_reproducers = 20;

/// The result at hand is kept even if the run ends while it is looked into.
template <class Work>
std::optional<std::invoke_result_t<Work>> unless_stopped(const Work& work) {
  try {
    return work();
  } catch (const Cancelled&) {
    return {};
  } catch (const DeviceLost&) {
    return {};
  }
}

}  // namespace

Investigator::Investigator(const FoundDevice& device, const RunSettings& settings, std::function<bool()> cancelled,
                           Recorded recorded)
    : device_(device), settings_(settings), cancelled_(std::move(cancelled)), recorded_(std::move(recorded)) {
  // A resumed run has some already.
  std::error_code none_yet;
  reproducers_ =
      static_cast<size_t>(std::distance(std::filesystem::directory_iterator(settings.reproducers, none_yet), {}));
}

size_t Investigator::take_turn(const Result& result) {
  const std::scoped_lock lock(mutex_);
  return turns_[result.test + kind_of_trouble(result)]++;
}

void Investigator::investigate(const Case& test_case, Result& result, bool is_unknown) {
  result.replay = replay_command({result.name});
  if (!is_unknown || settings_.in_process || result.status == Status::error) return;
  const size_t turn = take_turn(result);
  if (turn >= turns_per_kind) return;

  const bool needs_batch = !fails_alone(test_case, result);
  if (needs_batch) result.replay = replay_command(result.batch);
  const bool shrinks = !needs_batch && test_case.candidate && !is_shrunk(test_case);
  const Case& smallest = shrinks ? add_shrunk(test_case, result) : test_case;
  // Generated cases that fail alike may well have different causes.
  const bool is_distinct = turn == 0 || test_case.candidate;
  if (is_distinct && is_failure(result.status) && !settings_.reproducers.empty() &&
      reproducers_++ < most_reproducers) {
    add_reproducer(smallest, result, needs_batch);
  }
}

bool Investigator::fails_alone(const Case& test_case, Result& result) const {
  // A hang is not waited for twice just to shorten a command.
  if (result.batch.empty() || result.status == Status::timeout) return true;
  Worker worker(device_, settings_, cancelled_);
  const std::optional<Result> alone = unless_stopped([&] { return worker.run_alone(test_case); });
  if (!alone || alone->status != result.status) return false;
  result.batch.clear();
  return true;
}

void Investigator::add_reproducer(const Case& smallest, Result& result, bool needs_batch) const {
  Worker worker(device_, settings_, cancelled_);
  const std::optional<Recording> recording = unless_stopped([&] {
    if (needs_batch)
      return Recording{.result = result, .obstacle = "the case fails only among the rest of its batch."};
    const Recording part = worker.record(smallest, result.subcase);
    return part.result.status == result.status || result.subcase.empty() ? part : worker.record(smallest, "");
  });
  if (!recording) return;
  result.reproducer = settings_.reproducers / result.name;
  recorded_(result, *recording);
}

const Case& Investigator::add_shrunk(const Case& test_case, Result& result) const {
  // Candidates that hang would use the time up. Any of them needs less than the original did.
  RunSettings hurried = settings_;
  const os::Seconds ample(result.status == Status::timeout ? 0 : 4 * result.seconds);
  hurried.timeout = std::min(settings_.timeout, std::max(os::Seconds(2), ample));
  hurried.dump.clear();
  Worker worker(device_, hurried, cancelled_);
  const std::optional<Result> smallest =
      shrink(test_case, result, settings_.shrink_time,
             [&](const Case& candidate) { return unless_stopped([&] { return worker.run_alone(candidate); }); });
  if (!smallest) return test_case;
  result.shrunk = {smallest->source, smallest->message, smallest->details, replay_command({smallest->name})};
  return *find_case(smallest->name);
}

std::string Investigator::replay_command(const std::vector<std::string>& names) const {
  std::string command = formatted("{} --icd {}", settings_.command, shell_word(device_.driver.file));
  if (device_.index != 0) command += formatted(" --device {}", device_.index);
  if (settings_.seed != RunSettings::default_seed) command += formatted(" --seed {}", settings_.seed);
  if (settings_.elements != RunSettings::default_elements)
    command += formatted(" --elements {}", settings_.elements);
  if (settings_.repeat != 1) command += formatted(" --repeat {}", settings_.repeat);
  if (settings_.timeout != RunSettings().timeout) command += formatted(" --timeout {}", settings_.timeout.count());
  if (!settings_.build_options.empty())
    command += formatted(" --build-options={}", shell_word(settings_.build_options));
  return concat(command, ' ', join(names, " "));
}

}  // namespace clvet::internal
