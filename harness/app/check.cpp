#include "harness/app/check.hpp"

#include <algorithm>
#include <future>
#include <iostream>
#include <random>

#include "harness/app/devices.hpp"
#include "harness/app/jobs.hpp"
#include "harness/check/account.hpp"
#include "harness/check/header_text.hpp"
#include "harness/check/proof.hpp"
#include "harness/data/format.hpp"
#include "harness/data/hash.hpp"
#include "harness/data/printable.hpp"
#include "harness/data/text_file.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/files/cases.hpp"
#include "harness/files/reader.hpp"
#include "harness/os/system.hpp"
#include "harness/result/describe.hpp"
#include "harness/run/worker_process.hpp"

namespace clvet::internal {
namespace {

namespace fs = std::filesystem;
using Kind = Judgement::Kind;

size_t lines_in(const std::string& source) {
  return static_cast<size_t>(
      std::ranges::count_if(split(source, '\n'), [](const std::string& line) { return !trimmed(line).empty(); }));
}

TestFile file_to_check(const CheckOptions& options) {
  TestFile file = read_test_file(options.file, UnknownOutputs::allowed);
  if (!file.binary.empty() || file.expects_build_failure)
    throw UsageError(
        formatted("{}: expected the source of a kernel that is meant to build", options.file.string()));
  if (!options.reduction_step.empty()) file.source = read_file(options.reduction_step, file_limit::source_bytes);
  // Random inputs depend on a case's name, and must stay the same in a copy of the file or of one test.
  file.name = "file_check";
  for (FileTest& test : file.tests) {
    if (test.expects_failure) test = without_values(test);
    const std::string launch = header_text({.tests = {test}});
    test.label = concat(test.kernel, '_', stable_hash(launch).substr(0, 8));
  }
  return file;
}

class Check {
 public:
  Check(const CheckOptions& options, TestFile file) : options_(options), file_(std::move(file)) {
    // Most steps of a reduction end with the referee, and so load no driver.
    if (options.reduction_step.empty()) find_devices();
    if (const std::optional<FoundDevice> oclgrind = find_oclgrind(options.oclgrind, devices_))
      referee_.emplace(file_, *oclgrind, options.settings);
    std::erase_if(devices_, is_oclgrind);
  }

  int run() {
    for (const FileTest& test : file_.tests) opinions_.push_back(referee_ ? referee_->opinion_on(test) : Opinion{});
    if (!options_.reduction_step.empty()) return answer_reducer();
    const std::vector<std::vector<Trial>> trials = try_devices();
    std::map<Kind, size_t> counts;
    for (size_t i = 0; i < file_.tests.size(); ++i) ++counts[conclude(i, trials[i])];
    if (file_.tests.size() > 1) {
      std::cout << formatted("Of {} tests:\n", file_.tests.size());
      for (const auto& [kind, count] : counts) std::cout << formatted("{:>5}  {}", count, verdict_line(kind));
    }
    return counts[Kind::sound] == file_.tests.size() ? 0 : 1;
  }

 private:
  void find_devices() {
    DeviceChoice choice = choose_devices({.icds = options_.icds, .all_devices = true}, RunSettings().timeout);
    devices_ = std::move(choice.devices);
    if (!options_.icds.empty()) absent_ = choice.problems;
    for (const std::string& problem : choice.problems) std::cerr << "clvet: " << printable_line(problem) << '\n';
  }

  /// By test.
  std::vector<std::vector<Trial>> try_devices() const {
    RunSettings settings = options_.settings;
    // A faulty kernel may well hang, and what the devices make of it only illustrates the fault.
    if (std::ranges::none_of(opinions_, [](const Opinion& each) { return each.faults.empty(); }))
      settings.timeout = std::min(settings.timeout, os::Seconds(10));
    cases_of({});
    const auto try_device = [&](const FoundDevice& device) {
      return std::array{observe(file_, device, settings), observe(unoptimised(file_), device, settings)};
    };
    std::vector<std::future<decltype(try_device(devices_[0]))>> running;
    for (const FoundDevice& device : devices_)
      running.push_back(std::async(std::launch::async, try_device, device));
    std::vector<std::vector<Trial>> trials(file_.tests.size());
    for (size_t device = 0; device < devices_.size(); ++device) {
      const auto [optimised, plain] = running[device].get();
      for (size_t i = 0; i < trials.size(); ++i)
        trials[i].insert(trials[i].end(),
                         {{&devices_[device], true, optimised[i]}, {&devices_[device], false, plain[i]}});
    }
    return trials;
  }

  Judgement judge_test(size_t index, const std::vector<Trial>& trials) const {
    return judge(file_, file_.tests[index], referee_ ? &*referee_ : nullptr, opinions_[index], trials, absent_);
  }

