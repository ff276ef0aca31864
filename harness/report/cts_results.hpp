#pragma once

#include <filesystem>
#include <string>

#include "harness/gate/verdict.hpp"
#include "harness/report/cts_tests.hpp"

namespace clvet::internal {

/// The results file of a Khronos CTS binary.
struct CtsResultsFile {
  /// Empty if none is wanted.
  std::filesystem::path path;
  std::string command;
  /// The options by which a golden file is looked up.
  std::string arguments;

  /// Sums the cases up by test, as they happened and whatever a baseline says. A test with a case that has no
  /// result on some device has failed. Throws std::system_error.
  void write(const CtsTests& tests, const Overview& overview) const;
};

}  // namespace clvet::internal
