#pragma once

#include "harness/result/result.hpp"
#include "harness/run/worker_process.hpp"

namespace clvet::internal {

/// Adds what the process printed and what its journal tells: the last calls and launch and, if the process could
/// not say so itself, the subcase, the rule, the call that never returned, the backtrace and the signature.
void add_evidence(Result& trouble, WorkerProcess& process);

}  // namespace clvet::internal
