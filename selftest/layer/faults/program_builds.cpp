// Faults of binaries, linkers and the state of a build.

#include <cstring>
#include <map>
#include <set>
#include <utility>

#include "selftest/layer/calls.hpp"
#include "selftest/layer/device_answers.hpp"
#include "selftest/layer/faults/answering.hpp"
#include "selftest/layer/faults/fault.hpp"

namespace clvet::layer {
namespace {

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

const Faults faults{
    "programs",
    {{"binary_load_returns_the_saved_program", intel,
      "program_binary_has_initial_values program_binary_create_status", load_last_saved_program},
     {"binaries_are_cached_by_size", intel, "program_binary_create_twins", cache_binaries_by_size},
     {"binary_gets_a_terminator", intel, "program_binary_keeps_constants_null_options", terminate_binaries},
     {"binary_needs_its_options_again", intel, "program_binary_keeps_constants_null_options",
      refusing_binary_builds([](const char* options) { return options == nullptr; })},
     {"binary_takes_no_options", intel, "program_binary_keeps_constants_same_options",
      refusing_binary_builds([](const char* options) { return options != nullptr; })},

     {"linker_takes_eight_inputs", intel, "program_link_chain_of_9",
      editing_links([](std::vector<cl_program>& inputs, std::string&) {
        inputs.resize(std::min<size_t>(inputs.size(), 8));
      })},
     {"linker_drops_a_last_library", intel, "program_link_function_library spirv_linkage_function_library",
      editing_links(drop_later_libraries)},
     {"links_are_cached_by_first_input", intel, "program_link_again_other_partner",
      editing_links(cache_links_by_first_input)},
     {"linker_does_not_know_finite_math", intel, "program_link_option_finite_math",
      editing_links([](std::vector<cl_program>&, std::string& options) {
        options = replaced(options, "finite-math", "unknown");
      })},
     {"link_forgets_the_language_version", intel, "program_link_keeps_remainder_groups",
      compile_for_uniform_groups},
     {"static_functions_are_exported", intel, "program_link_static_functions_objects",
      miscompiling("static uint", "uint")},
     {"library_reports_an_object", intel, "program_binary_type_library",
      changing_build_answer<cl_uint>(CL_PROGRAM_BINARY_TYPE, CL_PROGRAM_BINARY_TYPE_LIBRARY,
                                     CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT)},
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
     {"build_callback_runs_twice", intel, "program_callback_after_build_success program_callback_without_work",
      notify_after_each_stage},
     {"failed_build_never_calls_back", intel, "program_callback_after_build_failure", forget_to_notify_of_failure,
      Symptom::hang},
     {"clone_keeps_its_source_attached", intel, "program_rebuild_after_clone", leak_cloned_kernels},

     {"failed_compile_gives_the_builds_code", intel, "program_error_in_compile",
      recoding<&Api::clCompileProgram>(CL_COMPILE_PROGRAM_FAILURE, CL_BUILD_PROGRAM_FAILURE)},
     {"build_ignores_attached_kernels", intel, "program_error_attached_kernel",
      recoding<&Api::clBuildProgram>(CL_INVALID_OPERATION, CL_SUCCESS)},
     {"bad_binary_has_a_good_status", intel, "program_error_binary", hide_bad_binary_status},
     {"unbuilt_program_is_called_invalid", intel, "program_error_stage_kernel_of_source",
      recoding<&Api::clCreateKernel>(CL_INVALID_PROGRAM_EXECUTABLE, CL_INVALID_PROGRAM)},
     {"build_ignores_data_without_callback", intel, "program_error_argument_build_data_without_callback",
      editing_arguments<&Api::clBuildProgram>([](auto, auto, auto, auto, Notify notify, void*& data) {
        if (notify == nullptr) data = nullptr;
      })}}};

}  // namespace
}  // namespace clvet::layer
