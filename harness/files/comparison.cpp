#include "harness/files/comparison.hpp"

#include <bit>
#include <cfloat>
#include <cmath>
#include <iomanip>

#include "harness/data/format.hpp"
#include "harness/data/lane_values.hpp"
#include "harness/suite/checks.hpp"

namespace clvet::internal {
namespace {

constexpr size_t rows_shown = 8;
constexpr uint64_t rank_of_nan = UINT64_MAX;

constexpr const char* ranks_in_c = R"(
/* A value's place among those of its type, in rising order. Both zeros have one place, and every NaN the last. */
static cl_ulong rank_of(cl_ulong bits, size_t size, int is_signed, cl_ulong infinity) {
  const cl_ulong sign = (cl_ulong)1 << (8 * size - 1), magnitude = bits & ~sign;
  if (!infinity) return is_signed ? bits ^ sign : bits;
  return magnitude > infinity ? CL_ULONG_MAX : bits & sign ? sign - magnitude : sign + magnitude;
}

/* The limits are the lowest and the highest allowed rank of each value, and they repeat after `period` values. */
static void expect_ranks(const char* what, int must_differ, const char* actual, size_t values, size_t lanes, size_t size,
                         int is_signed, cl_ulong infinity, const char* limits, size_t period) {
  for (size_t i = 0; i < values; ++i) {
    cl_ulong bits = 0;
    memcpy(&bits, actual + (i / lanes * (lanes == 3 ? 4 : lanes) + i % lanes) * size, size);
    const cl_ulong rank = rank_of(bits, size, is_signed, infinity), *limit = (const cl_ulong*)limits + 2 * (i % period);
    if (rank >= limit[0] && rank <= limit[1]) continue;
    if (must_differ) return;
    STOP(WRONG, "%s: lane %zu of element %zu has the bits %#llx, which are not allowed", what, i % lanes, i / lanes, (unsigned long long)bits);
  }
  if (must_differ) STOP(WRONG, "%s has the listed values, and was expected not to", what);
}
)";

bool is_floating(const Scalar& scalar) { return scalar.kind == Scalar::Kind::floating; }
bool is_signed(const Scalar& scalar) { return scalar.kind == Scalar::Kind::signed_integer; }

/// As rank_of() in the reproducer.
uint64_t rank_of(const Scalar& scalar, uint64_t bits) {
  const uint64_t sign = scalar.sign_bit();
  const uint64_t magnitude = bits & ~sign;
  if (!is_floating(scalar)) return is_signed(scalar) ? bits ^ sign : bits;
  if (magnitude > infinity_bits(scalar)) return rank_of_nan;
  return (bits & sign) != 0 ? sign - magnitude : sign + magnitude;
}

std::pair<uint64_t, uint64_t> allowed_ranks(const Scalar& scalar, uint64_t bits, Tolerance tolerance) {
  const uint64_t rank = rank_of(scalar, bits);
  if (!is_floating(scalar))
    return {rank - std::min(rank, tolerance.ulp), rank + std::min(UINT64_MAX - rank, tolerance.ulp)};
  if (tolerance.ulp >> (scalar.mantissa_bits + 1) != 0) return {0, rank_of_nan};
  const double expected = value_of(scalar, bits);
  if (!std::isfinite(expected)) return {rank, rank};
  const double margin = std::max(tolerance.absolute, static_cast<double>(tolerance.ulp) * ulp_at(scalar, expected));
  const auto limit = [&](double offset) {
    const uint64_t nearest = truncated_bits(scalar, std::clamp(expected + offset, -DBL_MAX, DBL_MAX));
    const uint64_t end = rank_of(scalar, nearest);
    const bool is_outside = std::abs(value_of(scalar, nearest) - expected) > margin;
    return !is_outside ? end : end < rank ? end + 1 : end - 1;
  };
  return {limit(-margin), limit(margin)};
}

HostArray limits_of(const Argument& output) {
  const Scalar& scalar = output.scalar();
  HostArray limits(type_named("ulong2"), output.lanes.size());
  for (size_t i = 0; i < output.lanes.size(); ++i) {
    const auto [low, high] = allowed_ranks(scalar, output.lanes[i], output.tolerance);
    limits.set_lane(i, 0, low);
    limits.set_lane(i, 1, high);
  }
  return limits;
}

std::string shown(const Scalar& scalar, uint64_t bits) {
  if (scalar.name == "float") return formatted("{} ({:#x})", static_cast<float>(value_of(scalar, bits)), bits);
  if (is_floating(scalar)) return formatted("{} ({:#x})", value_of(scalar, bits), bits);
  const bool is_negative = is_signed(scalar) && (bits & scalar.sign_bit()) != 0;
  return formatted("{}{} ({:#x})", is_negative ? "-" : "", is_negative ? (0 - bits) & scalar.all_bits() : bits,
                   bits);
}

std::optional<Difference> compare_with(const Argument& output, const HostArray& limits, const HostArray& actual) {
  const Scalar& scalar = output.scalar();
  const std::vector<Lane>& lanes = actual.type().lanes();
  const size_t values = output.count * lanes.size();
  size_t wrong = 0;
  size_t unwritten = 0;
  size_t not_finite = 0;
  std::string table = formatted("{:>8}  {:<5} {:<32} {}\n", "index", "lane", "expected", "actual");
  for (size_t i = 0; i < values; ++i) {
    const size_t listed = i % output.lanes.size();
    const uint64_t bits = actual.lane(i / lanes.size(), i % lanes.size());
    const uint64_t rank = rank_of(scalar, bits);
    if (rank >= limits.lane(listed, 0) && rank <= limits.lane(listed, 1)) continue;
    unwritten += bits == (0x0101010101010101U * poison_byte & scalar.all_bits()) ? 1 : 0;
    not_finite += is_floating(scalar) && !std::isfinite(value_of(scalar, output.lanes[listed])) ? 1 : 0;
    if (++wrong > rows_shown) continue;
    table += formatted("{:>8}  {:<5} {:<32} {}\n", i / lanes.size(), lanes[i % lanes.size()].label,
                       shown(scalar, output.lanes[listed]), shown(scalar, bits));
  }
  if (wrong == 0) return {};
  const auto [absolute, ulp] = output.tolerance;
  std::string summary = formatted("{} of {} wrong", wrong, counted(values, "value"));
  if (ulp != 0) summary += formatted(" by more than {}{}", ulp, is_floating(scalar) ? " ulp" : "");
  if (absolute != 0) summary += formatted("{} by more than {}", ulp == 0 ? "" : " and", absolute);
  if (unwritten != 0) summary += formatted("; {} still poison", unwritten);
  if (absolute != 0 || not_finite == wrong) {
    table += formatted("piglit's tool does not check {}, so a file that passes there may be wrong.\n",
                       absolute != 0 ? "a tolerance without 'ulp'" : "a listed NaN or infinity");
  }
  return Difference{summary, table};
}

}  // namespace

std::optional<Difference> compare_with(const Argument& output, const HostArray& actual) {
  return compare_with(output, limits_of(output), actual);
}

void expect_output(Fixture& fx, const std::string& what, const Argument& output, const HostView& actual,
                   bool must_differ) {
  const Scalar& scalar = output.scalar();
  if (!must_differ && !is_floating(scalar) && output.tolerance.ulp == 0)
    return fx.expect_equal(what, actual, output.values());
  const HostArray limits = limits_of(output);
  std::optional<Difference> difference = compare_with(output, limits, actual.contents());
  if (must_differ)
    difference =
        difference ? std::nullopt : std::optional(Difference{"it has the listed values, and was expected not to"});
  const size_t lanes = actual.type.lanes().size();
  const std::string statement =
      formatted("expect_ranks({}, {:d}, {}, {}, {}, {}, {:d}, {:#x}, {}, {});", std::quoted(what), must_differ,
                actual.address.text, output.count * lanes, lanes, scalar.size, is_signed(scalar),
                is_floating(scalar) ? infinity_bits(scalar) : 0, fx.staged(limits).address.text, limits.size());
  expect_no_difference(fx, what, difference, {ranks_in_c, statement}, {actual});
}

}  // namespace clvet::internal
