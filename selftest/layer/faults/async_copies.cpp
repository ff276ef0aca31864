#include "selftest/layer/builtins.hpp"
#include "selftest/layer/faults/fault.hpp"

namespace clvet::layer {
namespace {

const Host supplied{"intel", "supply_copies"};

/// Defines one of the macros that the supplied copies leave open.
std::string defined(const std::string& macro, const std::string& text) {
  return "#define " + macro + ' ' + text + '\n';
}

/// `strikes` is a constant expression of the call's `to`, `count` and `event`.
Plant bending(const char* macro, const std::string& statement, const std::string& strikes) {
  return with_prelude(defined(macro, "if (struck) { " + statement + " }") +
                      defined("LAYER_STRIKES(to, count, event)", strikes));
}

Plant in_copies(const std::string& statement, const std::string& strikes = "true") {
  return bending("LAYER_BEFORE_COPY", statement, strikes);
}

Plant in_bytes(const std::string& statement, const std::string& strikes = "true") {
  return bending("LAYER_BEFORE_STORE", statement, strikes);
}

Plant in_waits(const std::string& statement) { return with_prelude(defined("LAYER_WAIT(count)", statement)); }

const Faults faults{
    "async_copy",
    {{"copy_one_too_many", supplied, "async_copy_local_to_global_short",
      in_copies("if (form == PLAIN && !to_local && width % 2 == 1) ++width;")},
     {"copy_to_local_rounds_up_to_whole_words", supplied, "async_copy_global_to_local_char",
      in_copies("if (form == PLAIN && to_local && bytes == 1) width = (width + 3) & ~3;")},
     {"copy_of_4_kib_drops_its_tail", supplied, "async_copy_global_to_local_int",
      in_copies("if (form == PLAIN && width * bytes > 4096) width -= width * bytes % 64 / bytes;")},
     {"copy_length_has_15_bits", supplied, "async_all_local_memory",
      in_copies("if (form == PLAIN) width = (width * bytes & 32767) / bytes;")},
     {"copy_of_nothing_moves_one", supplied, "async_zero_count", in_copies("if (width == 0) width = 1;"),
      Symptom::warning},
     {"stride_has_8_bits", supplied, "async_strided_copy_global_to_local_int",
      in_copies("if (form == STRIDED) from_line &= 255;")},
     {"scatter_stride_has_16_bits", supplied, "async_long_stride",
      in_copies("if (form == STRIDED) to_line &= 65535;")},
     {"gather_offset_has_26_bits", supplied, "async_large_strided",
      in_bytes("if (form == STRIDED) value = from[(y * from_line * bytes + byte) & 0x3ffffff];")},
     {"scatter_clears_the_gaps_of_stride_2", supplied, "async_strided_copy_local_to_global_int",
      in_bytes("if (form == STRIDED && to_line == 2 && y > 0) to[(2 * y - 1) * bytes + byte] = 0;")},
     {"gather_of_half4_is_one_short", supplied, "async_strided_copy_global_to_local_half",
      in_copies("if (form == STRIDED && lines > 1) --lines;", "LAYER_IS(to, half4)")},
     {"copy_packs_uchar3", supplied, "async_copy_global_to_local_uchar",
      in_copies("bytes = 3;", "LAYER_IS(to, uchar3)")},
     {"copy_skips_fourth_lane_of_long3", supplied, "async_fourth_lane_gather",
      in_bytes("if (byte >= 24) continue;", "LAYER_IS(to, long3)")},
     {"copy_swaps_two_lanes_of_short16", supplied, "async_copy_local_to_global_short",
      in_bytes("if (byte >= 28) value = from[(y * from_line + x) * bytes + (byte ^ 2)];", "LAYER_IS(to, short16)")},
     {"copy_flushes_denormal_float4", supplied, "async_copy_global_to_local_float",
      in_bytes("if (form == PLAIN && byte % 4 < 2 && (from[x * bytes + byte / 4 * 4 + 3] & 127) == 0 && "
               "from[x * bytes + byte / 4 * 4 + 2] < 128) value = 0;",
               "LAYER_IS(to, float4)")},
     {"copy_of_constant_size_is_unrolled_by_4", supplied, "async_constant_size",
      in_copies("if (width > 4) width &= ~3;", "__builtin_constant_p(count)")},
     {"chained_copy_is_one_short", supplied,
      "async_events_long_chain async_events async_halo_tile_int async_non_uniform_halo_tile_int",
      in_copies("if (form == PLAIN && width > 0) --width;", "!__builtin_constant_p(event)")},
     {"cast_zero_event_loses_an_element", supplied, "async_events_cast_zero",
      in_copies("--width;", "(sizeof(#event) == sizeof(\"(event_t)0\"))")},
     {"copies_of_wide_vectors_are_missing", supplied, "async_overloads",
      with_prelude(defined("LAYER_STRIKES(to, count, event)", "sizeof(char[sizeof(*(to)) > 16 ? -1 : 1])")),
      Symptom::refused_build},
     {"copy_is_shared_by_enqueued_size", supplied, "async_non_uniform_group",
      in_copies("items = get_enqueued_local_size(0) * get_enqueued_local_size(1) * get_enqueued_local_size(2);")},
     {"copy_forgets_the_third_dimension", supplied, "async_group_shape",
      in_copies("item %= get_local_size(0) * get_local_size(1);")},
     {"copy_2d_ignores_local_offset", supplied, "async_copy_2d",
      in_copies("if (form == COPY_2D && to_local) to_offset = 0;")},
     {"copy_3d_packs_planes", supplied, "async_copy_3d async_copy_2d_as_gather",
      in_copies("if (form == COPY_3D) from_plane = from_line * lines;")},
     {"copy_fence_does_nothing", supplied, "async_fence", with_prelude(defined("LAYER_FENCE(flags)", ""))},
     {"wait_ignores_lists", supplied, "async_events_list", in_waits("if (count == 1) barrier(3)")},
     {"wait_covers_only_the_items_own_part", supplied,
      "async_flow async_rebuilt_flow async_ordered async_events_one_at_a_time", in_waits("mem_fence(3)")},
     {"prefetch_of_one_element_dirties_it", intel, "prefetch_int",
      with_prelude(
          "#undef prefetch\n#define prefetch(p, n) do { if ((n) == 1) *(global uchar*)(p) ^= 1; } while (0)")},
     {"compiler_copies_from_constant_memory", intel, "async_reject_copy", accepting_misuse("tile, table"),
      Symptom::warning},
     {"compiler_takes_events_in_structs", intel, "async_reject_event", accepting_misuse("{ event_t member"),
      Symptom::warning}}};

}  // namespace
}  // namespace clvet::layer
