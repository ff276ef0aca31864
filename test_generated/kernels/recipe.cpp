#include "test_generated/kernels/recipe.hpp"

namespace clvet::generated {
namespace {

using enum Ingredient;

struct Odds {
  Ingredient ingredient;
  size_t percent;
  Features needs{};
  /// It is drawn only along with this, which comes earlier.
  std::optional<Ingredient> basis{};
};

const std::vector<Odds>& all_odds() {
  static const std::vector<Odds> odds{
      {narrow_integers, 55},
      {signed_integers, 60},
      {long_integers, 45, {Feature::int64}},
      {floats, 30},
      {doubles, 25, {Feature::fp64}, long_integers},
      {halves, 12, {Feature::fp16}},
      {vectors, 50},
      {built_ins, 45},
      {popcount, 15, {Feature::opencl_1_2}, built_ins},
      {arrays, 45},
      {structs, 45},
      {unions, 20},
      {volatiles, 10},
      {pointers, 40},
      {generic_pointers, 45, {Feature::generic_address_space}, pointers},
      {constant_tables, 20},
      {program_scope_variables, 15, {Feature::program_scope_variables}},
      {helpers, 45},
      {noinline, 55, {}, helpers},
      {branches, 70},
      {loops, 70},
      {per_item_bounds, 60, {}, loops},
      {switches, 25},
      {jumps, 40},
      {shared_memory, 45},
      {barriers, 55, {}, shared_memory},
      {atomics, 22},
      {atomic_types, 35, {Feature::opencl_2_0}, atomics},
      {device_atomics, 35, {Feature::device_scope}, atomic_types},
      {retry_loops, 45, {}, atomics},
      {collectives, 18, {Feature::collectives}},
      {sub_groups, 18, {Feature::sub_groups}},
      {sub_group_shuffles, 30, {needs_extension("cl_khr_subgroup_shuffle")}, sub_groups},
      {remainder_groups, 15, {Feature::non_uniform_groups}},
      {unoptimised, 20}};
  return odds;
}

}  // namespace

Recipe::Recipe(size_t number) {
  Random random(number, "recipe");
  // One kernel in three keeps to what every device of the full profile has.
  const bool is_portable = number % 3 == 0;
  for (const Odds& odds : all_odds()) {
    const bool is_allowed = !is_portable || odds.needs.empty() || odds.ingredient == long_integers;
    if (random.percent(odds.percent) && is_allowed && (!odds.basis || has(*odds.basis)))
      ingredients.insert(odds.ingredient);
  }

  launch.group = random.pick<Extent>({{4},
                                      {8},
                                      {13},
                                      {16},
                                      {16},
                                      {32},
                                      {37},
                                      {64},
                                      {4, 4},
                                      {5, 3},
                                      {16, 2},
                                      {1, 9},
                                      {2, 3, 4},
                                      {8, 2, 2},
                                      {3, 1, 5}});
  const size_t dimensions = launch.group.size();
  launch.groups = random.between(1, 2);
  if (dimensions > 1) launch.further_groups[random.below(dimensions - 1)] = random.between(1, 2);
  if (random.percent(20)) {
    while (launch.offset.size() < dimensions) launch.offset.push_back(random.below(70));
  }
  for (size_t dimension = 0; has(remainder_groups) && dimension < dimensions; ++dimension) {
    if (random.percent(50) || dimension + 1 == dimensions) launch.uneven_dimensions.push_back(dimension);
  }
  launch.has_required_size = !has(remainder_groups) && random.percent(15);
  launch.data_seed = number;
  launch.dialect = language::Dialect::whole;
  launch.output_words = output_words;
}

Traits Recipe::traits() const {
  // Each constant table of a program may count against the limit of every kernel in it.
  Traits traits{.build = {.options = has(unoptimised) ? "-cl-opt-disable" : "",
                          .alone = has(constant_tables),
                          .fresh = has(program_scope_variables)}};
  for (const Odds& odds : all_odds()) {
    if (has(odds.ingredient)) traits.needs.insert(odds.needs.begin(), odds.needs.end());
  }
  return traits;
}

}  // namespace clvet::generated
