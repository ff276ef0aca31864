#pragma once

#include <map>
#include <string>

#include "harness/files/test_file.hpp"
#include "harness/suite/fixture.hpp"

namespace clvet::internal {

/// Launches the test's kernel, and checks its outputs and the guard zone of every buffer.
void run_test(Fixture& fx, const TestFile& file, const FileTest& test);

/// The one case of a file without tests: it builds, or it does not.
void run_build_test(Fixture& fx, const TestFile& file);

/// What the outputs of a test with `reports_outputs` came to, in their order, from the notes of its result. It is
/// empty if the test did not get that far.
std::vector<HostArray> outputs_in(const FileTest& test, const std::map<std::string, std::string>& notes);

}  // namespace clvet::internal
