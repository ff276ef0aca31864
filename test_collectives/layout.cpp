#include "test_collectives/layout.hpp"

#include "harness/data/format.hpp"
#include "harness/suite/checks.hpp"

namespace clvet::collectives {
namespace {

constexpr const char* numbering_in_c = R"(
/* A place is a work-item's sub-group id, its id in the sub-group, and the maximum sub-group size. */
static void expect_numbering(const cl_uint* places, const cl_uint* items, size_t groups, size_t capacity, int equal_sizes) {
  for (size_t g = 0; g < groups; ++g, places += 3 * capacity) {
    size_t count = 0, *first = calloc(capacity + 1, sizeof(size_t)), *sizes = calloc(capacity, sizeof(size_t));
    char* taken = calloc(capacity, 1);
    for (size_t i = 0; i < items[g]; ++i) {
      if (places[3 * i] >= items[g]) STOP(WRONG, "work-group %zu has a sub-group id of %u", g, places[3 * i]);
      ++sizes[places[3 * i]];
      if (places[3 * i] >= count) count = places[3 * i] + 1;
    }
    for (size_t s = 0; s < count; ++s) {
      if (!sizes[s]) STOP(WRONG, "sub-group %zu of work-group %zu is empty", s, g);
      if (equal_sizes && (s + 1 < count ? sizes[s] != sizes[0] : sizes[s] > sizes[0]))
        STOP(WRONG, "sub-group %zu of work-group %zu has %zu members, and the first has %zu", s, g, sizes[s], sizes[0]);
      first[s + 1] = first[s] + sizes[s];
    }
    for (const cl_uint* place = places; place < places + 3 * items[g]; place += 3) {
      if (place[1] >= sizes[place[0]] || taken[first[place[0]] + place[1]]++ || sizes[place[0]] > place[2])
        STOP(WRONG, "sub-group %u of work-group %zu has %zu members, a maximum size of %u, and a bad or repeated id %u", place[0], g, sizes[place[0]], place[2], place[1]);
    }
    free(first), free(sizes), free(taken);
  }
}
)";

void expect_numbering(Fixture& fx, const Range& range, const HostView& places, const std::string& complaint,
                      bool equal_sizes) {
  Words items;
  for (const Group& group : range.groups()) items.push_back(static_cast<uint32_t>(group.items()));
  const std::string statement =
      formatted("expect_numbering((cl_uint*)({}), (cl_uint*)({}), {}, {}, {:d});", places.address.text,
                fx.staged(items).address.text, items.size(), volume(range.local), equal_sizes);
  expect_no_difference(fx, "the division into sub-groups",
                       complaint.empty() ? std::nullopt : std::optional(Difference{complaint, ""}),
                       {numbering_in_c, statement}, {places});
}

/// Appends the sub-groups of one work-group. Returns what is wrong with their numbering, if anything is.
std::string divide(const Group& group, size_t capacity, const HostArray& places, Teams& teams) {
  constexpr size_t vacant = SIZE_MAX;
  const size_t first = group.index * capacity;
  Teams found;
  for (size_t slot = first; slot < first + group.items(); ++slot) {
    const size_t id = places.lane(words_per_place * slot);
    if (id >= group.items()) return formatted("work-group {} has a sub-group id of {}", group.index, id);
    if (id >= found.size()) found.resize(id + 1, Team{group, {}});
    found[id].slots.push_back(vacant);
  }
  for (size_t slot = first; slot < first + group.items(); ++slot) {
    const size_t id = places.lane(words_per_place * slot);
    const size_t member = places.lane(words_per_place * slot + 1);
    const size_t max_size = places.lane(words_per_place * slot + 2);
    std::vector<size_t>& slots = found[id].slots;
    if (member >= slots.size() || slots[member] != vacant)
      return formatted("sub-group {} of work-group {} has {}, and a bad or repeated id {}", id, group.index,
                       counted(slots.size(), "member"), member);
    if (slots.size() > max_size)
      return formatted("sub-group {} of work-group {} has {}, but the maximum size is {}", id, group.index,
                       counted(slots.size(), "member"), max_size);
    slots[member] = slot;
    if (member == 0) found[id].max_size = max_size;
  }
  for (size_t id = 0; id < found.size(); ++id) {
    if (found[id].slots.empty()) return formatted("sub-group {} of work-group {} is empty", id, group.index);
    found[id].teams_in_group = found.size();
    teams.push_back(found[id]);
  }
  return {};
}

std::string unequal_size(const Teams& teams) {
  for (size_t first = 0; first < teams.size(); first += teams[first].teams_in_group) {
    const size_t count = teams[first].teams_in_group;
    const size_t full = teams[first].slots.size();
    for (size_t id = 1; id < count; ++id) {
      const size_t size = teams[first + id].slots.size();
      if (id + 1 < count ? size != full : size > full)
        return formatted("sub-group {} of the {} in work-group {} has {}, and the first has {}", id, count,
                         teams[first].group.index, counted(size, "member"), full);
    }
  }
  return {};
}

}  // namespace

size_t slot_count(const Range& range) { return range.groups().size() * volume(range.local); }

Teams work_groups_of(const Range& range) {
  Teams teams;
  for (const Group& group : range.groups()) {
    Team& team = teams.emplace_back(Team{group, {}});
    for (size_t item = 0; item < group.items(); ++item)
      team.slots.push_back(group.index * volume(range.local) + item);
  }
  return teams;
}

Teams sub_groups_of(Fixture& fx, const Range& range, const HostView& places) {
  const HostArray recorded = places.contents();
  Teams teams;
  std::string complaint;
  for (const Group& group : range.groups()) {
    if (complaint.empty()) complaint = divide(group, volume(range.local), recorded, teams);
  }
  const std::string_view rule = fx.checking("subgroup.partition");
  expect_numbering(fx, range, places, complaint, false);
  fx.checking(rule);
  return teams;
}

void expect_equal_sizes(Fixture& fx, const Range& range, const HostView& places, const Teams& teams) {
  expect_numbering(fx, range, places, unequal_size(teams), true);
}

void require_same_places(Fixture& fx, const HostView& places) {
  const HostView recorded = fx.staged(places.contents());
  fx.calls().journal().write(
      formatted("if (memcmp({}, {}, {})) STOP(CANNOT_RUN, \"the data were made for other sub-groups than these\");",
                places.address.text, recorded.address.text, places.bytes()));
}

void write_place_recorder(KernelSource& out) {
  out << R"(
  kernel void $record_places(global uint* places, uint capacity) {
    $IDS
    const uint slot = group * capacity + item;)"
      << record_place << "\n  }";
}

HostView record_places(Fixture& fx, const Kernel& kernel, const Range& range) {
  const Buffer places = fx.poisoned_words(words_per_place * slot_count(range));
  fx.launch(kernel, range, places, volume(range.local));
  return fx.download(places);
}

}  // namespace clvet::collectives
