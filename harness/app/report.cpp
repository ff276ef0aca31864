#include "harness/app/report.hpp"

#include <algorithm>
#include <iostream>
#include <list>
#include <map>
#include <set>

#include "harness/data/format.hpp"
#include "harness/data/printable.hpp"
#include "harness/data/text.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/gate/gate.hpp"
#include "harness/report/console.hpp"
#include "harness/report/report_files.hpp"
#include "harness/report/summary.hpp"
#include "harness/result/describe.hpp"
#include "harness/result/merge.hpp"

namespace clvet::internal {
namespace {

namespace fs = std::filesystem;

/// One device's part of the report.
struct Column {
  Column(MergedRun run, Gate its_gate, fs::path its_folder)
      : merged(std::move(run)), gate(std::move(its_gate)), folder(std::move(its_folder)) {}

  MergedRun merged;
  Gate gate;
  fs::path folder;
  std::optional<ResultsWriter> writer{};
  RunReport report{};
};

/// Whether the reports are only made again, beside the results that they come from.
bool is_in_place(const ReportOptions& options) {
  const bool is_an_input = std::any_of(options.inputs.begin(), options.inputs.end(), [&](const fs::path& input) {
    std::error_code absent;
    return fs::equivalent(input, options.output, absent) ||
           fs::equivalent(input, options.output / results_file_name, absent);
  });
  if (is_an_input && options.inputs.size() > 1)
    throw UsageError(
        formatted("--output {} is one of the runs to merge. Choose another folder.", options.output.string()));
  return is_an_input;
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return !fs::relative(path, folder).string().starts_with("..");
}

/// Shards each have their own reproducer of a cause, and one will do.
void gather_reproducers(Column& column) {
  const fs::path folder = column.folder / "repro";
  fs::remove_all(folder);
  std::set<std::string> causes;
  for (Result& result : column.merged.run.results) {
    if (result.diagnosis->reproducer.empty()) continue;
    Diagnosis& diagnosis = result.diagnosis.edit();
    diagnosis.reproducer.clear();
    const fs::path& source = column.merged.reproducers.at(result.name);
    if (!fs::is_directory(source) ||
        !causes.insert(diagnosis.cause.id.empty() ? result.name : diagnosis.cause.id).second)
      continue;
    diagnosis.reproducer = folder / result.name;
    fs::create_directories(diagnosis.reproducer);
    fs::copy(source, diagnosis.reproducer);
  }
}

void store(Column& column) {
  const StoredRun& run = column.merged.run;
  remove_reports(column.folder);
  gather_reproducers(column);
  column.writer->begin(run.header);
  for (const Result& result : run.results) column.writer->add(result);
  if (run.is_complete) column.writer->complete();
}

void judge_and_tell(Column& column, const ConsoleStyle& style) {
  StoredRun& run = column.merged.run;
  RunReport& report = column.report = {
      .header = run.header, .problems = column.merged.gaps, .baseline = column.gate.baseline_path()};
  report.is_complete = run.is_complete;
  Console console(std::cout, style, report);
  if (!run.header.date.empty())
    std::cout << printable_line(formatted("Run on {} at {}", run.header.host, run.header.date)) << '\n';
  // Each part of each report lists cases by name, and is quick if they lie in that order.
  std::ranges::sort(run.results, {}, &Result::name);
  for (; !run.results.empty(); run.results.pop_front()) {
    report.seconds += run.results.front().seconds;
    report.cases.push_back(column.gate.judged(std::move(run.results.front())));
  }
  column.gate.conclude(report, column.merged.selections);
  console.finish();
}

}  // namespace

int execute(const ReportOptions& options) {
  const bool stores = !options.output.empty() && !is_in_place(options);
  std::vector<StoredRun> runs;
  for (const std::string& input : options.inputs) {
    for (const fs::path& place : places_of_results(input)) {
      // An earlier merge may lie among the runs that it came from.
      if (stores && is_within(place, options.output) && !is_within(input, options.output)) continue;
      runs.push_back(read_results(place));
    }
  }
  if (runs.empty()) throw UsageError("the only results there are those in the output folder");
  std::vector<MergedRun> devices = merge_by_device(std::move(runs));
  const bool is_only_device = devices.size() == 1;
  const Earlier earlier = options.overwrite ? Earlier::overwrite : Earlier::refuse;
  std::vector<std::string> names;
  while (!is_only_device && names.size() < devices.size())
    names.push_back(folder_name(names.size(), devices[names.size()].run.header.device));
  if (stores) require_room(options.output, names, earlier);

  std::list<Column> columns;
  std::map<std::tuple<std::string, std::string, Route>, size_t> namesakes;
  for (MergedRun& merged : devices) {
    const RunHeader& header = merged.run.header;
    const size_t instance = ++namesakes[{header.device.platform, header.device.name, header.route}];
    Gate gate(options.gate, header.device, header.route, is_only_device, instance);
    const fs::path folder = is_only_device ? options.output : options.output / names[columns.size()];
    Column& column = columns.emplace_back(std::move(merged), std::move(gate), folder);
    if (stores) column.writer.emplace(folder, earlier);
  }

  Overview overview;
  if (!options.output.empty()) remove_reports(options.output);
  for (Column& column : columns) {
    if (stores) store(column);
    if (!overview.runs.empty()) std::cout << '\n';
    judge_and_tell(column, options.style);
    overview.runs.push_back(&column.report);
    add_missing(overview.problems, column.report.header.unloaded);
    if (stores && !is_only_device) write_reports(column.folder, {{&column.report}});
  }
  std::vector<DeviceIdentity> present;
  for (const RunReport* run : overview.runs) present.push_back(run->header.device);
  const auto is_of_all_devices = [](const RunReport* run) { return run->header.all_devices; };
  if (std::any_of(overview.runs.begin(), overview.runs.end(), is_of_all_devices))
    add_missing(overview.problems, missing_devices(options.gate, present));
  require_some_pass(options.gate, overview);
  if (!options.output.empty()) write_reports(options.output, overview);
  if (!is_only_device || !overview.problems.empty()) std::cout << '\n' << summary_of(overview);
  return overview.passed() ? 0 : 1;
}

}  // namespace clvet::internal
