// The names that the Khronos CTS has for the same ground.

#include "harness/suite/selection.hpp"

namespace clvet::programs {
namespace {

const TestAliases aliases{{"async_build", "program_callback_after_build"},
                          {"basic_versions", "spirv_version"},
                          {"binary_create", "program_binary_create"},
                          {"binary_get", "program_binary_keeps"},
                          {"clone_kernel_with_buf_image_kernels", "kernel_clone_with"},
                          {"clone_kernel_with_different_args", "kernel_clone_apart"},
                          {"clone_kernel_with_exec_info", "kernel_clone_with_exec_info"},
                          {"clone_kernel_with_no_args", "kernel_clone_with_no_arguments"},
                          {"clone_kernel_with_svm_ptrs", "kernel_clone_with_svm_pointer"},
                          {"compile_and_link_status_options_log", "program_status_after"},
                          {"context_destructor_callback", "program_context_destructor"},
                          {"device_and_host_timers", "timer_pace"},
                          {"enqueue_task", "kernel_enqueue_task"},
                          {"execute_after_embedded_header_link", "program_embedded_header"},
                          {"execute_after_included_header_link", "program_embedded_header_absent"},
                          {"execute_after_serialize_reload_library", "program_link_function_reloaded_library"},
                          {"execute_after_serialize_reload_object", "program_link_function_reloaded_objects"},
                          {"execute_after_simple_compile_and_link", "program_link_chain_of_1"},
                          {"execute_after_simple_library_with_link", "program_link_function_library"},
                          {"execute_after_two_file_link", "program_link_function_objects"},
                          {"get_command_queue_info", "program_queue_properties_list"},
                          {"get_command_queue_info_compatibility", "program_queue_properties_deprecated"},
                          {"get_program_il", "spirv_get_program_il"},
                          {"integer_ctz", "kernel_ctz"},
                          {"link_error_returns_program", "program_error_in_link_gives_program"},
                          {"mem_object_destructor_callback", "program_memory_destructor"},
                          {"multiple_build_program", "program_rebuild"},
                          {"negative_get_device_and_host_timer", "timer_error_pair"},
                          {"negative_get_host_timer", "timer_error_host"},
                          {"pragma_unroll", "kernel_unroll"},
                          {"profiling_timebase", "timer_profiling_base"}};

}  // namespace
}  // namespace clvet::programs
