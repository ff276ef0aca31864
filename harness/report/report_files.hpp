#pragma once

#include <filesystem>

#include "harness/gate/verdict.hpp"
#include "harness/result/results_file.hpp"

namespace clvet::internal {

/// Throws UsageError if a run of devices with these subfolders would replace reports unasked, or mix with the
/// results of other devices.
void require_room(const std::filesystem::path& folder, const std::vector<std::string>& subfolders, Earlier earlier);
/// Writes junit.xml, report.html and, for one device, results.csv. Throws std::system_error.
void write_reports(const std::filesystem::path& folder, const Overview& overview);
/// Reports of an earlier run must not pass for those of one that then dies.
void remove_reports(const std::filesystem::path& folder);

/// Renames the results and reports in a folder and in its devices' subfolders, so that nothing takes them for those
/// of a run that could not start.
void set_results_aside(const std::filesystem::path& folder);

}  // namespace clvet::internal
