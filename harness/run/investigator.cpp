#include "harness/run/investigator.hpp"

#include "harness/data/text.hpp"
#include "harness/report/printable.hpp"
#include "harness/run/shrink.hpp"
#include "harness/run/worker_process.hpp"

namespace clvet {
namespace {

constexpr size_t turns_per_kind = 3;

/// The result at hand is kept even if the run ends while it is looked into.
std::optional<Result> attempt(Worker& worker, const Case& test_case) {
  try {
    return worker.run_alone(test_case);
  } catch (const Cancelled&) {
    return {};
  } catch (const DeviceLost&) {
    return {};
  }
}

}  // namespace

bool Investigator::claim_turn(const Result& result) {
  const std::scoped_lock lock(mutex_);
  return turns_[result.test + kind_of_trouble(result)]++ < turns_per_kind;
}

void Investigator::investigate(const Case& test_case, Result& result, bool is_news) {
  result.replay = replay_command({result.name});
  if (!is_news || settings_.in_process || result.status == Status::error || !claim_turn(result)) return;
  // A hang is not waited for twice just to shorten a command.
  if (!result.batch.empty() && result.status != Status::timeout) {
    Worker worker(device_, settings_, cancelled_);
    const std::optional<Result> alone = attempt(worker, test_case);
    if (!alone || alone->status != result.status) {
      result.replay = replay_command(result.batch);
      return;
    }
    result.batch.clear();
  }
  if (test_case.candidate && !is_shrunk(test_case)) add_shrunk(test_case, result);
}

void Investigator::add_shrunk(const Case& test_case, Result& result) const {
  // Candidates that hang would use the time up. Any of them needs less than the original did.
  RunSettings hurried = settings_;
  const os::Seconds ample(result.status == Status::timeout ? 0 : 4 * result.seconds);
  hurried.timeout = std::min(settings_.timeout, std::max(os::Seconds(2), ample));
  hurried.dump.clear();
  Worker worker(device_, hurried, cancelled_);
  const std::optional<Result> smallest = shrink(test_case, result, settings_.shrink_time,
                                                [&](const Case& candidate) { return attempt(worker, candidate); });
  if (smallest)
    result.shrunk = {smallest->source, smallest->message, smallest->details, replay_command({smallest->name})};
}

std::string Investigator::replay_command(const std::vector<std::string>& names) const {
  std::string command = concat(settings_.command, " --icd ", shell_word(device_.driver.file));
  if (device_.index != 0) command += concat(" --device ", device_.index);
  if (settings_.seed != RunSettings::default_seed) command += concat(" --seed ", settings_.seed);
  if (settings_.elements != RunSettings::default_elements) command += concat(" --elements ", settings_.elements);
  if (settings_.repeat != 1) command += concat(" --repeat ", settings_.repeat);
  if (settings_.timeout != RunSettings().timeout) command += concat(" --timeout ", settings_.timeout.count());
  if (!settings_.build_options.empty()) command += concat(" --build-options=", shell_word(settings_.build_options));
  return concat(command, ' ', join(names, " "));
}

}  // namespace clvet
