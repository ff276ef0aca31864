// One kernel for each distinct bug that generated kernels have shown in a real driver. What looks idle in them is
// what it takes to bring the bug out. The interpreter gives their results, and would reject undefined behaviour.

#include "harness/language/interpreted_kernel.hpp"

namespace clvet::generated {
namespace {

using language::InterpretedKernel;

/// One group of two work-items, each with four words of `out`.
InterpretedKernel small_kernel(const char* source) {
  InterpretedKernel kernel = language::interpreted_kernel(source, {2}, 1);
  kernel.dialect = language::Dialect::whole;
  kernel.output_words = 4;
  return kernel;
}

constexpr const char* table_of_3_vectors = R"(
  constant int3 $table[2] = {(int3)(1, 2, 3), (int3)(4, 5, 6)};
  kernel void $k(global uint* out) {
    uint id = get_local_id(0);
    vstore3(as_uint3($table[id]), id, out);
  })";

constexpr const char* array_of_3_vectors = R"(
  kernel void $k(global uint* out) {
    uint id = get_local_id(0);
    uchar3 rows[2] = {(uchar3)(1), (uchar3)((uchar)1, (uchar)15, (uchar)5)};
    out[id] = rows[id].y;
  })";

constexpr const char* vector_remainder = R"(
  kernel void $k(global uint* out) {
    uint id = get_local_id(0);
    char2 lanes = (char2)(1);
    lanes ^= ((char2)(id) % (char)29) | (char2)((char)1, (char)4);
    out[id] = lanes.y;
  })";

constexpr const char* mad_sat_of_longs = R"(
  kernel void $k(global uint* out, uint k2) {
    uint id = get_local_id(0);
    long least = mad_sat((long)(id + k2), -9223372036854775807l, 1l);
    vstore2((uint2)((uint)least, (uint)(least >> 32)), id, out);
  })";

constexpr const char* widened_vector_sum = R"(
  kernel void $k(global uint* out, uint k4000000000) {
    uint id = get_local_id(0);
    vstore2((uint2)(k4000000000), id, out);
    barrier(CLK_GLOBAL_MEM_FENCE);
    uint2 words = vload2(id, out);
    long2 sum = convert_long2(words) + convert_long2(words);
    vstore2(convert_uint2(sum >> 32l), id, out);
  })";

constexpr const char* saturated_twice = R"(
  kernel void $k(global uint* out) {
    local float values[2];
    uint id = get_local_id(0);
    values[id] = -6.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[id] = convert_short_sat(convert_uint_sat(values[1]));
  })";

constexpr const char* sub_sat_of_high_half = R"(
  kernel void $k(global const uint* in, global uint* out) {
    uint id = get_local_id(0);
    uint word = in[id];
    out[id] = sub_sat(mul_hi(word, word), word % 3u);
  })";

constexpr const char* argument_beside_its_address = R"(
  typedef union { uint word; ushort halves[2]; } $cell;
  uint $clear($cell copy, private $cell* original) {
    (*original).word = 0u;
    return copy.word;
  }
  kernel void $k(global uint* out) {
    $cell cell = {4294967295u};
    uint before = $clear(cell, &cell);
    out[get_local_id(0)] = before;
  })";

constexpr const char* constant_member_as_argument = R"(
  typedef union { ushort cells[8]; } $row;
  typedef struct { uchar a; uchar b; $row row; } $outer;
  constant $outer $table = {(uchar)2, (uchar)16};
  noinline uint $second($row row) { return row.cells[1]; }
  kernel void $k(global uint* out) {
    uint value = $second($table.row);
    out[get_local_id(0)] = value;
  })";

constexpr const char* long_division_in_loops = R"(
  kernel void $k(global const uint* in, global uint* out, uint k2, uint k64) {
    uint id = get_local_id(0);
    uint a = in[id];
    ulong b = k64;
    uint c = 1u;
    for (uint i = 0u; i < 9u; i += 1u) {
      c += a - ((uint)b + a);
      for (uint j = 0u; j < 4u; j += 2u) {
        b -= 4ul % ((b >> 59ul) | 1ul);
        b -= (b * (ulong)i) / 2049ul;
      }
      if (k64 % 3u == 1u) continue;
      a += convert_uint(b);
    }
    private uint* p = 4294967295u > a ? &c : &a;
    *p += a * k2;
    out[id] = 1u;
  })";

