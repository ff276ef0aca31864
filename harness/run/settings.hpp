#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "harness/offline/settings.hpp"
#include "harness/os/child.hpp"

namespace clvet::internal {

struct RunSettings {
  static constexpr uint64_t default_seed = 1;
  static constexpr size_t default_elements = 16384;

  uint64_t seed = default_seed;
  size_t elements = default_elements;
  std::string build_options;
  RouteSettings compilation;
  size_t repeat = 1;
  size_t jobs = 1;
  os::Seconds timeout{60};
  /// For each generated case that fails.
  os::Seconds shrink_time{45};
  /// Generated tests go on with new cases until the run has lasted this long.
  os::Seconds duration{0};
  bool in_process = false;
  /// Where each case's source goes, if anywhere.
  std::filesystem::path dump;
  /// Where reproducers go, if anywhere.
  std::filesystem::path reproducers;
  /// The start of a replay command, already quoted.
  std::string command;
};

}  // namespace clvet::internal
