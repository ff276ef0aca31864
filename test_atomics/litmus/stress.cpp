#include "test_atomics/litmus/stress.hpp"

#include <bit>
#include <map>

#include "harness/data/format.hpp"
#include "test_atomics/litmus/kernel.hpp"

namespace clvet::atomics {
namespace {

bool races_threads(const Litmus& litmus, const LaunchLimits& device) {
  return device.runs_groups_as_threads && litmus.placement.team == Team::device;
}

/// The sets of work-items from which teams are drawn.
std::vector<Words> pools_of(Team team, const Stress& stress, const Words& sub_groups) {
  std::map<std::pair<size_t, uint32_t>, Words> pools;
  for (uint32_t id = 0; id < stress.groups * stress.group_size; ++id)
    pools[{team == Team::device ? 0 : id / stress.group_size, team == Team::sub_group ? sub_groups[id] : 0}]
        .push_back(id);
  std::vector<Words> list;
  for (auto& [key, pool] : pools) list.push_back(std::move(pool));
  return list;
}

/// The first half of the groups swap the third assignments of their teams with the second half.
void pass_on_last_roles(std::span<uint32_t> assignments) {
  std::vector<uint32_t*> last_roles;
  for (uint32_t& assignment : assignments) {
    if (assignment != unassigned && assignment % most_threads == 2) last_roles.push_back(&assignment);
  }
  for (size_t i = 0; i < last_roles.size() / 2; ++i)
    std::swap(*last_roles[i], *last_roles[i + last_roles.size() / 2]);
}

}  // namespace

std::string describe(const Stress& stress) {
  return formatted("{} of {} in bundles of {}, {} of {}, {} objects {} apart{}, {} stress writes, {}",
                   counted(stress.groups, "group"), stress.group_size, stress.bundle,
                   counted(stress.rounds, "round"), stress.length, stress.is_adjacent ? "adjacent" : "separate",
                   stress.spacing, stress.scatter[0] == 1 ? "" : " and shuffled", stress.writes,
                   stress.quorum > 1 ? "meetings" : "no meetings");
}

Stress tuned_stress(const Litmus& litmus, const LaunchLimits& device) {
  const size_t threads = litmus.shape->threads.size();
  if (races_threads(litmus, device)) {
    // One thread for each role, and a cache line for each object.
    return {.groups = threads,
            .group_size = 1,
            .rounds = 256,
            .length = 64,
            .spacing = 64 / type_named(litmus.type).size(),
            .quorum = std::min(threads, device.compute_units),
            .spins = 1 << 24};
  }
  // One thread runs the whole group, so waiting within it would only waste time.
  if (device.runs_groups_as_threads) return {.groups = 2, .group_size = 32, .rounds = 4, .length = 4, .spacing = 1};
  const bool is_local = litmus.placement.uses_local();
  return {.groups = round_up(std::min<size_t>(device.compute_units, 32), 2),
          .group_size = 256,
          .rounds = 2,
          .length = 8,
          .bundle = litmus.placement.team == Team::sub_group ? 1U : 32U,
          .spacing = is_local ? 1U : 8U,
          .quorum = threads,
          .spins = 1 << 10,
          .writes = 4};
}

Stress random_stress(const Litmus& litmus, const LaunchLimits& device, Random& random) {
  Stress stress = tuned_stress(litmus, device);
  stress.spacing = random.pick<size_t>({1, 2, 8, 16, 32});
  stress.is_adjacent = random.percent(30);
  stress.writes = random.pick<size_t>({0, 0, 4, 32});
  if (random.percent(60)) {
    for (uint32_t& factor : stress.scatter) factor = random.word() | 1;
    if (stress.is_adjacent) stress.scatter.fill(stress.scatter[0]);
  }
  if (races_threads(litmus, device)) {
    stress.length = random.pick<size_t>({4, 16, 64, 256});
    stress.rounds = std::min<size_t>(1024, 8192 / stress.length);
    // Spare cores sit rounds out, and stress memory meanwhile.
    if (device.compute_units > stress.groups)
      stress.groups += random.between(0, std::min<size_t>(2, device.compute_units - stress.groups));
    return stress;
  }
  stress.length = random.pick<size_t>({1, 2, 4, 8});
  stress.bundle = random.pick<size_t>({1, 4, 32, 32, 64, 64});
  stress.group_size = stress.group_size * random.pick<size_t>({1, 2, 3, 4, 8}) / 4;
  if (device.runs_groups_as_threads) return stress;
  stress.rounds = 16 / stress.length;
  if (random.percent(25)) stress.quorum = 1;
  return stress;
}

Layout fit_layout(Stress& stress, const Litmus& litmus, size_t locations, const LaunchLimits& device) {
  const Placement& placement = litmus.placement;
  const size_t threads = litmus.shape->threads.size();
  stress.group_size = device.kernel.largest({stress.group_size})[0];
  if (placement.team != Team::device && stress.group_size < threads)
    Fixture::skip(formatted("needs work-groups of {}", threads));
  if (placement.team == Team::device) stress.groups = std::max(stress.groups, threads);
  const size_t regions = placement.is_in_one_group() ? stress.groups : 1;
  constexpr size_t most_global_bytes = 8 << 20;
  const auto has_room_for = [&](size_t elements) {
    const size_t bytes = elements * type_named(litmus.type).size();
    return bytes <= (placement.uses_local() ? device.kernel.local_room(bytes) : most_global_bytes / regions);
  };
  for (;;) {
    const size_t teams = stress.groups / regions * stress.group_size / threads;
    const size_t instances = std::bit_ceil(teams * stress.rounds * stress.length);
    const size_t size = instances * locations * stress.spacing;
    if (has_room_for(size)) {
      return {regions,
              instances,
              size,
              stress.spacing * (stress.is_adjacent ? locations : 1),
              stress.spacing * (stress.is_adjacent ? 1 : instances),
              stress.scatter};
    }
    size_t& largest = stress.spacing > 1  ? stress.spacing
                      : stress.length > 1 ? stress.length
                      : stress.rounds > 2 ? stress.rounds
                                          : stress.group_size;
    largest /= 2;
    if (stress.group_size < threads && placement.team != Team::device) Fixture::skip("needs more local memory");
  }
}

RolePlan assign_roles(const Litmus& litmus, const Stress& stress, const Layout& layout, const Words& sub_groups,
                      Random& random) {
  const size_t threads = litmus.shape->threads.size();
  const size_t ids = stress.groups * stress.group_size;
  const size_t chunks_per_region = layout.instances_per_region / stress.length;
  RolePlan plan{Words(stress.rounds * ids, unassigned), std::vector<ChunkUse>(layout.regions * chunks_per_region)};
  std::vector<size_t> chunks_used(layout.regions);
  const std::vector<Words> pools = pools_of(litmus.placement.team, stress, sub_groups);
  for (size_t round = 0; round < stress.rounds; ++round) {
    const std::span<uint32_t> assignments = std::span(plan.assignments).subspan(round * ids, ids);
    const bool is_twin = round % 2 == 1;
    for (const Words& pool : pools) {
      const size_t region = layout.regions == 1 ? 0 : pool[0] / stress.group_size;
      const size_t bundle = std::clamp<size_t>(pool.size() / threads, 1, stress.bundle);
      const Words order = random.permutation(pool.size() / bundle);
      for (size_t team = 0; team < order.size() / threads * bundle; ++team) {
        const size_t chunk = region * chunks_per_region + chunks_used[region]++;
        plan.chunks[chunk] = is_twin ? ChunkUse::twin : ChunkUse::test;
        for (size_t role = 0; role < threads; ++role) {
          assignments[pool[order[team / bundle * threads + role] * bundle + team % bundle]] =
              static_cast<uint32_t>(chunk * roles_per_chunk + role + (is_twin ? most_threads : 0));
        }
      }
    }
    if (litmus.placement.team == Team::chain) pass_on_last_roles(assignments);
  }
  return plan;
}

}  // namespace clvet::atomics
