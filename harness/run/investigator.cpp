#include "harness/run/investigator.hpp"

#include "harness/data/text.hpp"
#include "harness/report/printable.hpp"
#include "harness/run/worker_process.hpp"

namespace clvet {
namespace {

constexpr size_t turns_per_test = 3;

}  // namespace

bool Investigator::claim_turn(const Result& result) {
  const std::scoped_lock lock(mutex_);
  return turns_per_test_[result.test]++ < turns_per_test;
}

void Investigator::investigate(const Case& test_case, Result& result, bool is_news) {
  bool needs_batch = false;
  // A hang is not waited for twice just to shorten a command.
  if (is_news && !result.batch.empty() && result.status != Status::timeout && !settings_.in_process &&
      claim_turn(result)) {
    try {
      Worker worker(device_, settings_, cancelled_);
      const std::optional<Result> failed_build = worker.build({&test_case});
      const Result alone = failed_build ? worker.blame(test_case, *failed_build) : worker.run(test_case);
      needs_batch = alone.status != result.status;
      if (!needs_batch) result.batch.clear();
    } catch (const Cancelled&) {
      needs_batch = true;
    } catch (const DeviceLost&) {
      needs_batch = true;
    }
  }
  result.replay = replay_command(needs_batch ? result.batch : std::vector{result.name});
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
