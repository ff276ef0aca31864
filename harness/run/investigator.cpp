#include "harness/run/investigator.hpp"

#include "harness/data/format.hpp"
#include "harness/data/printable.hpp"
#include "harness/data/text.hpp"
#include "harness/files/paths.hpp"
#include "harness/run/shrink.hpp"
#include "harness/run/worker_process.hpp"

namespace clvet::internal {
namespace {

constexpr size_t shrinks_per_symptom = 3;
/// Results come in no useful order, so each severity has a share of its own and mild causes never crowd out the
/// worst.
constexpr size_t reproducers_per_severity = 20;
/// A failure that strikes every other time passes for one of its batch once in 64 times.
constexpr int rounds_alone_and_in_batch = 3;

std::string severity_key(const Cause& cause) {
  return std::string(name_of(cause.severity.value_or(Severity::advisory)));
}

Result run_in_batch(Worker& worker, const Case& test_case, const std::vector<std::string>& names) {
  Cases batch;
  for (const std::string& name : names) batch.push_back(find_case(name));
  if (const std::optional<Result> failure = worker.build(batch)) return *failure;
  for (const Case* each : batch) {
    if (each->name == test_case.name || !worker.has_program()) break;
    worker.run(*each);
  }
  return worker.has_program() ? worker.run(test_case) : worker.run_alone(test_case);
}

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
                           Recorded recorded, const std::vector<Cause>& earlier)
    : device_(device), settings_(settings), cancelled_(std::move(cancelled)), recorded_(std::move(recorded)) {
  for (const Cause& cause : earlier) {
    ++turns_[cause.id];
    ++turns_[severity_key(cause)];
  }
}

bool Investigator::take_turn(const std::string& key, size_t limit) {
  const std::scoped_lock lock(mutex_);
  return turns_[key]++ < limit;
}

void Investigator::investigate(const Case& test_case, Result& result, Interest interest) {
  result.diagnosis.edit().replay = replay_command({result.name});
  result.diagnosis.edit().is_intermittent = result.bad_runs != 0 && result.bad_runs < result.runs;
  if (interest == Interest::none || settings_.in_process || result.status == Status::error) return;
  if (!take_turn(result.diagnosis->cause.id, 1) ||
      !take_turn(severity_key(result.diagnosis->cause), reproducers_per_severity))
    return;

  const bool is_new = interest == Interest::full;
  const bool is_of_batch = is_new && unless_stopped([&] { return needs_batch(test_case, result); }).value_or(false);
  if (is_of_batch) result.diagnosis.edit().replay = replay_command(result.diagnosis->batch);
  const bool shrinks =
      is_new && !is_of_batch && test_case.candidate && !is_shrunk(test_case) &&
      take_turn(concat(result.test, name_of(result.diagnosis->cause.symptom)), shrinks_per_symptom);
  const Case& smallest = shrinks ? add_shrunk(test_case, result) : test_case;
  if (is_failure(result.status) && !settings_.reproducers.empty()) add_reproducer(smallest, result, is_of_batch);
}

bool Investigator::needs_batch(const Case& test_case, Result& result) const {
  // A hang is not waited for again just to shorten a command.
  if (result.diagnosis->batch.empty() || result.status == Status::timeout) return false;
  const auto fails = [](const Result& again) { return again.status > Status::skip; };
  for (int round = 0; round < rounds_alone_and_in_batch && !result.diagnosis->is_intermittent; ++round) {
    if (fails(Worker(device_, settings_, cancelled_).run_alone(test_case))) {
      result.diagnosis.edit().is_intermittent = round > 0;
      result.diagnosis.edit().batch.clear();
      return false;
    }
    Worker worker(device_, settings_, cancelled_);
    result.diagnosis.edit().is_intermittent = !fails(run_in_batch(worker, test_case, result.diagnosis->batch));
  }
  if (result.diagnosis->is_intermittent) result.diagnosis.edit().batch.clear();
  return !result.diagnosis->is_intermittent;
}

void Investigator::add_reproducer(const Case& smallest, Result& result, bool is_of_batch) const {
  Worker worker(device_, settings_, cancelled_);
  const std::optional<Recording> recording = unless_stopped([&] {
    if (is_of_batch)
      return Recording{.result = result, .obstacle = "the case fails only among the rest of its batch."};
    const Recording part = worker.record(smallest, result.diagnosis->subcase);
    return part.result.status == result.status || result.diagnosis->subcase.empty() ? part
                                                                                    : worker.record(smallest, "");
  });
  if (!recording) return;
  result.diagnosis.edit().is_intermittent |= recording->result.status == Status::pass;
  result.diagnosis.edit().reproducer = settings_.reproducers / result.name;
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
  result.diagnosis.edit().shrunk = {smallest->diagnosis->source, smallest->message, smallest->diagnosis->details,
                                    replay_command({smallest->name})};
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
  if (const RouteSettings& compilation = settings_.compilation; compilation.route != Route::online)
    command += ' ' + options_for(compilation);
  return concat(command, ' ', words_to_select(names));
}

}  // namespace clvet::internal
