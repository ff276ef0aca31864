// What work-items do together: exchanges through memory, atomics and collectives.

#include <algorithm>

#include "test_generated/kernels/generator.hpp"

namespace clvet::generated {
namespace {

using enum Ingredient;

constexpr const char* relaxed = ", memory_order_relaxed, memory_scope_work_group";
/// A kernel's own local variables fit the smallest device. More is an argument, for which a case can be skipped.
constexpr size_t most_declared_local_bytes = 768;
/// A group has at most 2^this work-items, and a launch four groups.
constexpr int group_bits = 6;

}  // namespace

/// Without a space, the array is at program scope.
std::string Generator::add_shared_array(Site& site, const std::string& space) {
  const Layout* layout =
      has(atomics) && random_.percent(50) ? &layouts_.of(number_named("uint")) : &layouts_.any_value();
  if (layout->most_bytes > 128) layout = &layouts_.of(layouts_.any_number());
  const bool is_local = space == "local";
  const std::string name = new_name(is_local ? "tile" : space.empty() ? "$cells" : "cells");
  const size_t items = volume(recipe_.launch.group);
  if (space.empty()) {
    definitions_ += filled("global @ @[@];", {layout->spelling, name, std::to_string(4 * items)});
  } else if (is_local && layout->most_bytes * items <= most_declared_local_bytes && random_.percent(60)) {
    local_variables_ += filled("local @ @[@];", {layout->spelling, name, std::to_string(items)});
  } else {
    parameters_ += filled(", @ @* @", {space, layout->spelling, name});
  }
  shared_arrays_.push_back({name + (is_local ? "[@]" : "[base + @]"), layout, is_local});
  const Place own{.text = filled(shared_arrays_.back().element, {"id"}),
                  .layout = layout,
                  .space = is_local ? "local" : "global"};
  std::string text;
  if (!space.empty()) {
    std::optional<std::string> value = values_.argument(site.scope, *layout);
    if (!value) text = declare(site, *layout, values_.initial_value(&site.scope, *layout));
    text += filled("@ = @;", {own.text, value.value_or(site.scope.places.back().text)});
  }
  site.scope.places.push_back(own);
  return text;
}

std::string Generator::barrier(bool is_local) {
  if (random_.percent(15)) return "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);";
  return is_local ? "barrier(CLK_LOCAL_MEM_FENCE);" : "barrier(CLK_GLOBAL_MEM_FENCE);";
}

/// Between two barriers all may read an array, and none writes shared memory.
std::string Generator::exchange(Site& site) {
  if (site.team != Team::work_group) return update(site);
  if (!site.scope.is_in_kernel) return barrier(true);
  const SharedArray& array = random_.pick(shared_arrays_);
  Site inner = site.inner();
  inner.exits.clear();  // Leaving would skip the second barrier.
  for (Place& place : inner.scope.places) place.is_writable &= place.space == "private";
  const std::string other =
      random_.pick<std::string>({"(id + 1u) % n", "(n - 1u - id)", values_.index(site.scope, "n")});
  const Place theirs{.text = filled(array.element, {other}), .layout = array.layout, .is_writable = false};
  const std::string read = use(inner, theirs);
  inner.scope.places.push_back(theirs);
  return filled("@ @ @ @",
                {barrier(array.is_local), read, random_.percent(40) ? block(inner) : "", barrier(array.is_local)});
}

/// Between two barriers all may apply one commutative operation to a counter.
std::string Generator::count_atomically(Site& site) {
  // A group has one global counter.
  const bool is_counting = std::ranges::any_of(site.updates, [](const Site::Update& each) {
    return each.pattern.find("&shared[base]") != std::string::npos;
  });
  if (site.team != Team::work_group || !site.scope.is_in_kernel) return update(site);
  const bool is_local = is_counting || random_.percent(60);
  const bool retries = has(retry_loops) && random_.percent(65);
  const Number type =
      number_named(is_local && !retries && has(signed_integers) && random_.percent(40) ? "int" : "uint");
  const std::string counter = is_local ? new_name("counter") : "shared[base]";
  if (is_local)
    local_variables_ += filled("local @@ @;", {has(atomic_types) ? "atomic_" : "", type.spelling(), counter});

  std::vector<std::string> patterns;
  for (const language::RetryLoop& loop : language::retry_loops()) {
    if (retries && loop.takes_atomic_type == has(atomic_types))
      patterns.push_back(concat(loop.name, "(&", counter, loop.operation == "*" ? ", @ | 1u);" : ", @);"));
  }
  for (const std::string word : {"add", "sub", "xor", "xor", "min", "max", "and", "or"}) {
    if (retries || (type.is_signed() && (word == "add" || word == "sub"))) continue;
    patterns.push_back(has(atomic_types)
                           ? concat("atomic_fetch_", word, "_explicit(&", counter, ", @", relaxed, ");")
                           : concat("atomic_", word, "(&", counter, ", @);"));
  }
  const std::string pattern = random_.pick(patterns);
  Site inner = site.inner();
  inner.exits.clear();
  inner.updates.insert(inner.updates.end(), 3, {pattern, type});
  const std::string first = values_.value(site.scope, type, 0);
  return filled(
      "if (id == 0u) @ @ if (@) @ @ @ @",
      {has(atomic_types) ? filled("atomic_store_explicit(&@, @@);", {counter, first, relaxed})
                         : filled("@ = @;", {counter, first}),
       barrier(is_local), random_.percent(50) ? "1" : values_.condition(site.scope, 0),
       filled(pattern, {values_.value(site.scope, type, 1)}), block(inner), barrier(is_local),
       filled("@ @", {declare(site, layouts_.of(type),
                              has(atomic_types) ? filled("atomic_load_explicit(&@@)", {counter, relaxed}) : counter,
                              Team::work_group),
                      barrier(is_local)})});
}

/// What an atomic returns is known if no other work-item uses the word.
std::string Generator::own_atomic(Site& site) {
  const Layout& word = layouts_.of(number_named("uint"));
  const std::optional<Place> own = values_.find(site.scope, [&](const Place& place) {
    return place.layout == &word && place.is_writable && place.has_address &&
           (place.space == "local" || place.space == "global");
  });
  if (!own) return count_atomically(site);
  const std::string call = random_.pick({"inc(&@)", "dec(&@)", "add(&@, @)", "sub(&@, @)", "xchg(&@, @)",
                                         "min(&@, @)", "xor(&@, @)", "cmpxchg(&@, @, @)"});
  return declare(site, word,
                 filled("atomic_" + call, {own->text, values_.value(site.scope, *word.number, 0),
                                           values_.value(site.scope, *word.number, 0)}));
}

std::string Generator::collective(Site& site) {
  const bool may_use_group = has(collectives) && site.team == Team::work_group;
  if (!may_use_group && (!has(sub_groups) || site.team == Team::work_item)) return update(site);
  const Team team = may_use_group && (!has(sub_groups) || random_.percent(50)) ? Team::work_group : Team::sub_group;
  const std::string prefix = team == Team::work_group ? "work_group_" : "sub_group_";
  Number type{&layouts_.any_scalar()};
  if (!type.is_floating() && type.width() < 32) type = number_named(type.is_signed() ? "int" : "uint");
  const Layout& layout = layouts_.of(type);
  const Scope agreed = site.scope.agreed_by(team);
  const Scope& sources = random_.percent(15) ? agreed : site.scope;

  if (team == Team::sub_group && random_.percent(8)) return "sub_group_barrier(CLK_LOCAL_MEM_FENCE);";
  if (random_.percent(15)) {
    const std::string vote =
        filled("@@((int)@)", {prefix, random_.pick({"any", "all"}), values_.condition(sources, 1)});
    const std::string flag = site.scope.flags.emplace_back(Place{new_name("b"), nullptr, team}).text;
    return filled("bool @ = @; if (@) @", {flag, vote, flag, block(site.inner(team))});
  }
  if (team == Team::sub_group && has(sub_group_shuffles) && random_.percent(50)) {
    return declare(site, layout,
                   filled("sub_group_shuffle(@, @)",
                          {values_.value(sources, type, 1), values_.index(site.scope, "get_sub_group_size()")}));
  }
  if (random_.percent(25)) {
    std::vector<std::string> args{values_.value(sources, type, 1)};
    if (team == Team::sub_group) args.push_back(values_.index(agreed, "get_sub_group_size()"));
    for (size_t d = 0; team == Team::work_group && d < recipe_.launch.group.size(); ++d)
      args.push_back(values_.index(agreed, concat("get_local_size(", d, ')')));
    return declare(site, layout, prefix + "broadcast(" + join(args, ", ") + ')', team);
  }
  const std::string fold = random_.pick({"reduce_", "reduce_", "scan_inclusive_", "scan_exclusive_"});
  // The identity of a floating-point minimum is an infinity.
  const std::string op =
      type.is_floating() && fold == "scan_exclusive_" ? "add" : random_.pick({"add", "add", "min", "max"});
  const bool needs_room = op == "add" && (type.is_floating() || type.is_signed());
  const int bits = needs_room ? std::min(type.stored_bits(), type.safe_bits()) - group_bits : type.stored_bits();
  return declare(site, layout, prefix + fold + op + '(' + values_.value(sources, type, 1, bits) + ')',
                 fold == "reduce_" ? team : Team::work_item);
}

}  // namespace clvet::generated
