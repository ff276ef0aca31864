#include "test_collectives/scenario.hpp"

#include <algorithm>
#include <iomanip>

#include "harness/data/format.hpp"
#include "harness/suite/checks.hpp"

namespace clvet::collectives {
namespace {

constexpr const char* defined_bits_in_c = R"(
static void expect_defined_bits(const char* what, const char* actual, const char* expected, const char* defined, size_t count, size_t size) {
  for (size_t i = 0; i < count * size; ++i)
    if ((actual[i] ^ expected[i]) & defined[i])
      STOP(WRONG, "%s: byte %zu of result %zu is 0x%02hhx, expected 0x%02hhx", what, i % size, i / size, actual[i], expected[i]);
}
)";

void write_call(KernelSource& out, const Scenario& scenario, size_t index) {
  const Call& call = scenario.calls[index];
  const std::string value = scenario.argument == Argument::varying   ? "values[at]"
                            : scenario.argument == Argument::uniform ? concat("values[", index, " * slots]")
                                                                     : scenario.fixed_literal;
  out << "\n    {\n      const uint at = " << index << " * slots + slot;\n      const $IN x = " << value
      << ";\n      const uint n = operands[at];" << call.statements;
  const bool assigns = scenario.callers == Callers::odd || scenario.callers == Callers::even;
  std::vector<std::string> conditions;
  if (!call.condition.empty()) conditions.push_back(call.condition);
  if (scenario.callers == Callers::marked) conditions.emplace_back("marks[at] != 0");
  if (assigns) conditions.push_back(concat("get_sub_group_local_id() % 2 == ", scenario.callers == Callers::odd));
  if (assigns) out << "\n      $OUT result = results[at];";
  out << "\n      " << (conditions.empty() ? "" : "if (" + join(conditions, " && ") + ") ")
      << (assigns ? "result = " : "results[at] = ")
      << (scenario.uses_callees ? concat("$callee_", index, "(x, n)") : call.expression) << ';';
  out << (assigns ? "\n      results[at] = result;\n    }" : "\n    }");
}

Members choose_callers(Callers callers, size_t size, Random& rng) {
  const size_t pattern = rng.below(10);
  const size_t pivot = rng.below(size);
  const auto is_marked = [&](size_t member) {
    switch (pattern) {
      case 0: return true;
      case 1: return member == pivot;
      case 2: return member != 0;
      case 3: return member >= pivot;
      case 4: return member < pivot;
      case 5: return rng.percent(25);
      default: return rng.percent(60);
    }
  };
  Members chosen;
  for (size_t member = 0; member < size; ++member) {
    if (callers == Callers::all ||
        (callers == Callers::marked ? is_marked(member) : member % 2 == (callers == Callers::odd ? 1 : 0)))
      chosen.push_back(member);
  }
  return chosen;
}

/// Moving a value may quieten a signalling NaN, so there are none.
HostArray quiet_values(Type type, size_t count, Random& rng) {
  HostArray values = HostArray::random(type, count, rng);
  const Scalar& scalar = scalar_of(type);
  for (size_t i = 0; is_floating(scalar) && i < count; ++i) {
    for (size_t lane = 0; lane < type.lanes().size(); ++lane)
      values.set_lane(i, lane, scalar.quieted(values.lane(i, lane)));
  }
  return values;
}

/// Ones in every lane, and zeros in padding.
HostArray all_defined(Type type, size_t count) {
  const std::string mask = byte_mask(type);
  std::vector<uint8_t> bytes(count * mask.size());
  for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = mask[i % mask.size()] == 'x' ? 0xff : 0;
  return {type, bytes};
}

/// The inputs and outputs of a launch. Each has a run of `slots` elements for each call.
struct Plan {
  size_t slots;
  HostArray values;
  Words operands;
  Words marks;
  HostArray initial;
  HostArray expected;
  HostArray defined;
};

void draw_and_model(const Scenario& scenario, const Call& call, CallInstance& instance) {
  if (instance.callers.empty() || (call.holds && !call.holds(instance))) return;
  call.draw(instance);
  for (size_t member = 0; member < instance.size(); ++member) {
    for (size_t lane = 0; lane < scenario.fixed_bits.size(); ++lane)
      instance.values.set_lane(member, lane, scenario.fixed_bits[lane]);
  }
  call.model(instance);
  for (size_t member = 0; call.cluster_size > instance.team.max_size && member < instance.size(); ++member)
    instance.leave_undefined(member);
}

Plan make_plan(const Scenario& scenario, const Teams& teams, size_t slots, Random& rng) {
  const size_t total = slots * scenario.calls.size();
  const bool is_read = scenario.callers == Callers::odd || scenario.callers == Callers::even;
  const HostArray initial = is_read ? quiet_values(scenario.out, total, rng) : HostArray(scenario.out, total);
  Plan plan{slots,   quiet_values(scenario.in, total, rng), Words(total), Words(total), initial,
            initial, all_defined(scenario.out, total)};
  for (size_t index = 0; index < scenario.calls.size(); ++index) {
    const uint32_t launch_word = rng.word();
    std::map<size_t, size_t> teams_of_size;
    for (const Team& team : teams) {
      Words places;
      for (const size_t slot : team.slots) places.push_back(static_cast<uint32_t>(index * slots + slot));
      CallInstance instance{team,
                            teams.front(),
                            rng,
                            teams_of_size[places.size()]++,
                            launch_word,
                            choose_callers(scenario.callers, places.size(), rng),
                            plan.values.gather(places),
                            Words(places.size()),
                            plan.expected.gather(places),
                            plan.defined.gather(places)};
      draw_and_model(scenario, scenario.calls[index], instance);
      for (const size_t member : instance.callers) plan.marks[places[member]] = 1;
      for (size_t member = 0; member < places.size(); ++member) {
        plan.values.assign(places[member], instance.values, member);
        plan.operands[places[member]] = instance.operands[member];
        plan.expected.assign(places[member], instance.expected, member);
        plan.defined.assign(places[member], instance.defined, member);
      }
    }
    for (size_t lane = 0; lane < scenario.fixed_bits.size(); ++lane)
      plan.values.set_lane(index * slots, lane, scenario.fixed_bits[lane]);
  }
  return plan;
}

std::string in_hex(const HostArray& array, size_t index) {
  std::vector<std::string> lanes;
  for (size_t lane = 0; lane < array.type().lanes().size(); ++lane)
    lanes.push_back(formatted("{:#x}", array.lane(index, lane)));
  return join(lanes, ",");
}

std::optional<Difference> difference_in(const Plan& plan, size_t index, const Teams& teams, const HostArray& got) {
  constexpr size_t rows_shown = 8;
  const size_t size = got.type().size();
  const uint8_t* const actual = got.bytes().data();
  const uint8_t* const expected = plan.expected.bytes().data();
  const uint8_t* const defined = plan.defined.bytes().data();
  std::vector<size_t> wrong;
  for (size_t i = index * plan.slots * size; i < (index + 1) * plan.slots * size; ++i) {
    if (((actual[i] ^ expected[i]) & defined[i]) != 0 && (wrong.empty() || wrong.back() != i / size))
      wrong.push_back(i / size);
  }
  if (wrong.empty()) return std::nullopt;
  std::string table;
  for (size_t row = 0; row < std::min(rows_shown, wrong.size()); ++row) {
    const size_t at = wrong[row];
    std::string who = "no work-item";
    for (const Team& team : teams) {
      const auto slot = std::find(team.slots.begin(), team.slots.end(), at % plan.slots);
      if (slot == team.slots.end()) continue;
      who = formatted("work-group {}, id {} of {}{}", team.group.index, slot - team.slots.begin(),
                      team.slots.size(), plan.marks[at] == 0 ? " (inactive)" : "");
    }
    table += formatted("{:>8}  {}: x = {}, n = {}: {}, expected {}\n", at % plan.slots, who,
                       in_hex(plan.values, at), plan.operands[at], in_hex(got, at), in_hex(plan.expected, at));
  }
  return Difference{formatted("{} of {} wrong", wrong.size(), counted(plan.slots, "result")), table};
}

void expect_results(Fixture& fx, const Scenario& scenario, const Plan& plan, const Teams& teams,
                    const Buffer& results) {
  const HostView actual = fx.download(results);
  const HostView expected = fx.staged(plan.expected);
  const HostView defined = fx.staged(plan.defined);
  const HostArray got = actual.contents();
  for (size_t index = 0; index < scenario.calls.size(); ++index) {
    const auto column = [&](const HostView& view) {
      return view.slice(index * plan.slots, plan.slots).address.text;
    };
    const std::string& what = scenario.calls[index].expression;
    const std::string statement =
        formatted("expect_defined_bits({}, {}, {}, {}, {}, {});", std::quoted(what), column(actual),
                  column(expected), column(defined), plan.slots, scenario.out.size());
    expect_no_difference(fx, what, difference_in(plan, index, teams, got), {defined_bits_in_c, statement},
                         index == 0 ? std::vector{actual} : std::vector<HostView>{});
  }
}

struct Buffers {
  Buffer values, operands, marks, results;
};

/// Returns the places that a kernel of sub-groups records.
std::optional<Buffer> launch(Fixture& fx, const Scenario& scenario, const Kernel& kernel, const Range& range,
                             const Buffers& buffers) {
  const size_t capacity = volume(range.local);
  std::vector<KernelArg> args{buffers.values, buffers.operands, buffers.results, capacity, slot_count(range)};
  std::optional<Buffer> places;
  if (scenario.scope == Scope::sub_group) {
    places = fx.poisoned_words(words_per_place * slot_count(range));
    args.emplace_back(*places);
  }
  if (scenario.callers == Callers::marked) args.emplace_back(buffers.marks);
  if (scenario.tile == Tile::argument) args.emplace_back(local_array(type_named("uint"), capacity));
  fx.set_args(kernel, args);
  fx.wait({fx.enqueue_kernel({fx.queue()}, kernel, range)});
  return places;
}

/// The division into sub-groups belongs to the kernel, so the kernel itself is asked, with zeros for arguments.
HostView learn_places(Fixture& fx, const Scenario& scenario, const Kernel& kernel, const Range& range) {
  const size_t total = slot_count(range) * scenario.calls.size();
  const Buffer zeros = fx.upload(Words(total * std::max<size_t>(1, scenario.in.size() / sizeof(cl_uint))));
  return fx.download(*launch(fx, scenario, kernel, range, {zeros, zeros, zeros, fx.poisoned(scenario.out, total)}));
}

/// Returns whether a work-group had several teams.
bool try_range(Fixture& fx, const Scenario& scenario, const Kernel& kernel, const Range& range) {
  std::optional<HostView> first_places;
  if (scenario.scope == Scope::sub_group) first_places = learn_places(fx, scenario, kernel, range);
  const Teams teams = first_places ? sub_groups_of(fx, range, *first_places) : work_groups_of(range);
  if (first_places) require_same_places(fx, *first_places);

  const Plan plan = make_plan(scenario, teams, slot_count(range), fx.rng());
  const Buffer operands = fx.upload(plan.operands);
  const Buffers buffers{fx.upload(plan.values), operands,
                        scenario.callers == Callers::marked ? fx.upload(plan.marks) : operands,
                        fx.writable(plan.initial)};
  if (const std::optional<Buffer> places = launch(fx, scenario, kernel, range, buffers)) {
    const std::string_view rule = fx.checking("subgroup.stable-mapping");
    fx.expect_equal("the places of work-items in a second launch", *places, first_places->contents());
    fx.checking(rule);
  }
  expect_results(fx, scenario, plan, teams, buffers.results);
  return teams.front().teams_in_group > 1;
}

/// A compiler may take a cluster that is too large for undefined even where no work-item reaches the call, so the
/// kernel is not launched to find out.
bool has_room_for_clusters(Fixture& fx, const Scenario& scenario, const Kernel& kernel, const Extent& local) {
  size_t largest = 0;
  for (const Call& call : scenario.calls) largest = std::max(largest, call.cluster_size);
  return largest <= 1 || largest <= fx.calls()
                                        .query<size_t>(api::clGetKernelSubGroupInfo, kernel, fx.device_id(),
                                                       NAMED(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE),
                                                       local.size() * sizeof(size_t), fx.calls().sizes(local))
                                        .value;
}

}  // namespace

