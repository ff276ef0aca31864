#pragma once

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

#include "harness/report/verdict.hpp"
#include "harness/run/settings.hpp"
#include "harness/suite/selection.hpp"

namespace clvet {

struct DeviceOptions {
  std::vector<std::string> icds;
  /// An index or part of a name.
  std::string device;
  bool all_devices = false;
};

struct RunOptions {
  Selection selection;
  bool list = false;
  DeviceOptions devices;
  RunSettings settings;
  bool fail_fast = false;
  Features required;
  GatePolicy policy;
  std::filesystem::path baseline;
  std::filesystem::path output;
  bool overwrite = false;
};

struct DevicesOptions {
  std::vector<std::string> icds;
  os::Seconds timeout = RunSettings().timeout;
};

struct RulesOptions {};

/// `--help` or `--version` has been answered.
struct NothingToDo {};

using Command = std::variant<NothingToDo, RunOptions, DevicesOptions, RulesOptions>;

/// `clvet` has subcommands; a suite's own executable only runs. Throws UsageError.
Command parse_command_line(int argc, const char* const* argv, bool has_subcommands);

std::string tier_name(Tier tier);

}  // namespace clvet
