#pragma once

#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>

#include "harness/data/compare.hpp"
#include "harness/data/text.hpp"
#include "harness/suite/axes.hpp"
#include "harness/suite/workbench.hpp"

namespace clvet {

/// The driver did something wrong.
struct Mismatch : std::runtime_error {
  explicit Mismatch(const std::string& message, std::string table = {}, bool out_of_bounds = false)
      : std::runtime_error(message), details(std::move(table)), wrote_out_of_bounds(out_of_bounds) {}

  std::string details;
  /// The process's own memory may be damaged too.
  bool wrote_out_of_bounds;

  /// What was wrong: the contents of memory, the code that a call returned, a single value such as the answer to a
  /// query, or a condition that only the host's own logic knows.
  enum class Kind { data, code, value, condition };
  Kind kind = Kind::data;
  /// What the check calls the thing that it looked at.
  std::string subject{};
  /// For a wrong code: the call, what it returned, and whether it had to succeed.
  std::string call{};
  cl_int code = CL_SUCCESS;
  bool had_to_succeed = false;
};

struct CaseSettings {
  /// Already particular to the case.
  uint64_t seed;
  size_t elements;
  /// Unless it is empty, only the subcase with this label runs.
  std::string only_subcase{};
};

namespace internal {
/// Comments in the journal, by which a case that took its process down can still be placed.
inline constexpr std::string_view subcase_marker = "// Subcase: ";
inline constexpr std::string_view subcase_end_marker = "// End of subcase.";
inline constexpr std::string_view rule_marker = "// Rule: ";
inline constexpr std::string_view case_end_marker = "// The case ends here.";

Mismatch mismatch_in(const std::string& subject, Mismatch::Kind kind, Mismatch mismatch);
}  // namespace internal

/// Where a case has got to. It outlives the fixture, so that a failure can say where it happened.
struct CaseProgress {
  std::string_view rule;
  std::string subcase{};
  size_t comparisons = 0;
  std::optional<Mismatch> warning{};
  /// Measurements and choices worth reporting. They never decide a verdict.
  std::map<std::string, std::string> notes{};
  /// By histogram, and then by outcome.
  std::map<std::string, std::map<std::string, uint64_t>> counts{};
  /// Why this run has not put its rule to the test, if it has not.
  std::string lack_of_evidence{};
  bool lacks_overlap = false;
};

/// What a test is given: a workbench on the device under test, data, and the checks that decide the verdict.
/// A check that does not hold ends the case.
class Fixture : public Workbench {
 public:
  Fixture(Workbench bench, CaseSettings settings, CaseProgress& progress)
      : Workbench(std::move(bench)), settings_(std::move(settings)), random_(settings_.seed), progress_(progress) {}

  /// The size that `--elements` asks of tests that scale.
  size_t elements() const { return settings_.elements; }
  Random& rng() { return random_; }
  HostArray random(Type type, size_t count) { return HostArray::random(type, count, random_); }

  /// Runs `body` with data of its own, and releases what it made. A subcase must not depend on an earlier one.
  void subcase(const std::string& label, const std::function<void()>& body);
  /// Runs `body`, waits for the device, checks the inputs and releases what it made.
  void scope(const std::function<void()>& body);
  /// The rule that failures cite from here on. Returns the one it replaces.
  std::string_view checking(std::string_view rule);
  void note(const std::string& subject, const std::string& text) { progress_.notes[subject] = text; }
  /// Tells a reproducer that the calls alone do not make up the case.
  void cannot_be_replayed(const std::string& reason) {
    calls().journal().write("// Cannot be replayed: " + reason + '.');
  }
  /// `reason` starts with "needs".
  [[noreturn]] static void skip(const std::string& reason) { throw Unsupported(reason); }

  void expect_equal(const std::string& what, const HostView& actual, const HostArray& expected);
  void expect_equal(const std::string& what, const Buffer& actual, const HostArray& expected);
  /// Runs of `run` elements may come in any order.
  void expect_same_multiset(const std::string& what, const Buffer& actual, const HostArray& expected,
                            size_t run = 1);

  void expect_code(const ReturnCode& actual, const std::vector<Traced<cl_int>>& allowed);
  void expect_success(const ReturnCode& actual) { expect_code(actual, {NAMED(CL_SUCCESS)}); }

  template <class T>
  void expect_value(const std::string& what, const Traced<T>& actual,
                    const std::type_identity_t<Traced<T>>& expected) {
    expect_relation(what, actual.value == expected.value, shown(actual), "==", shown(expected));
  }
  template <class T>
  void expect_at_least(const std::string& what, const Traced<T>& actual,
                       const std::type_identity_t<Traced<T>>& least) {
    expect_relation(what, actual.value >= least.value, shown(actual), ">=", shown(least));
  }
  template <class T>
  void expect_at_most(const std::string& what, const Traced<T>& actual,
                      const std::type_identity_t<Traced<T>>& most) {
    expect_relation(what, actual.value <= most.value, shown(actual), "<=", shown(most));
  }
  /// Asks a clGet...Info call about an object.
  template <class T, class Function, class Object>
  void expect_info(const EntryPoint<Function>& entry, const Object& object, const Traced<cl_uint>& query,
                   const Traced<T>& expected) {
    expect_value(query.text, calls().query<T>(entry, object, query), expected);
  }
  /// For a condition that only the host's own logic can decide. A reproducer cannot replay it, so prefer the
  /// others.
  void expect(bool holds, const std::string& complaint);

 private:
  friend CaseProgress& progress_of(Fixture& fx) { return fx.progress_; }

  struct Shown {
    std::string expression;
    std::string value;
  };
  template <class T>
  static Shown shown(const Traced<T>& traced) {
    if constexpr (std::is_pointer_v<T>) {
      return {traced.text, traced.value == nullptr ? "NULL" : concat(static_cast<const void*>(traced.value))};
    } else {
      return {traced.text, std::to_string(traced.value)};
    }
  }

  void expect_relation(const std::string& what, bool holds, const Shown& actual, std::string_view relation,
                       const Shown& expected);
  /// `run` is 0 for a comparison in order.
  void compare(const std::string& what, const HostView& actual, const HostArray& expected, size_t run);

  CaseSettings settings_;
  Random random_;
  CaseProgress& progress_;
};

namespace internal {
/// What was written after the view's elements. The journal gets the same check.
std::optional<Difference> damage_to_guard(Journal& journal, const std::string& what, const HostView& view);
}  // namespace internal

/// For a test whose cases are each a small function of their own.
using Check = void (*)(Fixture&);
inline Axis<Check> checks(const std::vector<Choice<Check>>& list) { return separate_concerns(choices(list)); }
inline void run_check(Fixture& fx, Check check) { check(fx); }

}  // namespace clvet