std::string prefix_of(Scope scope) { return scope == Scope::work_group ? "work_group" : "sub_group"; }

void write_scenario(KernelSource& out, const Scenario& scenario) {
  const bool of_sub_groups = scenario.scope == Scope::sub_group;
  out.bind("IN", scenario.in).bind("OUT", scenario.out).bind("TEAM", prefix_of(scenario.scope));
  for (size_t index = 0; scenario.uses_callees && index < scenario.calls.size(); ++index) {
    out << "\n  __attribute__((noinline)) $OUT $callee_" << index << "($IN x, uint n) { return "
        << scenario.calls[index].expression << "; }";
  }
  out << scenario.definitions << '\n'
      << (scenario.requires_size ? required_size(out.device(), scenario.shapes[0].group) : "");
  out << "  kernel void $collect(global const $IN* values, global const uint* operands, global $OUT* results, "
      << "uint capacity, uint slots" << (of_sub_groups ? ", global uint* places" : "")
      << (scenario.callers == Callers::marked ? ", global const uint* marks" : "")
      << (scenario.tile == Tile::argument ? ", volatile local uint* tile" : "") << ") {";
  if (scenario.tile == Tile::variable) {
    size_t most = 1;
    for (const Shape& shape : scenario.shapes) most = std::max(most, volume(shape.group));
    out << "\n    volatile local uint tile[" << most << "];";
  }
  out << "\n    $IDS\n    const uint slot = group * capacity + item;" << (of_sub_groups ? record_place : "");
  for (size_t index = 0; index < scenario.calls.size(); ++index) write_call(out, scenario, index);
  out << "\n  }";
}

