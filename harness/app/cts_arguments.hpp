#pragma once

#include <functional>
#include <map>
#include <string>

#include "harness/app/options.hpp"

namespace clvet::internal {

/// The options of a Khronos CTS binary, as they were typed.
struct CtsOptions {
  bool is_wimpy = false;
  bool is_single_threaded = false;
  /// The options that give a number of jobs.
  std::map<std::string, std::string> valued;
  std::string route;
  std::string invalid_objects;
};

/// Gives effect to a CTS binary's environment, its options, and its words that stand among the patterns. Arguments
/// beat the environment, and clvet's own options, of which `is_given` knows, beat both. Throws UsageError.
void apply_cts_conventions(RunOptions& options, const CtsOptions& cts,
                           const std::function<bool(const char*)>& is_given);

}  // namespace clvet::internal
