#pragma once

#include <set>

#include "harness/language/interpreted_kernel.hpp"

namespace clvet::generated {

/// A part of the language that a kernel may use. All have `uint`, assignments and conditional expressions.
enum class Ingredient {
  narrow_integers,
  signed_integers,
  long_integers,
  floats,
  doubles,
  halves,
  vectors,
  built_ins,
  popcount,
  arrays,
  structs,
  unions,
  volatiles,
  pointers,
  generic_pointers,
  constant_tables,
  program_scope_variables,
  helpers,
  noinline,
  branches,
  loops,
  per_item_bounds,
  switches,
  jumps,
  shared_memory,
  barriers,
  atomics,
  atomic_types,
  device_atomics,
  retry_loops,
  collectives,
  sub_groups,
  sub_group_shuffles,
  remainder_groups,
  unoptimised,
};

/// What is known of a numbered kernel without generating it.
struct Recipe {
  explicit Recipe(size_t number);

  bool has(Ingredient ingredient) const { return ingredients.contains(ingredient); }
  Traits traits() const;

  std::set<Ingredient> ingredients;
  /// All but the program.
  language::InterpretedKernel launch;
};

inline constexpr size_t output_words = 64;

}  // namespace clvet::generated
