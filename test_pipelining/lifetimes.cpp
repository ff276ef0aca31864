// Objects that are released early, or from a callback, and mappings that outlast others.

#include "harness/data/format.hpp"
#include "harness/suite/store_commands.hpp"
#include "test_pipelining/errands.hpp"
#include "test_pipelining/stages.hpp"

namespace clvet::pipelining {
namespace {

constexpr size_t words = 1024;

void release_user_event_in_its_callback(Fixture& fx) {
  const Event event = given_away(fx, api::clRetainEvent, fx.calls().create(api::clCreateUserEvent, fx.context()));
  const Errand errand(fx, {.event = event});
  errand.run_when_complete(fx, event);
  fx.calls().call(api::clSetUserEventStatus, event, NAMED(CL_COMPLETE));
  errand.expect_calls(fx, 1);
}

enum class Released { event, buffer, kernel, queue };

/// The callback of a launch gives up the last reference to something that the launch used.
template <Released released>
void release_in_callback(Fixture& fx) {
  const Words input = fx.rng().words(words);
  const Buffer in = fx.writable(input);
  const Buffer out = fx.poisoned_words(words);
  const Kernel kernel = stage_kernel(fx, 0);
  const Queue queue = fx.new_queue();
  Chores chores;
  if (released == Released::buffer) chores.memory = given_away(fx, api::clRetainMemObject, in.memory);
  if (released == Released::kernel) chores.kernel = given_away(fx, api::clRetainKernel, kernel);
  if (released == Released::queue) chores.queue = given_away(fx, api::clRetainCommandQueue, queue);
  const Event gate = fx.user_event();
  const Event launch = fx.launch({queue, {gate}}, kernel, {{words}}, in, out, 3);
  const HostView result = fx.landing(out.type, words);
  const Event read = fx.read({fx.queue(), {launch}}, out, result);
  if (released == Released::event) chores.event = given_away(fx, api::clRetainEvent, launch);
  const Errand errand(fx, chores);
  errand.run_when_complete(fx, launch);
  fx.release({gate}, {queue, fx.queue()});
  fx.wait({read});
  errand.expect_calls(fx, 1);
  fx.expect_equal("what the next command saw", result, after_stage(input, 3));
}

void release_in_destructor(Fixture& fx) {
  const Errand last(fx);
  const Memory second = given_away(fx, api::clRetainMemObject, fx.poisoned_words(words).memory);
  last.run_when_deleted(fx, second);
  const Errand first(fx, {.memory = second});
  fx.scope([&] { first.run_when_deleted(fx, fx.poisoned_words(words).memory); });
  first.expect_calls(fx, 1);
  last.expect_calls(fx, 1);
}

const Test releasing{{.name = "event_callback_releases",
                      .summary = "A callback may give up the last reference to what its command used.",
                      .rules = {"event.callback-releases"}},
                     checks({{"event", release_in_callback<Released::event>},
                             {"buffer", release_in_callback<Released::buffer>, {}, Tier::standard},
                             {"kernel", release_in_callback<Released::kernel>, {}, Tier::standard}}),
                     write_stages,
                     run_check};

const Test chained{{.name = "buffer_destructor_releases_another",
                    .summary = "A destructor callback may release another buffer, whose own callback then runs.",
                    .rules = {"object.destructor-callbacks"}},
                   once(),
                   no_kernel,
                   release_in_destructor};

const Test releasing_caller{
    {.name = "event_callback_releases_own",
     .summary = "A callback may give up the last reference to its user event or its queue.",
     .rules = {"event.callback-releases-caller"},
     .tier = Tier::standard,
     .build = {.isolated = true}},
    checks({{"user_event", release_user_event_in_its_callback}, {"queue", release_in_callback<Released::queue>}}),
    write_stages,
    run_check};

Axis<const Storage*> storages_named(const std::vector<const char*>& names) {
  std::vector<Choice<const Storage*>> list;
  for (const char* name : names)
    list.push_back(
        {name, &storage_named(name), storage_named(name).needs(), list.empty() ? Tier::quick : Tier::standard});
  return choices(list);
}

void outlive_parent(Fixture& fx, const Storage* storage) {
  const size_t unit = aligned_words(fx.device());
  const Words all = fx.rng().words(3 * unit);
  const Store parent = make_store(fx, *storage, all);
  const Store sibling = make_sub_buffer(fx, parent, 0, unit);
  const Buffer part = make_sub_buffer(fx, parent, unit, unit).as_buffer(fx.queue());
  Words model(&all[unit], &all[2 * unit]);
  uint32_t key = 0;
  for (const Memory& released : {parent.memory, sibling.memory}) {
    fx.calls().release(released);
    // These would get the parent's memory, had it been freed.
    for (int i = 0; i < 3; ++i) download(fx, make_store(fx, *storage, fx.rng().words(all.size())));
    fx.expect_equal("the sub-buffer", part, model);
    launch_stage(fx, {fx.queue()}, part, part, ++key);
    model = after_stage(model, key);
    const HostView mapped = fx.map({fx.queue()}, part, NAMED(CL_MAP_READ), 0, unit, true).view;
    const HostView seen = fx.landing(part.type, unit);
    fx.host_copy(seen, mapped);
    fx.wait({fx.unmap({fx.queue()}, part, mapped)});
    fx.expect_equal("its mapping, after a kernel", seen, model);
  }
}

const Test orphans{{.name = "subbuffer_outlives_parent",
                    .summary = "A sub-buffer keeps its words after its parent and its sibling are released.",
                    .rules = {"subbuffer.keeps-parent"}},
                   storages_named({"buffer", "pinned", "host_pointer"}),
                   write_stages,
                   outlive_parent};

/// Takes the first words of a buffer to another.
using Take = void (*)(Fixture&, const On&, const Buffer& from, const Buffer& to);

void take_by_copy(Fixture& fx, const On& on, const Buffer& from, const Buffer& to) {
  fx.copy(on, from, 0, to, 0, to.count);
}

void take_by_rectangle(Fixture& fx, const On& on, const Buffer& from, const Buffer& to) {
  const Box box = Box::packed(0, {to.count / 4, 4, 1});
  Submission{fx, on}.copy({{storages().data(), {}, from.memory}, box}, {{storages().data(), {}, to.memory}, box});
}

void take_by_read(Fixture& fx, const On& on, const Buffer& from, const Buffer& to) {
  const HostView host = fx.landing(to.type, to.count);
  fx.write({on.queue, {fx.read(on, from, host)}}, to, host);
}

void take_by_sub_buffer(Fixture& fx, const On& on, const Buffer& from, const Buffer& to) {
  take_by_copy(fx, on, fx.sub_buffer(from, 0, to.count), to);
}

/// No user event can hold the command, since releasing an object while one is unset is undefined. Slow copies do.
void reuse_host_memory(Fixture& fx, Take take) {
  const Words input = fx.rng().words(words);
  const HostView host = fx.staged(input);
  const Errand errand(fx, {.host = host.address, .host_bytes = host.bytes()});
  fx.scope([&] {
    const Buffer from{fx.calls().create(api::clCreateBuffer, fx.context(), NAMED(CL_MEM_USE_HOST_PTR), host.bytes(),
                                        host.address),
                      host.type, words, 0, fx.queue()};
    errand.run_when_deleted(fx, from.memory);
    const Buffer to = fx.poisoned_words(words);
    const size_t large = std::min<size_t>(size_t{1} << 19, fx.device().max_allocation_bytes / 16);
    const Buffer ballast = fx.poisoned_words(2 * large);
    const Event gate = fx.user_event();
    for (int i = 0; i < 16; ++i) fx.copy({fx.queue(), {gate}}, ballast, 0, ballast, large, large);
    take(fx, {fx.queue()}, from, to);
    fx.complete(gate);
    fx.calls().release(from.memory);
    fx.expect_equal("what the command took from the released buffer", to, input);
  });
  errand.expect_calls(fx, 1);
}

const Test returned{
    {.name = "buffer_destructor_follows",
     .summary = "A destructor callback that reuses the host's memory does not disturb pending commands.",
     .rules = {"buffer.host-memory-returned"}},
    separate_concerns(choices<Take>({{"copy", take_by_copy, {}, Tier::standard},
                                     {"rectangle", take_by_rectangle},
                                     {"read", take_by_read, {}, Tier::standard},
                                     {"sub_buffer", take_by_sub_buffer, {}, Tier::standard}})),
    no_kernel,
    reuse_host_memory};

/// One row of some words, in a store that has just been made.
struct Row {
  Row(Fixture& fx, const Storage& storage)
      : model(fx.rng().words(volume(storage.size))), store(make_store(fx, storage, model)) {}

