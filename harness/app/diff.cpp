#include "harness/app/diff.hpp"

#include <algorithm>
#include <iostream>
#include <map>

#include "harness/data/format.hpp"
#include "harness/data/printable.hpp"
#include "harness/data/text.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/gate/name_list.hpp"
#include "harness/result/describe.hpp"
#include "harness/result/merge.hpp"

namespace clvet::internal {
namespace {

struct Changes {
  std::vector<std::string> regressions;
  /// Failures of cases that the old run skipped or lacked.
  std::vector<std::string> newly_tested;
  std::vector<std::string> improvements;
  std::vector<std::string> others;
  size_t in_both = 0;
  size_t in_one = 0;
};

/// Whatever the driver's version.
bool is_same_device(const MergedRun& one, const MergedRun& other) {
  const DeviceIdentity& device = one.run.header.device;
  return device.name == other.run.header.device.name && device.platform == other.run.header.device.platform;
}

bool mixes_routes(const std::vector<MergedRun>& runs) {
  return std::any_of(runs.begin(), runs.end(),
                     [&](const MergedRun& each) { return each.run.header.route != runs[0].run.header.route; });
}

class Comparison {
 public:
  explicit Comparison(const DiffOptions& options)
      : policy_{.strict = options.strict}, flakes_(options.flakes), across_devices_(options.across_devices) {}

  /// Prints what changed on one device, and returns whether all is well.
  bool tell(const MergedRun& before, const MergedRun& after) const {
    const Changes changes = changes_between(before, after);
    if (changes.in_both == 0 && after.run.is_complete) throw UsageError("the two runs have no case in common");
    std::cout << "Old: " << describe(before.run.header) << "\nNew: " << describe(after.run.header) << '\n';
    for (const auto& [heading, lines] : {std::pair{"Regressions", &changes.regressions},
                                         {"Failures in what the old run did not test", &changes.newly_tested},
                                         {"Improvements", &changes.improvements},
                                         {"Other changes", &changes.others}}) {
      if (!lines->empty()) std::cout << '\n' << heading << ":\n  " << join(*lines, "\n  ") << '\n';
    }
    std::cout << '\n';
    for (const std::string& gap : before.gaps) std::cout << "Old run: " << printable_line(gap) << '\n';
    for (const std::string& gap : after.gaps) std::cout << "New run: " << printable_line(gap) << '\n';
    for (const std::string& absence : after.run.header.unloaded)
      std::cout << "New run: " << printable_line(absence) << '\n';
    const bool is_comparable = across_devices_ || is_same_device(before, after);
    if (!is_comparable) std::cout << "These are two different devices. If that is meant, add --across-devices.\n";
    if (!changes.newly_tested.empty())
      std::cout << counted(changes.newly_tested.size(), "failure") << " in what the old run did not test.\n";
    const bool is_good = is_comparable && changes.regressions.empty() && changes.newly_tested.empty() &&
                         before.gaps.empty() && after.gaps.empty() &&
                         after.run.header.unloaded.size() <= before.run.header.unloaded.size();
    std::cout << (is_good ? "OK: " : "NOT OK: ") << counted(changes.regressions.size(), "regression") << " and "
              << counted(changes.improvements.size(), "improvement") << " in " << counted(changes.in_both, "case")
              << (changes.in_one == 0 ? "" : formatted("; {} more were in one run only", changes.in_one)) << '\n';
    return is_good;
  }

 private:
  Changes changes_between(const MergedRun& before, const MergedRun& after) const {
    std::map<std::string, std::pair<const Result*, const Result*>> pairs;
    for (const Result& result : before.run.results) pairs[result.name].first = &result;
    for (const Result& result : after.run.results) pairs[result.name].second = &result;
    // A narrower run, as for a bisection, is judged on its own cases.
    const bool has_same_ground =
        after.run.is_complete && before.selections == after.selections && before.run.header.duration == 0;
    Changes changes;
    for (const auto& [name, pair] : pairs) {
      const auto [was, is] = pair;
      ++(was != nullptr && is != nullptr && !is_listed_skip(*is) ? changes.in_both : changes.in_one);
      const bool does_not_apply = before.run.header.route != after.run.header.route && was != nullptr &&
                                  is != nullptr && is->status == Status::skip && was->status != Status::skip;
      if (does_not_apply) {
        changes.others.push_back(
            printable_line(formatted("{}: {} -> skip: {}", name, status_name(was->status), is->message)));
      } else if (is != nullptr) {
        add_change(changes, was, *is);
      } else if (has_same_ground && was->status != Status::skip && !was->is_extra) {
        changes.regressions.push_back(formatted("{}: {} -> gone", name, status_name(was->status)));
      }
    }
    return changes;
  }

