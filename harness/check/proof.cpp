#include "harness/check/proof.hpp"

#include "harness/check/header_text.hpp"
#include "harness/data/format.hpp"
#include "harness/data/hash.hpp"
#include "harness/data/printable.hpp"
#include "harness/data/text_file.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/files/cases.hpp"
#include "harness/os/host.hpp"
#include "harness/repro/reproducer.hpp"
#include "harness/run/worker.hpp"

namespace clvet::internal {
namespace {

namespace fs = std::filesystem;

/// The options that check the accused again, with its witness.
std::string options_for(const Judgement& judgement, const Trial& accused, const RunSettings& settings) {
  std::string options = "--icd " + shell_word(accused.device->driver.file);
  if (judgement.witness != nullptr && judgement.witness->driver.file != accused.device->driver.file)
    options += " --icd " + shell_word(judgement.witness->driver.file);
  return settings.seed == RunSettings::default_seed ? options : formatted("{} --seed {}", options, settings.seed);
}

}  // namespace

bool write_proof(const fs::path& folder, const TestFile& file, const Judgement& judgement, const Trial& accused,
                 RunSettings settings) {
  // A driver that is only slow, as when it compiles at the launch, is not wrong.
  if (accused.cause.symptom == Symptom::hang) settings.timeout = std::max(3 * settings.timeout, os::Seconds(30));
  TestFile single = with_only(file, judgement.expected);
  single.source = trimmed(single.source) + '\n';
  const std::vector<Case> cases = cases_of(accused.is_optimised ? single : unoptimised(single));
  const FoundDevice& device = *accused.device;
  const Recording recording = Worker(device, settings, is_interrupted).record(cases[0], "");
  Result failure = recording.result;
  if (failure.diagnosis->cause.symptom != accused.cause.symptom) {
    if (accused.cause.symptom == Symptom::crash || accused.cause.symptom == Symptom::hang) return false;
    failure = Worker(device, settings, is_interrupted)
                  .blame(cases[0], {.status = Status::fail,
                                    .message = accused.summary,
                                    .diagnosis = Diagnosis{.cause = accused.cause, .details = accused.details}});
  }
  failure.diagnosis.edit().replay =
      formatted("{} {} {}", settings.command, options_for(judgement, accused, settings), shell_word(file.path));
  write_reproducer(folder, failure, recording,
                   {.clvet = CLVET_VERSION,
                    .device = device.identity,
                    .driver_library = device.driver.loaded_file,
                    .date = os::date_now(),
                    .system = os::operating_system()},
                   "", settings.timeout.count());
  const size_t most_bytes = size_t{16} << 20;
  write_file(folder / "README.md",
             read_file(folder / "README.md", most_bytes) +
                 "\n## Why the kernel is not to blame\n\nOclgrind gives the expected values, in two orders of the "
                 "work-items. It finds no race, no divergent barrier, no access out of bounds and no uninitialised "
                 "value.\n");
  return true;
}

std::string accusation(const Trial& accused) {
  return stable_hash(formatted("{} {} {} {}", accused.device->driver.loaded_file, accused.device->index,
                               name_of(accused.cause.symptom), accused.cause.signature));
}

void require_reducer() {
  if (!os::find_program("cvise")) throw UsageError("--reduce needs C-Vise on the PATH (in Debian, cvise)");
}

Reduction reduce(const TestFile& file, const Judgement& judgement, const FoundDevice& referee,
                 const RunSettings& settings, os::Seconds limit, size_t jobs) {
  // A candidate with an endless loop costs a whole time limit.
  const bool is_of_hang = judgement.accused.at(0).cause.symptom == Symptom::hang;
  const double step_seconds = is_of_hang ? settings.timeout.count() : std::min(settings.timeout.count(), 10.0);
  const os::ScratchFolder scratch(fs::temp_directory_path());
  const Trial& accused = judgement.accused.at(0);
  const std::string source = trimmed(SourceText(file).text()) + '\n';
  write_file(scratch / "test.cl", header_text(with_only(file, judgement.expected)) + source);
  write_file(scratch / "kernel.cl", source);
  write_file(
      scratch / "interesting",
      formatted("#!/bin/sh\n{} check {} {} --oclgrind {} --repeat {} --timeout {} --reduction-step kernel.cl | "
                "grep -qx {}\n",
                shell_word(fs::read_symlink("/proc/self/exe").string()), shell_word((scratch / "test.cl").string()),
                options_for(judgement, accused, settings), shell_word(referee.driver.file), settings.repeat,
                step_seconds, accusation(accused)));
  fs::permissions(scratch / "interesting", fs::perms::owner_all);
  fs::create_directory(scratch / "tmp");
  // C-Vise replaces its file only with an interesting one, so it may be stopped at any time.
  const std::optional<std::string> failure =
      os::run_program({os::find_program("env").value_or("env"), "-C", scratch / "",
                       "TMPDIR=" + (scratch / "tmp").string(), "timeout", "--foreground", "--signal=INT",
                       "--kill-after=20", formatted("{}", limit.count()), "cvise", "--tidy", "--skip-key-off",
                       "--pass-group", "opencl-120", "--n", std::to_string(jobs), "./interesting", "kernel.cl"},
                      scratch / "log");
  const bool has_run_out = failure && (failure->ends_with(" 124") || failure->ends_with(" 137"));
  const std::string reduced = read_file(scratch / "kernel.cl", file_limit::file_bytes);
  if (!has_run_out && reduced == source)
    throw std::runtime_error("C-Vise could not reduce the kernel:\n" +
                             abridged(read_file(scratch / "log", file_limit::file_bytes), 1000));
  return {reduced, has_run_out};
}

}  // namespace clvet::internal
