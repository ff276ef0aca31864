#include "harness/run/batches.hpp"

#include <algorithm>

#include "harness/suite/range.hpp"

namespace clvet {
namespace {

/// Large enough to spread a compiler's start-up cost, small enough to share out and to rebuild after a crash.
constexpr size_t largest_batch = 32;

/// A feature that fails to build spoils a batch, so features keep to their own. Types are too many for that.
Features needs_beyond_types(const Case& test_case) {
  Features needs = test_case.traits.needs;
  for (const Feature feature : {Feature::int64, Feature::fp16, Feature::fp64}) needs.erase(feature);
  return needs;
}

bool can_share(const Case& one, const Case& other) {
  return !one.traits.build.alone && (!one.traits.build.isolated || one.info == other.info) &&
         one.suite == other.suite && one.traits.build == other.traits.build &&
         static_cast<bool>(one.write) == static_cast<bool>(other.write) &&
         needs_beyond_types(one) == needs_beyond_types(other) && one.is_advisory() == other.is_advisory();
}

}  // namespace

std::vector<Cases> plan_batches(const Cases& cases) {
  std::vector<Cases> kinds;
  for (const Case* each : cases) {
    const auto kind =
        std::find_if(kinds.begin(), kinds.end(), [&](const Cases& other) { return can_share(*each, *other[0]); });
    (kind == kinds.end() ? kinds.emplace_back() : *kind).push_back(each);
  }
  std::vector<Cases> batches;
  for (const Cases& kind : kinds) {
    const size_t count = ceil_div(kind.size(), largest_batch);
    const size_t first = batches.size();
    batches.resize(first + count);
    for (size_t i = 0; i < kind.size(); ++i) batches[first + i * count / kind.size()].push_back(kind[i]);
  }
  std::stable_sort(batches.begin(), batches.end(),
                   [](const Cases& a, const Cases& b) { return a.size() > b.size(); });
  return batches;
}

}  // namespace clvet
