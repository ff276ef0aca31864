#pragma once

#include <string>

#include "harness/result/result.hpp"

namespace clvet::internal {

/// The addresses of the public reports in a baseline's note, which may write GitHub's as "owner/project 123".
std::vector<std::string> public_reports_in(const std::string& note);

/// Markdown to paste into a bug tracker. `how_to_reproduce` is Markdown too.
std::string bug_report(const Result& failure, const RunHeader& run, const std::string& baseline_note,
                       const std::string& how_to_reproduce);

/// An indented block, in which Markdown leaves a driver's text alone.
std::string code_block(const std::string& text);

}  // namespace clvet::internal
