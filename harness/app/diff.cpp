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
  std::vector<std::string> improvements;
  std::vector<std::string> others;
  size_t in_both = 0;
  size_t in_one = 0;
};

class Comparison {
 public:
  explicit Comparison(const DiffOptions& options)
      : policy_{.strict = options.strict}, flakes_(NameList::read(options.flakes)) {}

  /// Prints what changed on one device, and returns whether all is well.
  bool tell(const MergedRun& before, const MergedRun& after) const {
    const Changes changes = changes_between(before, after);
    if (changes.in_both == 0 && after.run.is_complete) throw UsageError("the two runs have no case in common");
    std::cout << "Old: " << describe(before.run.header.device) << "\nNew: " << describe(after.run.header.device)
              << '\n';
    for (const auto& [heading, lines] : {std::pair{"Regressions", &changes.regressions},
                                         {"Improvements", &changes.improvements},
                                         {"Other changes", &changes.others}}) {
      if (!lines->empty()) std::cout << '\n' << heading << ":\n  " << join(*lines, "\n  ") << '\n';
    }
    std::cout << '\n';
    for (const std::string& gap : before.gaps) std::cout << "Old run: " << printable_line(gap) << '\n';
    for (const std::string& gap : after.gaps) std::cout << "New run: " << printable_line(gap) << '\n';
    const bool is_good = changes.regressions.empty() && before.gaps.empty() && after.gaps.empty();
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
      if (is != nullptr) {
        add_change(changes, was, *is);
      } else if (has_same_ground && was->status != Status::skip) {
        changes.regressions.push_back(formatted("{}: {} -> gone", name, status_name(was->status)));
      }
    }
    return changes;
  }

  void add_change(Changes& changes, const Result* was, const Result& is) const {
    const Expectation expected{is.name,
                               was == nullptr || was->status == Status::error ? Status::skip : was->status};
    const Verdict verdict = judge(is, &expected, policy_, flakes_);
    if (verdict != Verdict::flaky && !is_unexpected(verdict) && (was == nullptr || was->status == is.status))
      return;
    (!is_unexpected(verdict)     ? changes.others
     : verdict == Verdict::fixed ? changes.improvements
                                 : changes.regressions)
        .push_back(formatted("{}: {} -> {}{}{}", is.name, was == nullptr ? "new" : status_name(was->status),
                             status_name(is.status), is.message.empty() ? "" : ": ",
                             printable_line(abridged(is.message, 200))));
  }

  GatePolicy policy_;
  NameList flakes_;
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

  bool is_good = true;
  for (const MergedRun& old : before) {
    const DeviceIdentity& device = old.run.header.device;
    const auto twin = std::find_if(after.begin(), after.end(), [&](const MergedRun& each) {
      return each.run.header.device.name == device.name && each.run.header.device.platform == device.platform;
    });
    if (twin == after.end()) {
      std::cout << "NOT OK: the new run lacks " << describe(device) << "\n\n";
      is_good = false;
      continue;
    }
    is_good &= comparison.tell(old, *twin);
    std::cout << '\n';
    after.erase(twin);
  }
  for (const MergedRun& added : after)
    std::cout << "Only in the new run: " << describe(added.run.header.device) << '\n';
  return is_good ? 0 : 1;
}

}  // namespace clvet::internal
