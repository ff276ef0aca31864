#include "test_atomics/litmus/runner.hpp"

#include "harness/data/format.hpp"
#include "harness/suite/checks.hpp"
#include "test_atomics/contended_launch.hpp"
#include "test_atomics/litmus/launch.hpp"
#include "test_atomics/retry_deadline.hpp"

namespace clvet::atomics {
namespace {

constexpr size_t least_launches = 2;
/// Launches go on until so many instances have overlapped.
constexpr uint64_t wanted_overlap = 4096;
/// Preemption alone makes a chunk or two of a launch overlap, which is no evidence.
constexpr uint64_t least_chunks = 8;

/// On a busy machine, two threads may need many tries to run at the same moment. The most go to the shapes that
/// even a strongly ordered processor can break.
size_t most_launches(const Litmus& litmus, const LaunchLimits& device) {
  if (tuned_stress(litmus, device).quorum == 1) return least_launches;
  return litmus.shape->name == "sb" || litmus.shape->name == "r" ? 48 : 8;
}

std::string percent(uint64_t part, uint64_t whole) {
  return formatted("{:.3g}%",
                   100.0 * static_cast<double>(part) / static_cast<double>(std::max<uint64_t>(1, whole)));
}

/// The histograms and notes of a case. They are kept up to date, so that a failure has them too.
class Report {
 public:
  Report(Fixture& fx, const LitmusShape& shape, const OutcomeModel& model)
      : fx_(fx), shape_(shape), model_(model), twin_model_(twin_of(shape)) {}

  void add(const Tally& test, const Tally& twin) {
    for (const auto& [outcome, count] : test.outcomes)
      add_count(fx_, "outcomes", label(model_, outcome, !model_.consistent().contains(outcome), "forbidden"),
                count);
    for (const auto& [outcome, count] : twin.outcomes) {
      const bool is_aim = satisfies(outcome, shape_.forbidden);
      add_count(fx_, "weakened twin", label(twin_model_, outcome, is_aim, "weak"), count);
      if (is_aim) weak_ += count;
    }
    twin_instances_ += twin.instances;
    sum_.instances += test.instances;
    sum_.overlapped += test.overlapped;
    sum_.fully_overlapped += test.fully_overlapped;
    fx_.note("power", formatted("the weakened twin showed {} in {} of {} instances ({})", shape_.forbidden, weak_,
                                twin_instances_, percent(weak_, twin_instances_)));
    const size_t threads = shape_.threads.size();
    const std::string of_all =
        formatted(", and all {} in {}", threads, percent(sum_.fully_overlapped, sum_.instances));
    fx_.note("overlap",
             formatted("two work-items were at work at once in {} of {} instances{}",
                       percent(sum_.overlapped, sum_.instances), sum_.instances, threads > 2 ? of_all : ""));
  }

 private:
  static std::string label(const OutcomeModel& model, Outcome outcome, bool is_marked, const char* mark) {
    const char* const kind = is_marked                              ? mark
                             : model.is_serial(outcome)             ? "one after another"
                             : model.consistent().contains(outcome) ? "interleaved"
                                                                    : "reordered";
    return formatted("{} ({})", model.describe(outcome), kind);
  }

  Fixture& fx_;
  const LitmusShape& shape_;
  const OutcomeModel& model_;
  OutcomeModel twin_model_;
  Tally sum_;
  uint64_t twin_instances_ = 0;
  uint64_t weak_ = 0;
};

}  // namespace

void run_litmus(Fixture& fx, const Litmus& litmus, std::optional<size_t> stress_number) {
  const OutcomeModel model(litmus.shape->threads);
  const Kernel kernel = fx.kernel("litmus");
  const LaunchLimits device{fx.limits(kernel), compute_units(fx), runs_groups_as_threads(fx.device())};
  const size_t most = most_launches(litmus, device);
  Report report(fx, *litmus.shape, model);
  uint64_t overlap = 0;
  bool has_evidence = false;
  bool has_teams = false;
  RetryDeadline deadline;
  for (size_t i = 0; i < least_launches || (i < most && overlap < wanted_overlap && deadline.allows_another());
       ++i) {
    Random numbered(stress_number.value_or(0), "stress");
    // The random settings come first, so that the launches end only after the tuned ones have had their overlap.
    const bool is_tuned = !stress_number && i != 0;
    const Stress stress = is_tuned ? tuned_stress(litmus, device)
                                   : random_stress(litmus, device, stress_number ? numbered : fx.rng());
    fx.scope([&] {
      const LitmusLaunch launch(fx, kernel, litmus, model, device, stress);
      const Tally test = launch.tally(ChunkUse::test);
      report.add(test, launch.tally(ChunkUse::twin));
      if (stress_number) fx.note("stress", describe(launch.stress()));
      launch.expect_consistent(test);
      has_teams |= test.instances != 0;
      if (test.overlapped < least_chunks * launch.stress().length) return;
      has_evidence = true;
      if (is_tuned || stress_number) overlap += test.overlapped;
    });
  }
  if (!has_teams) Fixture::skip(formatted("needs sub-groups of {}", litmus.shape->threads.size()));
  if (has_evidence) return;
  const bool needs_processors = tuned_stress(litmus, device).quorum > 1;
  (needs_processors ? lack_overlap : lack_evidence)(fx, "the work-items ran one after another");
}

}  // namespace clvet::atomics
