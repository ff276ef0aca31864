#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "harness/cl/features.hpp"
#include "harness/data/types.hpp"

namespace clvet {

/// Each tier includes the ones before it. `standard` is called "default" on the command line.
enum class Tier { quick, standard, deep };

/// How a case's source becomes a program. Only cases that agree on it share a batch.
struct Build {
  /// Added after the device's `-cl-std`, which a `-cl-std` here replaces.
  std::string options{};
  bool alone = false;
  /// The case runs a second program, made from the binary of the first.
  bool from_binary = false;
  /// No other test follows it in its process, because a driver that fails it may damage memory unnoticed.
  bool isolated = false;
  /// Each run of the case has a new program to itself, so no program-scope variable outlives the run.
  bool fresh = false;
  /// The case is about how the driver reads OpenCL C, such as its macros, so it is skipped where an offline
  /// compiler does that.
  bool tests_front_end = false;

  bool operator==(const Build&) const = default;
};

/// What a parameter value adds to the cases that have it.
struct Traits {
  std::string suffix{};
  Features needs{};
  Tier tier = Tier::quick;
  Build build{};
  /// Cases of one test that differ here check different things, so their failures are never taken for one bug.
  std::string concern{};
};

Traits combine(const Traits& first, const Traits& second);

template <class... Values>
struct Point {
  Traits traits;
  std::tuple<Values...> values;
};

/// The values of one or more parameters. A test has a case for each point, and its functions take the values.
template <class... Values>
using Axis = std::vector<Point<Values...>>;

template <class... Left, class... Right>
Axis<Left..., Right...> operator*(const Axis<Left...>& left, const Axis<Right...>& right) {
  Axis<Left..., Right...> product;
  for (const auto& first : left) {
    for (const auto& second : right) {
      product.push_back({combine(first.traits, second.traits), std::tuple_cat(first.values, second.values)});
    }
  }
  return product;
}

template <class... Values>
Axis<Values...> operator+(Axis<Values...> first, const Axis<Values...>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

template <class Value>
struct Choice {
  std::string name;
  Value value;
  Features needs{};
  Tier tier = Tier::quick;
  Build build{};
};

template <class Value>
Axis<Value> choices(const std::vector<Choice<Value>>& list) {
  Axis<Value> axis;
  for (const Choice<Value>& choice : list) {
    axis.push_back({{choice.name, choice.needs, choice.tier, choice.build}, std::tuple<Value>(choice.value)});
  }
  return axis;
}

/// The same axis, where each point is a concern of its own: a different kernel or check, and not another type or
/// size.
template <class... Values>
Axis<Values...> separate_concerns(Axis<Values...> axis) {
  for (Point<Values...>& point : axis) point.traits.concern = point.traits.suffix;
  return axis;
}

/// Variants of a case that pass it no value, such as ways to build it.
Axis<> variants(const std::vector<Traits>& list);
/// Without optimisation, and from a reloaded binary.
Axis<> other_builds();
/// For a test that is its only case.
Axis<> once();

/// All 66 scalar and vector types. The quick tier has one width of each scalar.
Axis<Type> every_type();
/// The same with three in the quick tier, where a like test already has one width of each scalar there.
Axis<Type> every_type_sampled();
/// For tests that are not about types: one type in the quick tier, five by default, and all in the deep tier.
Axis<Type> some_types();
Axis<Type> padded_structs();
/// One type, which adds nothing to a case's name.
Axis<Type> just_int();

}  // namespace clvet
