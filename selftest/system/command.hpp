#pragma once

// Runs clvet as its users do.

#include <gmock/gmock.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "harness/data/printable.hpp"
#include "harness/data/text.hpp"
#include "harness/result/result.hpp"

namespace clvet::internal {

using ::testing::HasSubstr;
using ::testing::Not;

struct Finished {
  int exit_code;
  /// Standard output and standard error.
  std::string output;
};

struct Recorded : Finished {
  std::map<std::string, Result> results;
  /// Whether results.jsonl has its last line.
  bool complete;

  /// The cases that neither passed nor were skipped, with their statuses.
  std::map<std::string, std::string> troubles() const;
};

using Troubles = std::map<std::string, std::string>;

/// Gives each test an empty folder, in which its commands run with clvet's executables on the PATH.
class CommandTest : public ::testing::Test {
 protected:
  CommandTest();
  ~CommandTest() override;

  Finished shell(const std::string& command) const;
  /// `clvet run` on one driver, with layer behaviours, into the folder "out".
  Recorded run(const std::string& arguments, const std::string& behaviours = "",
               const std::string& driver = "pocl") const;
  Recorded recorded(Finished finished, const std::string& folder = "out") const;

  /// Compiles a case's reproducer in "out" and runs it on Intel's runtime, with layer behaviours.
  Finished replay(const std::string& name, const std::string& behaviours = "") const;

  /// Expects the exit code, and output that has `text` in it.
  void expect_outcome(const std::string& command, int exit_code, const std::string& text = "") const;

  void save(const std::string& name, const std::string& contents) const;
  std::string contents(const std::string& name) const;
  std::filesystem::path path(const std::string& name) const { return folder_ / name; }
  bool exists(const std::string& name) const { return std::filesystem::exists(path(name)); }

  /// The `--icd` option for a driver that scripts/driver installs.
  static std::string icd(const std::string& driver = "pocl");
  static bool is_installed(const std::string& driver);
  /// Variable assignments to put before a command.
  static std::string layered(const std::string& behaviours);
  static std::string in_source_tree(const std::string& path);

 private:
  std::filesystem::path folder_;
};

}  // namespace clvet::internal
