#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "harness/suite/axes.hpp"

namespace clvet {

class Fixture;
class KernelSource;

struct TestInfo {
  std::string name;
  std::string summary;
  /// A failure cites the first rule unless the case names another. If the first is advisory, the test only warns.
  std::vector<std::string_view> rules;
  Features needs{};
  Tier tier = Tier::quick;
  Build build{};
  /// Makes one test of each scalar type, as the Khronos CTS does for pipes: `pipe_readwrite_int`.
  bool test_per_scalar = false;
};

struct Case {
  std::string_view suite;
  const TestInfo* info;
  std::string test;
  std::string name;
  Traits traits;
  /// Empty for a case without kernels.
  std::function<void(KernelSource&)> write;
  std::function<void(Fixture&)> run;

  bool is_advisory() const;
};

/// Every case linked into this executable, by suite and then by test.
const std::vector<Case>& all_cases();
/// The tests that cite a rule, each family of `test_per_scalar` tests by its leading words.
std::vector<std::string> tests_of_rule(std::string_view rule);
const Case& case_named(const std::string& name);

/// In place of the function that writes source.
inline constexpr struct NoKernel {
} no_kernel;

namespace detail {

Case make_case(std::string_view suite, const TestInfo& info, const Traits& point);
void declare(std::function<std::vector<Case>()> make_cases);

template <size_t size>
struct SuiteName {
  // NOLINTNEXTLINE(google-explicit-constructor, modernize-avoid-c-arrays): a string literal as a template argument
  constexpr SuiteName(const char (&name)[size]) { std::copy_n(name, size, text); }
  char text[size]{};  // NOLINT(modernize-avoid-c-arrays)
};

/// Calls `function` with a point's values, or without them if it takes none.
template <class Function, class Target, class... Values>
void apply_values(const Function& function, Target& target, const std::tuple<Values...>& values) {
  if constexpr (std::is_invocable_v<Function, Target&, const Values&...>) {
    std::apply([&](const Values&... each) { function(target, each...); }, values);
  } else {
    function(target);
  }
}

}  // namespace detail

/// Declares a test. Define one at namespace scope, by its alias `Test`.
template <detail::SuiteName suite>
class SuiteTest {
 public:
  template <class Write, class Run, class... Values>
  SuiteTest(TestInfo info, Axis<Values...> axis, Write write, Run run) : info_(std::move(info)) {
    detail::declare([this, axis = std::move(axis), write, run] {
      std::vector<Case> cases;
      for (const Point<Values...>& point : axis) {
        Case& made = cases.emplace_back(detail::make_case(suite.text, info_, point.traits));
        if constexpr (!std::is_same_v<Write, NoKernel>) {
          made.write = [write, &point](KernelSource& out) { detail::apply_values(write, out, point.values); };
        }
        made.run = [run, &point](Fixture& fixture) { detail::apply_values(run, fixture, point.values); };
      }
      return cases;
    });
  }
  SuiteTest(const SuiteTest&) = delete;
  SuiteTest& operator=(const SuiteTest&) = delete;

 private:
  TestInfo info_;
};

#ifdef CLVET_SUITE
using Test = SuiteTest<CLVET_SUITE>;
#endif

}  // namespace clvet
