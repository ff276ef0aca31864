#pragma once

// From trouble in a case to the rule that it breaks, its severity, and the cause that it shares with others.

#include "harness/result/result.hpp"
#include "harness/suite/rules.hpp"
#include "harness/suite/test.hpp"

namespace clvet::internal {

/// A result that names its case and says nothing else yet.
Result result_for(const Case& test_case, Result result);

/// The same for trouble. Its `rule.id` is the rule that the case was checking, or empty for the test's first.
Result blamed(const Case& test_case, Result trouble);
/// The result `worker_exit`, for trouble that came after a worker's cases had ended.
Result blamed_on_exit(Result trouble);

CitedRule citation_of(const Rule& rule);

}  // namespace clvet::internal
