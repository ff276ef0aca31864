#include "harness/run/worker.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "harness/data/format.hpp"
#include "harness/data/printable.hpp"
#include "harness/data/text.hpp"
#include "harness/data/text_file.hpp"
#include "harness/files/cases.hpp"
#include "harness/run/blame.hpp"
#include "harness/run/evidence.hpp"
#include "harness/run/executor.hpp"
#include "harness/run/worker_process.hpp"

namespace clvet::internal {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) { return os::Seconds(Clock::now() - start).count(); }

}  // namespace

Worker::Worker(const FoundDevice& device, const RunSettings& settings, std::function<bool()> cancelled)
    : device_(device), settings_(settings), cancelled_(std::move(cancelled)) {
  // The user's options may hold a relative path.
  if (settings.duration.count() > 0 && settings.build_options.empty() && !settings.in_process)
    folder_ = std::make_unique<os::ScratchFolder>(std::filesystem::temp_directory_path());
}

Worker::~Worker() = default;

bool Worker::has_program() const { return built_ && process_ && process_->usable(); }

void Worker::ensure_process() {
  if (process_ && process_->usable()) return;
  // A GPU that is being reset after a hang is back within moments.
  for (int attempts_left = 3;; std::this_thread::sleep_for(std::chrono::seconds(1))) {
    process_.reset();
    may_be_damaged_ = false;
    process_ = std::make_unique<WorkerProcess>(device_.driver, settings_.in_process, cancelled_);
    const Answer answer = process_->ask({{"do", "open"},
                                         {"device", device_.index},
                                         {"siblings", device_.siblings},
                                         {"name", device_.identity.name},
                                         {"folder", folder_ ? (*folder_ / "").string() : ""},
                                         {"seed", settings_.seed},
                                         {"elements", settings_.elements},
                                         {"build_options", settings_.build_options},
                                         {"compilation", settings_.compilation}},
                                        std::max(settings_.timeout, os::Seconds(10)));
    if (!answer.trouble) break;
    if (--attempts_left == 0) throw DeviceLost("The device cannot be opened: " + answer.trouble->message);
  }
  process_->take_output();
}

void Worker::release(bool with_context) {
  if (!process_ || !process_->usable()) return;
  const os::Seconds limit = std::max(settings_.timeout, os::Seconds(10));
  std::optional<Result> trouble = process_->ask({{"do", "release"}, {"context", with_context}}, limit).trouble;
  // A driver that hangs at every exit is waited for only once.
  if (!trouble && with_context && !exit_trouble_) trouble = process_->finish(limit);
  if (!trouble || exit_trouble_ || may_be_damaged_) return;
  add_evidence(*trouble, *process_);
  trouble->diagnosis.edit().batch = batch_;
  exit_trouble_ = blamed_on_exit(*trouble);
}

void Worker::finish() {
  release(true);
  process_.reset();
}

/// It grows with the batch: a compiler that is only slow is not wrong.
os::Seconds Worker::build_limit() const { return settings_.timeout * (2 + batch_.size() / 8); }

std::optional<Result> Worker::write(const Cases& cases) {
  built_ = false;
  const TestInfo* const isolated_test = cases.at(0)->traits.build.isolated ? cases[0]->info : nullptr;
  const TestInfo* const last_isolated_test = std::exchange(isolated_test_, isolated_test);
  if (last_isolated_test != nullptr && (last_isolated_test != isolated_test || cases[0]->traits.build.alone)) {
    finish();
  } else {
    release(false);
  }
  ensure_process();
  batch_.clear();
  for (const Case* each : cases) batch_.push_back(each->name);

  const bool is_of_file = file_of(*cases[0]) != nullptr;
  const Answer answer = process_->ask(
      is_of_file ? Json{{"do", "write"}, {"file", packed(cases)}} : Json{{"do", "write"}, {"cases", batch_}},
      build_limit());
  if (!answer.trouble) {
    sources_.clear();
    options_ = answer.reply.at("options");
    for (size_t i = 0; i < cases.size(); ++i) {
      const std::string& source =
          is_of_file ? file_of(*cases[i])->source : sources_[batch_[i]] = answer.reply.at("sources").at(i);
      if (settings_.dump.empty() || source.empty()) continue;
      write_file(settings_.dump / (batch_[i] + ".cl"),
                 formatted("// Build options: {}\n{}", printable_line(options_), source));
    }
  }
  return answer.trouble;
}

