#include "harness/repro/bug_report.hpp"

#include "harness/data/format.hpp"
#include "harness/data/printable.hpp"
#include "harness/data/regex.hpp"
#include "harness/result/describe.hpp"
#include "harness/result/specification.hpp"

namespace clvet::internal {
namespace {

/// Trackers refuse longer reports.
constexpr size_t longest_kernel = 20'000;

std::string section(std::string_view heading, const std::string& text) {
  return trimmed(text).empty() ? "" : formatted("\n## {}\n\n{}", heading, code_block(text));
}

/// Only clvet's own words, since a heading is not a code block.
std::string title_of(const Result& failure) {
  const Cause& cause = failure.diagnosis->cause;
  const std::string place = cause.phase == Phase::build ? "the compiler"
                            : cause.call.empty()        ? "the driver"
                                                        : cause.call;
  switch (cause.symptom) {
    case Symptom::wrong_data: return "Wrong data";
    case Symptom::out_of_bounds: return "A write out of bounds";
    case Symptom::refused_build: return "A valid kernel does not build";
    case Symptom::wrong_code: return formatted("{} returns the wrong code, {},", cause.call, cause.code);
    case Symptom::refused_call: return formatted("{} refuses valid use with {}", cause.call, cause.code);
    case Symptom::crash: return "A crash in " + place + ',';
    case Symptom::hang: return "A hang in " + place + ',';
    default: return "A wrong answer";
  }
}

}  // namespace

std::string code_block(const std::string& text) {
  std::string lines;
  for (const std::string& line : split(printable(text), '\n')) lines += formatted("    {}\n", line);
  return lines;
}

std::vector<std::string> public_reports_in(const std::string& note) {
  static const Regex reference(
      R"((?:(https?://[\w./?=&%#~+:-]*[\w/])|\b([\w.-]+/[\w.-]+)[ #]+(\d+)(?: and (\d+))?)(.*))");
  std::vector<std::string> links;
  for (auto parts = reference.groups_in(note); !parts.empty(); parts = reference.groups_in(parts[5])) {
    if (!parts[1].empty()) links.push_back(parts[1]);
    for (const std::string& number : {parts[3], parts[4]}) {
      if (!number.empty()) links.push_back(formatted("https://github.com/{}/issues/{}", parts[2], number));
    }
  }
  return links;
}

std::string bug_report(const Result& failure, const RunHeader& run, const std::string& baseline_note,
                       const std::string& how_to_reproduce) {
  const CitedRule& rule = failure.diagnosis->rule;
  std::string report = formatted("# {} in `{}`\n\nSeverity: {}. Cause: {}.\n", title_of(failure), failure.name,
                                 name_of(failure.diagnosis->cause.severity.value_or(Severity::advisory)),
                                 failure.diagnosis->cause.id);
  for (const std::string& link : public_reports_in(baseline_note))
    report += formatted("\nPublic report: <{}>\n", link);

  const std::string link = specification_link(rule);
  report += formatted("\n## Expected\n\n{}\n\nThis is the {} rule `{}`. See {}.\n", rule.statement, rule.strength,
                      rule.id, link.empty() ? rule.section : formatted("[{}]({})", rule.section, link));
  report += section(
      "Actual", formatted("{}{}\n{}", failure.diagnosis->subcase.empty() ? "" : failure.diagnosis->subcase + ": ",
                          failure.message, failure.diagnosis->details));
  report += section("What the driver printed", abridged(without_remarks(failure.output), 4000));
  report += section("Backtrace", failure.diagnosis->backtrace);
  report += section("Kernel", abridged(failure.diagnosis->source, longest_kernel));
  if (!failure.diagnosis->source.empty()) {
    report +=
        section("Build and launch",
                formatted("options: {}\n{}",
                          failure.diagnosis->build_options.empty() ? "none" : failure.diagnosis->build_options,
                          failure.diagnosis->launch.empty() ? "" : "launch: " + failure.diagnosis->launch));
  }
  if (failure.diagnosis->details.empty()) report += section("Last calls", failure.diagnosis->trace);
  report += section("System", formatted("{}\n{}\n{}\nclvet {}, {}", describe(run), run.driver_library, run.system,
                                        run.clvet, run.date));
  return report + formatted("\n## Reproducing it\n\n{}\nWith clvet:\n\n{}", how_to_reproduce,
                            code_block(failure.diagnosis->replay));
}

}  // namespace clvet::internal
