#include "test_atomics/litmus/kernel.hpp"

#include <algorithm>

#include "harness/data/types.hpp"

namespace clvet::atomics {
namespace {

using Kind = Access::Kind;

/// Turns the threads of a test or of its twin into statements, and notes what those need.
class ThreadWriter {
 public:
  ThreadWriter(const Litmus& litmus, bool is_twin) : litmus_(litmus), is_twin_(is_twin) {}

  const Features& needs() const { return needs_; }

  std::vector<std::string> statements(const Thread& thread, size_t index) {
    lines_.clear();
    for (size_t i = 0; i < thread.size(); ++i) {
      const Access& access = thread[i];
      if (access.kind == Kind::only_if) {
        lines_.push_back(concat("if (r", *access.reg, " != ", bits(access.value), ") break;"));
      } else if (access.is_plain) {
        const std::string place = "*" + pointer(access.location, "$T");
        lines_.push_back(access.reg ? into_register(access, place) : place + " = " + value(access.value) + ';');
      } else {
        write_atomic(access, scope_of(access, index), i == 0);
      }
    }
    return lines_;
  }

 private:
  Scope scope_of(const Access& access, size_t thread) const {
    const Placement& placement = litmus_.placement;
    if (placement.team == Team::chain && access.location == y) return Scope::work_group;
    return thread == 0 ? placement.first_scope.value_or(placement.scope) : placement.scope;
  }

  std::string bits(uint32_t number) const {
    return std::to_string(number * litmus_.unit()) + (litmus_.type == "ulong" ? "ul" : "u");
  }
  std::string value(uint32_t number) const {
    return litmus_.type == "float" ? "as_float(" + bits(number) + ')' : bits(number);
  }
  std::string pointer(Location location, const std::string& type) const {
    const bool is_local = litmus_.placement.is_local.at(location);
    return (is_local ? "(local " : "(global ") + type + (is_local ? "*)&tile[" : "*)&memory[") + "xyz"[location] +
           ']';
  }
  static std::string into_register(const Access& access, const std::string& expression) {
    return access.reg ? 'r' + std::to_string(*access.reg) + " = as_$U(" + expression + ");" : expression + ';';
  }

  std::string call(const Form& form, const std::string& function, const std::string& arguments) {
    needs_.merge(needs_of(form));
    return call_in(form, function, arguments);
  }

  void write_atomic(const Access& access, Scope scope, bool is_first) {
    const LitmusShape::Kind kind = litmus_.shape->kind;
    const bool is_load = access.kind == Kind::load;
    const bool is_styled = !is_twin_ && (access.order != Order::relaxed || kind == LitmusShape::Kind::coherence);
    const Style style = !is_styled ? Style::weakest : is_load ? litmus_.ordering.reads : litmus_.ordering.writes;
    Form form{access.order, scope};
    if (style == Style::seq_cst) form.order = Order::seq_cst;
    if (style == Style::no_scope) form.scope.reset();
    if (style == Style::no_order) form = short_form;
    if (uses_fence(style)) form.order = Order::relaxed;

    const bool is_sequential = kind == LitmusShape::Kind::sequential;
    if (uses_fence(style) && (is_sequential ? !is_first : !is_load)) write_fence(style, access.order, scope);
    write_call(access, style, form);
    if (uses_fence(style) && !is_sequential && is_load) write_fence(style, access.order, scope);
  }

  void write_call(const Access& access, Style style, Form form) {
    const std::string object = pointer(access.location, "atomic_$T");
    const std::string with_value = object + ", " + value(access.value);
    const bool is_load = access.kind == Kind::load;
    if (style == Style::compare_exchange) {
      form.failure = is_load ? form.order : Order::relaxed;
      lines_.push_back("expected = " + value(is_load ? 7 : 0) + ';');
      lines_.push_back(
          call(form, "atomic_compare_exchange_strong", object + ", &expected, " + value(access.value)) + ';');
      if (is_load) lines_.push_back(into_register(access, "expected"));
    } else if (access.kind == Kind::add || (is_load && style == Style::update)) {
      lines_.push_back(into_register(access, call(form, "atomic_fetch_add", with_value)));
    } else if (is_load) {
      lines_.push_back(into_register(access, call(form, "atomic_load", object)));
    } else {
      const bool exchanges = access.kind == Kind::exchange || style == Style::update;
      lines_.push_back(
          into_register(access, call(form, exchanges ? "atomic_exchange" : "atomic_store", with_value)));
    }
  }

  void write_fence(Style style, Order order, Scope scope) {
    const Placement& placement = litmus_.placement;
    const std::string flags = !placement.uses_local()    ? "CLK_GLOBAL_MEM_FENCE"
                              : !placement.uses_global() ? "CLK_LOCAL_MEM_FENCE"
                                                         : "CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE";
    if (style == Style::acq_rel_fence) order = Order::acq_rel;
    if (style == Style::seq_cst_fence) order = Order::seq_cst;
    if (order == Order::seq_cst) needs_.merge(needs_of({order, scope}));
    const std::string fence =
        style == Style::mem_fence ? "mem_fence(" + flags + ");"
        : style == Style::one_way_mem_fence
            ? concat(order == Order::acquire ? "read" : "write", "_mem_fence(", flags, ");")
            : concat("atomic_work_item_fence(", flags, ", ", spelling(order), ", ", spelling(scope), ");");
    // One fence that both acquires and releases serves between a load and a store.
    const bool follows_itself = lines_.size() >= 2 && lines_.back().starts_with("if") && lines_.end()[-2] == fence;
    if (!follows_itself) lines_.push_back(fence);
  }

