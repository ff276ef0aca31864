#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/gate/verdict.hpp"

namespace clvet::internal {

/// `name,Status` for each unexpected result that a baseline can list.
std::vector<std::string> lines_to_paste(const RunReport& report);

struct BaselineUpdate {
  std::string text;
  BaselineChanges changes;
};

/// A baseline that expects just what the report holds. The comments, notes and globs of `earlier` stay, as do its
/// lines for cases that were not run, unless those have `vanished`.
BaselineUpdate updated_baseline(const Baseline* earlier, const RunReport& report,
                                const std::vector<std::string>& vanished);

}  // namespace clvet::internal
