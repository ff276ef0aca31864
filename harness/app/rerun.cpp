#include "harness/app/rerun.hpp"

#include <set>

#include "harness/data/format.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/files/cases.hpp"

namespace clvet::internal {

void select_earlier_failures(RunOptions& options, const std::function<bool(const char*)>& is_given) {
  const Status mildest = options.gate.policy.strict ? Status::warn : Status::fail;
  std::set<std::string> names;
  std::set<std::string> files;
  for (const std::filesystem::path& place : places_of_results(options.rerun)) {
    const StoredRun run = read_results(place);
    for (const Result& result : run.results) {
      if (result.status < mildest) continue;
      names.insert(result.name);
      const auto file = result.notes.find(std::string(file_note));
      if (result.suite == file_suite && file != result.notes.end()) files.insert(file->second);
    }
    if (!is_given("--seed")) options.settings.seed = run.header.seed;
    if (!is_given("--elements")) options.settings.elements = run.header.elements;
    if (!is_given("--build-options")) options.settings.build_options = run.header.build_options;
    if (is_given("--compilation-mode")) continue;
    options.settings.compilation.route = run.header.route;
    if (!is_given("--compilation-program")) options.settings.compilation.program = run.header.compilation_program;
  }
  if (names.empty()) throw UsageError(formatted("--rerun {}: no case failed in that run", options.rerun.string()));
  options.selection.names.assign(names.begin(), names.end());
  options.selection.files_of_names.assign(files.begin(), files.end());
}

}  // namespace clvet::internal
