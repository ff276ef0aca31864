// One kernel for each distinct bug that generated kernels have shown in a real driver. What looks idle in them is
// what it takes to bring the bug out. The interpreter gives their results, and would reject undefined behaviour.

#include "harness/language/interpreted_kernel.hpp"

namespace clvet::generated {
namespace {

using language::InterpretedKernel;

/// One group, whose work-items have four words of `out` each.
InterpretedKernel small_kernel(const char* source, size_t items = 2, uint64_t data_seed = 0) {
  InterpretedKernel kernel = language::interpreted_kernel(source, {items}, 1);
  kernel.data_seed = data_seed;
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

constexpr const char* mad_sat_of_negative_long = R"(
  kernel void $k(global uint* out, uint k6) {
    out[get_local_id(0)] = mad_sat(-(long)k6, 1l, 1l);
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
  typedef union { ulong wide; } $cell_t;
  noinline $cell_t $step(private uint* p) {
    $cell_t cell = {*p};
    *p = sub_sat(mul_hi(*p, (uint)cell.wide), *p % 3u);
    cell.wide = *p;
    return cell;
  }
  kernel void $k(global const uint* in, global uint* out) {
    uint word = in[0];
    $cell_t cell = $step(&word);
    out[get_local_id(0)] = cell.wide;
  })";

constexpr const char* argument_beside_its_address = R"(
  typedef union { uint word; ushort halves[2]; } $cell_t;
  uint $clear($cell_t copy, private $cell_t* original) {
    (*original).word = 0u;
    return copy.word;
  }
  kernel void $k(global uint* out) {
    $cell_t cell = {4294967295u};
    uint before = $clear(cell, &cell);
    out[get_local_id(0)] = before;
  })";

constexpr const char* constant_member_as_argument = R"(
  typedef union { ushort cells[8]; } $row_t;
  typedef struct { uchar a; uchar b; $row_t row; } $outer_t;
  constant $outer_t $table = {(uchar)2, (uchar)16};
  noinline uint $second($row_t row) { return row.cells[1]; }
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
  typedef struct { uint value; } $box_t;
  kernel void $k(global uint* out, global $box_t* boxes) {
    uint id = get_local_id(0);
    uint start = 1u;
    $box_t own = {start};
    boxes[id] = own;
    own.value -= 1u;
    out[id] = boxes[id].value;
  })";

constexpr const char* struct_argument_changed = R"(
  typedef struct { uint cells[12]; } $row_t;
  noinline uint $spoil($row_t copy, uint i) {
    copy.cells[i] += 1u;
    return copy.cells[0];
  }
  kernel void $k(global uint* out, uint k2) {
    $row_t row = {{1u, 2u, 3u}};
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
    out[get_local_id(0)] = clamp(in[1] | 0xffffff00u, k2, ~k2);
  })";

constexpr const char* uniform_loop_in_divergent_loop = R"(
  kernel void $k(global uint* out, global uint* shared, uint k2) {
    uint id = get_local_id(0);
    short flips = (short)1;
    short end = (short)(9u - 4u * id);
    short steps = (short)0;
    do {
      steps += (short)3;
      int inner = (int)(k2 % 4u);
      for (int i = 0; i < inner; i += 1) flips ^= (short)1;
    } while (steps < end);
    if (convert_uint(flips) % 4u) atomic_or(shared, 1u);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    out[id] = (uint)steps;
  })";

constexpr const char* helper_returns_3_vector = R"(
  noinline float3 $spread(private uchar* p) {
    float3 lanes = *p;
    return lanes;
  }
  kernel void $k(global uint* out) {
    uint id = get_local_id(0);
    uchar own = id;
    float3 lanes = $spread(&own);
    out[id] = lanes.y;
  })";

constexpr const char* mad_sat_of_3_vectors = R"(
  kernel void $k(global uint* out) {
    int3 sums = mad_sat((int3)(1), (int3)(1), (int3)(-2147483647, -2147483647, 2147483647));
    vstore3(as_uint3(sums), get_local_id(0), out);
  })";

constexpr const char* atomic_min_of_complement = R"(
  kernel void $k(global const uint* in, global uint* out) {
    local uint least;
    uint id = get_local_id(0);
    uint word = in[1];
    if (id) least = word;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_min(&least, ~in[1]);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[id] = word + least;
  })";

constexpr const char* shuffle_mask_past_the_vector = R"(
  kernel void $k(global uint* out) {
    uint4 picked = shuffle((uint2)(1u, 2u), (uint4)(3u));
    vstore4(picked, get_local_id(0), out);
  })";

