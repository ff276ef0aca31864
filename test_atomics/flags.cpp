// atomic_flag, and the ways to initialise an atomic object.

#include "harness/clvet.hpp"
#include "test_atomics/functions.hpp"

namespace clvet::atomics {
namespace {

Axis<Space> spaces() {
  return choices<Space>({{"global", Space::global},
                         {"local", Space::local, {}, Tier::standard},
                         {"generic", Space::generic, {Feature::generic_address_space}, Tier::standard}});
}

Axis<> both_optimisations() {
  return variants({{}, {.suffix = "unoptimised", .tier = Tier::standard, .build = {"-cl-opt-disable"}}});
}

void bind_flags(KernelSource& out, Space space, const std::string& is_local) {
  out.bind("FLAGS", space == Space::global  ? "volatile global atomic_flag* flags = in_global"
                    : space == Space::local ? "volatile local atomic_flag* flags = in_local"
                                            : "volatile atomic_flag* flags = " + is_local +
                                                  " ? (atomic_flag*)in_local : (atomic_flag*)in_global");
}

/// Each form of test-and-set meets a clear flag and then a set one, after each form of clear in turn.
void write_flag_states(KernelSource& out, Space space) {
  const std::vector<Form> sets = forms_for(out.device(), Effect::update);
  const std::vector<Form> clears = forms_for(out.device(), Effect::store);
  enable_extensions(out);
  bind_flags(out, space, "get_global_id(0) % 2");
  out << R"(
  kernel void $states(global atomic_flag* in_global, local atomic_flag* in_local, global uint* out) {
    in_global += get_global_id(0);
    in_local += get_local_id(0);
    $FLAGS;
    out += get_global_id(0);)";
  // The flag starts set, so that a clear that does nothing shows whatever the memory held.
  out << "\n    " << call_in({}, "atomic_flag_clear", "flags") << ";\n    "
      << call_in({}, "atomic_flag_test_and_set", "flags") << ';';
  for (size_t i = 0; i < sets.size(); ++i) {
    out.bind("CLEAR", call_in(clears[i % clears.size()], "atomic_flag_clear", "flags"))
        .bind("SET", call_in(sets[i], "atomic_flag_test_and_set", "flags"));
    out << R"(
    $CLEAR;
    *out = $SET ? 10 : 0;
    *out += $SET ? 1 : 0;
    out += get_global_size(0);)";
  }
  out.bind("CLEAR", call_in({}, "atomic_flag_clear", "flags")) << "\n    $CLEAR;\n  }\n";
}

void check_flag_states(Fixture& fx, Space space) {
  const Kernel kernel = fx.kernel("states");
  const Range range = Range::of_groups({2}, fx.limits(kernel).largest({20}, sizeof(cl_uint)));
  const Buffer flags = fx.writable(Words(range.items(), 0));
  const Buffer out = fx.poisoned_words(range.items() * forms_for(fx.device(), Effect::update).size());
  fx.launch(kernel, range, flags, LocalArray{range.local[0] * sizeof(cl_uint)}, out);
  fx.expect_equal("what two test-and-sets after a clear returned, as two digits", out, Words(out.count, 1));
  if (space != Space::local) fx.expect_equal("the cleared flags", flags, Words(flags.count, 0));
}

const Test states{
    {.name = "atomic_flag",
     .summary = "Every form of test-and-set returns a flag's state, and every form of clear resets it.",
     .rules = {"atomic.flag-and-init"},
     .needs = {Feature::opencl_2_0}},
    spaces() + choices<Space>({{"unoptimised", Space::global, {}, Tier::standard, {"-cl-opt-disable"}}}),
    write_flag_states,
    check_flag_states};

constexpr uint32_t flags_per_group = 16;
constexpr uint32_t lost = 0xffffffff;

void write_flag_race(KernelSource& out, Space space) {
  bind_flags(out, space, "get_group_id(0) % 2");
  out.bind("COUNT", flags_per_group)
      .bind("CLEAR", call_in({}, "atomic_flag_clear", "&flags[i]"))
      .bind("SET", call_in({}, "atomic_flag_test_and_set", "&flags[i]"));
  out << R"(
  kernel void $race(global atomic_flag* in_global, local atomic_flag* in_local, global uint* won) {
    const uint first = get_group_id(0) * $COUNT;
    in_global += first;
    $FLAGS;
    for (uint i = get_local_id(0); i < $COUNT; i += get_local_size(0)) $CLEAR;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (uint i = 0; i < $COUNT; ++i) won[get_global_id(0) * $COUNT + i] = $SET ? 0xffffffff : first + i;
  })";
}

