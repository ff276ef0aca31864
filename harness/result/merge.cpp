#include "harness/result/merge.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "harness/data/format.hpp"
#include "harness/data/grouped.hpp"
#include "harness/data/text.hpp"

namespace clvet::internal {
namespace {

void widen(RunHeader& whole, const RunHeader& part) {
  add_missing(whole.selection.suites, part.selection.suites);
  add_missing(whole.required, part.required);
  add_missing(whole.unloaded, part.unloaded);
  if (part.selection.patterns.empty()) whole.selection.patterns.clear();
  if (!whole.selection.patterns.empty()) add_missing(whole.selection.patterns, part.selection.patterns);
  for (const CoveredRule& rule : part.rules) {
    const auto known = std::find_if(whole.rules.begin(), whole.rules.end(),
                                    [&](const CoveredRule& each) { return each.rule.id == rule.rule.id; });
    known == whole.rules.end() ? whole.rules.push_back(rule) : add_missing(known->tests, rule.tests);
  }
}

void find_gaps(MergedRun& merged, const std::vector<const StoredRun*>& shards) {
  const RunHeader& first = shards[0]->header;
  const std::string run = formatted("the run of {} with seed {}", join(first.selection.suites, ", "), first.seed);
  std::set<size_t> missing;
  for (size_t index = 1; index <= first.shard.count; ++index) missing.insert(index);
  for (const StoredRun* shard : shards) {
    missing.erase(shard->header.shard.index);
    if (shard->is_complete) continue;
    merged.gaps.push_back(
        formatted("Unfinished, after {} of {}: {}{}.", shard->results.size(), counted(shard->header.cases, "case"),
                  first.shard.count == 1 ? "" : formatted("shard {} of ", shard->header.shard), run));
  }
  if (missing.empty()) return merged.selections.push_back(first.selection);
  merged.gaps.push_back(
      formatted("Missing: shard {} of {} of {}.", abridged(join(missing, ", "), 200), first.shard.count, run));
}

/// A case that ran tells more than one that was skipped.
bool is_worse(Status one, Status other) { return other == Status::skip || (one != Status::skip && one > other); }

MergedRun merge(std::vector<StoredRun> parts) {
  MergedRun merged{{parts[0].header}};
  std::vector<const StoredRun*> all;
  for (const StoredRun& part : parts) all.push_back(&part);
  const auto of_one_run = [](const StoredRun* one, const StoredRun* other) {
    return one->header.shard.count == other->header.shard.count &&
           difference_between(one->header, other->header).empty();
  };
  for (const auto& shards : grouped(all, of_one_run)) find_gaps(merged, shards);

  std::vector<Result>& results = merged.run.results;
  std::unordered_map<std::string, size_t> places;
  for (StoredRun& part : parts) {
    widen(merged.run.header, part.header);
    for (Result& result : part.results) {
      const auto [place, is_new] = places.try_emplace(result.name, results.size());
      if (is_new) {
        results.push_back(std::move(result));
      } else if (is_worse(result.status, results[place->second].status)) {
        results[place->second] = std::move(result);
      }
    }
  }
  merged.run.header.shard = {};
  merged.run.header.cases = results.size();
  merged.run.is_complete = merged.gaps.empty();
  return merged;
}

}  // namespace

std::vector<MergedRun> merge_by_device(std::vector<StoredRun> runs) {
  std::vector<MergedRun> merged;
  const auto on_one_device = [](const StoredRun& one, const StoredRun& other) {
    return one.header.device == other.header.device;
  };
  for (std::vector<StoredRun>& parts : grouped(std::move(runs), on_one_device))
    merged.push_back(merge(std::move(parts)));
  return merged;
}

}  // namespace clvet::internal
