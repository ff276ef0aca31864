#include "test_images/fields.hpp"

#include <bit>
#include <cstring>
#include <iomanip>

#include "harness/data/format.hpp"
#include "harness/suite/checks.hpp"

namespace clvet::images {
namespace {

constexpr size_t rows_shown = 8;

constexpr const char* fields_in_c = R"(
/* Numbers are compared by rank: an integer is its own, and floats are counted up from +0 and down from -0 at -1. */
enum { UNSIGNED_FIELD, SIGNED_FIELD, FLOAT_FIELD };
typedef struct { cl_ulong first_bit; cl_uint bits, number; cl_long low, high, or_zero; } Field;

/* Each field must be within its limits, and all other bits as they were before. */
static void expect_fields(const char* what, const char* actual, char* before, size_t size, const Field* field, size_t count) {
  for (; count > 0; --count, ++field) {
    cl_long code = 0, sign = (cl_long)1 << (field->bits - 1);
    for (size_t i = 0, bit = field->first_bit; i < field->bits; ++i, ++bit) {
      code |= (cl_long)(actual[bit / 8] >> bit % 8 & 1) << i;
      before[bit / 8] ^= (before[bit / 8] ^ actual[bit / 8]) & 1 << bit % 8;
    }
    cl_long rank = field->number == SIGNED_FIELD ? (code ^ sign) - sign : code;
    if (field->number == FLOAT_FIELD)
      rank = (code & ~sign) > (field->bits == 16 ? 0x7c00 : 0x7f800000) ? (cl_long)1 << 32 : code & sign ? sign - code - 1 : code;
    if ((rank < field->low || rank > field->high) && !(field->or_zero && (rank == 0 || rank == -1)))
      STOP(WRONG, "%s: the %u bits at bit %u of byte %llu are %#llx, of rank %lld, expected %lld to %lld", what, field->bits,
           (unsigned)(field->first_bit % 8), (unsigned long long)field->first_bit / 8, (unsigned long long)code, (long long)rank,
           (long long)field->low, (long long)field->high);
  }
  for (size_t i = 0; i < size; ++i)
    if (actual[i] != before[i]) STOP(WRONG, "%s: byte %zu is 0x%02hhx, expected it to stay 0x%02hhx", what, i, actual[i], before[i]);
}
)";

std::string shown(const Field& field, int64_t rank) {
  if (field.number != Number::floating) return std::to_string(rank);
  if (rank == nan_rank) return "NaN";
  const auto code = static_cast<uint32_t>(rank < 0 ? (int64_t{1} << (field.bits - 1)) - rank - 1 : rank);
  return field.bits == 16 ? formatted("{:#06x}", code) : formatted("{}", std::bit_cast<float>(code));
}

std::string shown_limits(const Field& field) {
  const auto [low, high, or_zero] = field.limits;
  return shown(field, low) + (low == high ? "" : " to " + shown(field, high)) + (or_zero ? ", or zero" : "");
}

HostView staged_bytes(const Fixture& fx, const void* bytes, size_t size) {
  return {fx.calls().host_memory(size, {static_cast<const uint8_t*>(bytes), size}), type_named("uchar"), size};
}

}  // namespace

int64_t rank_of(Number number, size_t bits, uint32_t code) {
  const int64_t sign = int64_t{1} << (bits - 1);
  if (number != Number::floating) return number == Number::signed_integer ? (code ^ sign) - sign : code;
  const int64_t magnitude = code & ~sign;
  if (magnitude > (bits == 16 ? 0x7c00 : 0x7f800000)) return nan_rank;
  return (code & sign) != 0 ? -1 - magnitude : magnitude;
}

uint32_t load_bits(const uint8_t* bytes, size_t first_bit, size_t bits) {
  uint64_t word = 0;
  std::memcpy(&word, bytes + first_bit / 8, ceil_div(first_bit % 8 + bits, 8));
  return static_cast<uint32_t>(word >> first_bit % 8 & ((uint64_t{1} << bits) - 1));
}

void store_bits(uint8_t* bytes, size_t first_bit, size_t bits, uint32_t code) {
  const size_t size = ceil_div(first_bit % 8 + bits, 8);
  const uint64_t mask = ((uint64_t{1} << bits) - 1) << first_bit % 8;
  uint64_t word = 0;
  std::memcpy(&word, bytes + first_bit / 8, size);
  word = (word & ~mask) | (uint64_t{code} << first_bit % 8 & mask);
  std::memcpy(bytes + first_bit / 8, &word, size);
}

void expect_fields(Fixture& fx, const std::string& what, const HostView& actual, Bytes before,
                   const std::vector<Field>& fields, const std::function<std::string(size_t)>& describe) {
  if (actual.bytes() != before.size()) throw std::logic_error(what + ": the host model has another size");
  const HostView staged_before = staged_bytes(fx, before.data(), before.size());
  const HostView staged_fields = staged_bytes(fx, fields.data(), fields.size() * sizeof(Field));
  const std::string statement =
      formatted("expect_fields({}, {}, {}, {}, (Field*){}, {});", std::quoted(what), actual.address.text,
                staged_before.address.text, before.size(), staged_fields.address.text, fields.size());

  static constexpr std::string_view row = "{:<36} {:<40} {}\n";
  const uint8_t* const bytes = actual.address.value;
  std::string table = formatted(row, "where", "expected", "actual");
  size_t wrong = 0;
  for (const Field& field : fields) {
    const uint32_t code = load_bits(bytes, field.first_bit, field.bits);
    const int64_t rank = rank_of(field.number, field.bits, code);
    store_bits(before.data(), field.first_bit, field.bits, code);
    if (!field.limits.allow(rank) && ++wrong <= rows_shown)
      table += formatted(row, describe(field.first_bit), shown_limits(field), shown(field, rank));
  }
  size_t changed = 0;
  if (std::memcmp(bytes, before.data(), before.size()) != 0) {
    for (size_t i = 0; i < before.size(); ++i) {
      if (bytes[i] != before[i] && ++changed <= rows_shown)
        table += formatted(row, describe(8 * i), formatted("byte {} stays {:#04x}", i, before[i]),
                           formatted("{:#04x}", bytes[i]));
    }
  }

  std::vector<std::string> complaints;
  if (wrong != 0) complaints.push_back(formatted("{} of {} wrong", wrong, counted(fields.size(), "value")));
  if (changed != 0) complaints.push_back(counted(changed, "byte") + " changed that nothing wrote");
  std::optional<Difference> difference;
  if (!complaints.empty()) difference = {join(complaints, ", and "), table};
  expect_no_difference(fx, what, difference, {fields_in_c, statement}, {actual});
}

}  // namespace clvet::images
