// Subtle wrong results, planted to show that the tests which should notice them do.

#include <tuple>

#include "selftest/layer/builtins.hpp"
#include "selftest/layer/device_answers.hpp"

namespace clvet::layer {
namespace {

using Install = std::function<void(const std::string&)>;

Install in_copies(const char* bend, const char* bend_byte = "") {
  return [=](const std::string&) { supply_copies(bend, bend_byte); };
}

/// `definitions` replace the defaults of the built-ins that `supply` adds.
Install redefining(void (*supply)(), const char* definitions) {
  return [=](const std::string&) {
    supply();
    add_prelude(definitions);
  };
}

void supply_sound_copies() { supply_copies(); }

Install with_prelude(const char* prelude) {
  return [=](const std::string&) { add_prelude(prelude); };
}

const Behaviour one_too_many{"copy_one_too_many",
                             in_copies("if (form == PLAIN && !to_local && width % 2 == 1) ++width;")};
const Behaviour short_stride{"stride_of_8_bits", in_copies("if (form == STRIDED) from_line &= 255;")};
const Behaviour fourth_lane{"copy_skips_fourth_lane", in_copies("", "if (bytes == 16 && byte >= 12) continue;")};
const Behaviour offset_2d{"copy_2d_ignores_local_offset",
                          in_copies("if (form == COPY_2D && to_local) to_offset = 0;")};
const Behaviour plane_3d{"copy_3d_packs_planes", in_copies("if (form == COPY_3D) from_plane = from_line * lines;")};
const Behaviour list_wait{"wait_ignores_lists",
                          redefining(supply_sound_copies, "#define LAYER_WAIT(count) if (count == 1) barrier(3)")};
const Behaviour no_fence{"copy_fence_does_nothing", redefining(supply_sound_copies, "#define LAYER_FENCE(flags)")};
const Behaviour sub_group_room{
    "sub_group_reserves_one_more",
    redefining(supply_sub_group_pipes, "#define LAYER_SUB_GROUP_COUNT(count) ((count) + 1)")};
const Behaviour write_code{"write_pipe_returns_one",
                           with_prelude("#define write_pipe(...) (write_pipe(__VA_ARGS__) == 0 ? 1 : -1)")};
const Behaviour packet_count{
    "pipe_counts_free_places",
    with_prelude("#define get_pipe_num_packets(p) (get_pipe_max_packets(p) - get_pipe_num_packets(p))")};
const Behaviour global_barrier{"global_barrier_does_nothing",
                               with_prelude("#undef barrier\n#define barrier(flags) do { if ((flags) != "
                                            "CLK_GLOBAL_MEM_FENCE) work_group_barrier(flags); } while (0)")};

template <auto member>
void drop_last_awaited_event(const std::string& /*argument*/) {
  Hooks<member>::add([](const auto& next, auto... args) {
    std::tuple arguments(args...);
    cl_uint& count = std::get<sizeof...(args) - 3>(arguments);
    if (count > 0 && --count == 0) std::get<sizeof...(args) - 2>(arguments) = nullptr;
    return std::apply(next, arguments);
  });
}

const Behaviour kernel_wait{"kernel_drops_last_wait",
                            drop_last_awaited_event<&cl_icd_dispatch::clEnqueueNDRangeKernel>};
const Behaviour copy_wait{"copy_drops_last_wait", drop_last_awaited_event<&cl_icd_dispatch::clEnqueueCopyBuffer>};
const Behaviour marker_wait{"marker_drops_last_wait",
                            drop_last_awaited_event<&cl_icd_dispatch::clEnqueueMarkerWithWaitList>};

const Behaviour denial{"denies_pipes",
                       [](const std::string&) { set_device_answer<cl_bool>(CL_DEVICE_PIPE_SUPPORT, CL_FALSE); }};

}  // namespace
}  // namespace clvet::layer
