#pragma once

#include "harness/clvet.hpp"

namespace clvet::address_spaces {

inline constexpr const char* not_inlined = "__attribute__((noinline))";

inline TestInfo generic_test(const std::string& name, const std::string& summary, std::string_view rule) {
  return {.name = name, .summary = summary, .rules = {rule}, .needs = {Feature::generic_address_space}};
}

/// For kernels that leave their variables as they are, and so can share a program with other cases and runs.
inline TestInfo reading_test(const std::string& name, const std::string& summary, std::string_view rule) {
  return {.name = name, .summary = summary, .rules = {rule}, .needs = {Feature::program_scope_variables}};
}

/// For kernels that write their variables. Each run costs a build.
inline TestInfo writing_test(const std::string& name, const std::string& summary, std::string_view rule) {
  TestInfo info = reading_test(name, summary, rule);
  info.build.fresh = true;
  return info;
}

/// Each way to build is a concern of its own, since drivers have bugs that only one of them meets.
inline Axis<> unoptimised(Tier tier = Tier::standard) {
  return separate_concerns(variants({{.suffix = "unoptimised", .tier = tier, .build = {"-cl-opt-disable"}}}));
}

inline Axis<> from_binary(Tier tier = Tier::standard) {
  return separate_concerns(variants({{.suffix = "from_binary", .tier = tier, .build = {.from_binary = true}}}));
}

/// Moves the cases of an axis to this tier, unless they are in a later one.
inline Axis<> from_tier(Tier tier) { return variants({{.tier = tier}}); }

inline Type word() { return type_named("uint"); }

/// "4" for a 4-vector and nothing for a scalar, as the names of types and built-ins have it.
inline std::string width_of(Type type) {
  return type.lanes().size() == 1 ? "" : std::to_string(type.lanes().size());
}

/// The type of another scalar with as many lanes.
inline Type shaped_like(Type type, std::string_view scalar) { return type_named(concat(scalar, width_of(type))); }

}  // namespace clvet::address_spaces
