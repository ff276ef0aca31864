// One copy and its wait: every type, count, stride, start and shape of work-group.

#include "test_async_copy/tile_kernel.hpp"

namespace clvet::async_copy {
namespace {

/// Untouched elements after each range.
constexpr size_t margin = 2;

struct Form {
  Direction direction;
  bool strided;
};

Axis<Form> forms() {
  return choices<Form>({{"global_to_local", {Direction::to_local, false}},
                        {"local_to_global", {Direction::to_global, false}},
                        {"gather", {Direction::to_local, true}},
                        {"scatter", {Direction::to_global, true}}});
}

constexpr const char* copy_and_wait = R"(
    event_t copied = $COPY;
    wait_group_events(1, &copied);)";

void write_copy(KernelSource& out, const Form& form, Type type) {
  bind_copy(out, form.direction, form.strided);
  write_tile_kernel(out, type, "local_first global_first count stride", copy_and_wait);
}

struct Copy {
  size_t count;
  size_t stride = 1;
  size_t local_first = 1;
  size_t global_first = 3;
};

void check_copy(Fixture& fx, const Form& form, Type type, const Range& range, Copy copy) {
  const size_t tile_size = tile_capacity(fx, type, copy.local_first + copy.count + margin);
  if (tile_size <= copy.local_first) Fixture::skip("needs more local memory than the device has");
  copy.count = std::min(copy.count, tile_size - copy.local_first);
  if (!form.strided) copy.stride = 1;
  const std::string label =
      concat(range, ", count ", copy.count, form.strided ? concat(", stride ", copy.stride) : "", ", from element ",
             copy.local_first, " of local and ", copy.global_first, " of global");
  fx.subcase(label, [&] {
    const TileLaunch launch{form.direction,
                            range,
                            tile_size,
                            copy.global_first + copy.count * copy.stride + margin,
                            {copy.local_first, copy.global_first, copy.count, copy.stride},
                            copy.count != 0};
    check_tile_kernel(fx, type, launch, [&](GroupMemory& own) {
      own.copy(form.direction, copy.local_first, copy.global_first, copy.count, copy.stride);
    });
  });
}

/// Counts of 1, below, at, just above, a multiple of, and coprime to the group size, each with its own stride and
/// starts.
void check_counts(Fixture& fx, const Form& form, Type type, const Range& range) {
  const size_t items = volume(range.local);
  for (const Copy& copy : std::vector<Copy>{{1, 7, 0, 0},
                                            {ceil_div(items, 2), 2, 1, 2},
                                            {items, 1, 0, 1},
                                            {items + 1, 16, 3, 0},
                                            {4 * items, 3, 2, 5},
                                            {9 * items + 1, 5, 1, 3}}) {
    check_copy(fx, form, type, range, copy);
  }
}

void run_every_count(Fixture& fx, const Form& form, Type type) {
  const Range range = plain_range(fx);
  check_counts(fx, form, type, range);
  // Large enough for a driver's block path, from starts that are and are not aligned for it.
  check_copy(fx, form, type, range, {8192 / type.size(), 4, 0, 0});
  check_copy(fx, form, type, range, {8192 / type.size() + 3, 2, 1, 2});
  if (form.strided) check_copy(fx, form, type, range, {5, 257});
}

Axis<Form, Type> every_type_of(Direction direction, bool strided) {
  return choices<Form>({{"", {direction, strided}}}) * every_type();
}

const Test to_local{
    {.name = "async_copy_global_to_local",
     .summary = "A copy to local memory brings just the elements asked for, at any count and start.",
     .rules = {"async.global-to-local", "async.types", "async.any-count", "async.exact-extent",
               "async.visible-after-wait", "async.event-zero"}},
    every_type_of(Direction::to_local, false),
    write_copy,
    run_every_count};

const Test to_global{
    {.name = "async_copy_local_to_global",
     .summary = "A copy to global memory takes just the elements asked for, at any count and start.",
     .rules = {"async.local-to-global", "async.types", "async.any-count", "async.exact-extent",
               "async.barrier-before-copy"}},
    every_type_of(Direction::to_global, false),
    write_copy,
    run_every_count};

const Test gather{
    {.name = "async_strided_copy_global_to_local",
     .summary = "A gather takes every stride-th element and touches nothing else.",
     .rules = {"async.strided-gather", "async.types", "async.exact-extent", "async.visible-after-wait"}},
    every_type_of(Direction::to_local, true),
    write_copy,
    run_every_count};

const Test scatter{{.name = "async_strided_copy_local_to_global",
                    .summary = "A scatter writes every stride-th element and leaves the gaps alone.",
                    .rules = {"async.strided-scatter", "async.strided-gaps", "async.types", "async.exact-extent"}},
                   every_type_of(Direction::to_global, true),
                   write_copy,
                   run_every_count};

void write_for_shape(KernelSource& out, const Shape& /*shape*/, const Form& form, Type type) {
  write_copy(out, form, type);
}

void run_shape(Fixture& fx, const Shape& shape, const Form& form, Type type) {
  check_counts(fx, form, type, fx.limits(fx.kernel("tile_kernel")).range_for(shape));
}

/// A shape has to do with how the work is shared out, so two element sizes are enough.
Axis<Type> small_and_large() {
  return choices<Type>({{"uchar_x1", type_named("uchar"), {}, Tier::standard}, {"float_x4", type_named("float4")}});
}

const Test shapes{{.name = "async_group_shape",
                   .summary = "Copies work in work-groups of any shape, at any global offset.",
                   .rules = {"async.any-count", "ndrange.offset"}},
                  choices<Shape>({{"single", {{1}, {3}, {5}}, {}, Tier::standard},
                                  {"64", {{64}, {2}, {7}}, {}, Tier::standard},
                                  {"maximal", {{1 << 16}, {2}}, {}, Tier::standard},
                                  {"column", {{1, 9}, {2, 2}}, {}, Tier::standard},
                                  {"2d", {{8, 5}, {2, 2}, {3, 100}}, {}, Tier::standard},
                                  {"3d", {{3, 4, 5}, {2, 1, 2}, {1, 2, 3}}}}) *
                      forms() * small_and_large(),
                  write_for_shape,
                  run_shape};

const Test non_uniform{{.name = "async_non_uniform_group",
                        .summary = "A smaller last work-group, in any dimension, copies everything too.",
                        .rules = {"async.non-uniform", "ndrange.remainder-groups"},
                        .needs = {Feature::non_uniform_groups}},
                       choices<Shape>({{"1d", {{32}, {3}, {}, {0}}, {}, Tier::standard},
                                       {"x", {{6, 4, 3}, {2, 2, 2}, {}, {0}}, {}, Tier::standard},
                                       {"y", {{6, 4, 3}, {2, 2, 2}, {}, {1}}, {}, Tier::standard},
                                       {"z", {{6, 4, 3}, {2, 2, 2}, {}, {2}}, {}, Tier::standard},
                                       {"xyz", {{6, 4, 3}, {2, 2, 2}, {9, 8, 7}, {0, 1, 2}}}}) *
                           forms() * small_and_large(),
                       write_for_shape,
                       run_shape};

const Test whole{{.name = "async_all_local_memory",
                  .summary = "One copy can fill or empty all of local memory.",
                  .rules = {"async.any-count"}},
                 forms() * small_and_large(),
                 write_copy,
                 [](Fixture& fx, const Form& form, Type type) {
                   check_copy(fx, form, type, plain_range(fx),
                              {fx.limits(fx.kernel("tile_kernel")).local_bytes / type.size(), 2, 0, 1});
                 }};

const Test nothing{{.name = "async_zero_count",
                    .summary = "A copy of no elements changes nothing.",
                    .rules = {"async.zero-count"}},
                   forms() * small_and_large(),
                   write_copy,
                   [](Fixture& fx, const Form& form, Type type) {
                     check_copy(fx, form, type, plain_range(fx), {0, 3});
                   }};

const Test long_strides{{.name = "async_long_stride",
                         .summary = "Strides too long for 8 or 16 bits, in elements or in bytes, work.",
                         .rules = {"async.strided-gather", "async.strided-scatter", "async.strided-gaps"}},
                        directions() * small_and_large(),
                        [](KernelSource& out, Direction direction, Type type) {
                          write_copy(out, {direction, true}, type);
                        },
                        [](Fixture& fx, Direction direction, Type type) {
                          if (direction == Direction::to_global) fx.checking("async.strided-scatter");
                          for (const size_t stride : {256, 4097, 65537})
                            check_copy(fx, {direction, true}, type, plain_range(fx), {3, stride});
                        }};

/// A compiler may turn a copy whose size it knows into something else.
const std::vector<Copy> constant_copies{{1, 1, 0, 0},   {4, 1, 1, 2},   {3, 2, 6, 7},
                                        {8, 3, 10, 14}, {5, 8, 19, 40}, {23, 17, 25, 81}};

void write_constants(KernelSource& out, const Form& form, Type type) {
  bind_copy(out, form.direction, form.strided);
  std::string body;
  for (const Copy& copy : constant_copies) {
    body += concat("\n    {\n      enum { local_first = ", copy.local_first, ", global_first = ", copy.global_first,
                   ", count = ", copy.count, ", stride = ", copy.stride, " };\n      event_t copied = $COPY;\n",
                   "      wait_group_events(1, &copied);\n    }");
  }
  write_tile_kernel(out, type, "", body);
}

void run_constants(Fixture& fx, const Form& form, Type type) {
  check_tile_kernel(fx, type, {form.direction, plain_range(fx), 50, 480}, [&](GroupMemory& own) {
    for (const Copy& copy : constant_copies) {
      own.copy(form.direction, copy.local_first, copy.global_first, copy.count, form.strided ? copy.stride : 1);
    }
  });
}

const Test constants{{.name = "async_constant_size",
                      .summary = "Copies whose count and stride the compiler knows give the same results.",
                      .rules = {"async.any-count", "async.strided-gather", "async.strided-scatter"}},
                     forms() * some_types(),
                     write_constants,
                     run_constants};

Axis<Type> three_vectors() {
  Axis<Type> types = every_type();
  std::erase_if(types, [](const Point<Type>& point) { return std::get<0>(point.values).lanes().size() != 3; });
  return types;
}

/// The memory is written and read as 4-vectors, so that the fourth lane has a value.
void write_fourth_lane(KernelSource& out, const Form& form, Type type) {
  bind_copy(out, form.direction, form.strided);
  write_tile_kernel(out.bind("THREE", type), type.as_stored(), "local_first global_first count stride", R"(
    local $THREE* const tile3 = (local $THREE*)tile;
    global $THREE* const memory3 = (global $THREE*)memory;
    {
      local $THREE* const tile = tile3;
      global $THREE* const memory = memory3;
      event_t copied = $COPY;
      wait_group_events(1, &copied);
    })");
}

const Test fourth_lane{{.name = "async_fourth_lane",
                        .summary = "A copy of 3-vectors carries the fourth lane along.",
                        .rules = {"async.vec3-as-vec4"}},
                       forms() * three_vectors(),
                       write_fourth_lane,
                       [](Fixture& fx, const Form& form, Type type) {
                         check_copy(fx, form, type.as_stored(), plain_range(fx), {25, 3});
                       }};

}  // namespace
}  // namespace clvet::async_copy
