#include "harness/data/compare.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <string_view>

#include "harness/data/format.hpp"
#include "harness/data/text.hpp"

namespace clvet {
namespace {

constexpr size_t rows_shown = 8;

std::string describe(const Scalar& scalar, uint64_t bits) {
  std::string hex = formatted("0x{:0{}x}", bits, 2 * scalar.size);
  if (bits == (scalar.all_bits() / 0xff) * poison_byte) return hex + " (poison)";
  if (scalar.name == "float") return formatted("{} ({})", hex, std::bit_cast<float>(static_cast<uint32_t>(bits)));
  if (scalar.name == "double") return formatted("{} ({})", hex, std::bit_cast<double>(bits));
  if (scalar.kind == Scalar::Kind::floating) return hex;
  const bool negative = scalar.kind == Scalar::Kind::signed_integer && (bits & scalar.sign_bit()) != 0;
  return negative ? formatted("{} (-{})", hex, (~bits & scalar.all_bits()) + 1) : formatted("{} ({})", hex, bits);
}

bool identical(const HostArray& expected, std::span<const uint8_t> actual) {
  return std::equal(actual.begin(), actual.end(), expected.bytes().begin(), expected.bytes().end());
}

std::vector<uint8_t> without_padding(Type type, std::span<const uint8_t> bytes) {
  std::vector<uint8_t> mask(type.size(), 0);
  for (const Lane& lane : type.lanes()) std::fill_n(&mask[lane.offset], lane.scalar->size, 0xff);
  std::vector<uint8_t> masked(bytes.begin(), bytes.end());
  if (std::count(mask.begin(), mask.end(), 0) == 0) return masked;
  for (size_t element = 0; element < masked.size(); element += mask.size()) {
    for (size_t i = 0; i < mask.size(); ++i) masked[element + i] &= mask[i];
  }
  return masked;
}

/// A run of elements and where it stood. The hash only makes sorting quick: equality is decided on the bytes.
struct Record {
  size_t hash;
  std::string_view bytes;
  size_t index;

  bool operator<(const Record& other) const { return hash != other.hash ? hash < other.hash : bytes < other.bytes; }
};

std::vector<Record> sorted_records(const std::vector<uint8_t>& bytes, size_t record_size) {
  std::vector<Record> records;
  records.reserve(bytes.size() / record_size);
  for (size_t at = 0; at < bytes.size(); at += record_size) {
    const std::string_view record(reinterpret_cast<const char*>(&bytes[at]), record_size);
    records.push_back({std::hash<std::string_view>{}(record), record, at / record_size});
  }
  std::sort(records.begin(), records.end());
  return records;
}

struct Unmatched {
  std::vector<size_t> missing;
  std::vector<size_t> surplus;
};

std::vector<size_t> indices_only_in(const std::vector<Record>& these, const std::vector<Record>& those) {
  std::vector<Record> unmatched;
  std::set_difference(these.begin(), these.end(), those.begin(), those.end(), std::back_inserter(unmatched));
  std::vector<size_t> indices;
  indices.reserve(unmatched.size());
  for (const Record& record : unmatched) indices.push_back(record.index);
  std::sort(indices.begin(), indices.end());
  return indices;
}

Unmatched match_runs(Type type, std::span<const uint8_t> expected, std::span<const uint8_t> actual, size_t run) {
  const std::vector<uint8_t> expected_bytes = without_padding(type, expected);
  const std::vector<uint8_t> actual_bytes = without_padding(type, actual);
  const std::vector<Record> wanted = sorted_records(expected_bytes, run * type.size());
  const std::vector<Record> got = sorted_records(actual_bytes, run * type.size());
  return {indices_only_in(wanted, got), indices_only_in(got, wanted)};
}

HostArray quieted(HostArray array) {
  const std::vector<Lane>& lanes = array.type().lanes();
  for (size_t index = 0; index < array.size(); ++index) {
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
      array.set_lane(index, lane, lanes[lane].scalar->quieted(array.lane(index, lane)));
    }
  }
  return array;
}

std::string list_runs(std::string_view heading, const HostArray& array, const std::vector<size_t>& runs,
                      size_t run) {
  constexpr size_t values_shown = 16;
  const std::vector<Lane>& lanes = array.type().lanes();
  std::string text;
  for (size_t row = 0; row < std::min(runs.size(), rows_shown / 2); ++row) {
    text += formatted("{:<8}{:>8} ", heading, runs[row] * run);
    for (size_t i = 0; i < std::min(run * lanes.size(), values_shown); ++i) {
      const size_t lane = i % lanes.size();
      text +=
          formatted(" {:0{}x}", array.lane(runs[row] * run + i / lanes.size(), lane), 2 * lanes[lane].scalar->size);
    }
    text += run * lanes.size() > values_shown ? " ...\n" : "\n";
  }
  return text;
}

}  // namespace

