#pragma once

#include "harness/check/judgement.hpp"

namespace clvet::internal {

/// What each device gave, the verdict and its evidence, for the console.
std::string account_of(const Judgement& judgement, const Opinion& opinion);

/// "Verdict 2: the kernel is at fault."
std::string verdict_line(Judgement::Kind kind);

}  // namespace clvet::internal
