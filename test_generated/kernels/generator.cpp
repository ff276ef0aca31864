// The frame of a kernel, and its helpers.

#include "test_generated/kernels/generator.hpp"

#include <algorithm>

namespace clvet::generated {
namespace {

using enum Ingredient;

constexpr size_t most_outputs = 10;

/// A flat id or size, from a call with a hole for the dimension.
std::string flat_id(const char* id, const char* size, size_t dimensions) {
  std::string text = filled(id, {std::to_string(dimensions - 1)});
  for (size_t d = dimensions - 1; d-- > 0;)
    text = filled("(@) * @ + @", {text, filled(size, {std::to_string(d)}), filled(id, {std::to_string(d)})});
  return text;
}

std::string flat_size(const char* size, size_t dimensions) {
  std::vector<std::string> factors;
  while (factors.size() < dimensions) factors.push_back(filled(size, {std::to_string(factors.size())}));
  return join(factors, " * ");
}

/// Every number in a variable.
void list_numbers(const Place& place, std::vector<Place>& numbers) {
  const Layout& layout = *place.layout;
  if (layout.number) numbers.push_back(place);
  for (size_t i = 0; i < layout.length; ++i)
    list_numbers({concat(place.text, '[', i, ']'), layout.element}, numbers);
  for (const Layout::Member& member : layout.members) {
    list_numbers({place.text + '.' + member.name, member.layout}, numbers);
    if (layout.is_union) break;
  }
}

/// As many `uint`s as it has lanes, which depend on all of its bits.
std::string as_words(const Place& place) {
  Number type = *place.layout->number;
  std::string text = place.text;
  if (type.is_floating()) {
    type.scalar = &language::integer_scalar(std::max<size_t>(type.scalar->size, 4), true);
    text = filled("convert_@(@)", {type.spelling(), text});
  }
  if (type.width() == 64) text = filled("(@ ^ (@ >> @))", {text, text, literal(type.with_lanes(1), 32)});
  return type.lanes == 1 ? "(uint)" + text : filled("convert_uint@(@)", {std::to_string(type.lanes), text});
}

}  // namespace

Site Site::inner(Team agreeing) const {
  Site site = *this;
  ++site.depth;
  if (agreeing > team) site.exits.clear();
  site.team = std::max(team, agreeing);
  return site;
}

Generator::Generator(Random& random, const Recipe& recipe)
    : random_(random), recipe_(recipe), layouts_(random, recipe), values_(random, recipe, layouts_) {
  const std::vector<std::pair<Ingredient, std::vector<Maker>>> makers{
      {branches, {&Generator::branch, &Generator::branch}},
      {loops, {&Generator::loop, &Generator::loop, &Generator::loop}},
      {arrays, {&Generator::array_loop}},
      {switches, {&Generator::selection, &Generator::selection}},
      {jumps, {&Generator::exit, &Generator::exit, &Generator::skip}},
      {pointers, {&Generator::pointer, &Generator::pointer}},
      {helpers, {&Generator::call, &Generator::call}},
      {barriers, {&Generator::exchange, &Generator::exchange}},
      {atomics, {&Generator::count_atomically, &Generator::count_atomically, &Generator::own_atomic}},
      {collectives, {&Generator::collective, &Generator::collective}},
      {sub_groups, {&Generator::collective, &Generator::collective}}};
  makers_ = {&Generator::update};
  for (const auto& [ingredient, its_makers] : makers) {
    if (has(ingredient)) makers_.insert(makers_.end(), its_makers.begin(), its_makers.end());
  }
}

std::string Generator::program() {
  if (has(constant_tables)) add_program_scope_table("constant");
  if (has(program_scope_variables)) add_program_scope_table("global");
  if (has(sub_groups)) parameters_ += ", global uint* sub_groups";
  if (has(atomics)) parameters_ += has(atomic_types) ? ", global atomic_uint* shared" : ", global uint* shared";

  const Layout& word = layouts_.of(number_named("uint"));
  Site site{.scope = {.places = program_scope_, .is_in_kernel = true}};
  for (const auto& [name, team] :
       {std::pair("k2", Team::work_group), {"k64", Team::work_group}, {"id", Team::work_item}})
    site.scope.places.push_back({.text = name, .layout = &word, .team = team, .is_writable = false, .bits = 6});
  if (has(device_atomics)) {
    site.updates.push_back(
        {filled("atomic_fetch_@_explicit(&shared[1], @, memory_order_relaxed, memory_scope_device);",
                {random_.pick({"add", "xor", "max", "min"})}),
         *word.number});
  }
  const size_t first_variable = site.scope.places.size();
  std::string body = declare(site, word, "in[slot]");
  for (size_t count = random_.between(2, 3); count > 0; --count) body += declaration(site);
  if (has(shared_memory)) body += add_shared_array(site, "local");
  if (has(shared_memory) && random_.percent(50)) body += add_shared_array(site, "global");
  if (has(program_scope_variables)) body += add_shared_array(site, "");
  if (has(helpers) && random_.percent(50)) add_function(site);
  body += sequence(site, random_.between(4, 7));

  const size_t dimensions = recipe_.launch.group.size();
  const std::string kernel = filled(
      R"(kernel void $k(global const uint* in, global uint* out, uint k2, uint k64 @) {
           @
           uint id = @;
           uint n = @;
           uint base = (@) * @;
           uint slot = base + id;
           @ @
         })",
      {parameters_, local_variables_, flat_id("get_local_id(@)", "get_local_size(@)", dimensions),
       flat_size("get_local_size(@)", dimensions), flat_id("get_group_id(@)", "get_num_groups(@)", dimensions),
       has(remainder_groups) ? '(' + flat_size("get_enqueued_local_size(@)", dimensions) + ')' : "n", body,
       outputs(site, first_variable)});
  return layouts_.definitions() + definitions_ + kernel;
}

