// A layer cannot reach a device's scheduler, so most of these wrap a built-in, or edit the source to what a driver
// with the fault would make of it.

#include <regex>
#include <utility>

#include "selftest/layer/calls.hpp"
#include "selftest/layer/device_answers.hpp"
#include "selftest/layer/faults/fault.hpp"

namespace clvet::layer {
namespace {

/// Other programs may be in a language without these built-ins.
Plant in_parents(const std::string& prelude) {
  return [=] {
    edit_source([=](const std::string& source) {
      const bool launches = contains(source, "enqueue_kernel(") || contains(source, "enqueue_marker(");
      return launches ? prelude + '\n' + source : source;
    });
  };
}

/// `call` may use `queue`, `flags`, `range` and `__VA_ARGS__`, and count in `layer_calls`.
Plant launching_as(const std::string& call) {
  return in_parents("global uint layer_calls;\n#define enqueue_kernel(queue, flags, range, ...) (" + call + ')');
}

const std::string as_given = "enqueue_kernel(queue, flags, range, __VA_ARGS__)";

Plant weakening(const std::string& flag, const std::string& weaker) {
  return launching_as("enqueue_kernel(queue, (flags) == CLK_ENQUEUE_FLAGS_" + flag + " ? CLK_ENQUEUE_FLAGS_" +
                      weaker + " : (flags), range, __VA_ARGS__)");
}

/// `statement` edits element `d` of the arrays `offset`, `size` and `group` of a range of `dimensions`.
Plant editing_ranges(const std::string& statement) {
  return in_parents(R"(
#define LAYER_EDIT(N, OFFSET, SIZE, GROUP) \
  const uint dimensions = N; \
  size_t offset[3], size[3], group[3]; \
  for (uint d = 0; d < N; ++d) offset[d] = OFFSET, size[d] = SIZE, group[d] = GROUP; \
  for (uint d = 0; d < N; ++d) { )" +
                    statement + R"( }
#define LAYER_RANGES(N, T, AT, PASS) \
  __attribute__((overloadable)) static ndrange_t layer_##N(T s) { \
    LAYER_EDIT(N, 0, s AT, 1) return ndrange_##N##D(PASS size); } \
  __attribute__((overloadable)) static ndrange_t layer_##N(T s, T g) { \
    LAYER_EDIT(N, 0, s AT, g AT) return ndrange_##N##D(PASS size, PASS group); } \
  __attribute__((overloadable)) static ndrange_t layer_##N(T o, T s, T g) { \
    LAYER_EDIT(N, o AT, s AT, g AT) return ndrange_##N##D(PASS offset, PASS size, PASS group); }
LAYER_RANGES(1, size_t, , *)
LAYER_RANGES(2, const size_t*, [d], )
LAYER_RANGES(3, const size_t*, [d], )
#define ndrange_1D layer_1
#define ndrange_2D layer_2
#define ndrange_3D layer_3)");
}

Plant rewriting(const std::string& pattern, const std::string& replacement) {
  return [=] {
    edit_source([expression = std::regex(pattern), replacement](const std::string& source) {
      return std::regex_replace(source, expression, replacement);
    });
  };
}

/// Matches a call up to its range, and then its wait list's length and address.
std::string wait_list_on(const std::string& queue) {
  return "(enqueue_kernel\\(" + queue + R"(, \w+, ndrange_1D\([^)]*\)), ([^,^]+), ([^,^]+), )";
}
const std::string default_queue = R"(get_default_queue\(\))";

/// A parent runs in a queue of the layer's, and the application's queue only waits for what the parent waits for.
void complete_parents_at_launch() {
  static cl_command_queue aside = nullptr;
  INTERCEPT(clEnqueueNDRangeKernel, [](const auto& next, cl_command_queue queue, cl_kernel kernel, auto dimensions,
                                       auto offset, auto size, auto group, auto count, auto list, cl_event* event) {
    if (event == nullptr || !contains(signature_of(kernel), "parent(global int* status"))
      return next(queue, kernel, dimensions, offset, size, group, count, list, event);
    if (aside == nullptr) {
      aside = driver().clCreateCommandQueue(
          answer_of<cl_context>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT),
          answer_of<cl_device_id>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE), 0, nullptr);
    }
    next(aside, kernel, dimensions, offset, size, group, count, list, nullptr);
    driver().clFlush(aside);
    return driver().clEnqueueMarkerWithWaitList(queue, count, list, event);
  });
  editing_arguments<&Api::clReleaseMemObject>([](auto) {
    if (aside == nullptr) return;
    driver().clFinish(aside);
    driver().clReleaseCommandQueue(std::exchange(aside, nullptr));
  })();
}

/// `edit` gets the value of CL_QUEUE_PROPERTIES in each list that has one.
Plant editing_queue_flags(cl_bitfield (*edit)(cl_bitfield flags)) {
  return [=] {
    INTERCEPT(clCreateCommandQueueWithProperties,
              [=](const auto& next, auto context, auto device, const cl_queue_properties* list, cl_int* code) {
                std::vector<cl_queue_properties> edited;
                for (; list != nullptr && *list != 0; list += 2)
                  edited.insert(edited.end(), {list[0], list[0] == CL_QUEUE_PROPERTIES ? edit(list[1]) : list[1]});
                edited.push_back(0);
                return next(context, device, edited.data(), code);
              });
  };
}

/// The status of a kernel that fails a user event on the device is that event's.
void pass_failures_up(const std::string& /*argument*/) {
  static cl_event failed = nullptr;
  INTERCEPT(clEnqueueNDRangeKernel, [](const auto& next, auto queue, cl_kernel kernel, auto dimensions, auto offset,
                                       auto size, auto group, auto count, auto list, cl_event* event) {
    const cl_int code = next(queue, kernel, dimensions, offset, size, group, count, list, event);
    const auto program = answer_of<cl_program>(driver().clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
    failed = event != nullptr && contains(source_of(program), "CL_COMPLETE : -5") ? *event : nullptr;
    return code;
  });
  editing_answer<&Api::clGetEventInfo, cl_int>(CL_EVENT_COMMAND_EXECUTION_STATUS,
                                               [](cl_event event, cl_int& status) {
                                                 if (event == failed && status == CL_COMPLETE) status = -5;
                                               })();
}

const Behaviour child_failure{"mend_child_failure", pass_failures_up};

/// The event that the child waits for beside its flag is complete, so it can be left out.
const Behaviour complete_events{"mend_complete_events", [](const std::string&) {
                                  miscompiling("1, &done, NULL, ^{ out[1] = out[0] + 1; }",
                                               "0, NULL, NULL, ^{ out[1] = out[0] + 1; }")();
                                }};

/// A device may do this, so it is no fault.
const Behaviour no_room{"refuse_device_launches",
                        [](const std::string&) { launching_as("CLK_ENQUEUE_FAILURE")(); }};

const Faults faults{
    "device_enqueue",
    {{"block_reads_the_variable_and_not_its_copy", intel, "block_capture_scalar",
      miscompiling("uint (^early)(void) = ^{ return value; };",
                   "private uint* at = &value; uint (^early)(void) = ^{ return *at; };")},
     {"block_extends_the_sign_of_a_uchar_argument", intel, "block_call_variable",
      miscompiling("value * x + step;", "value * x + (char)step;")},
     {"block_captures_wide_values_by_reference", intel, "block_value_double_x16",
      miscompiling("choose(0, held)", "choose(sizeof(held) > 64, held)")},
     {"block_is_shared_by_a_group_after_a_barrier", intel, "block_barrier_plain",
      miscompiling("get_local_size(0)] + own;", "get_local_size(0)] + in[get_global_id(0) - id];")},
     {"block_variable_can_be_reassigned", intel, "block_reject_reassigned", accepting_misuse("b = one; n = b();")},

     {"captures_are_cut_at_256_bytes", intel, "enqueue_capture_bytes_257",
      miscompiling("= record.bytes[get_global_id(0)]", "= record.bytes[get_global_id(0) % 256]")},
     {"capture_table_has_16_entries", intel, "enqueue_capture_variables_17", miscompiling("= v16.z;", "= v0;")},
     {"calls_in_a_loop_share_their_captures", intel, "enqueue_capture_value_int_x1",
      miscompiling("first = in[at],", "first = in[6 * get_global_id(0) + 4],")},
     {"captured_pointer_loses_its_offset", intel, "enqueue_capture_kind_moved_pointer",
      miscompiling("^{ *cursor = x + (cursor - out); }", "^{ *out = x; }")},

     {"child_offset_has_16_bits", intel, "enqueue_ndrange_3d_offset enqueue_constant_range_3d_offset",
      editing_ranges("offset[d] &= 0xffff;")},
     {"child_offset_has_8_bits", intel, "enqueue_constant_range_1d_offset enqueue_generated_0",
      editing_ranges("offset[d] &= 0xff;")},
     {"child_groups_are_one_row_high", intel, "enqueue_ndrange_2d_local",
      editing_ranges("if (d == 1) group[d] = 1;")},
     {"child_range_is_rounded_up_to_whole_groups", intel, "enqueue_remainder_2d",
      editing_ranges("size[d] = (size[d] + group[d] - 1) / group[d] * group[d];")},
     {"child_loses_the_items_after_its_last_vector", intel,
      "enqueue_sort_merge enqueue_search_graph enqueue_pipe_two_parents",
      editing_ranges("if (dimensions == 1 && size[d] > 8 && group[d] == 1) size[d] &= ~7;")},
     {"second_launch_of_a_block_keeps_the_first_range", intel, "enqueue_target_same_variable_twice",
      miscompiling("ndrange_1D(1, 2, 1), child", "ndrange_1D(0, 1, 1), child")},

     {"third_local_argument_overlaps_the_second", intel, "enqueue_local_arguments_3",
      miscompiling("(local uchar*)region2", "(local uchar*)region1")},
     {"local_arguments_of_one_size_are_merged", intel, "enqueue_local_elements_cast_int_x1",
      miscompiling("*)second)[", "*)first)[")},
     {"child_is_compiled_without_barriers", intel, "enqueue_child_groups_barriers_in_loop",
      in_parents("#define barrier(flags)")},

     {"wait_kernel_waits_only_for_the_group", intel, "enqueue_flags_wait_kernel_plain",
      weakening("WAIT_KERNEL", "WAIT_WORK_GROUP")},
     {"wait_work_group_does_not_wait", intel, "enqueue_flags_wait_work_group_plain",
      weakening("WAIT_WORK_GROUP", "NO_WAIT")},
     {"device_wait_list_has_8_places", intel, "enqueue_event_list_kernel",
      rewriting(wait_list_on(default_queue), "$1, min((uint)($2), 8u), $3, ")},
     {"device_marker_skips_its_last_event", intel, "enqueue_event_list_marker",
      in_parents("#define enqueue_marker(queue, count, list, event) "
                 "enqueue_marker(queue, (count) > 1 ? (count) - 1 : (count), list, event)")},
     {"last_child_in_a_chain_does_not_wait", intel, "enqueue_event_order_one enqueue_device_order_kernel",
      miscompiling("1, &first, NULL, ^", "0, NULL, NULL, ^")},
     {"events_do_not_reach_other_device_queues", intel,
      "enqueue_multi_queue_two_and_default enqueue_host_multi_queue_shared",
      rewriting(wait_list_on("[bc]"), "$1, 0, NULL, ")},
     {"device_user_event_starts_complete", intel, "enqueue_event_captured_set_by_sibling",
      in_parents("static clk_event_t layer_event(void) {\n"
                 "  clk_event_t event = create_user_event();\n"
                 "  set_user_event_status(event, CL_COMPLETE);\n  return event;\n}\n"
                 "#define create_user_event layer_event\n#define set_user_event_status(event, status)"),
      Symptom::warning},
     {"parent_never_finishes_after_a_user_event", intel, "enqueue_event_order_one",
      in_parents(
          "volatile global uint layer_never;\n#define set_user_event_status(event, status) while (!layer_never)"),
      Symptom::hang},
     {"child_behind_a_complete_event_is_lost",
      {"intel", "mend_complete_events"},
      "enqueue_event_complete_user_and_flag",
      miscompiling("NULL, ^{ out[1] = out[0] + 1; }", "NULL, ^{}")},
     {"marker_event_is_not_valid", intel, "enqueue_event_lifetime_valid",
      miscompiling("is_valid_event(marker)", "false")},
     {"marker_events_are_never_given_back", intel, "enqueue_event_reuse_marker",
      in_parents("global uint layer_events;\n#define enqueue_marker(...) "
                 "(atomic_inc(&layer_events) < 1024 ? enqueue_marker(__VA_ARGS__) : CLK_ENQUEUE_FAILURE)")},

     {"ninth_generation_is_lost", intel, "enqueue_nested_blocks_9_deep",
      miscompiling("levels != 0 && i <= width", "levels != 0 && (width > 1 || node < 8) && i <= width")},
     {"parent_completes_before_its_children", intel, "enqueue_host_wait_event enqueue_host_queue_order_next_kernel",
      complete_parents_at_launch},
     {"failed_device_event_counts_as_complete",
      {"intel", "mend_child_failure"},
      "enqueue_terminated_child",
      miscompiling("CL_COMPLETE : -5", "CL_COMPLETE : CL_COMPLETE")},

     {"only_16_members_of_a_group_can_launch", intel, "enqueue_block_no_wait_plain enqueue_wg_size_no_wait",
      launching_as("get_local_linear_id() < 16 ? " + as_given + " : CLK_SUCCESS")},
     {"full_device_queue_reports_success", intel, "enqueue_flood_plain",
      launching_as("atomic_inc(&layer_calls) % 2048 == 2047 ? CLK_SUCCESS : " + as_given)},
     {"refused_child_runs_all_the_same", intel, "enqueue_flood_plain",
      launching_as(as_given + " ?: atomic_inc(&layer_calls) % 2048 == 2047 ? CLK_ENQUEUE_FAILURE : CLK_SUCCESS")},
     {"missing_device_wait_list_is_taken_as_empty", intel, "enqueue_invalid_call_count_without_list",
      miscompiling("1, no_list,", "0, no_list,")},
     {"detailed_code_without_debug_option", intel, "enqueue_failure_code_count_without_list",
      launching_as(as_given + " == CLK_SUCCESS ? CLK_SUCCESS : CLK_INVALID_EVENT_WAIT_LIST")},

     {"device_queues_cannot_profile", intel, "enqueue_device_info_properties",
      [] { set_device_number(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE); }},
     {"device_queue_size_has_16_bits", intel, "enqueue_device_queue_given_size",
      editing_answer<&Api::clGetCommandQueueInfo, cl_uint>(CL_QUEUE_SIZE,
                                                           [](auto, cl_uint& size) { size &= 0xffff; })},
     {"second_default_queue_is_a_new_one", intel, "enqueue_device_queue_second_default",
      editing_queue_flags([](cl_bitfield flags) {
        static size_t defaults = 0;
        const bool is_second = (flags & CL_QUEUE_ON_DEVICE_DEFAULT) != 0 && ++defaults == 2;
        return is_second ? flags ^ CL_QUEUE_ON_DEVICE_DEFAULT : flags;
      })},
     {"in_order_device_queue_is_accepted", intel, "enqueue_invalid_queue_in_order",
      editing_queue_flags([](cl_bitfield flags) -> cl_bitfield {
        return (flags & CL_QUEUE_ON_DEVICE) != 0 ? flags | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : flags;
      })},
     {"host_can_finish_a_device_queue", intel, "enqueue_host_command_finish",
      recoding<&Api::clFinish>(CL_INVALID_COMMAND_QUEUE, CL_SUCCESS)},
     {"host_queue_has_a_size", intel, "enqueue_not_device_queue_size",
      recoding<&Api::clGetCommandQueueInfo>(CL_INVALID_COMMAND_QUEUE, CL_SUCCESS)},
     {"default_queue_is_not_replaced", intel, "enqueue_replace_default_query",
      [] { INTERCEPT(clSetDefaultDeviceCommandQueue, [](const auto&, auto...) { return CL_SUCCESS; }); }},

     {"block_group_size_is_overstated", intel, "enqueue_query_group_size_plain",
      in_parents("#define get_kernel_work_group_size(block) (2 * get_kernel_work_group_size(block))")},
     {"only_children_capture_times", intel, "enqueue_profiling_before_start",
      miscompiling("capture_event_profiling_info(child,", "if (0) capture_event_profiling_info(child,")},
     {"completion_time_leaves_out_descendants", intel, "enqueue_profiling_host",
      editing_arguments<&Api::clGetEventProfilingInfo>([](auto, cl_profiling_info& moment, auto...) {
        if (moment == CL_PROFILING_COMMAND_COMPLETE || moment == CL_PROFILING_COMMAND_END)
          moment = CL_PROFILING_COMMAND_START;
      })},

     {"child_loses_an_atomic_update", intel, "enqueue_atomic_tickets_fetch_add",
      miscompiling("atomic_fetch_add_explicit(counter, 1,",
                   "atomic_fetch_add_explicit(counter, turn != 999 || get_global_id(0) != 7,")},
     {"child_reads_a_stale_line_after_an_acquire", intel, "enqueue_atomic_message",
      miscompiling("flag ? message[id] : 0", "flag ? (id == 5 ? 0xa5a5a5a5 : message[id]) : 0")},
     {"linked_units_share_their_first_block", intel, "enqueue_linked_different_names",
      miscompiling("^{ out[1] = 3 * x; }", "^{ out[0] = x + 1; }")}}};

}  // namespace
}  // namespace clvet::layer
