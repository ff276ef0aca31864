#include "harness/suite/checks.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iomanip>

#include "harness/data/format.hpp"
#include "harness/data/lane_values.hpp"

namespace clvet {
namespace {

constexpr size_t rows_shown = 8;

constexpr const char* one_of_in_c = R"(
/* The mask has an x for each byte of an element that is not padding. */
static void expect_one_of(const char* what, const char* actual, const char* allowed, size_t choices, size_t bytes, size_t run_size, const char* mask) {
  for (size_t size = strlen(mask), at = 0; at < bytes; at += run_size) {
    int matches = 0;
    for (size_t choice = 0, i; choice < choices; ++choice, matches |= i == at + run_size)
      for (i = at; i < at + run_size && (mask[i % size] != 'x' || actual[i] == allowed[choice * bytes + i]);) ++i;
    if (!matches) STOP(WRONG, "%s: element %zu is none of the allowed outcomes", what, at / size);
  }
}
)";

constexpr const char* close_in_c = R"(
static double half_value(unsigned short bits) {
  const int exponent = bits >> 10 & 31, mantissa = bits & 1023;
  const double size = exponent == 31 ? (mantissa ? __builtin_nan("") : __builtin_inf())
                                     : (exponent ? 1024 + mantissa : 2 * mantissa) * 0x1p-25 * (1u << exponent);
  return bits >> 15 ? -size : size;
}

/* The limits are the lowest and the highest allowed value of each lane, or NaN where that is wanted. */
#define expect_close(what, type, value_of, actual, count, lanes, stride, limits) \
  for (size_t i = 0; i < count * lanes; ++i) { \
    const double value = value_of(((type*)(actual))[i / lanes * stride + i % lanes]), *limit = (double*)(limits) + 2 * i; \
    if (limit[0] != limit[0] ? value == value : !(value >= limit[0] && value <= limit[1])) \
      STOP(WRONG, "%s: element %zu is %a, expected %a to %a", what, i / lanes, value, limit[0], limit[1]); \
  }
)";

using internal::ulp_at;
using internal::value_of;

std::pair<double, double> limits_around(const Scalar& scalar, double exact, ErrorBound bound) {
  if (!std::isfinite(exact)) return {exact, exact};
  const double margin = std::max(bound.absolute, bound.ulp * ulp_at(scalar, exact));
  // A limit that rounding moved outwards would let a double pass that is too far.
  const auto inside = [&](double limit) {
    return std::abs(limit - exact) > margin ? std::nextafter(limit, exact) : limit;
  };
  return {inside(exact - margin), inside(exact + margin)};
}

std::string lanes_in_hex(const HostArray& array, size_t first, size_t count) {
  constexpr size_t most_values = 16;
  const size_t lanes = array.type().lanes().size();
  std::vector<std::string> values;
  for (size_t i = 0; i < std::min(count * lanes, most_values); ++i)
    values.push_back(formatted("{:#x}", array.lane(first + i / lanes, i % lanes)));
  return join(values, " ");
}

}  // namespace

void expect_one_of(Fixture& fx, const std::string& what, const Buffer& actual,
                   const std::vector<HostArray>& allowed, size_t run) {
  const auto is_misfit = [&](const HostArray& each) { return each.bytes().size() != actual.bytes(); };
  if (allowed.empty() || run == 0 || actual.count % run != 0 ||
      std::any_of(allowed.begin(), allowed.end(), is_misfit))
    throw std::logic_error(what + ": the allowed outcomes do not have the buffer's shape");
  const HostView view = fx.download(actual);
  const HostArray got = view.contents();
  size_t wrong = 0;
  std::string table;
  for (size_t first = 0; first < actual.count; first += run) {
    const HostArray outcome = got.slice(first, run);
    const auto matches = [&](const HostArray& each) {
      return !compare_in_order(each.slice(first, run), outcome.bytes());
    };
    if (std::any_of(allowed.begin(), allowed.end(), matches) || ++wrong > rows_shown) continue;
    std::vector<std::string> choices;
    for (const HostArray& each : allowed) add_missing(choices, {lanes_in_hex(each, first, run)});
    table += formatted("{:>8}  {}, expected {}\n", first, lanes_in_hex(got, first, run), join(choices, " or "));
  }

  HostArray all(actual.type, 0);
  for (const HostArray& each : allowed) all.append(each);
  const std::string statement = formatted("expect_one_of({}, {}, {}, {}, {}, {}, \"{}\");", std::quoted(what),
                                          view.address.text, fx.staged(all).address.text, allowed.size(),
                                          actual.bytes(), run * actual.type.size(), byte_mask(actual.type));
  const Difference difference{formatted("{} of {} not allowed", wrong, counted(actual.count / run, "outcome")),
                              table};
  expect_no_difference(fx, what, wrong == 0 ? std::nullopt : std::optional(difference), {one_of_in_c, statement},
                       {view});
}