void Generator::add_program_scope_table(const char* space) {
  const Layout& element = layouts_.any_value();
  const Layout& layout = random_.percent(70) ? layouts_.array_of(element, random_.between(2, 5)) : element;
  const std::string name = new_name("$table");
  definitions_ += filled("@ @ = @;", {space, layout.declaring(name), values_.initial_value(nullptr, layout)});
  program_scope_.push_back({name, &layout, Team::work_group, false, space});
}

std::string Generator::outputs(const Site& site, size_t first_place) {
  // Each variable gets a turn before any gets a second.
  std::vector<std::pair<size_t, Place>> turns;
  for (size_t i = site.scope.places.size(); i-- > first_place;) {
    std::vector<Place> numbers;
    list_numbers(site.scope.places[i], numbers);
    size_t turn = 0;
    for (const uint32_t index : random_.permutation(numbers.size())) turns.emplace_back(turn++, numbers[index]);
  }
  std::ranges::stable_sort(turns, {}, &std::pair<size_t, Place>::first);
  turns.resize(std::min(turns.size(), most_outputs));
  std::string text;
  size_t used = 0;
  for (const auto& [turn, place] : turns) {
    const size_t lanes = place.layout->number->lanes;
    if (used + lanes > output_words) continue;
    const std::string target = concat("out[slot * ", output_words, "u + ", used, "u]");
    text += lanes == 1 ? filled("@ = @;", {target, as_words(place)})
                       : filled("vstore@(@, 0, &@);", {std::to_string(lanes), as_words(place), target});
    used += lanes;
  }
  return text;
}

std::string Generator::sequence(Site& site, size_t count) {
  std::string text;
  while (count-- > 0) {
    if (random_.percent(15)) text += declaration(site);
    const bool is_simple = site.depth >= 3 || compounds_left_ == 0 || random_.percent(site.depth == 0 ? 20 : 45);
    compounds_left_ -= is_simple ? 0 : 1;
    text += (this->*(is_simple ? &Generator::update : random_.pick(makers_)))(site);
  }
  return text;
}

std::string Generator::block(Site site, const std::string& start, const std::string& end) {
  const size_t outer_places = site.scope.places.size();
  const Site outside = site;
  std::string text = '{' + start + sequence(site, random_.between(1, 3));
  for (size_t i = outer_places; i < site.scope.places.size(); ++i) text += use(outside, site.scope.places[i]);
  return text + end + '}';
}

std::string Generator::define_helper(const Site& caller, Site inside, const Layout& result,
                                     const std::vector<std::string>& parameters) {
  inside.depth = std::max(caller.depth, 1);
  inside.rounds = std::max<size_t>(caller.rounds, 4);
  inside.scope.functions = caller.scope.functions;
  inside.scope.places.insert(inside.scope.places.begin(), program_scope_.begin(), program_scope_.end());
  const std::string start = declare(inside, result, values_.initial_value(&inside.scope, result));
  const Place outcome = inside.scope.places.back();
  inside.exits = {"return " + outcome.text + ';'};
  const std::string body = block(inside);
  std::string ending;
  for (const Place& place : inside.scope.places) {
    if (place.is_writable && place.text != outcome.text) ending += use({.scope = {.places = {outcome}}}, place);
  }
  std::string name = new_name("$helper");
  definitions_ += filled("@ @(@) { @ @ @ return @; }",
                         {has(noinline) && random_.percent(80) ? "noinline" : "", result.declaring(name),
                          join(parameters, ", "), start, body.substr(1, body.size() - 2), ending, outcome.text});
  return name;
}

void Generator::add_function(Site& site) {
  Function function{.result = layouts_.any_number()};
  Site inside{.team = Team::work_item};
  std::vector<std::string> parameters;
  for (size_t count = random_.between(1, 3); count > 0; --count) {
    const Layout& layout = *function.parameters.emplace_back(&layouts_.any_value());
    parameters.push_back(layout.declaring(inside.scope.places.emplace_back(Place{new_name("a"), &layout}).text));
  }
  function.name = define_helper(site, inside, layouts_.of(function.result), parameters);
  site.scope.functions.push_back(function);
}

std::string Generator::call(Site& site) {
  Site inside{.team = site.team};
  std::vector<std::string> parameters;
  std::vector<std::string> args;
  for (size_t count = random_.between(1, 3); count > 0; --count) {
    const std::string name = new_name("a");
    if (std::optional<Place> target =
            has(pointers) && random_.percent(60) ? pointee(site, nullptr) : std::nullopt) {
      args.push_back('&' + target->text);
      if (has(generic_pointers)) target->space.clear();
      parameters.push_back(filled("@ @* @", {target->space, target->layout->spelling, name}));
      inside.scope.places.push_back({.text = "(*" + name + ')', .layout = target->layout, .space = target->space});
      continue;
    }
    const Layout& layout = layouts_.any_value();
    const Team team = any_team(70);
    if (const std::optional<std::string> value = values_.argument(site.scope.agreed_by(team), layout)) {
      args.push_back(*value);
      parameters.push_back(layout.declaring(name));
      inside.scope.places.push_back({name, &layout, team});
    }
  }
  if (args.empty()) return update(site);
  const Layout& result = layouts_.any_value();
  const std::string name = define_helper(site, inside, result, parameters);
  return declare(site, result, name + '(' + join(args, ", ") + ')');
}

language::InterpretedKernel generate_kernel(const Recipe& recipe) {
  language::InterpretedKernel kernel = recipe.launch;
  kernel.program = [number = kernel.data_seed] {
    Random random(number, "source");
    return language::parse(Generator(random, Recipe(number)).program());
  };
  return kernel;
}

}  // namespace clvet::generated