const Test one_winner{
    {.name = "atomic_flag_one_winner",
     .summary = "Of a work-group's calls of test-and-set on a clear flag, exactly one gets false.",
     .rules = {"atomic.flag-and-init"},
     .needs = {Feature::opencl_2_0}},
    spaces(),
    write_flag_race,
    [](Fixture& fx) {
      constexpr uint32_t groups = 4;
      const Kernel kernel = fx.kernel("race");
      const Range range = Range::of_groups({groups}, fx.limits(kernel).fit({200}));
      const Buffer won = fx.poisoned_words(range.items() * flags_per_group);
      fx.launch(kernel, range, fx.writable(Words(groups * flags_per_group, 1)),
                LocalArray{flags_per_group * sizeof(cl_uint)}, won);
      Words expected(won.count, lost);
      for (uint32_t flag = 0; flag < groups * flags_per_group; ++flag) expected[flag] = flag;
      fx.expect_same_multiset("the flags that were won", won, expected);
    }};

void bind_relaxed(KernelSource& out) { out.bind("RELAXED", "memory_order_relaxed, memory_scope_work_group"); }

const Test initialisers{
    {.name = "atomic_program_scope",
     .summary = "Program-scope atomics start as ATOMIC_VAR_INIT, ATOMIC_FLAG_INIT or the default zero makes them.",
     .rules = {"atomic.flag-and-init"},
     .needs = {Feature::program_scope_variables},
     .tier = Tier::standard,
     .build = {.fresh = true}},
    once(),
    [](KernelSource& out) {
      bind_relaxed(out);
      out << R"(
  global atomic_int $number = ATOMIC_VAR_INIT(-42);
  global atomic_float $real = ATOMIC_VAR_INIT(2.5f);
  global atomic_uint $table[3] = {ATOMIC_VAR_INIT(7), ATOMIC_VAR_INIT(8), ATOMIC_VAR_INIT(9)};
  global atomic_uint $zero;
  global atomic_flag $flag = ATOMIC_FLAG_INIT;
  kernel void $visit(global uint* out) {
    out[0] = atomic_fetch_add_explicit(&$number, 2, $RELAXED);
    out[1] = as_uint(atomic_exchange_explicit(&$real, 1.0f, $RELAXED));
    out[2] = atomic_fetch_sub_explicit(&$table[2], 1u, $RELAXED);
    out[3] = atomic_fetch_or_explicit(&$zero, 5u, $RELAXED);
    out[4] = atomic_flag_test_and_set_explicit(&$flag, $RELAXED) ? 1 : 0;
  })";
    },
    [](Fixture& fx) {
      const Kernel kernel = fx.kernel("visit");
      for (const Words& expected : {Words{-42U, 0x40200000, 9, 0, 0}, Words{-40U, 0x3f800000, 8, 5, 1}}) {
        const Buffer out = fx.poisoned_words(expected.size());
        fx.launch(kernel, {{1}, {1}}, out);
        fx.expect_equal("what the variables held", out, expected);
      }
    }};

const Test declared_local{
    {.name = "atomic_local_variable",
     .summary = "After one work-item's atomic_init and a barrier, a group counts on a variable of the kernel.",
     .rules = {"atomic.flag-and-init", "atomic.fetch"},
     .needs = {Feature::opencl_2_0}},
    both_optimisations(),
    [](KernelSource& out) {
      bind_relaxed(out);
      out << R"(
  kernel void $count(global uint* tickets) {
    local atomic_uint next;
    if (get_local_id(0) == get_local_size(0) - 1) atomic_init(&next, 1000 * (uint)get_group_id(0) + 42);
    barrier(CLK_LOCAL_MEM_FENCE);
    tickets[get_global_id(0)] = atomic_fetch_add_explicit(&next, 1u, $RELAXED);
  })";
    },
    [](Fixture& fx) {
      const Kernel kernel = fx.kernel("count");
      const Range range = Range::of_groups({5}, fx.limits(kernel).fit({100}));
      const Buffer tickets = fx.poisoned_words(range.items());
      fx.launch(kernel, range, tickets);
      Words expected;
      for (size_t id = 0; id < range.items(); ++id)
        expected.push_back(static_cast<uint32_t>(1000 * (id / range.local[0]) + 42 + id % range.local[0]));
      fx.expect_same_multiset("the tickets", tickets, expected);
    }};

}  // namespace
}  // namespace clvet::atomics