std::optional<Result> Worker::build(const Cases& cases) {
  Answer answer{.trouble = write(cases)};
  const Clock::time_point start = Clock::now();
  module_.clear();
  if (!answer.trouble && settings_.compilation.is_offline()) {
    answer = process_->ask({{"do", "translate"}}, build_limit());
    if (!answer.trouble) module_ = answer.reply.at("module").get<std::string>();
  }
  if (!answer.trouble) answer = process_->ask({{"do", "build"}}, build_limit());
  build_seconds_ = seconds_since(start);
  built_ = !answer.trouble;
  if (built_) {
    process_->take_output();
    return {};
  }
  add_batch_evidence(*answer.trouble);
  answer.trouble->diagnosis.edit().cause.phase = Phase::build;
  answer.trouble->seconds = build_seconds_;
  if (answer.trouble->status > Status::fail) answer.trouble->message += ", while building";
  return answer.trouble;
}

Result Worker::run(const Case& test_case, const std::optional<std::string>& recorded_subcase) {
  const Clock::time_point start = Clock::now();
  Json request{{"do", "run"}, {"case", test_case.name}};
  if (recorded_subcase) request["subcase"] = *recorded_subcase;
  const Answer answer = process_->ask(request, settings_.timeout);
  Result result = answer.trouble.value_or(Result{.status = Status::pass});
  result.seconds = seconds_since(start) + build_seconds_ / static_cast<double>(batch_.size());
  if (answer.trouble) {
    add_batch_evidence(result);
    may_be_damaged_ |= isolated_test_ != nullptr && result.status > Status::skip;
    return blame(test_case, result);
  }
  result.output = process_->take_output();
  result.notes = answer.reply.at("notes");
  answer.reply.at("counts").get_to(result.counts);
  return result_for(test_case, result);
}

Result Worker::run_alone(const Case& test_case) {
  const std::optional<Result> failed_build = build({&test_case});
  return failed_build ? blame(test_case, *failed_build) : run(test_case);
}

Recording Worker::record(const Case& test_case, const std::string& subcase) {
  constexpr size_t most_bytes = size_t{64} << 20;
  process_.reset();
  const std::optional<Result> failed_build = build({&test_case});
  Recording recording{.building = process_->journal(most_bytes)};
  recording.result = failed_build ? blame(test_case, *failed_build) : run(test_case, subcase);
  const TestFile* const file = file_of(test_case);
  recording.result.diagnosis.edit().source = file != nullptr ? file->source : sources_[test_case.name];
  recording.module = module_;
  if (failed_build) return recording;
  recording.running = process_->journal(most_bytes);
  recording.data = process_->data(most_bytes);
  if (std::max(recording.running.size(), recording.data.size()) == most_bytes)
    recording.obstacle = "its data is over 64 MiB.";
  return recording;
}

void Worker::add_batch_evidence(Result& trouble) {
  add_evidence(trouble, *process_);
  if (batch_.size() > 1) trouble.diagnosis.edit().batch = batch_;
}

Result Worker::blame(const Case& test_case, Result trouble) const {
  if (trouble.status == Status::skip) {
    return result_for(test_case, {.status = Status::skip,
                                  .seconds = trouble.seconds,
                                  .message = trouble.message,
                                  .notes = trouble.notes,
                                  .counts = trouble.counts,
                                  .lacks_evidence = trouble.lacks_evidence,
                                  .lacks_overlap = trouble.lacks_overlap});
  }
  if (const auto source = sources_.find(test_case.name); source != sources_.end())
    trouble.diagnosis.edit().source = source->second;
  if (const TestFile* const file = file_of(test_case)) {
    trouble.diagnosis.edit().source = file->source;
    trouble.notes.emplace(file_note, file->path);
  }
  trouble.diagnosis.edit().build_options = options_;
  return blamed(test_case, std::move(trouble));
}

}  // namespace clvet::internal
