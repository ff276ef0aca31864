#pragma once

#include <array>
#include <filesystem>

#include "harness/report/verdict.hpp"

namespace clvet {

inline constexpr std::array report_names{"junit.xml", "report.html", "results.csv"};

/// Writes junit.xml, report.html and, for one device, results.csv. Throws std::system_error.
void write_reports(const std::filesystem::path& folder, const Overview& overview);
/// Reports of an earlier run must not pass for those of one that then dies.
void remove_reports(const std::filesystem::path& folder);

}  // namespace clvet
