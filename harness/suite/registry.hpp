#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/suite/test.hpp"

namespace clvet {

/// Every listed case of this executable, by suite and then by test.
const std::vector<Case>& all_cases();

/// Lists further cases, after all others. Earlier pointers to listed cases are then invalid.
void add_cases(std::vector<Case> more);

/// Also finds the cases that no list holds: a generated test's further numbers, and shrunk versions. Null if none.
const Case* find_case(const std::string& name);

/// The same for a case that no list holds, but it is not kept, so that a hunt does not fill memory.
std::optional<Case> unlisted_case(const std::string& name);

/// Any case, without the cost of listing the other tests, which each new worker would pay. For one thread only.
std::optional<Case> make_case_named(const std::string& name);

/// A candidate under a name from which find_case() can make it again.
std::optional<Case> smaller_case(const Case& original, size_t index);

bool is_shrunk(const Case& test_case);

/// The tests that cite a rule, each family of `test_per_scalar` tests by its leading words.
std::vector<std::string> tests_of_rule(std::string_view rule);

}  // namespace clvet