  Place place(size_t first) const { return {store, Box::in_image(store.size, {first, 0, 0}, {count, 1, 1})}; }
  HostArray expected(size_t first) const { return HostArray(model).slice(first, count); }

  static constexpr size_t count = 12;
  Words model;
  Store store;
};

void map_again_and_again(Fixture& fx, const Storage* storage, bool asks_for_count) {
  if (asks_for_count) fx.checking("map.count-query");
  Row row(fx, *storage);
  const Submission now{fx, {fx.queue()}, true};
  const Place place = row.place(5);
  std::vector<MappedBox> mappings;
  const auto check_all = [&] {
    if (asks_for_count)
      return fx.expect_info<cl_uint>(api::clGetMemObjectInfo, row.store.memory, NAMED(CL_MEM_MAP_COUNT),
                                     mappings.size());
    for (const MappedBox& mapped : mappings)
      fx.expect_equal("a mapping that has not been undone", mapped.row(place.box, 0), row.expected(5));
  };
  // The second round must not be given what the first saw.
  for (int round = 0; round < 2; ++round) {
    while (mappings.size() < 3) {
      mappings.push_back(now.map(place, NAMED(CL_MAP_READ)));
      check_all();
    }
    while (!mappings.empty()) {
      fx.wait({now.unmap(row.store, mappings.front())});
      mappings.erase(mappings.begin());
      fx.finish(fx.queue());
      check_all();
    }
    const Words fresh = fx.rng().words(Row::count);
    now.write(place, fx.staged(fresh), Box::packed(0, place.box.region));
    std::copy(fresh.begin(), fresh.end(), &row.model[5]);
  }
}

const Axis<const Storage*> mappable = storages_named({"buffer", "pinned", "host_pointer", "image2d"});

// A wrong count ends its case with mappings open, which a driver may hold against the buffers of later cases.
const Axis<bool> contents_and_count =
    choices<bool>({{"contents", false}, {.name = "count", .value = true, .build = {.isolated = true}}});

const Test twice{{.name = "map_same_region",
                  .summary = "Each of several mappings of one region counts, and lasts until its own unmap.",
                  .rules = {"map.counted", "map.count-query"}},
                 separate_concerns(contents_and_count) * mappable,
                 no_kernel,
                 [](Fixture& fx, bool asks_for_count, const Storage* storage) {
                   map_again_and_again(fx, storage, asks_for_count);
                 }};

/// The host writes the second mapping only after the first is gone.
void write_two_mappings(Fixture& fx, const Storage* storage) {
  for (const auto& [early, late] : {std::pair<size_t, size_t>{0, 1}, {1, 0}}) {
    fx.subcase(formatted("mapping {} is undone first", early), [&, order = std::array{early, late}] {
      Row row(fx, *storage);
      const Submission now{fx, {fx.queue()}, true};
      const std::array places{row.place(3), row.place(3 + Row::count)};
      const std::array mappings{now.map(places[0], NAMED(CL_MAP_WRITE)), now.map(places[1], NAMED(CL_MAP_WRITE))};
      for (const size_t i : order) {
        const Words fresh = fx.rng().words(Row::count);
        fx.host_copy(mappings[i].row(places[i].box, 0), fx.staged(fresh));
        std::copy(fresh.begin(), fresh.end(), &row.model[places[i].box.row_start(0)]);
        fx.wait({now.unmap(row.store, mappings[i])});
      }
      fx.expect_equal("the memory object", download(fx, row.store), row.model);
    });
  }
}

const Test neighbours{{.name = "map_adjacent_writes",
                       .summary = "Two write mappings that touch but do not overlap may be undone in either order.",
                       .rules = {"map.contents", "map.counted"}},
                      mappable,
                      no_kernel,
                      write_two_mappings};

}  // namespace
}  // namespace clvet::pipelining
