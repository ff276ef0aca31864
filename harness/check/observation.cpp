#include "harness/check/observation.hpp"

#include "harness/data/format.hpp"
#include "harness/files/cases.hpp"
#include "harness/files/comparison.hpp"
#include "harness/files/launch.hpp"
#include "harness/os/system.hpp"
#include "harness/run/worker.hpp"

namespace clvet::internal {

bool is_interrupted() { return os::interrupt_signal() != 0; }

std::vector<std::vector<Observation>> observe(TestFile file, const FoundDevice& device, const RunSettings& settings,
                                              const std::function<bool()>& cancelled) {
  for (FileTest& test : file.tests) {
    test = without_values(std::move(test));
    test.reports_outputs = true;
  }
  Worker worker(device, settings, cancelled);
  std::optional<Result> obstacle;
  std::vector<std::vector<Observation>> observations;
  const std::vector<Case> cases = cases_of(file);
  Cases remaining;
  for (const Case& each : cases) remaining.push_back(&each);
  for (const FileTest& test : file.tests) {
    std::vector<Observation>& runs = observations.emplace_back();
    try {
      if (!obstacle && !worker.has_program()) obstacle = worker.build(remaining);
    } catch (const DeviceLost& lost) {
      obstacle = Result{.status = Status::error, .message = lost.what()};
    }
    do {
      Result result = obstacle ? worker.blame(*remaining.front(), *obstacle) : worker.run(*remaining.front());
      Outputs outputs = outputs_in(test, result.notes);
      result.notes.clear();
      runs.push_back({std::move(result), std::move(outputs)});
    } while (runs.size() < settings.repeat && runs.back().has_ended());
    remaining.erase(remaining.begin());
  }
  return observations;
}

TestFile with_only(TestFile file, const FileTest& test) {
  file.tests = {test};
  return file;
}

TestFile unoptimised(TestFile file) {
  file.build_options = trimmed(file.build_options + " -cl-opt-disable");
  return file;
}

FileTest without_values(FileTest test) {
  for (Argument& output : test.outputs) {
    output.contents = Argument::Contents::unknown;
    output.lanes.clear();
  }
  test.expects_failure = false;
  return test;
}

FileTest expecting(FileTest test, const Outputs& outputs) {
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (test.outputs[i].contents == Argument::Contents::unknown) test.outputs[i].set_values(outputs[i]);
  }
  return test;
}

std::optional<Difference> first_miss(const FileTest& test, const Outputs& outputs) {
  for (size_t i = 0; i < outputs.size(); ++i) {
    const Argument& output = test.outputs[i];
    if (output.contents != Argument::Contents::listed) continue;
    if (const std::optional<Difference> difference = compare_with(output, outputs[i]))
      return Difference{formatted("argument {}: {}", output.index, difference->summary), difference->table};
  }
  return {};
}

std::optional<Difference> difference_of(const FileTest& test, const Outputs& one, const Outputs& other) {
  return first_miss(expecting(without_values(test), one), other);
}

}  // namespace clvet::internal
