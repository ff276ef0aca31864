#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/cl/journal.hpp"
#include "harness/offline/target.hpp"
#include "harness/offline/tools.hpp"

namespace clvet::internal {

/// The last line of a journal while the offline compiler runs, so that its hang is not taken for the driver's.
inline constexpr std::string_view offline_start_marker = "// The offline compiler runs.";

/// How the message of each skip starts that this compiler is to blame for.
inline constexpr std::string_view offline_fault_prefix = "the offline compiler ";

/// Turns source into what the driver gets on an offline route: a SPIR-V module, or a binary.
class OfflineCompiler {
 public:
  OfflineCompiler(const RouteSettings& settings, const Device& device)
      : settings_(settings), tools_(settings), target_(Target::query(device)) {}

  struct Output {
    std::string bytes;
    /// In the cache.
    std::filesystem::path file;
  };

  /// No failure of this compiler is the driver's, so each throws Unsupported.
  Output compile(const std::string& source, const std::string& options, const Journal& journal);

 private:
  /// What one output is made from. `stem` is a hash of the rest, and names its files in the cache.
  struct Job {
    std::string source;
    std::string options;
    std::string device_info;
    std::filesystem::path stem;
  };

  std::filesystem::path output_file(const Job& job) const;
  /// What is stored beside an output, to tell that it is whole and that today's compiler made it.
  std::string receipt_for(const Job& job, const std::string& bytes) const;
  bool is_cached(const Job& job) const;
  void compile_into_cache(const Job& job) const;
  Output checked_output(const Job& job) const;

  RouteSettings settings_;
  OfflineTools tools_;
  Target target_;
  Output latest_;
};

}  // namespace clvet::internal