void expect_close(Fixture& fx, const std::string& what, const Buffer& actual, const std::vector<double>& exact,
                  ErrorBound bound) {
  const Scalar& scalar = *actual.type.lanes()[0].scalar;
  const size_t lanes = actual.type.lanes().size();
  if (actual.type.is_struct() || (scalar.size == 8 && scalar.name != "double") ||
      exact.size() != actual.count * lanes)
    throw std::logic_error(what + ": a double cannot stand for each lane of this buffer");
  const HostView view = fx.download(actual);
  const HostArray got = view.contents();
  HostArray limits(type_named("double2"), exact.size());
  size_t wrong = 0;
  std::string table = formatted("{:>8}  {:<5} {:<24} {}\n", "index", "lane", "exact", "actual");
  for (size_t i = 0; i < exact.size(); ++i) {
    const auto [low, high] = limits_around(scalar, exact[i], bound);
    limits.set_lane(i, 0, std::bit_cast<uint64_t>(low));
    limits.set_lane(i, 1, std::bit_cast<uint64_t>(high));
    const double value = value_of(scalar, got.lane(i / lanes, i % lanes));
    if ((std::isnan(low) ? std::isnan(value) : value >= low && value <= high) || ++wrong > rows_shown) continue;
    table +=
        formatted("{:>8}  {:<5} {:<24} {}\n", i / lanes, actual.type.lanes()[i % lanes].label, exact[i], value);
  }

  const std::string statement =
      formatted("expect_close({}, cl_{}, {}, {}, {}, {}, {}, {});", std::quoted(what), scalar.name,
                scalar.name == "half" ? "half_value" : "(double)", view.address.text, actual.count, lanes,
                actual.type.size() / scalar.size, fx.staged(limits).address.text);
  const Difference difference{formatted("{} of {} off by more than {} ulp and {}", wrong,
                                        counted(exact.size(), "value"), bound.ulp, bound.absolute),
                              table};
  expect_no_difference(fx, what, wrong == 0 ? std::nullopt : std::optional(difference), {close_in_c, statement},
                       {view});
}

void expect_no_difference(Fixture& fx, const std::string& what, const std::optional<Difference>& difference,
                          const CheckInC& replay, const std::vector<HostView>& outputs) {
  ++progress_of(fx).comparisons;
  Journal& journal = fx.calls().journal();
  journal.define(replay.definitions);
  journal.write(replay.statement);
  std::optional<Difference> overrun;
  for (const HostView& output : outputs) {
    if (!overrun) overrun = internal::damage_to_guard(journal, what, output);
  }
  if (difference)
    throw internal::mismatch_in(
        what, Mismatch::Kind::data,
        Mismatch(what + ": " + difference->summary, difference->table, overrun.has_value()));
  if (overrun) throw Mismatch(what + ": bytes past the end were written", overrun->table, true);
}

void add_count(Fixture& fx, const std::string& histogram, const std::string& outcome, uint64_t count) {
  progress_of(fx).counts[histogram][outcome] += count;
}

void lack_evidence(Fixture& fx, const std::string& reason) { progress_of(fx).lack_of_evidence = reason; }

void lack_overlap(Fixture& fx, const std::string& reason) {
  lack_evidence(fx, reason);
  progress_of(fx).lacks_overlap = true;
}

void force_order(Fixture& fx, const Events& gates, const std::vector<Queue>& queues,
                 const std::function<void()>& while_held) {
  bool were_held = gates.empty();
  fx.release(gates, queues, [&] {
    were_held = true;
    if (while_held) while_held();
  });
  if (!were_held) lack_evidence(fx, "clFlush did not return while a user event held the commands back");
}

}  // namespace clvet
