// Faults of OpenCL 2.x's small additions: queue properties, timers, hints and built-ins.

#include "selftest/layer/calls.hpp"
#include "selftest/layer/faults/fault.hpp"

namespace clvet::layer {
namespace {

/// A queue whose list is empty gets these bits, and does not report them.
Plant defaulting_to(cl_command_queue_properties bits) {
  return [=] {
    INTERCEPT(clCreateCommandQueueWithProperties,
              [=](const auto& next, auto context, auto device, const cl_queue_properties* list, auto code) {
                const cl_queue_properties instead[] = {CL_QUEUE_PROPERTIES, bits, 0};
                return next(context, device, list != nullptr && list[0] == 0 ? instead : list, code);
              });
    editing_answer<&Api::clGetCommandQueueInfo, cl_bitfield>(CL_QUEUE_PROPERTIES,
                                                             [=](auto, cl_bitfield& answer) { answer &= ~bits; })();
  };
}

Plant editing_pairs(void (*edit)(cl_ulong& device, cl_ulong& host)) {
  return [=] {
    INTERCEPT(clGetDeviceAndHostTimer,
              [=](const auto& next, auto device, cl_ulong* device_time, cl_ulong* host_time) {
                const cl_int code = next(device, device_time, host_time);
                if (code == CL_SUCCESS) edit(*device_time, *host_time);
                return code;
              });
  };
}

void count_microseconds_on_host() {
  INTERCEPT(clGetHostTimer, [](const auto& next, auto device, cl_ulong* time) {
    const cl_int code = next(device, time);
    *time /= 1000;
    return code;
  });
}

void step_back_now_and_then(cl_ulong& device, cl_ulong& /*host*/) {
  static int calls = 0;
  if (++calls % 16 == 0) device -= 1'000'000'000;
}

/// A function of floats that is `wrong` in terms of its argument `x`.
Plant relaxing(const std::string& name, const std::string& wrong) {
  return with_prelude("#ifdef __FAST_RELAXED_MATH__\n#define " + name + "(x) (" + wrong + ")\n#endif");
}

const Faults faults{
    "programs",
    {{"empty_list_makes_an_out_of_order_queue", intel, "program_queue_default_empty_list_order",
      defaulting_to(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)},
     {"empty_list_turns_profiling_on", intel, "program_queue_default_empty_list_no_profiling",
      defaulting_to(CL_QUEUE_PROFILING_ENABLE)},
     {"deprecated_queue_drops_profiling", intel, "program_queue_properties_deprecated_profiling",
      editing_arguments<&Api::clCreateCommandQueue>(
          [](auto, auto, cl_bitfield& bits, auto) { bits &= ~CL_QUEUE_PROFILING_ENABLE; })},
     {"deprecated_sampler_never_filters", intel, "program_deprecated_sampler",
      editing_arguments<&Api::clCreateSampler>(
          [](auto, auto, auto, cl_filter_mode& filter, auto) { filter = CL_FILTER_NEAREST; })},
     {"task_ignores_its_wait_list", intel, "kernel_enqueue_task",
      editing_waits<&Api::clEnqueueTask>([](auto, WaitList& waits) { waits.clear(); })},

     {"host_timer_counts_microseconds", intel, "timer_pace_host_50_ms", count_microseconds_on_host},
     {"device_timer_counts_ticks", intel, "timer_pace_device_50_ms",
      editing_pairs([](cl_ulong& device, cl_ulong&) { device *= 3; })},
     {"device_timer_steps_back", intel, "timer_order_device", editing_pairs(step_back_now_and_then)},
     {"paired_host_time_has_another_base", intel, "timer_order_one_base",
      editing_pairs([](cl_ulong&, cl_ulong& host) { host += 1'000'000'000; })},
     {"device_timer_has_another_base", intel, "timer_profiling_base",
      editing_pairs([](cl_ulong& device, cl_ulong&) { device += 1'000'000'000; })},
     {"host_timer_takes_null", intel, "timer_error_host_null_time",
      recoding<&Api::clGetHostTimer>(CL_INVALID_VALUE, CL_SUCCESS)},

     {"ctz_of_a_zero_char_is_32", intel, "kernel_ctz_char_x1",
      with_prelude(
          "__attribute__((overloadable)) char layer_ctz(char x) { return ctz((int)x); }\n#define ctz layer_ctz")},
     {"folded_ctz_is_clz", intel, "kernel_constant_ctz_int_x1", miscompiling("ctz((", "clz((")},
     {"unrolled_break_ends_one_trip", intel, "kernel_unroll_for_by_3_break",
      miscompiling("== 7) break;", "== 7) continue;")},
     {"unrolling_drops_the_remainder", intel, "kernel_unroll_for_by_3_break kernel_hint_nested_loops",
      [] {
        miscompiling("i <= trips;", "i <= trips / 3 * 3;")();
        miscompiling("i < x % 8;", "i < x % 8 / 2 * 2;")();
      }},
     {"version_2_0_macro_is_20", intel, "kernel_version_macro",
      with_prelude("#undef CL_VERSION_2_0\n#define CL_VERSION_2_0 20")},
     {"null_local_pointer_is_the_first_object", intel, "kernel_null_local",
      miscompiling("local uint* const zero = 0", "local uint* const zero = tile")},
     {"pointers_in_tables_lose_a_bit", intel, "kernel_pointer_to_pointer",
      miscompiling("table[id] = &in[id];", "table[id] = &in[id / 2 * 2];")},
     {"opencl_c_1_2_takes_pointers_to_pointers", intel, "kernel_rejects_pointer_to_pointer",
      building_with([](const std::string& options) { return replaced(options, "-cl-std=CL1.2", "-cl-std=CL2.0"); }),
      Symptom::warning},
     {"relaxed_sine_has_10_bits", intel, "kernel_relaxed_sin_float_x1_fast",
      relaxing("sin", "rint(sin(x) * 512) / 512")},
     {"relaxed_exp_drops_4_bits", intel, "kernel_relaxed_exp_float_x1_fast",
      relaxing("exp", "as_float(as_uint(exp(x)) & ~15u)")},
     {"relaxed_product_is_cut_short", intel, "kernel_multiply_add_fast",
      miscompiling("x[id] * y[id] + z[id]", "as_float(as_uint(x[id] * y[id]) & ~1u) + z[id]")}}};

}  // namespace
}  // namespace clvet::layer