std::string byte_mask(Type type) {
  std::string mask(type.size(), '.');
  for (const Lane& lane : type.lanes()) mask.replace(lane.offset, lane.scalar->size, lane.scalar->size, 'x');
  return mask;
}

std::optional<Difference> compare_in_order(const HostArray& expected, std::span<const uint8_t> actual) {
  const Type type = expected.type();
  if (identical(expected, actual)) return {};
  if (without_padding(type, expected.bytes()) == without_padding(type, actual)) return {};

  const HostArray got(type, actual);
  static constexpr std::string_view row_format = "{:>8}  {:<5} {:<34} {}\n";
  Difference difference{.table = formatted(row_format, "index", "lane", "expected", "actual"),
                        .only_quieted_nans = true};
  size_t wrong_elements = 0;
  size_t rows = 0;
  for (size_t index = 0; index < expected.size(); ++index) {
    bool wrong = false;
    for (size_t lane = 0; lane < type.lanes().size(); ++lane) {
      const uint64_t wanted_bits = expected.lane(index, lane);
      const uint64_t actual_bits = got.lane(index, lane);
      if (wanted_bits == actual_bits) continue;
      wrong = true;
      const Lane& place = type.lanes()[lane];
      difference.only_quieted_nans &= place.scalar->quieted(wanted_bits) == actual_bits;
      if (rows++ >= rows_shown) continue;
      difference.table += formatted(row_format, index, place.label, describe(*place.scalar, wanted_bits),
                                    describe(*place.scalar, actual_bits));
    }
    wrong_elements += wrong ? 1 : 0;
  }
  difference.summary = formatted("{} of {} wrong", wrong_elements, counted(expected.size(), "element"));
  return difference;
}

std::optional<Difference> compare_as_multiset(const HostArray& expected, std::span<const uint8_t> actual,
                                              size_t run) {
  const Type type = expected.type();
  if (identical(expected, actual)) return {};
  const Unmatched unmatched = match_runs(type, expected.bytes(), actual, run);
  if (unmatched.missing.empty()) return {};

  const HostArray got(type, actual);
  const auto signalling_nans = [](const HostArray& array) {
    const HostArray quiet = quieted(array);
    return std::inner_product(array.bytes().begin(), array.bytes().end(), quiet.bytes().begin(), size_t{0},
                              std::plus<>(), std::not_equal_to<>());
  };
  const std::string units = run == 1 ? counted(expected.size(), "element")
                                     : formatted("{} of {} elements", counted(expected.size() / run, "run"), run);
  return Difference{
      .summary = formatted("{} of {} missing, in any order", unmatched.missing.size(), units),
      .table = formatted("{:<8}{:>8}  {}\n", "", "index", "lanes, in hexadecimal") +
               list_runs("missing", expected, unmatched.missing, run) +
               list_runs("surplus", got, unmatched.surplus, run),
      .only_quieted_nans = signalling_nans(got) < signalling_nans(expected) &&
                           match_runs(type, quieted(expected).bytes(), quieted(got).bytes(), run).missing.empty()};
}

}  // namespace clvet
