// Operations stay indivisible when many work-items use one object at once.

#include "harness/clvet.hpp"
#include "harness/suite/checks.hpp"
#include "test_atomics/arithmetic.hpp"
#include "test_atomics/contended_launch.hpp"
#include "test_atomics/modification_order.hpp"

namespace clvet::atomics {
namespace {

using enum Operation;

Form relaxed_for(SharedBy shared_by) {
  return {.scope = shared_by == SharedBy::device ? Scope::device : Scope::work_group};
}

/// What every other step does. An object that only ever met min, say, would soon stop changing.
Operation partner_of(const Overload& overload) {
  switch (overload.operation) {
    case min: return max;
    case max: return min;
    case bit_and: return bit_or;
    case bit_or: return bit_and;
    case add: return overload.is_floating() ? sub : add;
    case sub: return overload.is_floating() ? add : sub;
    default: return overload.operation;
  }
}

/// Statements that set `found` and `left`. The kernel works out `left` with plain operators.
std::string step_of(const Overload& overload, const Form& form, const std::string& operand) {
  const auto fetch = [&](const std::string& arguments, const std::string& left) {
    return concat("found = ", overload.call(form, arguments), "; left = ", left, ';');
  };
  const auto wrapping = [&](const char* sign, const std::string& amount) {
    return overload.is_floating() ? concat("found ", sign, ' ', amount)
                                  : concat("as_$T(as_$U(found) ", sign, " ($U)", amount, ')');
  };
  const std::string both = "object, " + operand;
  switch (overload.operation) {
    case add: return fetch(both, wrapping("+", operand));
    case sub: return fetch(both, wrapping("-", operand));
    case inc: return fetch("object", wrapping("+", "1"));
    case dec: return fetch("object", wrapping("-", "1"));
    case min: return fetch(both, concat(operand, " < found ? ", operand, " : found"));
    case max: return fetch(both, concat(operand, " > found ? ", operand, " : found"));
    case bit_and: return fetch(both, "found & " + operand);
    case bit_or: return fetch(both, "found | " + operand);
    case bit_xor: return fetch(both, "found ^ " + operand);
    case cmpxchg: return fetch("object, left, " + operand, concat("found == left ? ", operand, " : found"));
    case compare_strong:
    case compare_weak:
      // A strong one that fails on a match is recorded as the swap that it had to be.
      return concat("found = left; left = ", overload.call(form, "object, &found, " + operand),
                    overload.operation == compare_strong ? " || found == left ? " : " ? ", operand, " : found;");
    default: return fetch(both, operand);
  }
}

/// `second` is skipped by some work-items if it `diverges`, which counts as a step that changes nothing.
void write_steps(KernelSource& out, const Overload& overload, SharedBy shared_by, const std::string& first,
                 const std::string& second, bool diverges) {
  open_contention_kernel(out, overload, shared_by, "global const $T* operands, global $T* history");
  out.bind("U", type_named(overload.type).as_unsigned()).bind("FIRST", first).bind("SECOND", second);
  out.bind("CONDITION", diverges ? "(id + step / 2) % 3" : "true") << R"(
    $T found, left = operands[get_global_size(0) * steps];
    for (uint step = 0; step < steps; step += 2) {
      const uint at = id * steps + step;
      $FIRST
      history[2 * at] = found;
      history[2 * at + 1] = found = left;
      if ($CONDITION) { $SECOND }
      history[2 * at + 2] = found;
      history[2 * at + 3] = left;
    })";
  close_contention_kernel(out, overload);
}

void write_updates(KernelSource& out, const Overload& overload, SharedBy shared_by, const Form& form) {
  if (!overload.is_claimed_by(out.device())) {
    out << "kernel void $contend(global int* unused) {}\n";
    return;
  }
  Overload partner = overload;
  partner.operation = partner_of(overload);
  const bool undoes = overload.is_floating() && (overload.operation == add || overload.operation == sub);
  // Compilers merge the calls of a sub-group into one, and do it differently for an operand that all share.
  const char* const operand = undoes                      ? "operands[at]"
                              : overload.operation >= add ? "operands[step]"
                                                          : "operands[at + 1]";
  write_steps(out, overload, shared_by, step_of(overload, form, "operands[at]"), step_of(partner, form, operand),
              !undoes);
}

/// One for each step, and then the object's initial value.
HostArray operands_for(const Overload& overload, size_t count, Random& random) {
  const Type type = type_named(overload.type);
  const Scalar& scalar = scalar_of(type);
  const Operation operation = overload.operation;
  const bool sums = operation >= add && operation <= dec;
  HostArray operands(type, count + 1);
  for (size_t i = 0; i <= count; ++i) {
    uint64_t bits = random.bits();
    if (overload.is_floating()) {
      const auto size = static_cast<int64_t>(1 + random.below(sums ? 7 : scalar.size == 2 ? 2000 : 1 << 23));
      bits = bits_of_whole(scalar, sums || bits % 2 == 0 ? size : -size);
    } else if (sums) {
      // The sum wraps, but never comes round to a value again.
      bits = 1 + (bits & scalar.all_bits()) / (2 * count);
    }
    operands.set_lane(i, 0, bits);
  }
  if (sums) {
    // A floating-point object stays away from 0, and a counter crosses it.
    const int64_t distance = overload.is_floating() ? -1 : 100;
    operands.set_lane(count, 0, bits_of_whole(scalar, operation == add || operation == inc ? -distance : distance));
  }
  return operands;
}

size_t check_history(Fixture& fx, const Kernel& kernel, const ContendedLaunch& launch, const HostArray& operands) {
  const size_t count = operands.size() - 1;
  HostArray start(operands.type(), 2 * launch.objects());
  for (size_t i = 0; i < start.size(); ++i) start.set_lane(i, 0, i % 2 == 0 ? operands.lane(count) : 0);
  const Buffer objects = fx.writable(start);
  const Buffer steps = fx.poisoned(operands.type(), 2 * count);
  launch_contended(fx, kernel, launch, objects, fx.upload(operands), steps);
  const History history{fx.download(steps), launch.steps, launch.items_per_object, operands.lane(count),
                        fx.download(objects)};
  expect_modification_order(fx, history);
  return count_interruptions(history);
}

void check_updates(Fixture& fx, const Overload& overload, SharedBy shared_by, const Form& /*form*/) {
  require_claimed(fx.device(), overload);
  if (overload.family == Family::c11 || shared_by == SharedBy::group) fx.checking(overload.rule());
  const Kernel kernel = fx.kernel("contend");
  const auto run = [&](const ContendedLaunch& launch) {
    return check_history(fx, kernel, launch, operands_for(overload, launch.range.items() * launch.steps, fx.rng()));
  };
  // Each work-item may have added 7 and not yet taken it away, and a half counts exactly only to 2048.
  run_until_contended(fx, kernel, shared_by, run, overload.type == "half" ? 256 : SIZE_MAX);
}

/// By default each function has a narrow and a wide type, where they are most likely to differ from the rest.
Tier tier_of(const Overload& overload, SharedBy shared_by) {
  const Operation operation = overload.operation;
  const bool is_c11 = overload.family == Family::c11;
  const bool is_main = operation == add || operation == compare_strong || operation == cmpxchg;
  const bool is_local = overload.space == Space::local;
  if (overload.family == Family::atom)
    return overload.type == "ulong" && (is_local || is_main) ? Tier::standard : Tier::deep;
  if (overload.type == "int" && (is_local || shared_by == SharedBy::device))
    return operation == add || (is_main && is_c11) ? Tier::quick : Tier::standard;
  if (overload.type == "uint")
    return shared_by == SharedBy::group && !is_local && is_main ? Tier::standard : Tier::deep;
  if (overload.type == "float" && is_local) return Tier::standard;
  const bool is_other_type = overload.type == "ulong" || overload.is_floating();
  return is_other_type && shared_by == SharedBy::device ? Tier::standard : Tier::deep;
}

Axis<Overload, SharedBy, Form> updates_of(Family family, SharedBy shared_by) {
  Axis<Overload, SharedBy, Form> axis;
  for (const Operation operation : operations_of(family)) {
    if (operation < exchange) continue;
    const std::string function = Overload{family, operation}.function().substr(std::size("atomic"));
    for (const Point<Overload>& point : overloads_of(family, operation)) {
      const Overload& overload = std::get<0>(point.values);
      if (overload.is_pointer_sized() || (shared_by == SharedBy::device && overload.space != Space::global))
        continue;
      const auto add_form = [&](const Form& form, Traits traits) {
        if (family == Family::c11) traits.needs = needs_of(form);
        axis.push_back({combine(combine({.suffix = function, .concern = function}, point.traits), traits),
                        {overload, shared_by, form}});
      };
      const Tier tier = tier_of(overload, shared_by);
      add_form(relaxed_for(shared_by), {.tier = tier});
      if (tier == Tier::quick)
        add_form(relaxed_for(shared_by),
                 {.suffix = "unoptimised", .tier = Tier::standard, .build = {"-cl-opt-disable"}});
      if (family != Family::c11 || overload.type != "int") continue;
      add_form(short_form, {.suffix = "short_form", .tier = tier == Tier::quick ? Tier::standard : Tier::deep});
      add_form({Order::acq_rel, relaxed_for(shared_by).scope}, {.suffix = "acq_rel", .tier = Tier::deep});
    }
  }
  return axis;
}

const std::vector<std::string_view> c11_rules{"atomic.fetch",     "atomic.exchange",      "atomic.compare-exchange",
                                              "atomic.float-add", "atomic.float-min-max", "atomic.address-spaces"};

const Test in_group{{.name = "atomic_indivisible_in_group",
                     .summary = "What a work-group's operations on one object return fits one order of them all.",
                     .rules = c11_rules},
                    updates_of(Family::c11, SharedBy::group),
                    write_updates,
                    check_updates};

const Test on_device{{.name = "atomic_indivisible_on_device",
                      .summary = "What many groups' operations on one object return fits one order of them all.",
                      .rules = c11_rules},
                     updates_of(Family::c11, SharedBy::device),
                     write_updates,
                     check_updates};

const Test legacy_in_group{{.name = "atomic_legacy_in_group",
                            .summary = "The functions of OpenCL 1.x are indivisible within a work-group.",
                            .rules = {"atomic.legacy-32", "atomic.legacy-64"}},
                           updates_of(Family::legacy, SharedBy::group),
                           write_updates,
                           check_updates};

const Test legacy_on_device{{.name = "atomic_legacy_on_device",
                             .summary = "The functions of OpenCL 1.x are indivisible between work-groups.",
                             .rules = {"atomic.legacy-across-groups"},
                             .needs = {Feature::opencl_1_1}},
                            updates_of(Family::legacy, SharedBy::device),
                            write_updates,
                            check_updates};

/// A work-item that does not get the lock goes on without it, so nobody waits.
void write_lock(KernelSource& out, const Overload& overload, SharedBy shared_by) {
  const auto on_flag = [&](const char* function, Order order) {
    return call_in({order, relaxed_for(shared_by).scope}, function, "(volatile $SPACE atomic_flag*)(object + 1)");
  };
  const std::string step = concat("found = left; if (!", on_flag("atomic_flag_test_and_set", Order::acquire),
                                  ") { found = *($SPACE uint*)object; *($SPACE uint*)object = left = found + 1; ",
                                  on_flag("atomic_flag_clear", Order::release), "; }");
  write_steps(out, overload, shared_by, step, step, true);
}

Point<Overload, SharedBy> lock_in(const std::string& name, Space space, SharedBy shared_by, Tier tier) {
  return {{name, needs_of({Order::acq_rel, relaxed_for(shared_by).scope}), tier},
          {{Family::c11, exchange, "uint", space}, shared_by}};
}

const Test lock{{.name = "atomic_flag_lock",
                 .summary = "A lock made of an atomic_flag lets one work-item at a time change a plain counter.",
                 .rules = {"atomic.flag-and-init", "atomic.release-acquire"}},
                Axis<Overload, SharedBy>{lock_in("device", Space::global, SharedBy::device, Tier::quick),
                                         lock_in("group", Space::global, SharedBy::group, Tier::standard),
                                         lock_in("local", Space::local, SharedBy::group, Tier::standard)},
                write_lock,
                [](Fixture& fx, const Overload& /*overload*/, SharedBy shared_by) {
                  const Kernel kernel = fx.kernel("contend");
                  run_until_contended(fx, kernel, shared_by, [&](const ContendedLaunch& launch) {
                    return check_history(fx, kernel, launch, Words(launch.range.items() * launch.steps + 1));
                  });
                }};

}  // namespace
}  // namespace clvet::atomics
