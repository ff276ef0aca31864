// The three conflicts between work-items that a barrier must order, in each address space.

#include "harness/clvet.hpp"
#include "harness/data/format.hpp"

namespace clvet::barriers {
namespace {

enum class Hazard { write_read, read_write, write_write };

struct Fence {
  bool local;
  bool global;
  const char* function = "barrier";
  const char* scope = "";

  std::string_view rule() const {
    if (*scope != 0) return global ? "barrier.explicit-scope" : "barrier.local-ignores-scope";
    if (std::string_view(function) != "barrier") return "barrier.work-group-alias";
    if (local && global) return "barrier.combined-flags";
    return local ? "barrier.local-visibility" : "barrier.global-visibility";
  }

  std::string call() const {
    return concat(function, '(', local ? "CLK_LOCAL_MEM_FENCE" : "", local && global ? " | " : "",
                  global ? "CLK_GLOBAL_MEM_FENCE" : "", *scope == 0 ? "" : ", ", scope, ')');
  }
};

/// With both spaces, the same steps run on two memories, and the barrier between them is shared.
void write_kernel(KernelSource& out, Hazard hazard, const Fence& fence, Type type) {
  const auto step = [&](const char* statement) {
    if (fence.local) out.bind("MEMORY", "tile").bind("OUT", "from_local") << "\n    " << statement;
    if (fence.global) out.bind("MEMORY", "shared").bind("OUT", "from_global") << "\n    " << statement;
  };
  const auto meet = [&] { out << "\n    " << fence.call() << ';'; };
  out.bind("T", type) << R"(
  kernel void $exchange(global const $T* early, global const $T* late, global $T* from_local, global $T* from_global,
                        global $T* shared, local $T* tile, uint capacity, uint shift) {
    $IDS
    const uint id = group * capacity + item, partner = (items - 1 - item + shift) % items;
    shared += group * capacity;)";
  step("$MEMORY[item] = early[id];");
  meet();
  if (hazard == Hazard::write_read) step("$OUT[id] = $MEMORY[partner];");
  if (hazard == Hazard::read_write) {
    step("const $T kept_$OUT = $MEMORY[partner];");
    meet();
    step("$MEMORY[item] = late[id];");
    step("$OUT[id] = kept_$OUT;");
    meet();
    // Keeps the second store alive without changing the result.
    step("if (shift > capacity) $OUT[id] = $MEMORY[partner];");
  }
  if (hazard == Hazard::write_write) {
    step("$MEMORY[partner] = late[id];");
    meet();
    step("$OUT[id] = $MEMORY[item];");
  }
  out << "\n  }";
}

void run_shape(Fixture& fx, const Shape& shape, Hazard hazard, const Fence& fence, Type type) {
  const Kernel kernel = fx.kernel("exchange");
  const Range range = fx.limits(kernel).range_for(shape, type.size());
  const size_t capacity = volume(range.local);
  const size_t size = range.groups().size() * capacity;
  // Pairs are mirrored, so half the items look up and half down. Each shift leaves other items paired with
  // themselves.
  for (const size_t shift : {0, 1}) {
    fx.subcase(formatted("{}, shift {}", range, shift), [&] {
      const HostArray early = fx.random(type, size);
      const HostArray late = fx.random(type, size);
      HostArray expected(type, size);
      for (const Group& group : range.groups()) {
        for (size_t item = 0; item < group.items(); ++item) {
          const size_t partner = (group.items() - 1 - item + shift) % group.items();
          expected.assign(group.index * capacity + item, hazard == Hazard::write_write ? late : early,
                          group.index * capacity + partner);
        }
      }
      const std::vector<Buffer> buffers{fx.upload(early), fx.upload(late), fx.poisoned(type, size),
                                        fx.poisoned(type, size), fx.poisoned(type, size)};
      fx.launch(kernel, range, buffers[0], buffers[1], buffers[2], buffers[3], buffers[4],
                local_array(type, capacity), capacity, shift);
      if (fence.local) fx.expect_equal("values passed through local memory", buffers[2], expected);
      if (fence.global) fx.expect_equal("values passed through global memory", buffers[3], expected);
    });
  }
}

void run(Fixture& fx, Hazard hazard, const Fence& fence, Type type) {
  fx.checking(fence.rule());
  run_shape(fx, {{100}, {5}}, hazard, fence, type);
}

Axis<Hazard> hazards() {
  return choices<Hazard>({{"write_read", Hazard::write_read},
                          {"read_write", Hazard::read_write},
                          {"write_write", Hazard::write_write}});
}

Axis<Fence> spaces(const char* function = "barrier", const char* scope = "") {
  return choices<Fence>({{"local", {true, false, function, scope}},
                         {"global", {false, true, function, scope}},
                         {"both", {true, true, function, scope}}});
}

const Test plain{
    {.name = "barrier",
     .summary = "A barrier orders each conflict between work-items, in local memory, global memory and both.",
     .rules = {"barrier.local-visibility", "barrier.global-visibility", "barrier.combined-flags"}},
    hazards() * spaces() * some_types(),
    write_kernel,
    run};

const Test typed{
    {.name = "barrier_exchange",
     .summary = "Values of every type pass between work-items across a barrier.",
     .rules = {"barrier.combined-flags", "barrier.local-visibility", "barrier.global-visibility"}},
    choices<Hazard>({{"", Hazard::write_read}}) * choices<Fence>({{"", {true, true}}}) * every_type_sampled(),
    write_kernel,
    run};

const Test rebuilt{{.name = "barrier_rebuilt",
                    .summary = "The same conflicts are ordered without optimisation, and from a reloaded binary.",
                    .rules = {"barrier.local-visibility", "barrier.global-visibility"},
                    .tier = Tier::standard},
                   hazards() * spaces() * just_int() * other_builds(),
                   write_kernel,
                   run};

Axis<Fence> scoped(const char* name, const char* scope, const Features& needs = {}) {
  return variants({{name, needs, *scope == 0 ? Tier::quick : Tier::standard}}) *
         spaces("work_group_barrier", scope);
}

const Test work_group{
    {.name = "wg_barrier",
     .summary = "work_group_barrier orders the same conflicts, with no scope and with each.",
     .rules = {"barrier.work-group-alias", "barrier.explicit-scope", "barrier.local-ignores-scope"},
     .needs = {Feature::opencl_2_0}},
    hazards() *
        (scoped("no_scope", "") + scoped("work_group", "memory_scope_work_group") +
         scoped("device", "memory_scope_device", {Feature::device_scope}) +
         scoped("all_devices", "memory_scope_all_svm_devices",
                {Feature::device_scope, Feature::all_devices_scope})) *
        just_int(),
    write_kernel,
    run};

void write_for_shape(KernelSource& out, const Shape& /*shape*/, Hazard hazard, const Fence& fence, Type type) {
  write_kernel(out, hazard, fence, type);
}

Axis<Hazard, Fence, Type> each_hazard_in_both_spaces() {
  return hazards() * choices<Fence>({{"", {true, true}}}) * just_int();
}

const Test shapes{{.name = "barrier_group_shape",
                   .summary = "Barriers work in odd, maximal, 2-D and 3-D work-groups, at any global offset.",
                   .rules = {"barrier.combined-flags", "ndrange.offset"}},
                  choices<Shape>({{"single", {{1}, {4}, {3}}, {}, Tier::standard},
                                  {"odd", {{67}, {3}, {1000}}, {}, Tier::standard},
                                  {"maximal", {{1 << 16}, {2}}},
                                  {"maximal_2d", {{128, 128}, {1, 2}}, {}, Tier::standard},
                                  {"2d", {{9, 7}, {2, 3}, {5, 6}}, {}, Tier::standard},
                                  {"z_only", {{1, 1, 33}, {2, 1, 2}}, {}, Tier::standard},
                                  {"3d", {{5, 4, 3}, {2, 2, 2}, {1, 2, 3}}}}) *
                      each_hazard_in_both_spaces(),
                  write_for_shape,
                  run_shape};

const Test non_uniform{{.name = "barrier_non_uniform_group",
                        .summary = "Barriers work in the smaller last work-groups of each dimension.",
                        .rules = {"barrier.non-uniform"},
                        .needs = {Feature::non_uniform_groups}},
                       choices<Shape>({{"1d", {{64}, {3}, {7}, {0}}, {}, Tier::standard},
                                       {"only_group", {{64}, {1}, {}, {0}}, {}, Tier::standard},
                                       {"y", {{8, 8}, {2, 2}, {}, {1}}, {}, Tier::standard},
                                       {"xyz", {{6, 4, 3}, {2, 2, 2}, {1, 2, 3}, {0, 1, 2}}}}) *
                           each_hazard_in_both_spaces(),
                       write_for_shape,
                       run_shape};

}  // namespace
}  // namespace clvet::barriers
