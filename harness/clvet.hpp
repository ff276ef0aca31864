#pragma once

// The one header that a suite needs. harness/suite/checks.hpp adds further kinds of check.

#include "harness/data/text.hpp"
#include "harness/suite/fixture.hpp"
#include "harness/suite/kernel_source.hpp"
#include "harness/suite/misuse.hpp"
#include "harness/suite/rules.hpp"
#include "harness/suite/test.hpp"

// The headers above do not depend on the suite, so all suites share one precompiled copy of them.
#ifdef CLVET_SUITE
namespace clvet {
using Test = SuiteTest<CLVET_SUITE>;
}  // namespace clvet
#endif
