#include "harness/result/merge.hpp"

#include <algorithm>
#include <map>
#include <numeric>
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
  add_missing(whole.features, part.features);
  if (part.selection.patterns.empty()) whole.selection.patterns.clear();
  if (!whole.selection.patterns.empty()) add_missing(whole.selection.patterns, part.selection.patterns);
  for (const CoveredRule& rule : part.rules) {
    const auto known = std::find_if(whole.rules.begin(), whole.rules.end(),
                                    [&](const CoveredRule& each) { return each.rule.id == rule.rule.id; });
    known == whole.rules.end() ? whole.rules.push_back(rule) : add_missing(known->tests, rule.tests);
  }
}

/// Whether complete shards hold each selected case once.
bool cover_selection(const std::vector<const StoredRun*>& shards) {
  const RunHeader& first = shards[0]->header;
  std::map<size_t, const StoredRun*> by_index;
  for (const StoredRun* shard : shards) by_index[shard->header.shard.index] = shard;
  std::vector<std::string> names;
  for (const auto& [index, shard] : by_index) {
    for (const Result& result : shard->results) {
      if (!result.is_extra) names.push_back(result.name);
    }
  }
  if (!first.selection_hash.empty()) return hash_of_names(names) == first.selection_hash;
  // Older results have no hash. Their shards must at least be disjoint, and as even as dealing makes them.
  size_t last_share = by_index.begin()->second->header.cases;
  const size_t least_share = std::max<size_t>(last_share, 1) - 1;
  for (const auto& [index, shard] : by_index) {
    if (shard->header.cases > last_share || shard->header.cases < least_share) return false;
    last_share = shard->header.cases;
  }
  return std::set(names.begin(), names.end()).size() == names.size();
}

/// A sentence on the shard that was probably meant to fill the gap, if there is one.
std::string reason_for_gap(const std::vector<const StoredRun*>& shards, const std::set<size_t>& missing,
                           const std::vector<const RunHeader*>& others) {
  const RunHeader& first = shards[0]->header;
  for (const RunHeader* other : others) {
    if (other->shard.count == first.shard.count && missing.contains(other->shard.index))
      return formatted(" The shard {} here had {}.", other->shard, difference_between(*other, first));
  }
  for (const RunHeader* other : others) {
    if (other->shard.count != first.shard.count && other->shard.count > 1 && other->device == first.device)
      return formatted(" The shard {} here is of a split into {}, and all must have the same N in --shard I/N.",
                       other->shard, other->shard.count);
  }
  std::set<size_t> seen;
  for (const StoredRun* shard : shards) {
    if (!seen.insert(shard->header.shard.index).second)
      return formatted(" The shard {} is here twice.", shard->header.shard);
  }
  return {};
}

void find_gaps(MergedRun& merged, const std::vector<const StoredRun*>& shards,
               const std::vector<const RunHeader*>& others) {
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
  if (missing.empty()) {
    const bool are_complete =
        std::all_of(shards.begin(), shards.end(), [](const StoredRun* each) { return each->is_complete; });
    if (first.shard.count > 1 && are_complete && !cover_selection(shards))
      merged.gaps.push_back(formatted(
          "The shards of {} do not hold each selected case once. Different builds of clvet may have run them.",
          run));
    return merged.selections.push_back(first.selection);
  }
  merged.gaps.push_back(formatted("Missing: shard {} of {} of {}.{}", abridged(join(missing, ", "), 200),
                                  first.shard.count, run, reason_for_gap(shards, missing, others)));
}

/// A case that ran tells more than one that was skipped.
bool is_worse(Status one, Status other) { return other == Status::skip || (one != Status::skip && one > other); }

/// `strangers` are the headers of runs by other routes, and then those of other devices.
MergedRun merge(std::vector<StoredRun> parts, const std::vector<RunHeader>& strangers) {
  MergedRun merged{{parts[0].header}};
  std::vector<const StoredRun*> all;
  for (const StoredRun& part : parts) all.push_back(&part);
  std::vector<const RunHeader*> others;
  for (const StoredRun& part : parts) others.push_back(&part.header);
  for (const RunHeader& header : strangers) others.push_back(&header);
  const auto of_one_run = [](const StoredRun* one, const StoredRun* other) {
    return one->header.shard.count == other->header.shard.count &&
           difference_between(one->header, other->header).empty();
  };
  for (const auto& shards : grouped(all, of_one_run)) find_gaps(merged, shards, others);

  std::deque<Result>& results = merged.run.results;
  std::unordered_map<std::string_view, Result*> by_name;
  for (StoredRun& part : parts) {
    widen(merged.run.header, part.header);
    for (; !part.results.empty(); part.results.pop_front()) {
      Result& result = part.results.front();
      // The run may have been copied from another machine.
      if (!result.diagnosis->reproducer.empty())
        merged.reproducers.emplace(result.name, part.folder / "repro" / result.name);
      const auto earlier = by_name.find(result.name);
      Result* const place = earlier == by_name.end() ? &results.emplace_back() : earlier->second;
      if (earlier != by_name.end()) {
        if (!is_worse(result.status, place->status)) continue;
        by_name.erase(earlier);
      }
      *place = std::move(result);
      by_name.emplace(place->name, place);
    }
  }
  merged.run.header.shard = {};
  merged.run.header.cases = results.size();
  merged.run.is_complete = merged.gaps.empty();
  return merged;
}

}  // namespace

std::vector<MergedRun> merge_by_device(std::vector<StoredRun> runs) {
  // Identical devices are two where both ran the same shard of one selection. Otherwise they shared the work.
  const auto seat_of = [](const StoredRun& run) {
    const bool is_told_by_folder = run.header.date.empty() && is_device_folder(run.folder);
    return formatted("{} {} {}", run.header.device_index, run.header.driver,
                     is_told_by_folder ? run.folder.filename().string() : "");
  };
  std::vector<size_t> twin(runs.size());
  for (size_t i = 0; i < runs.size(); ++i) {
    const RunHeader& own = runs[i].header;
    std::set<std::string> earlier_seats;
    for (const StoredRun& other : runs) {
      if (other.header.device == own.device && other.header.route == own.route && other.header.shard == own.shard &&
          other.header.selection == own.selection && seat_of(other) < seat_of(runs[i]))
        earlier_seats.insert(seat_of(other));
    }
    twin[i] = earlier_seats.size();
  }

  std::vector<size_t> indices(runs.size());
  std::iota(indices.begin(), indices.end(), 0);
  const auto on_one_device = [&](size_t one, size_t other) {
    return runs[one].header.device == runs[other].header.device &&
           runs[one].header.route == runs[other].header.route && twin[one] == twin[other];
  };
  std::vector<RunHeader> headers;
  for (const StoredRun& run : runs) headers.push_back(run.header);
  std::vector<MergedRun> merged;
  for (const std::vector<size_t>& group : grouped(indices, on_one_device)) {
    std::vector<StoredRun> parts;
    for (const size_t index : group) parts.push_back(std::move(runs[index]));
    const RunHeader& own = headers[group[0]];
    std::vector<RunHeader> strangers;
    std::copy_if(headers.begin(), headers.end(), std::back_inserter(strangers),
                 [&](const RunHeader& each) { return each.device == own.device && each.route != own.route; });
    std::copy_if(headers.begin(), headers.end(), std::back_inserter(strangers),
                 [&](const RunHeader& each) { return each.device != own.device; });
    merged.push_back(merge(std::move(parts), strangers));
  }
  return merged;
}

}  // namespace clvet::internal
