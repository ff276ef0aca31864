#pragma once

// Running the tests of a file to see what comes out, and comparing that.

#include <optional>
#include <vector>

#include "harness/data/compare.hpp"
#include "harness/files/test_file.hpp"
#include "harness/run/drivers.hpp"
#include "harness/run/settings.hpp"

namespace clvet::internal {

/// An array for each of a test's outputs.
using Outputs = std::vector<HostArray>;

/// One run. A pass only means that it ended and stayed inside its buffers.
struct Observation {
  Result result;
  Outputs outputs{};

  bool has_ended() const { return result.status == Status::pass; }
};

bool is_interrupted();

/// For each test, `settings.repeat` runs, or those up to the first that does not pass. Throws Cancelled.
std::vector<std::vector<Observation>> observe(TestFile file, const FoundDevice& device, const RunSettings& settings,
                                              const std::function<bool()>& cancelled = is_interrupted);

TestFile with_only(TestFile file, const FileTest& test);
TestFile unoptimised(TestFile file);
FileTest without_values(FileTest test);
/// Outputs that have no expected values get these.
FileTest expecting(FileTest test, const Outputs& outputs);

/// How the outputs miss the values that the test lists.
std::optional<Difference> first_miss(const FileTest& test, const Outputs& outputs);
/// How two runs differ by more than the test's tolerances.
std::optional<Difference> difference_of(const FileTest& test, const Outputs& one, const Outputs& other);

}  // namespace clvet::internal
