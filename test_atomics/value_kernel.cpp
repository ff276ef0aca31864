#include "test_atomics/value_kernel.hpp"

#include "harness/data/random.hpp"

namespace clvet::atomics {
namespace {

using enum Operation;

std::string statement_at(const CallSite& site, const Overload& overload, Variation variation) {
  const std::string call = call_at(site, overload, variation) + ';';
  if (overload.effect() != Effect::compare) return site.uses_result ? "cell[2] = " + call : call;
  std::string swap = site.uses_result ? "cell[3] = " + call : call;
  if (variation == Variation::expected_in_global) return swap;
  const std::string expected = variation == Variation::expected_in_local ? "spare[item]" : "expected";
  return concat(expected, " = cell[2];\n    ", swap, "\n    cell[2] = ", expected, ';');
}

}  // namespace

std::vector<CallSite> call_sites(const Device& device, const Overload& overload, Variation variation) {
  const bool has_forms = overload.family == Family::c11 && overload.operation != init;
  const std::vector<Form> forms = has_forms ? forms_for(device, overload.effect()) : std::vector<Form>(1);
  const bool has_result = overload.effect() != Effect::store;
  std::vector<CallSite> sites;
  if (variation == Variation::every_form) {
    for (const Form& form : forms) sites.push_back({form, {}, has_result});
    return sites;
  }
  if (variation == Variation::run_time_order)
    return {{{.order = Order::seq_cst, .order_varies = true}, {}, has_result}};
  if (variation == Variation::run_time_scope)
    return {{{.scope = Scope::device, .failure = forms.front().failure, .scope_varies = true}, {}, has_result}};
  if (variation == Variation::wide_constants) {
    for (const int constant : {2, 128, 256, -129, 65536, (1 << 24) + 1, INT32_MAX, -INT32_MAX})
      sites.push_back({forms.front(), constant, has_result});
    if (overload.operation != cmpxchg) return sites;
    for (const int expected : {0, -1, 65536}) sites.push_back({forms.front(), {}, true, expected});
    sites.push_back({forms.front(), 1, true, 0});
    return sites;
  }

  sites.push_back({forms.front(), {}, has_result});
  if (forms.size() > 1) sites.push_back({forms.back(), {}, has_result});
  if (variation != Variation::sample) return sites;
  // Compilers have other instructions for these constants, and for a result that nobody wants.
  Random random(static_cast<uint64_t>(overload.space), overload.function() + overload.type);
  if (takes_operand(overload.operation)) {
    for (const int constant : {0, 1, -1}) sites.push_back({random.pick(forms), constant, has_result});
  }
  if (has_result) sites.push_back({random.pick(forms), {}, overload.operation == load});
  return sites;
}

std::string call_at(const CallSite& site, const Overload& overload, Variation variation) {
  std::string arguments = "object";
  if (overload.operation == cmpxchg)
    arguments += site.constant_expected ? concat(", (", overload.type, ')', *site.constant_expected) : ", cell[2]";
  if (overload.effect() == Effect::compare) {
    arguments += variation == Variation::expected_in_global  ? ", &cell[2]"
                 : variation == Variation::expected_in_local ? ", &spare[item]"
                                                             : ", &expected";
  }
  if (takes_operand(overload.operation)) {
    const bool takes_difference =
        overload.type == "uintptr_t" && (overload.operation == add || overload.operation == sub);
    const std::string cast = concat('(', takes_difference ? "ptrdiff_t" : overload.type, ')');
    arguments += ", " + (site.constant_operand ? concat(cast, *site.constant_operand)
                         : takes_difference    ? cast + "cell[1]"
                                               : "cell[1]");
  }
  return overload.call(site.form, arguments);
}

void write_value_kernel(KernelSource& out, const Overload& overload, Variation variation) {
  if (!overload.is_claimed_by(out.device())) {
    out << "kernel void $apply(global int* unused) {}\n";
    return;
  }
  const std::vector<CallSite> sites = call_sites(out.device(), overload, variation);
  const Space space = overload.space;
  declare_types(out, overload);
  // Each function is widened at one type by default, and at all the others in the deep tier.
  const bool is_usual = variation == Variation::sample && (space != Space::generic || overload.operation == add);
  bind_kernel_keyword(out, overload.type == "int" ? is_usual : variation == Variation::every_form);
  out.bind("SITES", sites.size())
      .bind("SPACE", space == Space::global  ? "global "
                     : space == Space::local ? "local "
                                             : "")
      .bind("STAGED", space == Space::generic ? "site < $SITES && id % 2" : "site < $SITES");
  out << R"(
  $KERNEL void $apply(global $T* cells, local $A* tile, local $T* spare) {
    const uint id = get_global_id(0), ids = get_global_size(0), item = get_local_id(0), items = get_local_size(0);
    global $T* cell;
    volatile $SPACE$A* object;)";
  if (overload.effect() == Effect::compare) out << "\n    $T expected;";
  if (space != Space::global) {
    out << R"(
    for (uint site = 0; $STAGED; ++site) $put(&tile[site * items + item], cells[4 * (site * ids + id)]);
    barrier(CLK_LOCAL_MEM_FENCE);)";
  }
  for (size_t i = 0; i < sites.size(); ++i) {
    const std::string in_tile = concat("&tile[", i, " * items + item]");
    out << concat("\n    cell = cells + 4 * (", i, " * ids + id);\n    object = ")
        << (space == Space::global  ? "(global $A*)cell"
            : space == Space::local ? in_tile
                                    : "id % 2 ? ($A*)" + in_tile + " : ($A*)cell")
        << ";\n    " << statement_at(sites[i], overload, variation);
  }
  if (space != Space::global) {
    out << R"(
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint site = 0; $STAGED; ++site) cells[4 * (site * ids + id)] = $get(&tile[site * items + item]);)";
  }
  out << "\n  }\n";
}

}  // namespace clvet::atomics