  void add_change(Changes& changes, const Result* was, const Result& is) const {
    const bool was_tested = was != nullptr && was->status != Status::error;
    // A worker that exits in good order leaves no result.
    const Status untested = is.name == worker_exit_name ? Status::pass : Status::skip;
    Expectation expected{is.name, was_tested ? was->status : untested};
    if (was_tested && was->status == is.status && was->diagnosis->cause.symptom != Symptom::none)
      expected.symptoms = {was->diagnosis->cause.in_baseline()};
    const Verdict verdict = judge(is, &expected, policy_, flakes_);
    if (verdict != Verdict::flaky && !is_unexpected(verdict) && (was == nullptr || was->status == is.status))
      return;

    // One good run of a case that failed only sometimes shows nothing.
    const bool is_luck = verdict == Verdict::fixed &&
                         (was->diagnosis->is_intermittent || (was->bad_runs != 0 && was->bad_runs < was->runs));
    std::vector<std::string>& list = !is_unexpected(verdict) || is_luck ? changes.others
                                     : verdict == Verdict::fixed        ? changes.improvements
                                     : verdict == Verdict::new_failure && expected.status == Status::skip
                                         ? changes.newly_tested
                                         : changes.regressions;
    const std::string remark = is_luck                             ? " (it failed only sometimes)"
                               : verdict == Verdict::flaky         ? " (listed as a flake)"
                               : verdict == Verdict::other_symptom ? formatted(" ({} -> {})", expected.symptoms[0],
                                                                               is.diagnosis->cause.in_baseline())
                                                                   : "";
    list.push_back(printable_line(
        formatted("{}: {} -> {}{}{}{}", is.name, was == nullptr ? "new" : status_name(was->status),
                  status_name(is.status), is.message.empty() ? "" : ": ", abridged(is.message, 200), remark)));
  }

  GatePolicy policy_;
  NameList flakes_;
  bool across_devices_;
};

std::vector<MergedRun> devices_in(const std::string& path) {
  std::vector<StoredRun> runs;
  for (const std::filesystem::path& place : places_of_results(path)) {
    RunHeader& header = runs.emplace_back(read_results(place)).header;
    // A shard that is named itself is compared as it is, so the absence of the others is no gap.
    if (place == path && header.shard.count > 1)
      header.selection.excluded.push_back(formatted("all but shard {}", std::exchange(header.shard, {})));
  }
  return merge_by_device(std::move(runs));
}

}  // namespace

int execute(const DiffOptions& options) {
  const Comparison comparison(options);
  const std::vector<MergedRun> before = devices_in(options.before);
  std::vector<MergedRun> after = devices_in(options.after);
  if (before.size() == 1 && after.size() == 1) return comparison.tell(before[0], after[0]) ? 0 : 1;

  // One route may be compared with another, but of several each is compared with itself.
  const bool has_several_routes = mixes_routes(before) || mixes_routes(after);
  bool is_good = true;
  for (const MergedRun& old : before) {
    const auto twin = std::find_if(after.begin(), after.end(), [&](const MergedRun& each) {
      return is_same_device(old, each) && (!has_several_routes || each.run.header.route == old.run.header.route);
    });
    if (twin == after.end()) {
      std::cout << "NOT OK: the new run lacks " << describe(old.run.header) << "\n\n";
      is_good = false;
      continue;
    }
    is_good &= comparison.tell(old, *twin);
    std::cout << '\n';
    after.erase(twin);
  }
  for (const MergedRun& added : after) std::cout << "Only in the new run: " << describe(added.run.header) << '\n';
  return is_good ? 0 : 1;
}

}  // namespace clvet::internal
