#include "harness/suite/mixed_plan.hpp"

#include <algorithm>

namespace clvet::graphs {
namespace {

using Kind = Command::Kind;

/// Rectangles of this size fit in any buffer, with their padding and their origins.
const Extent largest_rectangle{9, 4, 3};

/// One end of a command. Host memory has no storage.
struct End {
  const Storage* storage;
  std::span<uint32_t> words;

  bool is_image() const { return storage != nullptr && storage->is_image(); }
};

/// Two or more in each dimension that has room for it, and never all of that room.
Extent region_within(const Extent& room, Random& random) {
  Extent region;
  for (const size_t size : room) region.push_back(size == 1 ? 1 : random.between(2, size - 1));
  return region;
}

/// Layers are copied only between arrays of one type.
Extent common_room(const Storage& one, const Storage& other) {
  Extent room;
  for (size_t i = 0; i < 3; ++i) room.push_back(std::min(one.size[i], other.size[i]));
  if (one.type.value == other.type.value) return room;
  if (one.is(CL_MEM_OBJECT_IMAGE1D_ARRAY) || other.is(CL_MEM_OBJECT_IMAGE1D_ARRAY)) room[1] = 1;
  room[2] = 1;
  return room;
}

Box padded(const Extent& region, Random& random) {
  if (random.percent(20)) return {{0, 0, random.between(1, 2)}, region, region[0], region[0] * region[1]};
  const Extent origin{random.between(1, 3), random.between(1, 2), random.between(1, 2)};
  const size_t row_pitch = origin[0] + region[0] + random.below(3);
  return {origin, region, row_pitch, row_pitch * (origin[1] + region[1] + random.below(2))};
}

/// No origin is 0 where it could be more, so that an offset which is lost always shows.
Box placed(const End& end, const Extent& region, bool has_pitches, Random& random) {
  if (end.is_image()) {
    const Extent& size = end.storage->size;
    Extent origin;
    for (size_t i = 0; i < 3; ++i)
      origin.push_back(size[i] == region[i] ? 0 : random.between(1, size[i] - region[i]));
    return Box::in_image(size, origin, region);
  }
  if (has_pitches) return padded(region, random);
  return Box::packed(random.between(1, end.storage == nullptr ? 9 : end.words.size() - volume(region)), region);
}

void choose_boxes(PlannedCommand& planned, const Command& command, const End& target, const End& other) {
  Random random(command.key & ~manner::all, "places");
  if (command.kind == Kind::kernel) {
    const auto somewhere = [&](const End& end) {
      return Box::packed(random.between(1, end.words.size() - mixed_words), {mixed_words, 1, 1});
    };
    planned.box = somewhere(target);
    planned.other = somewhere(other);
    return;
  }
  if ((command.key & manner::whole) != 0) {
    planned.box = Box::packed(0, target.is_image() ? target.storage->size : Extent{target.words.size(), 1, 1});
    planned.other = planned.box;
    return;
  }
  const bool is_transfer = command.kind == Kind::read || command.kind == Kind::write;
  const bool has_image = target.is_image() || other.is_image();
  const bool has_pitches = (command.key & manner::variant) != 0 && !target.storage->is_svm() &&
                           (is_transfer || (command.kind == Kind::copy && !has_image));
  Extent room = has_pitches ? largest_rectangle : Extent{700, 1, 1};
  if (has_image)
    room = common_room(*(target.is_image() ? target : other).storage, *(other.is_image() ? other : target).storage);
  const Extent region = region_within(room, random);
  planned.box = placed(target, region, has_pitches, random);
  planned.other = placed(other, region, has_pitches, random);
}

void copy_rows(std::span<const uint32_t> from, const Box& from_box, std::span<uint32_t> to, const Box& to_box) {
  for (size_t row = 0; row < to_box.rows(); ++row)
    std::copy_n(&from[from_box.row_start(row)], to_box.region[0], &to[to_box.row_start(row)]);
}

void apply(PlannedCommand& planned, const Command& command, const End& target, const End& source, Random& data) {
  const auto& [box, other, host] = planned;
  switch (command.kind) {
    case Kind::kernel:
      for (uint32_t i = 0; i < mixed_words; ++i)
        target.words[box.row_start(0) + i] = mixed(source.words[other.row_start(0) + i], i, command.key);
      return;
    case Kind::copy: return copy_rows(source.words, other, target.words, box);
    case Kind::fill: return copy_rows(Words(other.end(), command.key), other, target.words, box);
    case Kind::write:
    case Kind::map_write:
      // A driver may take whole rows and slices from the host, padding included.
      planned.host = data.words(other.end() + other.slice_pitch);
      return copy_rows(host, other, target.words, box);
    case Kind::read:
    case Kind::map_read:
      planned.host.assign(other.end() + other.slice_pitch, poison_word);
      return copy_rows(target.words, box, planned.host, other);
    default: return;
  }
}

}  // namespace

Plan plan_of(const MixedGraph& mixed, const Device& device, Random& data) {
  const size_t plain_bytes = volume(storages().front().size) * sizeof(cl_uint);
  Plan plan{.part_stride =
                round_up(plain_bytes, std::max<size_t>(device.sub_buffer_alignment_bytes, 1)) / sizeof(cl_uint)};
  const auto end_of = [&](size_t memory) {
    const size_t root = std::max(memory, Graph::parent);
    const Storage& storage = mixed.storage_of(root);
    if (!plan.initial.contains(root)) {
      plan.initial[root] =
          data.words(root == Graph::parent ? Graph::parent * plan.part_stride : volume(storage.size));
      plan.final[root] = plan.initial[root];
    }
    const std::span<uint32_t> words(plan.final[root]);
    return End{&storage, memory == root ? words : words.subspan(memory * plan.part_stride, plan.part_words())};
  };
  for (const Command& command : mixed.graph.commands) {
    PlannedCommand& planned = plan.commands.emplace_back();
    if (!command.has_target()) continue;
    const End target = end_of(command.target);
    const End other = command.has_source() ? end_of(command.source) : End{};
    choose_boxes(planned, command, target, other);
    apply(planned, command, target, other, data);
  }
  return plan;
}

}  // namespace clvet::graphs
