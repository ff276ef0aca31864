#include "harness/run/shrink.hpp"

#include "harness/suite/registry.hpp"

namespace clvet::internal {

std::optional<Result> shrink(const Case& failing, const Result& failure, os::Seconds limit,
                             const std::function<std::optional<Result>(const Case&)>& attempt) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  Case smallest = failing;
  std::optional<Result> best;
  bool has_progressed = false;
  // After a success the same index comes next: the candidates before it have just been tried, and failed.
  for (size_t index = 0; std::chrono::steady_clock::now() < deadline;) {
    const std::optional<Case> candidate = smaller_case(smallest, index);
    if (!candidate && !has_progressed) break;
    if (!candidate) {
      index = 0;
      has_progressed = false;
      continue;
    }
    const std::optional<Result> result =
        candidate->is_valid() ? attempt(*candidate) : Result{.status = Status::skip};
    if (!result) break;
    if (result->status == failure.status && result->diagnosis->cause.is_like(failure.diagnosis->cause)) {
      smallest = *candidate;
      best = result;
      has_progressed = true;
    } else {
      ++index;
    }
  }
  return best;
}

}  // namespace clvet::internal
