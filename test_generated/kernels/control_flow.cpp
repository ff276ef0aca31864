#include "test_generated/kernels/generator.hpp"

namespace clvet::generated {
namespace {

using enum Ingredient;

/// How often nested loops may repeat a statement.
constexpr size_t most_rounds = 24;

}  // namespace

Team Generator::any_team(size_t percent_per_item) {
  if (random_.percent(percent_per_item)) return Team::work_item;
  return has(sub_groups) && random_.percent(30) ? Team::sub_group : Team::work_group;
}

std::string Generator::branch(Site& site) {
  const Team team = any_team(55);
  const std::string text =
      filled("if (@) @", {values_.condition(site.scope.agreed_by(team), 1), block(site.inner(team))});
  return random_.percent(40) ? text + "else" + block(site.inner(team)) : text;
}

std::string Generator::loop(Site& site) {
  const size_t trips = std::min(random_.pick<size_t>({2, 3, 4, 5, 9, 17}), most_rounds / site.rounds);
  if (trips < 2) return update(site);
  const Team team = any_team(has(per_item_bounds) ? 65 : 0);
  Number type{&layouts_.any_scalar()};
  if (random_.percent(type.is_floating() ? 70 : 40)) type = number_named("uint");
  const std::string counter = new_name("i");
  const size_t step = random_.pick<size_t>({1, 1, 1, 2, 3});
  const std::string zero = literal(type, 0);
  const std::string stride = literal(type, step);

  // The limit is taken once: the body may change what it was made from.
  std::string limit = literal(type, trips * step);
  std::string start;
  if (team != Team::work_group || random_.percent(60)) {
    start = filled("@ @_end = (@)@;", {type.spelling(), counter, type.spelling(),
                                       values_.index(site.scope.agreed_by(team), concat(trips * step + 1, 'u'))});
    limit = counter + "_end";
  }
  // Work-items that may leave one by one are not together even if they agree on the limit.
  Site inner = site.inner(has(jumps) && random_.percent(40) ? Team::work_item : team);
  inner.rounds *= trips;
  inner.exits.insert(inner.exits.end(), {"break;", "continue;"});
  Place count{.text = counter, .layout = &layouts_.of(type), .team = team, .is_writable = false, .bits = 6};
  inner.scope.places.push_back(count);

  const bool goes_down = (type.is_signed() || step == 1) && random_.percent(25);
  const std::string declared = filled("@ @ = @;", {type.spelling(), counter, goes_down ? limit : zero});
  const std::string test = goes_down ? counter + " > " + zero : counter + " < " + limit;
  const std::string advance = counter + (goes_down ? " -= " : " += ") + stride;
  const std::string early_exit = has(jumps) && random_.percent(30) ? exit(inner) : "";
  const std::string late_exit =
      has(jumps) && random_.percent(50) ? filled("@ @", {exit(inner), update(inner)}) : "";
  if (random_.percent(55))
    return start + filled("for (@ @; @) @", {declared, test, advance, block(inner, early_exit, late_exit)});
  // After the loop the counter tells when each work-item left.
  count.team = inner.team;
  site.scope.places.push_back(count);
  const std::string body = block(inner, advance + ';' + early_exit, late_exit);
  return start + declared +
         (goes_down || random_.percent(50) ? filled("while (@) @", {test, body})
                                           : filled("do @ while (@);", {body, test}));
}

/// A loop over the elements of an array, which a compiler may turn into a fill, a copy or vector code.
std::string Generator::array_loop(Site& site) {
  const std::optional<Place> array = values_.find(site.scope, [](const Place& place) {
    return place.layout->length != 0 && place.is_writable && place.team == Team::work_item;
  });
  if (!array || site.rounds * array->layout->length > most_rounds) return update(site);
  const std::string counter = new_name("i");
  Site inner = site.inner();
  inner.scope.places.push_back(
      {.text = counter, .layout = &layouts_.of(number_named("uint")), .is_writable = false, .bits = 5});
  Place element = *array;
  element.text += '[' + counter + ']';
  element.layout = array->layout->element;
  const std::string first = has(per_item_bounds) && random_.percent(50) ? values_.index(site.scope, "3u") : "0u";
  return filled("for (uint @ = @; @ < @u; ++@) @", {counter, first, counter, std::to_string(array->layout->length),
                                                    counter, assignment(inner, element, inner.scope)});
}

std::string Generator::selection(Site& site) {
  const Team team = any_team(55);
  Site inner = site.inner(team);
  inner.exits.emplace_back("break;");
  std::string text =
      filled("switch (@) {", {values_.index(site.scope.agreed_by(team), random_.pick({"3u", "5u", "6u"}), 1)});
  for (const char* label : {"case 0:", "case 4:", "default:", "case 1:"}) {
    if (random_.percent(65)) text += filled("@ @ @", {label, block(inner), random_.percent(65) ? "break;" : ""});
  }
  return text + '}';
}

std::string Generator::skip(Site& site) {
  const Team team = any_team(55);
  const std::string label = new_name("skip");
  Site inner = site.inner(team);
  inner.exits.push_back("goto " + label + ';');
  return filled("{ if (@) goto @; @ @: ; }",
                {values_.condition(site.scope.agreed_by(team), 1), label, block(inner), label});
}

std::string Generator::exit(Site& site) {
  if (site.exits.empty()) return update(site);
  return filled("if (@) @", {values_.condition(site.scope.agreed_by(site.team), 1), random_.pick(site.exits)});
}

}  // namespace clvet::generated
