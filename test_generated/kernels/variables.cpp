// Declarations and assignments.

#include <algorithm>

#include "test_generated/kernels/generator.hpp"

namespace clvet::generated {
namespace {

using enum Ingredient;

/// Loops repeat the additions to one sum fewer than 2^this times.
constexpr int addition_bits = 10;

}  // namespace

std::string Generator::declare(Site& site, const Layout& layout, const std::string& value, Team team) {
  const std::string name = new_name("v");
  const bool is_volatile = has(volatiles) && layout.number && random_.percent(30);
  site.scope.places.push_back(
      {.text = name, .layout = &layout, .team = team, .has_address = !is_volatile, .depth = site.depth});
  return filled("@ @ = @;", {is_volatile ? "volatile" : "", layout.declaring(name), value});
}

std::string Generator::declaration(Site& site) {
  const Team team = any_team(75);
  const Scope sources = site.scope.agreed_by(team);
  if (random_.percent(10)) {
    const std::string condition = values_.condition(sources, 1);
    site.scope.flags.push_back({new_name("b"), nullptr, team});
    return filled("bool @ = @;", {site.scope.flags.back().text, condition});
  }
  if (has(loops) && random_.percent(15)) return accumulator(site);
  const Layout& layout = layouts_.any();
  return declare(
      site, layout,
      layout.number ? values_.value(sources, *layout.number, 1) : values_.initial_value(&sources, layout), team);
}

/// A signed or floating-point sum, which has room for all that loops can add to it.
std::string Generator::accumulator(Site& site) {
  Number type = layouts_.any_number();
  if (type.safe_bits() < addition_bits + 4) type.scalar = number_named("int").scalar;
  const int bits = type.safe_bits() - addition_bits - 1;
  const std::string text = declare(site, layouts_.of(type), values_.value(site.scope, type, 0, bits));
  Place& sum = site.scope.places.back();
  sum.is_writable = false;
  sum.bits = type.safe_bits();
  for (const char* op : {" += @;", " -= @;"}) site.updates.push_back({sum.text + op, type, bits});
  return text;
}

/// Something that a pointer may point to, and that suits the pointer `like` if there is one.
std::optional<Place> Generator::pointee(const Site& site, const Place* like) {
  return values_.find(site.scope, [&](const Place& place) {
    if (!place.is_writable || !place.has_address || place.team != Team::work_item || place.layout->length != 0)
      return false;
    return like == nullptr || (place.layout == like->layout && place.depth <= like->depth &&
                               (like->space.empty() || like->space == place.space));
  });
}

std::string Generator::pointer(Site& site) {
  const std::optional<Place> first = pointee(site, nullptr);
  if (!first) return update(site);
  const std::string name = new_name("p");
  Place target{.text = "(*" + name + ')',
               .layout = first->layout,
               .space = has(generic_pointers) ? "" : first->space,
               .depth = site.depth};
  const std::string type = filled("@ @*", {target.space, target.layout->spelling});
  const std::string second = pointee(site, &target).value_or(*first).text;
  std::string text;
  if (has(arrays) && random_.percent(25)) {
    text = filled("@ @_table[2] = {&@, &@}; @ @ = @_table[@];",
                  {type, name, first->text, second, type, name, name, values_.index(site.scope, "2u")});
  } else {
    text = filled("@ @ = @ ? (@)&@ : (@)&@;",
                  {type, name, values_.condition(site.scope, 0), type, first->text, type, second});
  }
  site.scope.places.push_back(target);
  site.pointers.push_back({name, target});
  return text + assignment(site, target, site.scope);
}

std::string Generator::assignment(const Site& site, Place target, const Scope& sources) {
  const Scope indices = site.scope.agreed_by(target.team);
  while (!target.layout->number) {
    if (target.layout->length == 0 && random_.percent(30)) {
      const std::optional<std::string> source = values_.argument(sources, *target.layout);
      if (source && *source != target.text) return filled("@ = @;", {target.text, *source});
    }
    const Place part = values_.step_into(indices, target, 0);
    if (part.is_writable) target = part;
  }
  Number type = *target.layout->number;
  if (type.lanes > 1 && random_.percent(40)) {
    const size_t lanes = std::min(type.lanes, random_.pick<size_t>({1, 1, 2, 3, type.lanes / 2}));
    target.text += values_.swizzle(type.lanes, lanes, false);
    type.lanes = lanes;
  }
  const std::string value = values_.value(sources, type, static_cast<int>(random_.between(1, 2)));
  if (random_.percent(35)) return filled("@ = @;", {target.text, value});
  if (type.is_floating())
    return filled("@ = trunc((@ @ @) * (@)0.5f);",
                  {target.text, target.text, random_.pick({"+", "-"}), value, std::string(type.scalar->name)});
  return filled("@ @ @;", {target.text, type.is_signed() ? "^=" : random_.pick({"+=", "+=", "-=", "^="}), value});
}

std::string Generator::use(const Site& site, const Place& place) {
  const std::optional<Place> target =
      values_.find(site.scope, [](const Place& each) { return each.is_writable && each.team == Team::work_item; });
  return target ? assignment(site, *target, {.places = {place}}) : "";
}

std::string Generator::update(Site& site) {
  if (!site.updates.empty() && random_.percent(35)) {
    const Site::Update& chosen = random_.pick(site.updates);
    return filled(chosen.pattern, {values_.value(site.scope, chosen.type, 1, chosen.bits)});
  }
  if (!site.pointers.empty() && random_.percent(15)) {
    const Site::Pointer& chosen = random_.pick(site.pointers);
    if (const std::optional<Place> target = pointee(site, &chosen.target))
      return filled("@ = &@;", {chosen.name, target->text});
  }
  // A variable stays the same for a team only if the whole team assigns it.
  if (!site.scope.flags.empty() && random_.percent(15)) {
    const Place& flag = random_.pick(site.scope.flags);
    if (flag.team >= site.team)
      return filled("@ = @;", {flag.text, values_.condition(site.scope.agreed_by(flag.team), 1)});
  }
  std::vector<Place> targets = site.scope.places;
  std::erase_if(targets, [&](const Place& place) { return !place.is_writable || place.team < site.team; });
  const Place& target = random_.pick(targets);
  return assignment(site, target, site.scope.agreed_by(target.team));
}

}  // namespace clvet::generated