constexpr const char* divergent_loop_in_uniform_loop = R"(
  kernel void $k(global uint* out) {
    uint id = get_local_id(0);
    uint pair[2] = {id, 0u};
    for (uint round = 0u; round < 5u; round += 1u) {
      uint left = id;
      while (left) {
        left -= 1u;
        pair[1] -= 1u;
        uint at = pair[1] % 2u;
        pair[at] += 1u;
      }
    }
    float3 kept[2] = {(float3)(1), (float3)(pair[1])};
    for (uint i = 0u; i < 2u; i += 1u) pair[i] = rotate(i, 1u);
    vstore3(convert_uint3(convert_int3(kept[1])), id, out);
  })";

constexpr const char* store_through_chosen_pointer = R"(
  typedef union { char bytes[4]; char first; } $word;
  kernel void $k(global uint* out) {
    uint id = get_local_id(0);
    char row[3] = {id, (char)1};
    bool takes_middle = id % 3u;
    row[get_global_id(0) % 3u] ^= (char)1;
    private char* chosen = takes_middle ? &row[1u] : &row[2];
    *chosen = (char)1;
    $word result = {{(char)32, (char)1}};
    $word words[2] = {{{(char)1, (char)1}}, {{row[2], (char)21}}};
    result.bytes[1] ^= words[1u].first;
    out[id] = result.bytes[1];
  })";

constexpr const char* selection_by_widened_comparison = R"(
  kernel void $k(global uint* out, uint k64) {
    long2 chosen = convert_long2(as_int(k64) > (int2)(1)) ? (long2)(1) : (long2)(0);
    vstore2(convert_uint2(chosen), get_local_id(0), out);
  })";

constexpr const char* uniform_load_in_divergent_loop = R"(
  kernel void $k(global const uint* in, global uint* out) {
    uint id = get_local_id(0);
    uint word = id;
    do {
      word = in[1u];
    } while (1u < id);
    out[id] = word;
  })";

constexpr const char* helper_returns_constant_struct = R"(
  typedef struct { ushort first; uint4 single; uint4 pair[2]; ushort last; } $mixed;
  $mixed $make() {
    $mixed made = {(ushort)1, convert_uint4((uchar4)(1)), {(uint4)(4194303u), (uint4)(4u)}, (ushort)0};
    return made;
  }
  kernel void $k(global uint* out) {
    $mixed got = $make();
    vstore4(got.pair[0], get_local_id(0), out);
  })";

const Features longs{Feature::int64};
/// For a kernel that has stopped a build, or was seen to fail only by itself.
const Build alone{.alone = true};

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
         {"mad_sat_of_negative_long", small_kernel(mad_sat_of_negative_long), longs},
         {"widened_vector_sum", small_kernel(widened_vector_sum), longs},
         {"saturated_twice", small_kernel(saturated_twice)},
         {"sub_sat_of_high_half", small_kernel(sub_sat_of_high_half, 2, 8010375), longs, Tier::standard, alone},
         {"argument_beside_its_address", small_kernel(argument_beside_its_address)},
         {"constant_member_as_argument", small_kernel(constant_member_as_argument), {}, Tier::standard, alone},
         {"long_division_in_loops", small_kernel(long_division_in_loops), longs, Tier::standard, alone},
         {"struct_changed_after_copy", small_kernel(struct_changed_after_copy)},
         {"struct_argument_changed", small_kernel(struct_argument_changed)},
         {"long_from_loop", small_kernel(long_from_loop), longs},
         {"comparison_of_splats", small_kernel(comparison_of_splats)},
         {"conversion_rounded_up", small_kernel(conversion_rounded_up)},
         {"lane_of_long_3_vector", small_kernel(lane_of_long_3_vector), longs},
         {"clamp_to_complement", small_kernel(clamp_to_complement)},
         {"uniform_loop_in_divergent_loop", small_kernel(uniform_loop_in_divergent_loop)},
         {"atomic_min_of_complement", small_kernel(atomic_min_of_complement, 2, 3000120)},
         {"helper_returns_3_vector", small_kernel(helper_returns_3_vector, 16)},
         {"mad_sat_of_3_vectors", small_kernel(mad_sat_of_3_vectors)},
         {"shuffle_mask_past_the_vector", small_kernel(shuffle_mask_past_the_vector)},
         {"divergent_loop_in_uniform_loop", small_kernel(divergent_loop_in_uniform_loop)},
         {"store_through_chosen_pointer",
          small_kernel(store_through_chosen_pointer, 32),
          {},
          Tier::standard,
          alone},
         {"selection_by_widened_comparison", small_kernel(selection_by_widened_comparison), longs},
         {"uniform_load_in_divergent_loop", small_kernel(uniform_load_in_divergent_loop)},
         {"helper_returns_constant_struct",
          small_kernel(helper_returns_constant_struct),
          {},
          Tier::standard,
          alone},
         {"shuffle_of_halves", small_kernel(shuffle_of_halves), {Feature::fp16}, Tier::standard, alone}})),
    language::write_interpreted,
    language::run_interpreted};

}  // namespace
}  // namespace clvet::generated
