#pragma once

// The settings of one launch, and which work-item plays which role in it.

#include "harness/suite/fixture.hpp"
#include "test_atomics/litmus/litmus.hpp"

namespace clvet::atomics {

struct Stress {
  size_t groups;
  size_t group_size;
  size_t rounds;
  /// How many instances a chunk has. A team, which is one work-item for each role, meets before each chunk.
  size_t length;
  /// How many neighbouring work-items take the same role, in neighbouring chunks.
  size_t bundle = 1;
  /// Elements from one object to the next.
  size_t spacing;
  /// Whether the locations of an instance lie side by side, and not each in an array of its own.
  bool is_adjacent = false;
  /// An odd factor for each location, which shuffles the instances in memory.
  std::array<uint32_t, most_locations> scatter{1, 1, 1};
  /// How many of a team wait for each other, and how often a work-item may spin in the whole launch.
  size_t quorum = 1;
  size_t spins = 0;
  /// The most writes to contended memory before a chunk.
  size_t writes = 0;
};

std::string describe(const Stress& stress);

/// What a launch may use.
struct LaunchLimits {
  KernelLimits kernel;
  size_t compute_units;
  bool runs_groups_as_threads;
};

/// The settings that have shown the most weak outcomes on such a device.
Stress tuned_stress(const Litmus& litmus, const LaunchLimits& device);
Stress random_stress(const Litmus& litmus, const LaunchLimits& device, Random& random);

/// Where the objects of each instance lie. Teams within a group have a region for each group, and others share one.
struct Layout {
  size_t regions;
  /// A power of two.
  size_t instances_per_region;
  size_t region_size;
  size_t instance_step;
  size_t location_step;
  std::array<uint32_t, most_locations> scatter;

  size_t instances() const { return regions * instances_per_region; }
  size_t slot(size_t instance, size_t location) const {
    return instance / instances_per_region * region_size +
           (instance * scatter[location] & (instances_per_region - 1)) * instance_step + location * location_step;
  }
};

/// Shrinks the settings until they fit the device.
Layout fit_layout(Stress& stress, const Litmus& litmus, size_t locations, const LaunchLimits& device);

enum class ChunkUse : uint8_t { none, test, twin };

struct RolePlan {
  /// For each round, the assignment of each work-item.
  Words assignments;
  std::vector<ChunkUse> chunks;
};

/// `sub_groups` has each work-item's sub-group id, if teams must keep to one.
RolePlan assign_roles(const Litmus& litmus, const Stress& stress, const Layout& layout, const Words& sub_groups,
                      Random& random);

}  // namespace clvet::atomics
