// Which OpenCL C a program gets, and whether its macros agree with the device's answers.

#include "harness/data/format.hpp"
#include "test_versions/claims.hpp"

namespace clvet::versions {
namespace {

void write_version_probe(KernelSource& out) {
  out << "kernel void $probe(global uint* out) { *out = __OPENCL_C_VERSION__; }";
}

/// The user's options play no part.
Kernel probe_built_with(Fixture& fx, const std::string& option) {
  const Program program = build_program(fx.calls(), fx.context(), fx.device_id(), fx.source(), option);
  return fx.calls().create(api::clCreateKernel, program, fx.calls().string("probe"));
}

void expect_language(Fixture& fx, const std::string& option, Version expected) {
  const Kernel probe = probe_built_with(fx, option);
  const Buffer version = fx.poisoned_words(1);
  fx.launch(probe, {{1}}, version);
  fx.expect_equal("__OPENCL_C_VERSION__", version,
                  std::vector{static_cast<uint32_t>(100 * expected.major + 10 * expected.minor)});
}

const Test by_default{{.name = "language_default",
                       .summary = "Without -cl-std, source is OpenCL C 1.2.",
                       .rules = {"version.default-language", "version.required-1-2"},
                       .needs = {Feature::opencl_1_2}},
                      once(),
                      write_version_probe,
                      [](Fixture& fx) {
                        expect_language(fx, "", {1, 2});
                      }};

void select_language(Fixture& fx, Version language) {
  const Version device = fx.device().version;
  const bool is_supported =
      language.major == 2 && device.major >= 3 ? lists_language(fx, language).value != 0 : language <= device;
  const std::string option = concat("-cl-std=CL", language);
  if (is_supported) return expect_language(fx, option, language);
  fx.expect_code(attempt_build(fx.calls(), fx.context(), fx.source(), option).code,
                 {NAMED(CL_BUILD_PROGRAM_FAILURE), NAMED(CL_INVALID_BUILD_OPTIONS)});
}

const Test by_option{{.name = "language_option",
                      .summary = "-cl-std gives each version that the device has, and fails for the others.",
                      .rules = {"version.cl-std"},
                      .needs = {Feature::opencl_1_2}},
                     choices<Version>({{"1_2", {1, 2}}, {"2_0", {2, 0}}, {"3_0", {3, 0}}, {"3_1", {3, 1}}}),
                     write_version_probe,
                     select_language};

/// A macro, and the answer that it must agree with beside the device's list.
struct Macro {
  std::string name;
  Claim (*answer)(const Fixture&) = nullptr;
  std::string_view rule = "caps.macros-match";
};

void write_macro_probe(KernelSource& out, const Macro& macro) {
  out.bind("MACRO", macro.name) << R"(
  kernel void $probe(global int* is_defined) {
  #ifdef $MACRO
    *is_defined = 1;
  #else
    *is_defined = 0;
  #endif
  })";
}

/// The device's answers describe the OpenCL C of its own version, which the user's options may have replaced.
Kernel probe_in_own_language(Fixture& fx) {
  const std::string own = fx.device().language_option();
  if (fx.build_options() == own) return fx.kernel("probe");
  return probe_built_with(fx, own);
}

void compare_macro(Fixture& fx, const Macro& macro) {
  fx.checking(macro.rule);
  const Buffer answer = fx.poisoned_words(1);
  fx.launch(probe_in_own_language(fx), {{1}}, answer);
  const HostView host = fx.download(answer);
  const Claim is_defined(static_cast<int>(host.contents().lane(0)), "*(cl_int*)" + host.address.text);
  const Claim is_listed =
      macro.name.starts_with("cl_") ? lists_extension(fx, macro.name) : lists_feature(fx, macro.name);
  fx.expect_value(formatted("whether {} is defined", macro.name), is_defined, is_listed);
  if (macro.answer != nullptr)
    fx.expect_value(formatted("whether the device's own query claims {}", macro.name), macro.answer(fx), is_listed);
}

#define ANSWER(expression) [](const Fixture& fx) { return expression; }
#define IS_SET(type, query) ANSWER(is_set(fx.device_info<type>(NAMED(query))))
#define HAS_ATOMIC(bit) ANSWER(has_bits(fx, NAMED(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES), NAMED(bit)))

Axis<Macro> feature_macros() {
  const std::vector<Macro> macros{
      {"pipes", IS_SET(cl_bool, CL_DEVICE_PIPE_SUPPORT)},
      {"device_enqueue", IS_SET(cl_uint, CL_DEVICE_MAX_ON_DEVICE_QUEUES)},
      {"generic_address_space", IS_SET(cl_bool, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT), "caps.language-only"},
      {"work_group_collective_functions", IS_SET(cl_bool, CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT),
       "caps.language-only"},
      {"program_scope_global_variables", IS_SET(size_t, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE)},
      {"subgroups", IS_SET(cl_uint, CL_DEVICE_MAX_NUM_SUB_GROUPS)},
      {"images", IS_SET(cl_bool, CL_DEVICE_IMAGE_SUPPORT)},
      {"read_write_images", IS_SET(cl_uint, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS)},
      {"3d_image_writes", ANSWER(lists_extension(fx, "cl_khr_3d_image_writes"))},
      {"fp64", IS_SET(cl_bitfield, CL_DEVICE_DOUBLE_FP_CONFIG)},
      {"int64"},
      {"atomic_order_acq_rel", HAS_ATOMIC(CL_DEVICE_ATOMIC_ORDER_ACQ_REL)},
      {"atomic_order_seq_cst", HAS_ATOMIC(CL_DEVICE_ATOMIC_ORDER_SEQ_CST)},
      {"atomic_scope_device", HAS_ATOMIC(CL_DEVICE_ATOMIC_SCOPE_DEVICE)},
      {"atomic_scope_all_devices", HAS_ATOMIC(CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES)}};
  std::vector<Choice<Macro>> list;
  for (const Macro& macro : macros) {
    list.push_back({macro.name, {"__opencl_c_" + macro.name, macro.answer, macro.rule}, {Feature::opencl_3_0}});
  }
  for (const std::string name : {"fp16", "fp64", "int64_base_atomics", "subgroups", "extended_async_copies",
                                 "async_work_group_copy_fence"}) {
    list.push_back({"khr_" + name, {"cl_khr_" + name}, {}, Tier::standard});
  }
  return separate_concerns(choices(list));
}

const Test macros{{.name = "language_macro",
                   .summary = "A feature's or extension's macro agrees with the device's list and its own query.",
                   .rules = {"caps.macros-match", "caps.language-only"},
                   .build = {.alone = true, .tests_front_end = true}},
                  feature_macros(),
                  write_macro_probe,
                  compare_macro};

void expect_implies(Fixture& fx, const std::string& what, const Claim& premise, const Claim& consequence) {
  fx.expect_at_least(what, consequence, premise);
}

void check_dependencies(Fixture& fx) {
  for (const auto& [feature, base] : {std::pair<std::string, std::string>{"pipes", "generic_address_space"},
                                      {"device_enqueue", "generic_address_space"},
                                      {"device_enqueue", "program_scope_global_variables"},
                                      {"read_write_images", "images"},
                                      {"3d_image_writes", "images"}}) {
    expect_implies(fx, formatted("support for {}, which {} needs,", base, feature),
                   lists_feature(fx, "__opencl_c_" + feature), lists_feature(fx, "__opencl_c_" + base));
  }
  if (!fx.device().embedded_profile || fx.device_info<cl_uint>(NAMED(CL_DEVICE_ADDRESS_BITS)).value == 64) {
    expect_claim(fx, "support for __opencl_c_int64", lists_feature(fx, "__opencl_c_int64"));
  }
}

void check_atomics(Fixture& fx) {
  require_standard_device(fx);
  fx.checking("caps.atomics");
  for (const Query& query :
       {Query(NAMED(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES)), Query(NAMED(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES))}) {
    for (const auto& ladder :
         {std::vector{NAMED(CL_DEVICE_ATOMIC_ORDER_RELAXED), NAMED(CL_DEVICE_ATOMIC_ORDER_ACQ_REL),
                      NAMED(CL_DEVICE_ATOMIC_ORDER_SEQ_CST)},
          std::vector{NAMED(CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP), NAMED(CL_DEVICE_ATOMIC_SCOPE_DEVICE),
                      NAMED(CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES)}}) {
      for (size_t i = 0; i < ladder.size(); ++i) {
        // The lowest rung is mandatory, and each other is implied by the one above it.
        const Claim premise = i == 0                  ? Claim(1)
                              : i + 1 < ladder.size() ? has_bits(fx, query, ladder[i + 1])
                                                      : Claim(0);
        expect_implies(fx, formatted("{} in {}", ladder[i].text, query.text), premise,
                       has_bits(fx, query, ladder[i]));
      }
    }
  }
  expect_claim(fx, "acquire-release fences",
               has_bits(fx, NAMED(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES), NAMED(CL_DEVICE_ATOMIC_ORDER_ACQ_REL)));
}

void check_queues(Fixture& fx) {
  const Query query = NAMED(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES);
  const Claim has_queues = has_bits(fx, query, NAMED(CL_DEVICE_QUEUE_SUPPORTED));
  expect_implies(fx, "CL_DEVICE_QUEUE_SUPPORTED", has_bits(fx, query, NAMED(CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT)),
                 has_queues);
  fx.checking("caps.macros-match");
  fx.expect_value("CL_DEVICE_QUEUE_SUPPORTED", has_queues, lists_feature(fx, "__opencl_c_device_enqueue"));
}

const Test implied{{.name = "caps_implied",
                    .summary = "No answer denies what another implies.",
                    .rules = {"caps.dependencies", "caps.atomics", "caps.macros-match"},
                    .needs = {Feature::opencl_3_0}},
                   checks({{"features", check_dependencies, {Feature::compiler}},
                           {"atomics", check_atomics},
                           {"device_queues", check_queues, {Feature::compiler}}}),
                   no_kernel,
                   run_check};

}  // namespace
}  // namespace clvet::versions
