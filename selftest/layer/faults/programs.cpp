// Programs and kernels: caches, linkers, SPIR-V readers, clones, callbacks, timers and the small built-ins.

#include <cstring>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "selftest/layer/calls.hpp"
#include "selftest/layer/device_answers.hpp"
#include "selftest/layer/faults/fault.hpp"
#include "selftest/layer/program_callbacks.hpp"
#include "selftest/layer/program_modules.hpp"
#include "selftest/layer/svm_model.hpp"

namespace clvet::layer {
namespace {

const Host pocl7{"pocl7"};
const Host with_release_callbacks{"intel", "release_callbacks"};
const Host without_loader{"intel", "hide_loader"};
const Host with_offsets{"intel", "mend_max_byte_offset"};

/// The call gives `code` and does nothing where `applies` to its arguments.
template <auto member, class Applies>
Plant answering(cl_int code, Applies applies) {
  return [=] {
    Hooks<member>::add([=](const auto& next, auto... args) { return applies(args...) ? code : next(args...); });
  };
}

/// The fault goes in front of the supplied calls, which would otherwise answer first.
Plant over_release_callbacks(const Plant& plant) {
  return [=] {
    supply_release_callbacks();
    plant();
  };
}

// Binaries.

/// A program from a binary is the very program that last gave one out, and is not built again.
void load_last_saved_program() {
  static cl_program saved = nullptr;
  static std::set<cl_program> loaded;
  editing_answer<&Api::clGetProgramInfo, void*>(
      CL_PROGRAM_BINARIES, [](cl_program program, void*) { driver().clRetainProgram(saved = program); })();
  INTERCEPT(clCreateProgramWithBinary, [](const auto&, auto, auto, auto, auto, auto, auto, cl_int* code) {
    *code = driver().clRetainProgram(saved);
    return *loaded.insert(saved).first;
  });
  answering<&Api::clBuildProgram>(CL_SUCCESS,
                                  [](cl_program program, auto...) { return loaded.contains(program); })();
}

void cache_binaries_by_size() {
  static std::map<size_t, std::vector<unsigned char>> cache;
  static const unsigned char* cached = nullptr;
  editing_arguments<&Api::clCreateProgramWithBinary>(
      [](auto, auto, auto, const size_t* size, const unsigned char**& binary, auto...) {
        cached = cache.try_emplace(*size, *binary, *binary + *size).first->second.data();
        binary = &cached;
      })();
}

void terminate_binaries() {
  editing_answer<&Api::clGetProgramInfo, char*>(CL_PROGRAM_BINARIES, [](cl_program program, char* binary) {
    binary[answer_of<size_t>(driver().clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES)] = 0;
  })();
}

/// `strikes` sees the options of a build from a binary.
Plant refusing_binary_builds(bool (*strikes)(const char* options)) {
  return [=] {
    static std::set<cl_program> loaded;
    INTERCEPT(clCreateProgramWithBinary,
              [](const auto& next, auto... args) { return *loaded.insert(next(args...)).first; });
    editing_arguments<&Api::clReleaseProgram>([](cl_program program) { loaded.erase(program); })();
    answering<&Api::clBuildProgram>(CL_INVALID_BUILD_OPTIONS,
                                    [=](cl_program program, auto, auto, const char* options, auto...) {
                                      return loaded.contains(program) && strikes(options);
                                    })();
  };
}

// Compiling and linking.

/// `edit` gets the inputs and the options of each link.
Plant editing_links(void (*edit)(std::vector<cl_program>& inputs, std::string& options)) {
  return [=] {
    INTERCEPT(clLinkProgram, [=](const auto& next, auto context, auto count, auto devices, const char* text,
                                 cl_uint input_count, const cl_program* list, auto... rest) {
      std::vector<cl_program> inputs(list, list + input_count);
      std::string options = text == nullptr ? "" : text;
      edit(inputs, options);
      return next(context, count, devices, options.c_str(), inputs.size(), inputs.data(), rest...);
    });
  };
}

template <class T>
T build_answer(cl_program program, cl_program_build_info query) {
  T answer{};
  driver().clGetProgramBuildInfo(program,
                                 answer_of<cl_device_id>(driver().clGetProgramInfo, program, CL_PROGRAM_DEVICES),
                                 query, sizeof answer, &answer, nullptr);
  return answer;
}

void drop_later_libraries(std::vector<cl_program>& inputs, std::string& /*options*/) {
  if (inputs.size() > 1 &&
      build_answer<cl_uint>(inputs.back(), CL_PROGRAM_BINARY_TYPE) == CL_PROGRAM_BINARY_TYPE_LIBRARY)
    inputs.pop_back();
}

/// The inputs of each link are those of the first one that began with the same object.
void cache_links_by_first_input(std::vector<cl_program>& inputs, std::string& /*options*/) {
  static std::map<cl_program, std::vector<cl_program>> cache;
  for (cl_program input : inputs) driver().clRetainProgram(input);
  inputs = cache.try_emplace(inputs.at(0), inputs).first->second;
}

void compile_for_uniform_groups() {
  INTERCEPT(clCompileProgram, [](const auto& next, auto program, auto count, auto devices, const char* options,
                                 auto... rest) {
    return next(program, count, devices, (std::string(options) + " -cl-uniform-work-group-size").c_str(), rest...);
  });
}

/// `edit` gets the headers and their names.
Plant editing_headers(void (*edit)(std::vector<cl_program>&, std::vector<const char*>&,
                                   const std::string& options)) {
  return [=] {
    INTERCEPT(
        clCompileProgram, [=](const auto& next, auto program, auto count, auto devices, const char* options,
                              cl_uint header_count, const cl_program* list, const char** name_list, auto... rest) {
          std::vector<cl_program> headers(list, list + header_count);
          std::vector<const char*> names(name_list, name_list + header_count);
          edit(headers, names, options);
          return next(program, count, devices, options, headers.size(), headers.empty() ? nullptr : headers.data(),
                      headers.empty() ? nullptr : names.data(), rest...);
        });
  };
}

// The state of a build.

/// `edit` gets the options of a program's first build and those of a later one, and gives the ones to use.
Plant editing_rebuilds(std::string (*edit)(const std::string& first, const std::string& later)) {
  return [=] {
    static std::map<cl_program, std::string> first_options;
    editing_arguments<&Api::clReleaseProgram>([](cl_program program) { first_options.erase(program); })();
    INTERCEPT(clBuildProgram,
              [=](const auto& next, cl_program program, auto count, auto devices, const char* text, auto... rest) {
                const std::string options = text == nullptr ? "" : text;
                const auto [first, is_new] = first_options.try_emplace(program, options);
                return next(program, count, devices, is_new ? text : edit(first->second, options).c_str(), rest...);
              });
  };
}

template <class T>
Plant changing_build_answer(cl_program_build_info query, T from, T to) {
  return editing_answer<&Api::clGetProgramBuildInfo, T>(query, [=](cl_program, T& answer) {
    if (answer == from) answer = to;
  });
}

using Notify = void (*)(cl_program, void*);

void notify_before_building() {
  editing_arguments<&Api::clBuildProgram>([](cl_program program, auto, auto, auto, Notify& notify, void*& data) {
    if (notify != nullptr) std::exchange(notify, nullptr)(program, std::exchange(data, nullptr));
  })();
}

void notify_after_each_stage() {
  INTERCEPT(clBuildProgram, [](const auto& next, cl_program program, auto count, auto devices, auto options,
                               Notify notify, void* data) {
    const cl_int code = next(program, count, devices, options, nullptr, nullptr);
    for (int stage = 0; notify != nullptr && stage < 2; ++stage) notify(program, data);
    return code;
  });
}

void forget_to_notify_of_failure() {
  INTERCEPT(clBuildProgram, [](const auto& next, cl_program program, auto count, auto devices, auto options,
                               Notify notify, void* data) {
    const cl_int code = next(program, count, devices, options, nullptr, nullptr);
    if (notify != nullptr && code == CL_SUCCESS) notify(program, data);
    return code;
  });
}

void leak_cloned_kernels() {
  editing_arguments<&Api::clCloneKernel>([](cl_kernel source, auto) { driver().clRetainKernel(source); })();
}

void hide_bad_binary_status() {
  editing_arguments<&Api::clCreateProgramWithBinary>([](auto, auto, auto, auto, auto, cl_int*& status, auto) {
    if (status != nullptr) *std::exchange(status, nullptr) = CL_SUCCESS;
  })();
}

// SPIR-V.

enum Opcode : uint32_t {
  op_ext_inst = 12,
  op_execution_mode = 16,
  op_constant = 43,
  op_decorate = 71,
  op_u_convert = 113,
  op_s_convert = 114,
  op_select = 169,
  op_group_i_add = 264,
};

/// `edit` gets each instruction with this opcode, as the driver reads it.
Plant misreading(uint32_t opcode, void (*edit)(Instruction)) {
  return [=] {
    INTERCEPT(clCreateProgramWithIL,
              [=](const auto& next, auto context, const void* bytes, size_t size, auto code) {
                SpirvModule module(bytes, size);
                module.for_each(opcode, edit);
                return next(context, module.data(), size, code);
              });
  };
}

void refuse_newest_version() {
  INTERCEPT(clCreateProgramWithIL, [](const auto& next, auto context, const void* bytes, size_t size, auto code) {
    return next(context, bytes, SpirvModule(bytes, size).minor_version() == 4 ? 0 : size, code);
  });
}

void reject_macros_for_modules() {
  answering<&Api::clBuildProgram>(
      CL_INVALID_BUILD_OPTIONS, [](cl_program program, auto, auto, const char* options, auto...) {
        return source_of(program).empty() && options != nullptr && contains(options, "-D");
      })();
}

void report_source_as_il() {
  editing_arguments<&Api::clGetProgramInfo>([](cl_program program, cl_program_info& query, auto...) {
    if (query == CL_PROGRAM_IL && !source_of(program).empty()) query = CL_PROGRAM_SOURCE;
  })();
}

/// `edit` gets the id, and the value as a number of the given size.
Plant editing_constants(void (*edit)(cl_uint& id, uint64_t& value, size_t size)) {
  return [=] {
    INTERCEPT(clSetProgramSpecializationConstant,
              [=](const auto& next, auto program, cl_uint id, size_t size, const void* bytes) {
                uint64_t value = 0;
                std::memcpy(&value, bytes, size);
                edit(id, value, size);
                return next(program, id, size, &value);
              });
  };
}

void keep_first_constant() {
  static std::set<std::pair<cl_program, cl_uint>> known;
  editing_arguments<&Api::clReleaseProgram>([](auto) { known.clear(); })();
  answering<&Api::clSetProgramSpecializationConstant>(
      CL_SUCCESS, [](cl_program program, cl_uint id, auto...) { return !known.emplace(program, id).second; })();
}

void read_constants_at_build() {
  static std::vector<std::function<void()>> pending;
  INTERCEPT(clSetProgramSpecializationConstant, [](const auto& next, auto... args) {
    pending.emplace_back([=] { next(args...); });
    return CL_SUCCESS;
  });
  editing_arguments<&Api::clBuildProgram>([](auto...) {
    for (const auto& set : std::exchange(pending, {})) set();
  })();
}

// Clones.

struct Argument {
  size_t size;
  /// Empty for local memory.
  Bytes value;
  std::optional<const void*> svm{};
};
using Arguments = std::map<cl_uint, Argument>;

std::map<cl_kernel, Arguments>& arguments_by_kernel() {
  static std::map<cl_kernel, Arguments> all;
  return all;
}

/// A clone is a new kernel that is given its source's arguments, after `edit` has seen them.
Plant cloning(void (*edit)(Arguments&)) {
  return [=] {
    editing_arguments<&Api::clSetKernelArg>([](cl_kernel kernel, cl_uint index, size_t size, const void* value) {
      const char* const bytes = static_cast<const char*>(value);
      arguments_by_kernel()[kernel][index] = {size, bytes == nullptr ? Bytes() : Bytes(bytes, bytes + size)};
    })();
    editing_arguments<&Api::clSetKernelArgSVMPointer>([](cl_kernel kernel, cl_uint index, const void* pointer) {
      arguments_by_kernel()[kernel][index] = {0, {}, pointer};
    })();
    editing_arguments<&Api::clReleaseKernel>([](cl_kernel kernel) { arguments_by_kernel().erase(kernel); })();
    INTERCEPT(clCloneKernel, [=](const auto&, cl_kernel source, cl_int* code) {
      char name[256] = "";
      driver().clGetKernelInfo(source, CL_KERNEL_FUNCTION_NAME, sizeof name, name, nullptr);
      cl_kernel clone = driver().clCreateKernel(
          answer_of<cl_program>(driver().clGetKernelInfo, source, CL_KERNEL_PROGRAM), name, code);
      Arguments arguments = arguments_by_kernel()[source];
      edit(arguments);
      for (const auto& [index, each] : arguments) {
        each.svm
            ? dispatch().clSetKernelArgSVMPointer(clone, index, *each.svm)
            : dispatch().clSetKernelArg(clone, index, each.size, each.value.empty() ? nullptr : each.value.data());
      }
      return clone;
    });
  };
}

void cut_values_at_64_bytes(Arguments& arguments) {
  for (auto& [index, each] : arguments) {
    if (each.value.size() > 64) std::fill(each.value.begin() + 64, each.value.end(), 0);
  }
}

void shrink_local_arguments(Arguments& arguments) {
  for (auto& [index, each] : arguments) {
    if (each.value.empty()) each.size = sizeof(void*);
  }
}

void move_pointers_to_start(Arguments& arguments) {
  for (auto& [index, each] : arguments) {
    if (each.svm) each.svm = svm_allocation_at(*each.svm)->start;
  }
}

void alias_source() {
  INTERCEPT(clCloneKernel, [](const auto&, cl_kernel source, cl_int* code) {
    *code = driver().clRetainKernel(source);
    return source;
  });
}

// Destructor callbacks.

/// The callbacks of an object run in the order of their registration.
template <auto member, class Object>
void call_back_in_order() {
  using Callbacks = std::vector<std::pair<void (*)(Object, void*), void*>>;
  static std::map<Object, Callbacks> all;
  Hooks<member>::add([](const auto& next, Object object, auto callback, void* data) {
    all[object].emplace_back(callback, data);
    if (all[object].size() > 1) return CL_SUCCESS;
    const auto call_all = [](Object dying, void*) {
      const auto node = all.extract(dying);
      for (const auto& [function, user_data] : node.mapped()) function(dying, user_data);
    };
    return next(object, call_all, nullptr);
  });
}

/// The callbacks run at the first release, whatever else holds the object.
template <auto member, auto release, class Object>
void call_back_at_release() {
  static std::multimap<Object, std::function<void()>> due;
  Hooks<member>::add([](const auto&, Object object, auto callback, void* data) {
    due.emplace_hint(due.lower_bound(object), object, [=] { callback(object, data); });
    return CL_SUCCESS;
  });
  editing_arguments<release>([](Object object) {
    for (auto first = due.lower_bound(object); first != due.end() && first->first == object;
         first = due.erase(first))
      first->second();
  })();
}

// Queues and timers.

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

/// The layer gets each call before the loader, so it can stand for a driver that gives this code for a NULL kernel.
void refuse_null_kernel_as_value() {
  INTERCEPT(clCloneKernel, [](const auto& next, cl_kernel source, cl_int* code) {
    cl_kernel clone = next(source, code);
    if (source == nullptr) *code = CL_INVALID_VALUE;
    return clone;
  });
}

/// A function of floats that is `wrong` in terms of its argument `x`.
Plant relaxing(const std::string& name, const std::string& wrong) {
  return with_prelude("#ifdef __FAST_RELAXED_MATH__\n#define " + name + "(x) (" + wrong + ")\n#endif");
}

const Faults faults{
    "programs",
    {{"binary_load_returns_the_saved_program", intel, "program_binary_has_initial_values program_binary_create_status", load_last_saved_program},
     {"binaries_are_cached_by_size", intel, "program_binary_create_twins", cache_binaries_by_size},
     {"binary_gets_a_terminator", intel, "program_binary_keeps_constants_null_options", terminate_binaries},
     {"binary_needs_its_options_again", intel, "program_binary_keeps_constants_null_options",
      refusing_binary_builds([](const char* options) { return options == nullptr; })},
     {"binary_takes_no_options", intel, "program_binary_keeps_constants_same_options",
      refusing_binary_builds([](const char* options) { return options != nullptr; })},

     {"linker_takes_eight_inputs", intel, "program_link_chain_of_9",
      editing_links([](std::vector<cl_program>& inputs, std::string&) { inputs.resize(std::min<size_t>(inputs.size(), 8)); })},
     {"linker_drops_a_last_library", intel, "program_link_function_library spirv_linkage_function_library", editing_links(drop_later_libraries)},
     {"links_are_cached_by_first_input", intel, "program_link_again_other_partner", editing_links(cache_links_by_first_input)},
     {"linker_does_not_know_finite_math", intel, "program_link_option_finite_math",
      editing_links([](std::vector<cl_program>&, std::string& options) { options = replaced(options, "finite-math", "unknown"); })},
     {"link_forgets_the_language_version", intel, "program_link_keeps_remainder_groups", compile_for_uniform_groups},
{"static_functions_are_exported", intel, "program_link_static_functions_objects", miscompiling("static uint", "uint")},
     {"library_reports_an_object", intel, "program_binary_type_library",
      changing_build_answer<cl_uint>(CL_PROGRAM_BINARY_TYPE, CL_PROGRAM_BINARY_TYPE_LIBRARY, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT)},
     {"last_header_of_a_name_wins", intel, "program_embedded_header_first_of_two",
      editing_headers([](std::vector<cl_program>& headers, std::vector<const char*>& names, const std::string&) {
        std::reverse(headers.begin(), headers.end());
        std::reverse(names.begin(), names.end());
      })},
     {"include_path_comes_before_headers", intel, "program_embedded_header_before_path_quoted",
      editing_headers([](std::vector<cl_program>& headers, std::vector<const char*>&, const std::string& options) {
        if (contains(options, "-I")) headers.clear();
      })},

     {"rebuild_keeps_the_first_options", intel, "program_rebuild_other_macro",
      editing_rebuilds([](const std::string& first, const std::string&) { return first; })},
     {"rebuild_adds_to_the_first_options", intel, "program_rebuild_options",
      editing_rebuilds([](const std::string& first, const std::string& later) { return first + ' ' + later; })},
     {"failed_build_reports_no_build", intel, "program_status_after_build_failure",
      changing_build_answer<cl_int>(CL_PROGRAM_BUILD_STATUS, CL_BUILD_ERROR, CL_BUILD_NONE)},
     {"new_program_reports_a_build", intel, "program_unbuilt_status",
      changing_build_answer<cl_int>(CL_PROGRAM_BUILD_STATUS, CL_BUILD_NONE, CL_BUILD_IN_PROGRESS)},
     {"reported_options_have_the_drivers_own", intel, "program_options_after_build_success",
      building_with([](const std::string& options) { return options + " -D INTERNAL"; })},
     {"build_callback_comes_first", intel, "program_callback_after_build_success", notify_before_building},
     {"build_callback_runs_twice", intel, "program_callback_after_build_success program_callback_without_work", notify_after_each_stage},
     {"failed_build_never_calls_back", intel, "program_callback_after_build_failure", forget_to_notify_of_failure, Symptom::hang},
     {"clone_keeps_its_source_attached", intel, "program_rebuild_after_clone", leak_cloned_kernels},

     {"failed_compile_gives_the_builds_code", intel, "program_error_in_compile",
      recoding<&Api::clCompileProgram>(CL_COMPILE_PROGRAM_FAILURE, CL_BUILD_PROGRAM_FAILURE)},
     {"build_ignores_attached_kernels", intel, "program_error_attached_kernel", recoding<&Api::clBuildProgram>(CL_INVALID_OPERATION, CL_SUCCESS)},
     {"bad_binary_has_a_good_status", intel, "program_error_binary", hide_bad_binary_status},
     {"unbuilt_program_is_called_invalid", intel, "program_error_stage_kernel_of_source",
      recoding<&Api::clCreateKernel>(CL_INVALID_PROGRAM_EXECUTABLE, CL_INVALID_PROGRAM)},
     {"build_ignores_data_without_callback", intel, "program_error_argument_build_data_without_callback",
      editing_arguments<&Api::clBuildProgram>([](auto, auto, auto, auto, Notify notify, void*& data) {
        if (notify == nullptr) data = nullptr;
      })},

     {"newest_listed_spirv_is_refused", intel, "spirv_version_1_4_built", refuse_newest_version},
     {"module_refuses_macros", intel, "spirv_program_ignores_macros", reject_macros_for_modules},
     {"il_query_gives_the_source", intel, "spirv_get_program_il_of_source", report_source_as_il},
     {"spirv_ctz_is_clz", intel, "spirv_runs_extended_instruction", misreading(op_ext_inst, [](Instruction words) { --words[4]; })},
     {"spirv_local_size_is_a_hint", intel, "spirv_local_size_literal", misreading(op_execution_mode, [](Instruction words) { ++words[2]; })},
     {"spirv_sign_extension_is_unsigned", intel, "spirv_computes_with_int8",
      misreading(op_s_convert, [](Instruction words) { words[0] += op_u_convert - op_s_convert; })},
     {"spirv_inclusive_scan_is_exclusive", intel, "spirv_computes_with_groups_work_group", misreading(op_group_i_add, [](Instruction words) { words[4] *= 2; })},
     {"spirv_select_is_swapped", intel, "spirv_computes_with_generic_pointer spirv_device_enqueue_event",
      misreading(op_select, [](Instruction words) { std::swap(words[4], words[5]); })},
     {"spirv_packets_lose_bytes", intel, "spirv_uses_pipes",
      misreading(op_constant, [](Instruction words) { words[3] = words[3] == 4 ? 2 : words[3]; })},

     {"constant_ids_have_16_bits", intel, "spirv_spec_constant_uint", editing_constants([](cl_uint& id, uint64_t&, size_t) { id &= 0xffff; })},
     {"constants_have_32_bits", intel, "spirv_spec_constant_ulong", editing_constants([](cl_uint&, uint64_t& value, size_t) { value &= 0xffffffff; })},
     {"boolean_is_its_lowest_bit", intel, "spirv_spec_boolean",
      editing_constants([](cl_uint&, uint64_t& value, size_t size) { value = size == 1 ? value & 1 : value; })},
     {"first_constant_value_wins", intel, "spirv_spec_value_last_wins", keep_first_constant},
     {"constants_are_read_at_the_build", intel, "spirv_spec_value_last_wins spirv_spec_in_operation", read_constants_at_build},
     {"junk_module_is_a_bad_binary", intel, "spirv_error_module", recoding<&Api::clCreateProgramWithIL>(CL_INVALID_VALUE, CL_INVALID_BINARY)},
     {"unknown_constant_is_ignored", intel, "spirv_error_constant_unknown_id", recoding<&Api::clSetProgramSpecializationConstant>(CL_INVALID_SPEC_ID, CL_SUCCESS)},
     {"max_byte_offset_is_not_read", with_offsets, "spirv_error_max_byte_offset", misreading(op_decorate, [](Instruction words) { if (words[2] == 45) words[3] = ~0U; })},

     {"clone_is_its_source", intel, "kernel_clone_apart kernel_clone_lifetime kernel_clone_with_buffer", alias_source},
     {"clone_copies_64_bytes_of_a_value", intel, "kernel_clone_value_double_x16", cloning(cut_values_at_64_bytes)},
     {"clone_copies_32_arguments", intel, "kernel_clone_many_arguments",
      cloning([](Arguments& arguments) { arguments.erase(arguments.lower_bound(32), arguments.end()); })},
     {"clone_loses_local_sizes", intel, "kernel_clone_local_size", cloning(shrink_local_arguments)},
     {"clone_loses_svm_offsets", intel, "kernel_clone_with_svm_pointer", [] { track_svm_allocations(); cloning(move_pointers_to_start)(); }},
     {"clone_zeroes_unset_arguments", intel, "kernel_clone_lifetime_unset_argument",
      cloning([](Arguments& arguments) { arguments.try_emplace(1, Argument{4, Bytes(4)}); })},
     {"clone_loses_exec_info", intel, "kernel_clone_with_exec_info", [] { require_residency({.clones_declarations = false}); }},
     {"null_kernel_is_a_bad_value", without_loader, "kernel_error_null_clone", refuse_null_kernel_as_value},
     {"svm_argument_index_has_8_bits", pocl7, "kernel_error_clone_index",
      editing_arguments<&Api::clSetKernelArgSVMPointer>([](auto, cl_uint& index, auto) { index &= 0xff; })},

     {"memory_destructors_run_in_order", intel, "program_memory_destructor_buffer program_memory_destructor_with_host_pointer",
      call_back_in_order<&Api::clSetMemObjectDestructorCallback, cl_mem>},
     {"memory_destructors_ignore_commands", intel, "program_memory_destructor_in_held_copy kernel_argument_destructor",
      call_back_at_release<&Api::clSetMemObjectDestructorCallback, &Api::clReleaseMemObject, cl_mem>},
     {"context_destructors_run_in_order", intel, "program_context_destructor_idle",
      call_back_in_order<&Api::clSetContextDestructorCallback, cl_context>},
     {"context_destructors_ignore_objects", intel, "program_context_destructor_with_buffer",
      call_back_at_release<&Api::clSetContextDestructorCallback, &Api::clReleaseContext, cl_context>},
     {"sub_buffer_is_never_deleted", intel, "program_memory_destructor_parent_of_released_sub_buffer",
      editing_arguments<&Api::clCreateSubBuffer>([](cl_mem parent, auto...) { driver().clRetainMemObject(parent); }), Symptom::hang},
     {"null_destructor_is_taken", intel, "program_destructor_without_function",
      recoding<&Api::clSetMemObjectDestructorCallback>(CL_INVALID_VALUE, CL_SUCCESS)},
     {"release_callbacks_run_in_order", with_release_callbacks, "program_release_callback_unbuilt", [] { supply_release_callbacks({.are_reversed = false}); }},
     {"release_callbacks_ignore_kernels", with_release_callbacks, "program_release_callback_with_kernel", [] { supply_release_callbacks({.wait_for_kernels = false}); }},
     {"release_callbacks_ignore_clones", with_release_callbacks, "program_release_callback_with_clone", [] { supply_release_callbacks({.wait_for_clones = false}); }},
     {"null_release_callback_is_taken", with_release_callbacks, "program_release_without_function",
      over_release_callbacks( recoding<&Api::clSetProgramReleaseCallback>(CL_INVALID_VALUE, CL_SUCCESS))},
     {"every_program_has_destructors", with_release_callbacks, "program_has_no",
      over_release_callbacks( editing_answer<&Api::clGetProgramInfo, cl_bool>(CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, [](auto, cl_bool& answer) { answer = CL_TRUE; }))},

     {"empty_list_makes_an_out_of_order_queue", intel, "program_queue_default_empty_list_order", defaulting_to(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)},
     {"empty_list_turns_profiling_on", intel, "program_queue_default_empty_list_no_profiling", defaulting_to(CL_QUEUE_PROFILING_ENABLE)},
     {"deprecated_queue_drops_profiling", intel, "program_queue_properties_deprecated_profiling",
      editing_arguments<&Api::clCreateCommandQueue>([](auto, auto, cl_bitfield& bits, auto) { bits &= ~CL_QUEUE_PROFILING_ENABLE; })},
     {"deprecated_sampler_never_filters", intel, "program_deprecated_sampler",
      editing_arguments<&Api::clCreateSampler>([](auto, auto, auto, cl_filter_mode& filter, auto) { filter = CL_FILTER_NEAREST; })},
     {"task_ignores_its_wait_list", intel, "kernel_enqueue_task", editing_waits<&Api::clEnqueueTask>([](auto, WaitList& waits) { waits.clear(); })},

     {"host_timer_counts_microseconds", intel, "timer_pace_host_50_ms", count_microseconds_on_host},
     {"device_timer_counts_ticks", intel, "timer_pace_device_50_ms", editing_pairs([](cl_ulong& device, cl_ulong&) { device *= 3; })},
     {"device_timer_steps_back", intel, "timer_order_device", editing_pairs(step_back_now_and_then)},
     {"paired_host_time_has_another_base", intel, "timer_order_one_base", editing_pairs([](cl_ulong&, cl_ulong& host) { host += 1'000'000'000; })},
     {"device_timer_has_another_base", intel, "timer_profiling_base", editing_pairs([](cl_ulong& device, cl_ulong&) { device += 1'000'000'000; })},
     {"host_timer_takes_null", intel, "timer_error_host_null_time", recoding<&Api::clGetHostTimer>(CL_INVALID_VALUE, CL_SUCCESS)},

     {"ctz_of_a_zero_char_is_32", intel, "kernel_ctz_char_x1", with_prelude("__attribute__((overloadable)) char layer_ctz(char x) { return ctz((int)x); }\n#define ctz layer_ctz")},
     {"folded_ctz_is_clz", intel, "kernel_constant_ctz_int_x1", miscompiling("ctz((", "clz((")},
     {"unrolled_break_ends_one_trip", intel, "kernel_unroll_for_by_3_break", miscompiling("== 7) break;", "== 7) continue;")},
     {"unrolling_drops_the_remainder", intel, "kernel_unroll_for_by_3_break kernel_hint_nested_loops", [] {
        miscompiling("i <= trips;", "i <= trips / 3 * 3;")();
        miscompiling("i < x % 8;", "i < x % 8 / 2 * 2;")();
      }},
     {"version_2_0_macro_is_20", intel, "kernel_version_macro", with_prelude("#undef CL_VERSION_2_0\n#define CL_VERSION_2_0 20")},
     {"null_local_pointer_is_the_first_object", intel, "kernel_null_local", miscompiling("local uint* const zero = 0", "local uint* const zero = tile")},
     {"pointers_in_tables_lose_a_bit", intel, "kernel_pointer_to_pointer",
      miscompiling("table[id] = &in[id];", "table[id] = &in[id / 2 * 2];")},
     {"opencl_c_1_2_takes_pointers_to_pointers", intel, "kernel_rejects_pointer_to_pointer",
      building_with([](const std::string& options) { return replaced(options, "-cl-std=CL1.2", "-cl-std=CL2.0"); }), Symptom::warning},
     {"relaxed_sine_has_10_bits", intel, "kernel_relaxed_sin_float_x1_fast", relaxing("sin", "rint(sin(x) * 512) / 512")},
     {"relaxed_exp_drops_4_bits", intel, "kernel_relaxed_exp_float_x1_fast", relaxing("exp", "as_float(as_uint(exp(x)) & ~15u)")},
     {"relaxed_product_is_cut_short", intel, "kernel_multiply_add_fast", miscompiling("x[id] * y[id] + z[id]", "as_float(as_uint(x[id] * y[id]) & ~1u) + z[id]")}}};

}  // namespace
}  // namespace clvet::layer