  int answer_reducer() {
    const Opinion& opinion = opinions_.at(0);
    if (!opinion.has_checked_arithmetic || !opinion.faults.empty() || !opinion.reservations.empty() ||
        !opinion.latitude.empty())
      return 1;
    find_devices();
    for (const Trial& accused : judge_test(0, try_devices()[0]).accused) std::cout << accusation(accused) << '\n';
    return 0;
  }

  Kind conclude(size_t index, const std::vector<Trial>& trials) {
    const FileTest& test = file_.tests[index];
    Judgement judgement = judge_test(index, trials);
    if (judgement.kind == Kind::misfit) {
      throw UsageError(formatted("{}:{}: the test does not fit the kernel {}. On every device, {}",
                                 options_.file.string(), test.line, test.kernel, judgement.reasons.at(0)));
    }
    std::vector<fs::path> folders;
    std::erase_if(judgement.accused, [&](const Trial& accused) {
      const std::string name =
          formatted("test{}-{}", index + 1,
                    folder_name(static_cast<size_t>(accused.device - devices_.data()), accused.device->identity));
      fs::path folder = output() / name;
      for (size_t number = 2; fs::exists(folder); ++number) folder = output() / concat(name, '.', number);
      const bool is_confirmed = write_proof(folder, file_, judgement, accused, options_.settings);
      if (is_confirmed) folders.push_back(folder);
      return !is_confirmed;
    });
    if (judgement.kind == Kind::driver_at_fault && folders.empty()) {
      judgement.kind = Kind::undecided;
      judgement.reasons = {"A crash or a hang did not come again, so the host may have caused it."};
    }
    std::cout << printable_line(formatted("{}:{}: {}", options_.file.string(), test.line,
                                          test.name.empty() ? test.kernel : test.name))
              << '\n'
              << account_of(judgement, opinions_[index]);
    for (const fs::path& folder : folders)
      std::cout << "  The reproducer and the bug report are in " << printable_line(folder.string()) << '\n';
    if (options_.reduces) shrink(judgement, folders);
    if (file_.tests.size() > 1) std::cout << '\n';
    return judgement.kind;
  }

  void shrink(const Judgement& judgement, const std::vector<fs::path>& folders) const {
    if (folders.empty()) {
      std::cout << "  It is not reduced, which needs a driver at fault.\n";
      return;
    }
    // Listed values say nothing of a smaller kernel.
    if (judgement.witness == nullptr && judgement.accused.at(0).cause.symptom == Symptom::wrong_data) {
      std::cout << "  It is not reduced, which needs a device or a build that agrees with Oclgrind.\n";
      return;
    }
    std::cout << formatted("  Reducing it, for up to {} s.\n", options_.reduce_time.count()) << std::flush;
    const auto start = std::chrono::steady_clock::now();
    const Reduction reduction = reduce(file_, judgement, referee_->device(), options_.settings,
                                       options_.reduce_time, default_jobs(os::resources()));
    const fs::path path = folders[0] / "reduced.cl";
    write_file(path, header_text(with_only(file_, judgement.expected)) + '\n' + reduction.source);
    std::cout << formatted(
        "  From {} to {} in {:.0f} s{}: {}\n", counted(lines_in(file_.source), "line"), lines_in(reduction.source),
        os::Seconds(std::chrono::steady_clock::now() - start).count(),
        reduction.has_run_out_of_time ? ", when the time ran out" : "", printable_line(path.string()));
  }

  /// Without `--output`, a folder is made when it is first needed.
  const fs::path& output() {
    while (output_.empty()) {
      const fs::path folder = fs::temp_directory_path() / formatted("clvet-check-{:08x}", std::random_device()());
      if (fs::create_directory(folder)) output_ = folder;
    }
    return output_;
  }

  const CheckOptions& options_;
  TestFile file_;
  fs::path output_ = options_.output;
  std::vector<FoundDevice> devices_;
  std::vector<std::string> absent_;
  std::optional<Referee> referee_;
  /// By test.
  std::vector<Opinion> opinions_;
};

}  // namespace

int execute(const CheckOptions& options) {
  TestFile file = file_to_check(options);
  if (file.tests.empty()) {
    file.tests = tests_to_start_from(file);
    std::cout << header_text(file) << std::flush;
    throw UsageError(
        formatted("{} has no test yet. Put this header at its top, and change its sizes and values to "
                  "those that your program uses.",
                  options.file.string()));
  }
  if (options.reduces) require_reducer();
  if (!options.output.empty()) require_writable(options.output, "reproducers");
  os::catch_interrupts();
  try {
    return Check(options, std::move(file)).run();
  } catch (const Cancelled&) {
    throw std::runtime_error("interrupted, with no verdict");
  }
}

}  // namespace clvet::internal
