#pragma once

// Types, shapes and calls that several tests share, and ways to list scenarios as cases.

#include "test_collectives/arithmetic.hpp"
#include "test_collectives/scenario.hpp"

namespace clvet::collectives {

using Scenarios = Axis<Scenario>;
using TypeNames = std::vector<std::string>;

/// Declares a test whose cases are scenarios.
struct ScenarioTest {
  ScenarioTest(TestInfo info, Scenarios scenarios);

  Test test;
};

TypeNames core_types();
TypeNames narrow_types();
TypeNames integer_types();
TypeNames scalar_types();
TypeNames vector_type_names();

/// One case, which is a concern of its own if it has a name.
Scenarios single(const std::string& name, Scenario scenario, Tier tier = Tier::standard,
                 const Features& needs = {});
/// A case for each type. Those in `quick` are in the quick tier, and the others in `tier`.
Scenarios for_types(const TypeNames& types, const TypeNames& quick, const std::function<Scenario(Type)>& make,
                    Tier tier = Tier::standard);
/// The same cases as one concern, with its name before theirs.
Scenarios concern(const std::string& name, const Scenarios& scenarios);
/// The same cases under -cl-opt-disable, in the default tier.
Scenarios unoptimised(const Scenarios& scenarios);
/// Two cases in which every `x` is the same: loaded from one address, and as a literal.
Scenarios with_fixed_argument(Scenario scenario, const std::vector<uint64_t>& bits, const std::string& literal);
/// One case in which every `x` is the literal 0.
Scenarios with_literal_0(Scenario scenario);
/// The same calls with 1 for every true predicate, so that a driver which mistakes other values still meets the
/// rest of a test.
CallList with_booleans(CallList calls);
/// Two cases: with predicates of 0 and 1, and with any int.
Scenarios with_both_truths(Scenario scenario, Tier tier);
/// A case for each kind of work-group. A failure in a smaller last group cites `remainder_rule`.
Scenarios in_every_shape(const Scenario& scenario, std::string_view remainder_rule);

/// An odd 1-D size and an even 2-D one. Some drivers compile a kernel anew for each size, so there are few.
std::vector<Shape> usual_shapes(Scope scope);
/// Those of sub-groups, and one with a smaller last group.
std::vector<Shape> extension_shapes();
/// No device has a larger work-group, so it becomes the kernel's limit.
inline constexpr size_t largest_size = size_t{1} << 16;

/// Broadcasts from a member that differs between teams. `dimensions` is the number of ids that it passes.
Call broadcast_call(Scope scope, size_t dimensions = 1);
/// The same for a function that takes `(x, n)`.
Call broadcast_call(const std::string& function);
/// The `_all` and the `_any` function, with predicates of 0 and 1.
CallList boolean_votes(const std::string& family);
/// All reductions and scans of the core language.
CallList core_folds(Scope scope);
/// Four of them, with every form and operation.
CallList sample_of_folds(Scope scope);

}  // namespace clvet::collectives
