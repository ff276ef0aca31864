#include "selftest/mutate/trials.hpp"

#include <cstdlib>

#include "harness/data/printable.hpp"
#include "harness/data/text.hpp"
#include "harness/data/text_file.hpp"
#include "harness/result/results_file.hpp"

namespace clvet::internal {
namespace {

constexpr int ample_seconds = 60;
constexpr int hang_seconds = 4;

bool shows(const Result& result, layer::Symptom symptom) {
  const Cause& cause = result.diagnosis->cause;
  if (symptom == layer::Symptom::refused_build) return cause.symptom == Symptom::refused_build;
  // No other fault is meant to stop a valid program from building, so that is a mistake in its prelude.
  const bool is_refused = cause.symptom == Symptom::refused_build && cause.code == "CL_BUILD_PROGRAM_FAILURE";
  if (is_refused || (cause.phase == Phase::build && result.status != Status::fail)) return false;
  if (symptom == layer::Symptom::hang) return result.status == Status::timeout;
  // An advisory test warns of anything, a crash too.
  const bool is_warning =
      result.status == Status::warn && cause.symptom != Symptom::crash && cause.symptom != Symptom::hang;
  return is_warning || result.status == Status::fail;
}

}  // namespace

Trials::Trials() {
  std::string name = std::filesystem::temp_directory_path() / "clvet-mutate-XXXXXX";
  folder_ = mkdtemp(name.data());
  // What a baseline lists is not shrunk or run again.
  write_file(folder_ / "anything.txt", "*,Timeout\n");
}

Trials::~Trials() { std::filesystem::remove_all(folder_); }

std::vector<Result> Trials::run(const layer::Host& host, const std::string& behaviours, const Cases& cases,
                                int timeout) {
  if (cases.empty()) return {};
  const std::string output = std::to_string(runs_++);
  std::string command = concat(
      "cd ", shell_word(folder_.string()), " && XDG_CACHE_HOME=$PWD OPENCL_LAYERS=", shell_word(CLVET_LAYER),
      " CLVET_LAYER=", shell_word(behaviours), ' ', shell_word(CLVET_BIN_DIR "/clvet"), " run --icd ",
      shell_word(concat(CLVET_SOURCE_DIR "/.drivers/", host.driver, ".icd")), " --compilation-mode ", host.route,
      " --baseline anything.txt --allow-fixed --strict --timeout ", timeout, " --output ", output);
  for (const Case* each : cases) command += ' ' + each->name;
  write_file(folder_ / (output + ".sh"), concat(command, " >", output, ".log 2>&1"));
  if (std::system(concat("sh ", shell_word((folder_ / (output + ".sh")).string())).c_str()) != 0 &&
      !std::filesystem::exists(folder_ / output / "results.csv")) {
    throw std::runtime_error(concat("the run under '", behaviours, "' failed:\n",
                                    read_file(folder_ / (output + ".log"), size_t{1} << 26)));
  }
  const std::deque<Result> results = read_results(folder_ / output).results;
  return {results.begin(), results.end()};
}

Cases Trials::sound(const layer::Host& host, const Cases& cases) {
  const auto key = [&](const std::string& name) {
    return concat(host.driver, ' ', host.sound, ' ', host.route, ' ', name);
  };
  std::unique_lock lock(mutex_);
  Cases untried = cases;
  std::erase_if(untried, [&](const Case* each) { return passes_.contains(key(each->name)); });
  lock.unlock();
  const std::vector<Result> results = run(host, host.sound, untried, ample_seconds);
  lock.lock();
  // A case whose work-items never raced has still found nothing wrong, and a fault can make it fail.
  for (const Result& result : results)
    passes_[key(result.name)] = result.status == Status::pass || result.lacks_evidence;
  Cases passing = cases;
  std::erase_if(passing, [&](const Case* each) { return !passes_[key(each->name)]; });
  return passing;
}

std::vector<Result> Trials::catches(const layer::Fault& fault, const Cases& cases) {
  const int timeout = fault.symptom == layer::Symptom::hang ? hang_seconds : ample_seconds / 3;
  const Cases passing = sound(fault.host, cases);
  std::vector<Result> results = run(fault.host, fault.name, passing, timeout);
  // A test's name selects all its cases, and one of them may have that name too.
  std::erase_if(results, [&](const Result& result) {
    return !shows(result, fault.symptom) || std::count(passing.begin(), passing.end(), find_case(result.name)) == 0;
  });
  return results;
}

}  // namespace clvet::internal
