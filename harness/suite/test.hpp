#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <optional>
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
  std::function<void(KernelSource&)> write{};
  std::function<void(Fixture&)> run{};

  // Only a generated case has the rest.
  /// The case of the same test with another number.
  std::function<Case(size_t)> numbered{};
  /// A smaller version, for indices from 0 until there is none.
  std::function<std::optional<Case>(size_t)> candidate{};
  /// Whether a candidate is still a fair test.
  std::function<bool()> is_valid{};

  bool is_advisory() const;
};

/// In place of the function that writes source.
inline constexpr struct NoKernel {
} no_kernel;

/// In place of an axis: a test with a case for every number. `Value` has `bool is_valid()` and
/// `std::optional<Value> candidate(size_t index)`, by which a failing case is shrunk.
template <class Value>
struct Numbered {
  Point<Value> (*point)(size_t number);
  /// How many cases each tier has.
  std::array<size_t, 3> counts;
};

namespace detail {

Case make_case(std::string_view suite, const TestInfo& info, const Traits& point);
void declare_numbered(std::string_view suite, const TestInfo& info, size_t count, std::function<Case(size_t)> make);

template <size_t size>
struct SuiteName {
  // NOLINTNEXTLINE(google-explicit-constructor): a string literal as a template argument
  constexpr SuiteName(const char (&name)[size]) { std::copy_n(name, size, text); }
  char text[size]{};
};

/// A function of `Target` alone, which passes the values on if `function` takes them.
template <class Target, class Function, class... Values>
std::function<void(Target&)> with_values(const Function& function, const std::tuple<Values...>& values) {
  if constexpr (std::is_same_v<Function, NoKernel>) {
    return {};
  } else if constexpr (std::is_invocable_v<Function, Target&, const Values&...>) {
    return [function, values](Target& target) {
      std::apply([&](const Values&... each) { function(target, each...); }, values);
    };
  } else {
    return function;
  }
}

/// The cases of one test. Only this much is compiled for each test: listing them is the harness's work.
class Points {
 public:
  virtual ~Points() = default;
  virtual size_t size() const = 0;
  virtual const Traits& traits(size_t index) const = 0;
  virtual void write(KernelSource& out, size_t index) const = 0;
  virtual void run(Fixture& fixture, size_t index) const = 0;
};

void declare(std::string_view suite, const TestInfo& info, const Points& points, bool has_kernel);

template <class Write, class Run, class... Values>
class PointsOf final : public Points {
 public:
  PointsOf(Axis<Values...>&& axis, const Write& writer, const Run& runner)
      : axis_(std::move(axis)), write_(writer), run_(runner) {}

  size_t size() const override { return axis_.size(); }
  const Traits& traits(size_t index) const override { return axis_[index].traits; }
  void write(KernelSource& out, size_t index) const override { call(write_, out, index, Indices()); }
  void run(Fixture& fixture, size_t index) const override { call(run_, fixture, index, Indices()); }

 private:
  using Indices = std::index_sequence_for<Values...>;

  template <class Function, class Target, size_t... each>
  void call([[maybe_unused]] const Function& function, [[maybe_unused]] Target& target,
            [[maybe_unused]] size_t index, std::index_sequence<each...> /*indices*/) const {
    if constexpr (std::is_invocable_v<Function, Target&, const Values&...>) {
      function(target, std::get<each>(axis_[index].values)...);
    } else if constexpr (!std::is_same_v<Function, NoKernel>) {
      function(target);
    }
  }

  Axis<Values...> axis_;
  Write write_;
  Run run_;
};

template <class Write, class Run, class Value>
Case shrinkable(Case made, Write write, Run run, const Value& value) {
  made.write = with_values<KernelSource>(write, std::tuple(value));
  made.run = with_values<Fixture>(run, std::tuple(value));
  made.is_valid = [value] { return value.is_valid(); };
  made.candidate = [bare = Case{made.suite, made.info, made.test, made.name, made.traits}, write, run,
                    value](size_t index) {
    const std::optional<Value> smaller = value.candidate(index);
    return smaller ? std::optional(shrinkable(bare, write, run, *smaller)) : std::nullopt;
  };
  return made;
}

}  // namespace detail

/// Declares a test. Define one at namespace scope, by its alias `Test`.
template <detail::SuiteName suite>
class SuiteTest {
 public:
  template <class Write, class Run, class... Values>
  SuiteTest(TestInfo info, Axis<Values...> axis, Write write, Run run)
      : info_(std::move(info)), points_(new detail::PointsOf<Write, Run, Values...>(std::move(axis), write, run)) {
    detail::declare(suite.text, info_, *points_, !std::is_same_v<Write, NoKernel>);
  }

  template <class Write, class Run, class Value>
  SuiteTest(TestInfo info, Numbered<Value> family, Write write, Run run) : info_(std::move(info)) {
    const auto make = [this, family, write, run](size_t number) {
      Point<Value> point = family.point(number);
      point.traits.suffix = std::to_string(number);
      point.traits.tier = number < family.counts[0]   ? Tier::quick
                          : number < family.counts[1] ? Tier::standard
                                                      : Tier::deep;
      return detail::shrinkable(detail::make_case(suite.text, info_, point.traits), write, run,
                                std::get<0>(point.values));
    };
    detail::declare_numbered(suite.text, info_, family.counts[2], make);
  }

  SuiteTest(const SuiteTest&) = delete;
  SuiteTest& operator=(const SuiteTest&) = delete;

 private:
  TestInfo info_;
  /// Never destroyed, so that a process exits quickly.
  const detail::Points* points_ = nullptr;
};

}  // namespace clvet
