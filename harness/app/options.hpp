#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "harness/gate/gate.hpp"
#include "harness/report/closing.hpp"
#include "harness/report/cts_results.hpp"
#include "harness/result/results_file.hpp"
#include "harness/run/settings.hpp"
#include "harness/suite/selection.hpp"

namespace clvet::internal {

/// A device as a Khronos CTS binary is told it.
struct CtsDevice {
  /// As in DeviceIdentity, or "all".
  std::optional<std::string> type;
  /// In the ICD loader's order, and among that platform's devices of the type.
  std::optional<size_t> platform;
  std::optional<size_t> index;
};

struct DeviceOptions {
  std::vector<std::string> icds;
  /// An index or part of a name.
  std::string device;
  bool all_devices = false;
  CtsDevice cts;
};

struct RunOptions {
  Selection selection;
  bool list = false;
  DeviceOptions devices;
  RunSettings settings;
  bool fail_fast = false;
  Features required;
  Shard shard;
  NameList skips;
  std::filesystem::path rerun;
  /// Then a resumed run keeps the seed that it had.
  bool has_random_seed = false;
  GateOptions gate;
  std::filesystem::path output;
  Earlier earlier = Earlier::refuse;
  CtsResultsFile cts_results;
  ConsoleStyle style;
  /// As it was typed, quoted for a shell.
  std::string command_line;
};

struct ReportOptions {
  std::vector<std::string> inputs;
  GateOptions gate;
  std::filesystem::path output;
  bool overwrite = false;
  ConsoleStyle style;
};

struct DiffOptions {
  std::string before;
  std::string after;
  bool strict = false;
  NameList flakes;
  bool across_devices = false;
};

struct DevicesOptions {
  std::vector<std::string> icds;
  os::Seconds timeout = RunSettings().timeout;
};

struct RulesOptions {};

struct CheckOptions {
  std::filesystem::path file;
  std::vector<std::string> icds;
  /// An `.icd` file or a library. Without one, Oclgrind is looked for.
  std::filesystem::path oclgrind;
  RunSettings settings{.repeat = 3, .timeout = os::Seconds(30)};
  std::filesystem::path output;
  bool reduces = false;
  os::Seconds reduce_time{600};
  /// A source to take in place of the file's. Only each accusation() is then printed, for C-Vise.
  std::filesystem::path reduction_step;
};

/// `--help` or `--version` has been answered.
struct NothingToDo {};

using Command =
    std::variant<NothingToDo, RunOptions, ReportOptions, DiffOptions, DevicesOptions, RulesOptions, CheckOptions>;

/// `clvet` has subcommands; a suite's own executable only runs. Throws UsageError.
Command parse_command_line(int argc, const char* const* argv, bool has_subcommands);

std::string tier_name(Tier tier);

}  // namespace clvet::internal