constexpr const char* struct_changed_after_copy = R"(
  typedef struct { uint value; } $box;
  kernel void $k(global uint* out, global $box* boxes) {
    uint id = get_local_id(0);
    uint start = 1u;
    $box own = {start};
    boxes[id] = own;
    own.value -= 1u;
    out[id] = boxes[id].value;
  })";

constexpr const char* struct_argument_changed = R"(
  typedef struct { uint cells[12]; } $row;
  noinline uint $spoil($row copy, uint i) {
    copy.cells[i] += 1u;
    return copy.cells[0];
  }
  kernel void $k(global uint* out, uint k2) {
    $row row = {{1u, 2u, 3u}};
    uint first = $spoil(row, k2);
    out[get_local_id(0)] = first + row.cells[2];
  })";

constexpr const char* long_from_loop = R"(
  kernel void $k(global uint* out) {
    long more = 0l;
    int i = 1;
    while (i) { i -= 1; more = i > 0l; }
    out[get_local_id(0)] = (uint)more;
  })";

constexpr const char* comparison_of_splats = R"(
  kernel void $k(global uint* out) {
    uint id = get_local_id(0);
    vstore2(as_uint2((uint2)(5u) > (uint2)(id)), id, out);
  })";

constexpr const char* conversion_rounded_up = R"(
  kernel void $k(global uint* out, uint k3) {
    out[get_local_id(0)] = convert_int_rtp((float)k3 * -0.25f);
  })";

constexpr const char* lane_of_long_3_vector = R"(
  noinline int3 $narrowed(private ulong3* wide) {
    int3 lanes = convert_int3(*wide);
    private int3* table[2] = {&lanes, &lanes};
    private int3* p = table[(uint)(*wide).x];
    (*p).s10 = (int2)(0);
    return lanes;
  }
  kernel void $k(global uint* out) {
    ulong3 wide = (ulong3)(1);
    out[get_local_id(0)] = (uint)$narrowed(&wide).z;
  })";

constexpr const char* shuffle_of_halves = R"(
  kernel void $k(global uint* out) {
    uint id = get_local_id(0);
    half2 pair = shuffle((half2)((half)1, (half)2), (ushort2)((ushort)id, (ushort)1));
    vstore2(convert_uint2(pair), id, out);
  })";

constexpr const char* clamp_to_complement = R"(
  kernel void $k(global const uint* in, global uint* out, uint k2) {
    out[get_local_id(0)] = clamp(in[1], k2, ~k2);
  })";

const Features longs{Feature::int64};

const Test found{
    {.name = "generated_found",
     .summary = "Small kernels that real drivers have miscompiled give what the interpreter gives.",
     .rules = {"generated.defined-result"},
     .tier = Tier::standard},
    separate_concerns(choices<InterpretedKernel>(
        {{"table_of_3_vectors", small_kernel(table_of_3_vectors)},
         {"array_of_3_vectors", small_kernel(array_of_3_vectors)},
         {"vector_remainder", small_kernel(vector_remainder)},
         {"mad_sat_of_longs", small_kernel(mad_sat_of_longs), longs},
         {"widened_vector_sum", small_kernel(widened_vector_sum), longs},
         {"saturated_twice", small_kernel(saturated_twice)},
         {"sub_sat_of_high_half", small_kernel(sub_sat_of_high_half)},
         {"argument_beside_its_address", small_kernel(argument_beside_its_address)},
         {"constant_member_as_argument",
          small_kernel(constant_member_as_argument),
          {},
          Tier::standard,
          {.alone = true}},
         {"long_division_in_loops", small_kernel(long_division_in_loops), longs, Tier::standard, {.alone = true}},
         {"struct_changed_after_copy", small_kernel(struct_changed_after_copy)},
         {"struct_argument_changed", small_kernel(struct_argument_changed)},
         {"long_from_loop", small_kernel(long_from_loop), longs},
         {"comparison_of_splats", small_kernel(comparison_of_splats)},
         {"conversion_rounded_up", small_kernel(conversion_rounded_up)},
         {"lane_of_long_3_vector", small_kernel(lane_of_long_3_vector), longs},
         {"clamp_to_complement", small_kernel(clamp_to_complement)},
         {"shuffle_of_halves",
          small_kernel(shuffle_of_halves),
          {Feature::fp16},
          Tier::standard,
          {.alone = true}}})),
    language::write_interpreted,
    language::run_interpreted};

}  // namespace
}  // namespace clvet::generated