  const Litmus& litmus_;
  bool is_twin_;
  Features needs_;
  std::vector<std::string> lines_;
};

Form meeting_form(const Litmus& litmus) { return {.scope = litmus.placement.scope}; }

void write_role(KernelSource& out, const Litmus& litmus, const Thread& thread, size_t index, bool is_twin) {
  std::set<size_t> registers;
  std::set<Location> locations;
  for (const Access& access : thread) {
    if (access.reg) registers.insert(*access.reg);
    if (access.kind != Kind::only_if) locations.insert(access.location);
  }
  const uint32_t presence = 256U << index;
  out.bind("ROLE", index + (is_twin ? most_threads : 0))
      .bind("ENTER", call_in(meeting_form(litmus), "atomic_fetch_add", concat("meeting, ", presence, 'u')))
      .bind("LEAVE", call_in(meeting_form(litmus), "atomic_fetch_sub", concat("meeting, ", presence, 'u')));
  out << concat("\n      // Thread ", index, is_twin ? " of the weakened twin." : " of the test.") << R"(
      if (role == $ROLE) {
        others = $ENTER >> 8;
        for (uint i = first; i < first + length; ++i) {)";
  for (const Location location : locations) {
    out << concat("\n          const uint ", "xyz"[location], " = (i * scatter.s", location,
                  " & mask) * steps.x + ", location, " * steps.y;");
  }
  for (const size_t reg : registers) out << concat("\n          $U r", reg, " = 15 * ($U)", litmus.unit(), "u;");
  out << "\n          do {";
  for (const std::string& line : ThreadWriter(litmus, is_twin).statements(thread, index))
    out << "\n            " << line;
  out << "\n          } while (false);";
  for (const size_t reg : registers)
    out << concat("\n          registers[", reg, " * instances + i] = r", reg, ';');
  out << "\n        }\n        $LEAVE;\n      }";
}

}  // namespace

Features needs_of(const Litmus& litmus) {
  ThreadWriter writer(litmus, false);
  for (size_t i = 0; i < litmus.shape->threads.size(); ++i) writer.statements(litmus.shape->threads[i], i);
  Features needs = writer.needs();
  needs.merge(needs_of(meeting_form(litmus)));
  if (litmus.type == "ulong")
    needs.insert({needs_extension("cl_khr_int64_base_atomics"), needs_extension("cl_khr_int64_extended_atomics")});
  return needs;
}

void write_litmus(KernelSource& out, const Litmus& litmus) {
  const Placement& placement = litmus.placement;
  bind_kernel_keyword(out, placement.team == Team::sub_group);
  out.bind("T", litmus.type)
      .bind("U", type_named(litmus.type).as_unsigned())
      .bind("THREADS", litmus.shape->threads.size())
      .bind("ROWS", stress_rows)
      .bind("ROLES", roles_per_chunk)
      .bind("ARRIVE", call_in(meeting_form(litmus), "atomic_fetch_add", "meeting, 1u"))
      .bind("ARRIVED", call_in(meeting_form(litmus), "atomic_load", "meeting"));
  out << R"(
  $KERNEL void $litmus(global $U* memory, local $U* tile, global $U* registers, global const uint* assignments,
                      global atomic_uint* meetings, global uint* overlaps, volatile global uint* scratch,
                      uint rounds, uint length, uint instances, uint mask, uint4 scatter, uint2 steps, uint region,
                      uint quorum, uint spins, uint stress) {
    const uint id = get_global_id(0), ids = get_global_size(0);
    $T expected;)";
  if (placement.team == Team::sub_group) out << "\n    if (rounds == 0) overlaps[id] = get_sub_group_id();";
  if (placement.is_in_one_group()) out << "\n    memory += get_group_id(0) * region;";
  if (placement.uses_local()) {
    out << R"(
    for (uint i = get_local_id(0); i < region; i += get_local_size(0)) tile[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);)";
  }
  out << R"(
    for (uint round = 0; round < rounds; ++round) {
      const uint assignment = assignments[round * ids + id];
      const uint chunk = assignment / $ROLES, role = assignment % $ROLES, first = chunk * length;
      const bool is_idle = assignment == 0xffffffff;
      global atomic_uint* meeting = meetings + (is_idle ? 0 : chunk);
      if (!is_idle && quorum > 1) {
        // The low byte counts arrivals. All the waits of a work-item share one bound.
        const uint wanted = min((($ARRIVE & 255) / quorum + 1) * quorum, (uint)$THREADS);
        while (spins != 0 && ($ARRIVED & 255) < wanted) --spins;
      }
      // Stress fills the caches with lines that others want, and makes the roles start at different times.
      for (uint i = is_idle ? 8 * stress : (assignment * 2654435761u >> 16) % (stress + 1); i != 0; --i)
        scratch[i % $ROWS * ids + id] += i;
      if (is_idle) continue;
      uint others = 0;)";
  const Threads twin = twin_of(*litmus.shape);
  for (size_t i = 0; i < twin.size(); ++i) write_role(out, litmus, litmus.shape->threads[i], i, false);
  for (size_t i = 0; i < twin.size(); ++i) write_role(out, litmus, twin[i], i, true);
  out << R"(
      overlaps[assignment] = others;
    })";
  if (placement.uses_local()) {
    out << R"(
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (uint i = get_local_id(0); i < region; i += get_local_size(0)) if (tile[i] != 0) memory[i] = tile[i];)";
  }
  out << "\n  }\n";
}

}  // namespace clvet::atomics
