#include "harness/suite/fixture.hpp"

#include <algorithm>
#include <iomanip>

#include "harness/data/format.hpp"
#include "harness/data/text.hpp"
#include "harness/suite/rules.hpp"

namespace clvet {

using internal::mismatch_in;

Mismatch internal::mismatch_in(const std::string& subject, Mismatch::Kind kind, Mismatch mismatch) {
  mismatch.subject = subject;
  mismatch.kind = kind;
  return mismatch;
}

std::optional<Difference> internal::damage_to_guard(Journal& journal, const std::string& what,
                                                    const HostView& view) {
  if (view.guard_bytes == 0) return {};
  journal.write(formatted("expect_poison({}, {} + {}, {});", std::quoted(what), view.address.text, view.bytes(),
                          view.guard_bytes));
  // A guard zone that never arrived was not overwritten.
  if (std::all_of(view.address.value, view.address.value + view.bytes() + view.guard_bytes,
                  [](uint8_t byte) { return byte == HostView::unread_byte; })) {
    throw mismatch_in(what, Mismatch::Kind::data,
                      Mismatch(what + ": a blocking read returned success and delivered nothing"));
  }
  return compare_in_order(HostArray(type_named("uchar"), view.guard_bytes),
                          {view.address.value + view.bytes(), view.guard_bytes});
}

void Fixture::scope(const std::function<void()>& body) {
  const Calls::Mark mark = calls().mark();
  std::vector<Input> outer_inputs = std::exchange(state().inputs, {});
  try {
    body();
    calls().drain();
    for (const Input& input : state().inputs) {
      compare("an input changed", download(input.buffer), input.contents, 0);
    }
  } catch (...) {
    calls().journal().write(std::string(internal::case_end_marker));
    calls().abandon_since(mark);
    throw;
  }
  state().inputs = std::move(outer_inputs);
  calls().release_since(mark);
}

void Fixture::subcase(const std::string& label, const std::function<void()>& body) {
  if (!settings_.only_subcase.empty() && settings_.only_subcase != label) return;
  calls().journal().write(concat(internal::subcase_marker, label));
  const Random outer_random = std::exchange(random_, Random(settings_.seed, label));
  const std::string_view outer_rule = progress_.rule;
  progress_.subcase = label;
  scope(body);
  calls().journal().write(std::string(internal::subcase_end_marker));
  progress_.subcase.clear();
  checking(outer_rule);
  random_ = outer_random;
}

std::string_view Fixture::checking(std::string_view rule) {
  if (rule != progress_.rule) calls().journal().write(concat(internal::rule_marker, rule));
  return std::exchange(progress_.rule, rule_named(rule).id);
}

void Fixture::compare(const std::string& what, const HostView& actual, const HostArray& expected, size_t run) {
  if (actual.bytes() != expected.bytes().size()) {
    throw std::logic_error(
        formatted("{}: the host model has {} bytes for {}", what, expected.bytes().size(), actual.bytes()));
  }
  Journal& journal = calls().journal();
  journal.write(formatted("{}{}, {}, {}, {}, {}{});", run == 0 ? "expect_equal(" : "expect_multiset(",
                          std::quoted(what), actual.address.text,
                          journal.block(std::to_string(actual.bytes()), expected.bytes()), expected.size(),
                          run == 0 ? "" : formatted("{}, ", run), std::quoted(byte_mask(expected.type()))));
  const std::span<const uint8_t> bytes(actual.address.value, actual.bytes());
  const std::optional<Difference> overrun = internal::damage_to_guard(journal, what, actual);
  const std::optional<Difference> difference =
      run == 0 ? compare_in_order(expected, bytes) : compare_as_multiset(expected, bytes, run);
  if (difference && !difference->only_quieted_nans) {
    throw mismatch_in(
        what, Mismatch::Kind::data,
        Mismatch(formatted("{}: {}", what, difference->summary), difference->table, overrun.has_value()));
  }
  if (overrun) throw Mismatch(formatted("{}: bytes past the end were written", what), overrun->table, true);
  if (difference && !progress_.warning) {
    progress_.warning.emplace(formatted("{}: signalling NaNs came back quiet", what), difference->table);
  }
}

void Fixture::expect_equal(const std::string& what, const HostView& actual, const HostArray& expected) {
  progress_.comparisons += expected.size();
  compare(what, actual, expected, 0);
}

void Fixture::expect_equal(const std::string& what, const Buffer& actual, const HostArray& expected) {
  expect_equal(what, download(actual), expected);
}

void Fixture::expect_same_multiset(const std::string& what, const Buffer& actual, const HostArray& expected,
                                   size_t run) {
  if (run == 0 || expected.size() % run != 0) throw std::logic_error(what + ": the host model ends inside a run");
  progress_.comparisons += expected.size();
  compare(what, download(actual), expected, run);
}

void Fixture::expect_code(const ReturnCode& actual, const std::vector<Traced<cl_int>>& allowed) {
  ++progress_.comparisons;
  std::vector<std::string> names;
  std::vector<std::string> conditions;
  for (const Traced<cl_int>& code : allowed) {
    names.push_back(code.text);
    conditions.push_back(formatted("{} == {}", actual.text, code.text));
  }
  calls().journal().write(formatted("EXPECT(\"{}\", {}, {});", actual.call, actual.text, join(conditions, " || ")));
  if (std::none_of(allowed.begin(), allowed.end(), [&](const auto& code) { return code.value == actual.value; })) {
    Mismatch mismatch(
        formatted("{} returned {}, expected {}", actual.call, error_name(actual.value), join(names, " or ")));
    mismatch.kind = Mismatch::Kind::code;
    mismatch.call = actual.call;
    mismatch.code = actual.value;
    mismatch.had_to_succeed = allowed.size() == 1 && allowed[0].value == CL_SUCCESS;
    throw Mismatch(mismatch);
  }
}

void Fixture::expect_relation(const std::string& what, bool holds, const Shown& actual, std::string_view relation,
                              const Shown& expected) {
  ++progress_.comparisons;
  calls().journal().write(formatted("EXPECT({}, {}, {} {} ({}));", std::quoted(what), actual.expression,
                                    actual.expression, relation, expected.expression));
  if (holds) return;
  const bool is_named = expected.expression != expected.value;
  throw mismatch_in(what, Mismatch::Kind::value,
                    Mismatch(formatted("{} is {}, expected {}{}{}", what, actual.value,
                                       relation == "==" ? "" : concat(relation, ' '), expected.value,
                                       is_named ? formatted(" ({})", expected.expression) : "")));
}

void Fixture::expect(bool holds, const std::string& complaint) {
  ++progress_.comparisons;
  if (holds) return;
  cannot_be_replayed("the host's own logic decides the check that failed");
  throw mismatch_in(complaint, Mismatch::Kind::condition, Mismatch(complaint));
}

}  // namespace clvet
