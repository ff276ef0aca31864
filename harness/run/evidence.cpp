#include "harness/run/evidence.hpp"

#include "harness/data/format.hpp"
#include "harness/data/regex.hpp"
#include "harness/offline/compiler.hpp"
#include "harness/run/signature.hpp"
#include "harness/suite/fixture.hpp"
#include "harness/suite/host_threads.hpp"

namespace clvet::internal {
namespace {

constexpr std::ptrdiff_t calls_shown = 8;

std::vector<std::string> calls_in(const std::string& journal) {
  std::vector<std::string> lines = split(journal, '\n');
  static const Regex call(R"((^|\(|= )(?-i:cl[A-Z]\w+)\)?\(|^flush_behind)");
  std::erase_if(lines, [](const std::string& line) { return call.groups_in(line).empty(); });
  return lines;
}

/// When a thread fails the others go on, and all clean up. Those calls would hide the ones that led to the failure.
std::string narrowed_to_failed_thread(const std::string& journal) {
  const size_t failure = journal.find(thread_failure_marker);
  if (failure == std::string::npos) return journal;
  const size_t line_start = journal.rfind('\n', failure) + 1;
  const std::string own_tag = journal.substr(line_start, failure - line_start);
  std::vector<std::string> lines = split(journal.substr(0, line_start), '\n');
  std::erase_if(
      lines, [&](const std::string& line) { return line.starts_with(thread_tag) && !line.starts_with(own_tag); });
  const std::string own = join(lines, "\n");
  return own.substr(0, own.find(thread_stop_marker));
}

std::string after_last(std::string_view marker, const std::string& journal) {
  const size_t at = journal.rfind(marker);
  if (at == std::string::npos) return {};
  return journal.substr(at + marker.size(), journal.find('\n', at) - at - marker.size());
}

std::string launch_in(const std::string& journal) {
  static const Regex sizes(R"(^\w+, \w+, \d, (?:NULL|\S+\{(.*?)\}), \S+\{(.*?)\}, (?:NULL|\S+\{(.*?)\}))");
  static const Regex comma(", ");
  std::vector<std::string> parts = sizes.groups_in(after_last("clEnqueueNDRangeKernel(", journal));
  if (parts.empty()) return {};
  parts.resize(4);
  return formatted("global {}, local {}{}", comma.with_matches_as(parts[2], "x"),
                   parts[3].empty() ? "chosen by the driver" : comma.with_matches_as(parts[3], "x"),
                   parts[1].empty() ? "" : ", offset " + parts[1]);
}

}  // namespace

void add_evidence(Result& trouble, WorkerProcess& process) {
  const std::string whole = process.journal(size_t{4} << 20);
  Diagnosis& diagnosis = trouble.diagnosis.edit();
  Cause& cause = diagnosis.cause;
  const bool is_cut_short = cause.symptom == Symptom::crash || cause.symptom == Symptom::hang;
  std::string journal = whole.substr(0, whole.find(case_end_marker));
  if (!is_cut_short) journal = narrowed_to_failed_thread(journal);
  trouble.output = process.take_output();
  std::vector<std::string> calls = calls_in(journal);
  calls.erase(calls.begin(), calls.end() - std::min(calls_shown, std::ssize(calls)));
  diagnosis.trace = join(calls, "\n");
  diagnosis.launch = launch_in(journal);

  if (trouble.status == Status::timeout && trimmed(whole).ends_with(offline_start_marker)) {
    trouble = {.status = Status::skip, .message = "the offline compiler did not finish in time"};
    return;
  }
  static const Regex full_disk("no space left on device|disk quota exceeded");
  if (trouble.status > Status::skip && !full_disk.groups_in(trouble.output + diagnosis.details).empty()) {
    trouble.status = Status::error;
    trouble.message = "the host's disk is full, and " + trouble.message;
  }

  if (!is_cut_short) return;
  const size_t subcase_start = journal.rfind(subcase_marker);
  if (journal.find(subcase_end_marker, subcase_start) == std::string::npos)
    diagnosis.subcase = after_last(subcase_marker, journal);
  diagnosis.rule.id = after_last(rule_marker, journal);
  static const Regex entry_point(R"((?-i)\b(cl[A-Z]\w+)\)?\()");
  if (const auto parts = entry_point.groups_in(calls.empty() ? "" : calls.back()); !parts.empty())
    cause.call = parts[1];
  if (cause.symptom == Symptom::hang) return;

  const std::vector<os::Frame> frames = os::backtrace_in(whole);
  for (const os::Frame& frame : frames) diagnosis.backtrace += describe(frame) + '\n';
  const bool is_null_call = !frames.empty() && frames[0].library.empty() && frames[0].offset == "0x0";
  cause.signature = is_null_call ? "a jump to address 0 in " + cause.call
                                 : signature_of_crash(trouble.output, frames, process.gave_up());
}

}  // namespace clvet::internal
