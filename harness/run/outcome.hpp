#pragma once

#include "harness/result/result.hpp"
#include "harness/suite/fixture.hpp"

namespace clvet::internal {

struct Outcome {
  Result result;
  /// The context or the process may be damaged, and a later case must not get the blame.
  bool spoils_worker = false;
};

/// The one place where an exception becomes a status. Call it from a catch block.
Outcome outcome_of_current_exception();

Result warning_from(const Mismatch& mismatch);

}  // namespace clvet::internal
