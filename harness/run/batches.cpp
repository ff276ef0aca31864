#include "harness/run/batches.hpp"

#include <algorithm>
#include <tuple>

#include "harness/data/grouped.hpp"
#include "harness/files/cases.hpp"
#include "harness/suite/range.hpp"

namespace clvet::internal {
namespace {

/// Large enough to spread a compiler's start-up cost, small enough to share out and to rebuild after a crash.
constexpr size_t largest_batch = 32;

bool can_share(const Case& one, const Case& other) {
  return !one.traits.build.alone && !one.traits.build.fresh &&
         (!one.traits.build.isolated || one.info == other.info) && one.suite == other.suite &&
         one.traits.build == other.traits.build && static_cast<bool>(one.write) == static_cast<bool>(other.write) &&
         needs_beyond_types(one) == needs_beyond_types(other) && one.is_advisory() == other.is_advisory();
}

/// Long batches go first, so that the workers finish together. A case that is built alone may be vast, so it counts
/// as long. Each isolated batch ends its process, and with the others done no further one is started for them.
std::tuple<bool, bool, std::ptrdiff_t> place_in_run(const Cases& batch) {
  const Build& build = batch[0]->traits.build;
  return {build.isolated, !build.alone, -std::ssize(batch)};
}

}  // namespace

Features needs_beyond_types(const Case& test_case) {
  Features needs = test_case.traits.needs;
  for (const Feature feature : {Feature::int64, Feature::fp16, Feature::fp64}) needs.erase(feature);
  return needs;
}

std::vector<Cases> plan_batches(const Cases& cases) {
  // The tests of a file have one program, however many they are.
  std::vector<Cases> batches;
  Cases others;
  for (const Case* each : cases) {
    const TestFile* const file = file_of(*each);
    if (file != nullptr && (batches.empty() || file_of(*batches.back()[0]) != file)) batches.emplace_back();
    (file != nullptr ? batches.back() : others).push_back(each);
  }
  const std::vector<Cases> kinds =
      grouped(others, [](const Case* first, const Case* each) { return can_share(*each, *first); });
  // A short run has smaller batches, so that its workers finish together.
  const size_t size_limit = others.size() <= largest_batch
                                ? largest_batch
                                : std::clamp(others.size() / 16, largest_batch / 2, largest_batch);
  for (const Cases& kind : kinds) {
    const size_t count = ceil_div(kind.size(), size_limit);
    const size_t first = batches.size();
    batches.resize(first + count);
    for (size_t i = 0; i < kind.size(); ++i) batches[first + i * count / kind.size()].push_back(kind[i]);
  }
  std::ranges::stable_sort(batches, {}, place_in_run);
  return batches;
}

}  // namespace clvet::internal
