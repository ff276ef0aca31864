#include "harness/files/cases.hpp"

#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>

#include "harness/files/launch.hpp"
#include "harness/files/names.hpp"
#include "harness/suite/rules.hpp"

namespace clvet {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Range, global, local, offset)

namespace internal {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tolerance, absolute, ulp)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Argument, line, index, kind, type_name, count, contents, lanes, tolerance,
                                   image_width, constants)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileTest, line, name, label, kernel, range, expects_failure, inputs, outputs,
                                   reports_outputs, has_guard_zones)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Conditions, oldest_language, newest_language, platform_pattern, device_pattern,
                                   platform_extensions, device_extensions, needs_images)
// Without its tests.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TestFile, name, conditions, build_options, expects_build_failure, source, binary,
                                   kernel)

namespace {

constexpr std::string_view results_rule = "file.results";
constexpr std::string_view refusal_rule = "file.build-fails";

const SuiteDeclaration suite{{.name = file_suite, .first_words = {"file"}}};

/// They are no rules of OpenCL, so only a run of test files has them.
void add_rules() {
  static const Rules rules{
      rule_on(
          RuleSubject::building,
          {results_rule, Strength::derived, "API: Executing Kernels",
           "The kernel of a test file builds, runs, stays inside its buffers and gives the values that the file "
           "lists. This holds only if the file is right."}),
      {refusal_rule, Strength::derived, "API: Building Program Executables",
       "A program does not build if its test file says so. This holds only if the file is right."}};
}

Features needs_of(const FileTest& test) {
  const auto is_for_images = [](const Argument& each) {
    return each.kind == Argument::Kind::image || each.kind == Argument::Kind::sampler;
  };
  const bool uses_images =
      std::ranges::any_of(test.inputs, is_for_images) || std::ranges::any_of(test.outputs, is_for_images);
  return uses_images ? Features{Feature::images} : Features{};
}

struct Shared {
  TestFile file;
  TestInfo info;
};

struct RunFileTest {
  std::shared_ptr<const Shared> shared;
  /// Null for a file without tests.
  const FileTest* test;

  void operator()(Fixture& fx) const {
    test != nullptr ? run_test(fx, shared->file, *test) : run_build_test(fx, shared->file);
  }
};

}  // namespace

std::vector<Case> cases_of(TestFile file) {
  add_rules();
  TestInfo info{.name = file.name,
                .summary = "The tests of a file.",
                .rules = {file.expects_build_failure ? refusal_rule : results_rule}};
  const auto shared = std::make_shared<const Shared>(Shared{std::move(file), std::move(info)});
  std::vector<Case> cases;
  const auto add = [&](const std::string& label, const FileTest* test) {
    Case& made = cases.emplace_back(Case{file_suite, &shared->info, shared->info.name,
                                         shared->info.name + std::string(name_separator) + label});
    if (test != nullptr) made.traits = {.needs = needs_of(*test), .concern = test->kernel};
    // The source is the file's, and is not written case by case. This only says that there is some.
    if (shared->file.binary.empty()) made.write = [](KernelSource& /*out*/) {};
    made.run = RunFileTest{shared, test};
  };
  for (const FileTest& test : shared->file.tests) add(test.label, &test);
  if (cases.empty()) add(shared->file.refusal.empty() ? "build" : "unreadable", nullptr);
  return cases;
}

const TestFile* file_of(const Case& test_case) {
  const auto* const run = test_case.run.target<RunFileTest>();
  return run == nullptr ? nullptr : &run->shared->file;
}

std::string packed(const Cases& cases) {
  nlohmann::json json = *file_of(*cases.at(0));
  nlohmann::json& tests = json["tests"] = nlohmann::json::array();
  for (const Case* each : cases) {
    if (const FileTest* test = each->run.target<RunFileTest>()->test) tests.push_back(*test);
  }
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::vector<Case> unpacked(const std::string& text) {
  const nlohmann::json json = nlohmann::json::parse(text);
  TestFile file = json;
  json.at("tests").get_to(file.tests);
  return cases_of(std::move(file));
}

}  // namespace internal
}  // namespace clvet
