#include "test_collectives/trial.hpp"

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

void write_call(KernelSource& out, const Trial& trial, size_t index) {
  const Call& call = trial.calls[index];
  const std::string value = trial.argument == Argument::varying   ? "values[at]"
                            : trial.argument == Argument::uniform ? concat("values[", index, " * slots]")
                                                                  : trial.fixed_literal;
  out << "\n    {\n      const uint at = " << index << " * slots + slot;\n      const $IN x = " << value
      << ";\n      const uint n = operands[at];" << call.statements;
  const bool assigns = trial.callers == Callers::odd || trial.callers == Callers::even;
  std::vector<std::string> conditions;
  if (!call.condition.empty()) conditions.push_back(call.condition);
  if (trial.callers == Callers::marked) conditions.emplace_back("marks[at] != 0");
  if (assigns) conditions.push_back(concat("get_sub_group_local_id() % 2 == ", trial.callers == Callers::odd));
  if (assigns) out << "\n      $OUT result = results[at];";
  out << "\n      " << (conditions.empty() ? "" : "if (" + join(conditions, " && ") + ") ")
      << (assigns ? "result = " : "results[at] = ") << call.expression << ';';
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

void play(const Trial& trial, const Call& call, Round& round) {
  if (round.callers.empty() || (call.holds && !call.holds(round))) return;
  call.draw(round);
  for (size_t member = 0; member < round.size(); ++member) {
    for (size_t lane = 0; lane < trial.fixed_bits.size(); ++lane)
      round.values.set_lane(member, lane, trial.fixed_bits[lane]);
  }
  call.model(round);
  for (size_t member = 0; call.cluster_size > round.team.max_size && member < round.size(); ++member)
    round.leave_undefined(member);
}

Plan make_plan(const Trial& trial, const Teams& teams, size_t slots, Random& rng) {
  const size_t total = slots * trial.calls.size();
  const bool is_read = trial.callers == Callers::odd || trial.callers == Callers::even;
  const HostArray initial = is_read ? quiet_values(trial.out, total, rng) : HostArray(trial.out, total);
  Plan plan{slots,   quiet_values(trial.in, total, rng), Words(total), Words(total), initial,
            initial, all_defined(trial.out, total)};
  for (size_t index = 0; index < trial.calls.size(); ++index) {
    const uint32_t launch_word = rng.word();
    std::map<size_t, size_t> teams_of_size;
    for (const Team& team : teams) {
      Words places;
      for (const size_t slot : team.slots) places.push_back(static_cast<uint32_t>(index * slots + slot));
      Round round{team,
                  teams.front(),
                  rng,
                  teams_of_size[places.size()]++,
                  launch_word,
                  choose_callers(trial.callers, places.size(), rng),
                  plan.values.gather(places),
                  Words(places.size()),
                  plan.expected.gather(places),
                  plan.defined.gather(places)};
      play(trial, trial.calls[index], round);
      for (const size_t member : round.callers) plan.marks[places[member]] = 1;
      for (size_t member = 0; member < places.size(); ++member) {
        plan.values.assign(places[member], round.values, member);
        plan.operands[places[member]] = round.operands[member];
        plan.expected.assign(places[member], round.expected, member);
        plan.defined.assign(places[member], round.defined, member);
      }
    }
    for (size_t lane = 0; lane < trial.fixed_bits.size(); ++lane)
      plan.values.set_lane(index * slots, lane, trial.fixed_bits[lane]);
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

void expect_results(Fixture& fx, const Trial& trial, const Plan& plan, const Teams& teams, const Buffer& results) {
  const HostView actual = fx.download(results);
  const HostView expected = fx.staged(plan.expected);
  const HostView defined = fx.staged(plan.defined);
  const HostArray got = actual.contents();
  for (size_t index = 0; index < trial.calls.size(); ++index) {
    const auto column = [&](const HostView& view) {
      return view.slice(index * plan.slots, plan.slots).address.text;
    };
    const std::string& what = trial.calls[index].expression;
    const std::string statement =
        formatted("expect_defined_bits({}, {}, {}, {}, {}, {});", std::quoted(what), column(actual),
                  column(expected), column(defined), plan.slots, trial.out.size());
    expect_no_difference(fx, what, difference_in(plan, index, teams, got), {defined_bits_in_c, statement},
                         index == 0 ? std::vector{actual} : std::vector<HostView>{});
  }
}

struct Buffers {
  Buffer values, operands, marks, results;
};

/// Returns the places that a kernel of sub-groups records.
std::optional<Buffer> launch(Fixture& fx, const Trial& trial, const Kernel& kernel, const Range& range,
                             const Buffers& buffers) {
  const size_t capacity = volume(range.local);
  std::vector<KernelArg> args{buffers.values, buffers.operands, buffers.results, capacity, slot_count(range)};
  std::optional<Buffer> places;
  if (trial.scope == Scope::sub_group) {
    places = fx.poisoned_words(words_per_place * slot_count(range));
    args.emplace_back(*places);
  }
  if (trial.callers == Callers::marked) args.emplace_back(buffers.marks);
  if (trial.tile == Tile::argument) args.emplace_back(local_array(type_named("uint"), capacity));
  fx.set_args(kernel, args);
  fx.wait({fx.enqueue_kernel({fx.queue()}, kernel, range)});
  return places;
}

/// The division into sub-groups belongs to the kernel, so the kernel itself is asked, with zeros for arguments.
HostView rehearse(Fixture& fx, const Trial& trial, const Kernel& kernel, const Range& range) {
  const size_t total = slot_count(range) * trial.calls.size();
  const Buffer zeros = fx.upload(Words(total * std::max<size_t>(1, trial.in.size() / sizeof(cl_uint))));
  return fx.download(*launch(fx, trial, kernel, range, {zeros, zeros, zeros, fx.poisoned(trial.out, total)}));
}

/// Returns whether a work-group had several teams.
bool try_range(Fixture& fx, const Trial& trial, const Kernel& kernel, const Range& range) {
  std::optional<HostView> rehearsed;
  if (trial.scope == Scope::sub_group) rehearsed = rehearse(fx, trial, kernel, range);
  const Teams teams = rehearsed ? sub_groups_of(fx, range, *rehearsed) : work_groups_of(range);
  if (rehearsed) depend_on(fx, *rehearsed);

  const Plan plan = make_plan(trial, teams, slot_count(range), fx.rng());
  const Buffer operands = fx.upload(plan.operands);
  const Buffers buffers{fx.upload(plan.values), operands,
                        trial.callers == Callers::marked ? fx.upload(plan.marks) : operands,
                        fx.writable(plan.initial)};
  if (const std::optional<Buffer> places = launch(fx, trial, kernel, range, buffers)) {
    const std::string_view rule = fx.checking("subgroup.stable-mapping");
    fx.expect_equal("the places of work-items in a second launch", *places, rehearsed->contents());
    fx.checking(rule);
  }
  expect_results(fx, trial, plan, teams, buffers.results);
  return teams.front().teams_in_group > 1;
}

/// A compiler may take a cluster that is too large for undefined even where no work-item reaches the call, so the
/// kernel is not launched to find out.
bool has_room_for_clusters(Fixture& fx, const Trial& trial, const Kernel& kernel, const Extent& local) {
  size_t largest = 0;
  for (const Call& call : trial.calls) largest = std::max(largest, call.cluster_size);
  return largest <= 1 || largest <= fx.calls()
                                        .query<size_t>(api::clGetKernelSubGroupInfo, kernel, fx.device_id(),
                                                       NAMED(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE),
                                                       local.size() * sizeof(size_t), fx.calls().sizes(local))
                                        .value;
}

}  // namespace

std::string prefix_of(Scope scope) { return scope == Scope::work_group ? "work_group" : "sub_group"; }

void write_trial(KernelSource& out, const Trial& trial) {
  const bool of_sub_groups = trial.scope == Scope::sub_group;
  out.bind("IN", trial.in).bind("OUT", trial.out).bind("TEAM", prefix_of(trial.scope));
  out << trial.definitions << '\n'
      << (trial.requires_size ? required_size(out.device(), trial.shapes[0].group) : "");
  out << "  kernel void $collect(global const $IN* values, global const uint* operands, global $OUT* results, "
      << "uint capacity, uint slots" << (of_sub_groups ? ", global uint* places" : "")
      << (trial.callers == Callers::marked ? ", global const uint* marks" : "")
      << (trial.tile == Tile::argument ? ", volatile local uint* tile" : "") << ") {";
  if (trial.tile == Tile::variable) {
    size_t most = 1;
    for (const Shape& shape : trial.shapes) most = std::max(most, volume(shape.group));
    out << "\n    volatile local uint tile[" << most << "];";
  }
  out << "\n    $IDS\n    const uint slot = group * capacity + item;" << (of_sub_groups ? record_place : "");
  for (size_t index = 0; index < trial.calls.size(); ++index) write_call(out, trial, index);
  out << "\n  }";
}

void run_trial(Fixture& fx, const Trial& trial) {
  if (trial.in.contains("float") && !fx.device().claims(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_INF_NAN))
    Fixture::skip("needs infinities and NaNs");
  if (!trial.rule.empty()) fx.checking(trial.rule);
  const Kernel kernel = fx.kernel("collect");
  const KernelLimits limits = fx.limits(kernel);
  if (trial.requires_size) limits.require(trial.shapes[0].group);
  std::set<std::string> tried;
  bool had_siblings = false;
  for (const Shape& shape : trial.shapes) {
    if (!shape.uneven_dimensions.empty() && !fx.device().has(Feature::non_uniform_groups)) continue;
    Range range = limits.range_for(shape, trial.tile == Tile::argument ? sizeof(cl_uint) : 0);
    for (const size_t d : shape.uneven_dimensions) {
      if (trial.has_thin_remainder) range.global[d] = (shape.groups[d] - 1) * range.local[d] + 1;
    }
    if (!has_room_for_clusters(fx, trial, kernel, range.local)) continue;
    const std::string label = concat(range);
    if (tried.insert(label).second) fx.subcase(label, [&] { had_siblings |= try_range(fx, trial, kernel, range); });
  }
  if (tried.empty()) Fixture::skip("needs sub-groups as large as its clusters");
  if (trial.needs_siblings && !had_siblings) lack_evidence(fx, "no work-group had a second sub-group");
}

}  // namespace clvet::collectives