void run_scenario(Fixture& fx, const Scenario& scenario) {
  if (scenario.in.contains("float") && !fx.device().claims(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_INF_NAN))
    Fixture::skip("needs infinities and NaNs");
  if (!scenario.rule.empty()) fx.checking(scenario.rule);
  const Kernel kernel = fx.kernel("collect");
  const KernelLimits limits = fx.limits(kernel);
  if (scenario.requires_size) limits.require(scenario.shapes[0].group);
  std::set<std::string> tried;
  bool had_several = false;
  for (const Shape& shape : scenario.shapes) {
    if (!shape.uneven_dimensions.empty() && !fx.device().has(Feature::non_uniform_groups)) continue;
    Range range = limits.range_for(shape, scenario.tile == Tile::argument ? sizeof(cl_uint) : 0);
    for (const size_t d : shape.uneven_dimensions) {
      if (scenario.has_thin_remainder) range.global[d] = (shape.groups[d] - 1) * range.local[d] + 1;
    }
    if (!has_room_for_clusters(fx, scenario, kernel, range.local)) continue;
    const std::string label = concat(range);
    if (tried.insert(label).second)
      fx.subcase(label, [&] { had_several |= try_range(fx, scenario, kernel, range); });
  }
  if (tried.empty()) Fixture::skip("needs sub-groups as large as its clusters");
  if (scenario.needs_several_sub_groups && !had_several) lack_evidence(fx, "no work-group had a second sub-group");
}

}  // namespace clvet::collectives
