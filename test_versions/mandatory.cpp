// What each version makes mandatory, as far as the host can ask.

#include "harness/data/format.hpp"
#include "test_versions/claims.hpp"

namespace clvet::versions {
namespace {

void check_strings(Fixture& fx) {
  const Device& device = fx.device();
  const std::string start = concat("OpenCL ", device.version, ' ');
  const std::string text = fx.calls().query_text(api::clGetDeviceInfo, fx.device_id(), NAMED(CL_DEVICE_VERSION));
  fx.expect(text.starts_with(start),
            formatted("CL_DEVICE_VERSION is \"{}\", expected it to start with \"{}\"", text, start));
  fx.expect(device.version <= platform_version(fx),
            formatted("the device has version {}, but its platform {}", device.version, platform_version(fx)));
  const std::string profile = fx.calls().query_text(api::clGetDeviceInfo, fx.device_id(), NAMED(CL_DEVICE_PROFILE));
  fx.expect(profile == "FULL_PROFILE" || profile == "EMBEDDED_PROFILE",
            formatted("CL_DEVICE_PROFILE is \"{}\", which names no profile", profile));
  fx.expect_success(fx.calls().attempt(api::clGetPlatformInfo, Traced(device.platform, "platform"),
                                       NAMED(CL_PLATFORM_NAME), 0, nullptr, fx.calls().variable<size_t>("size")));
  if (!device.has(Feature::opencl_3_0)) return;
  fx.expect_value(
      "CL_DEVICE_NUMERIC_VERSION without its patch level",
      masked(fx.device_info<cl_version>(NAMED(CL_DEVICE_NUMERIC_VERSION)), NAMED(~CL_VERSION_PATCH_MASK)),
      CL_MAKE_VERSION(device.version.major, device.version.minor, 0));
  const auto extensions = fx.calls().query_list<cl_name_version>(api::clGetDeviceInfo, fx.device_id(),
                                                                 NAMED(CL_DEVICE_EXTENSIONS_WITH_VERSION));
  std::set<std::string> names;
  for (const cl_name_version& entry : extensions) names.insert(name_in(entry));
  for (const std::string& name : device.extensions)
    fx.expect(names.erase(name) != 0, "CL_DEVICE_EXTENSIONS_WITH_VERSION lacks " + name);
  fx.expect(names.empty(), "CL_DEVICE_EXTENSIONS lacks " + join(names, ", "));
}

const Test strings{{.name = "version_strings",
                    .summary = "The version strings have their form, and agree with the numeric version and lists.",
                    .rules = {"version.string"}},
                   once(),
                   no_kernel,
                   check_strings};

constexpr size_t any_size = 0;

struct Sized {
  Query query;
  size_t size;
};

Axis<Sized> sized_queries() {
  std::vector<Choice<Sized>> list;
  const auto add_with = [&](const Features& needs, size_t size, const std::vector<Query>& queries) {
    for (const Query& query : queries) list.push_back({name_of(query), {query, size}, needs});
  };
  const auto add = [&](Feature since, size_t size, const std::vector<Query>& queries) {
    add_with({since}, size, queries);
  };
  add_with({}, any_size,
           {NAMED(CL_DEVICE_NAME), NAMED(CL_DEVICE_VERSION), NAMED(CL_DRIVER_VERSION), NAMED(CL_DEVICE_PROFILE),
            NAMED(CL_DEVICE_EXTENSIONS)});
  add_with({}, sizeof(cl_platform_id), {NAMED(CL_DEVICE_PLATFORM)});
  add_with({}, sizeof(cl_bitfield), {NAMED(CL_DEVICE_TYPE), NAMED(CL_DEVICE_QUEUE_PROPERTIES)});
  add_with({}, sizeof(cl_bool),
           {NAMED(CL_DEVICE_ENDIAN_LITTLE), NAMED(CL_DEVICE_COMPILER_AVAILABLE), NAMED(CL_DEVICE_IMAGE_SUPPORT)});
  add(Feature::opencl_1_1, any_size, {NAMED(CL_DEVICE_OPENCL_C_VERSION)});
  add(Feature::opencl_2_1, any_size, {NAMED(CL_DEVICE_IL_VERSION)});
  add(Feature::opencl_3_0, any_size, {NAMED(CL_DEVICE_OPENCL_C_FEATURES), NAMED(CL_DEVICE_OPENCL_C_ALL_VERSIONS)});
  add(Feature::opencl_1_2, sizeof(cl_uint),
      {NAMED(CL_DEVICE_LINKER_AVAILABLE), NAMED(CL_DEVICE_PARTITION_MAX_SUB_DEVICES)});
  add(Feature::opencl_2_0, sizeof(cl_uint),
      {NAMED(CL_DEVICE_MAX_PIPE_ARGS), NAMED(CL_DEVICE_PIPE_MAX_PACKET_SIZE), NAMED(CL_DEVICE_MAX_ON_DEVICE_QUEUES),
       NAMED(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS)});
  add(Feature::opencl_2_0, sizeof(cl_bitfield),
      {NAMED(CL_DEVICE_SVM_CAPABILITIES), NAMED(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES)});
  add(Feature::opencl_2_0, sizeof(size_t), {NAMED(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE)});
  add(Feature::opencl_2_1, sizeof(cl_uint),
      {NAMED(CL_DEVICE_MAX_NUM_SUB_GROUPS), NAMED(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS)});
  add(Feature::opencl_3_0, sizeof(cl_bool),
      {NAMED(CL_DEVICE_PIPE_SUPPORT), NAMED(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT),
       NAMED(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT), NAMED(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT)});
  add(Feature::opencl_3_0, sizeof(cl_bitfield),
      {NAMED(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES), NAMED(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES),
       NAMED(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES)});
  return separate_concerns(choices(list));
}

void check_answer(Fixture& fx, const Sized& sized) {
  Calls& calls = fx.calls();
  const Traced<size_t> size = calls.query_size(api::clGetDeviceInfo, fx.device_id(), sized.query);
  if (sized.size != any_size) fx.expect_value("the size of " + sized.query.text, size, sized.size);
  const Traced<uint8_t*> room = size.value == 0 ? nullptr : calls.host_memory(size);
  fx.expect_success(calls.attempt(api::clGetDeviceInfo, fx.device_id(), sized.query, size, room, nullptr));
}

const Test sizes{
    {.name = "version_answers",
     .summary = "Each query that describes the device or finds a feature gets an answer of the right size.",
     .rules = {"version.query-sizes"}},
    sized_queries(),
    no_kernel,
    check_answer};

void check_basics(Fixture& fx) {
  fx.checking("version.required-1-2");
  expect_claim(fx, "profiling support",
               has_bits(fx, NAMED(CL_DEVICE_QUEUE_PROPERTIES), NAMED(CL_QUEUE_PROFILING_ENABLE)));
  if (!fx.device().embedded_profile) expect_limit<cl_bool>(fx, NAMED(CL_DEVICE_COMPILER_AVAILABLE), CL_TRUE);
  expect_claim(fx, "whether fp64 is listed just if CL_DEVICE_DOUBLE_FP_CONFIG is set",
               same(lists_extension(fx, "cl_khr_fp64"),
                    is_set(fx.device_info<cl_bitfield>(NAMED(CL_DEVICE_DOUBLE_FP_CONFIG)))));
}

void check_2_0(Fixture& fx) {
  require_version(fx, {2, 0}, {2, 2});
  fx.checking("version.required-2-0");
  if (fx.device().has(Feature::compiler)) {
    expect_claim(fx, "whether CL_DEVICE_OPENCL_C_VERSION says 2.0",
                 mentions(fx, NAMED(CL_DEVICE_OPENCL_C_VERSION), "OpenCL C 2.0"));
  }
  expect_claim(fx, "coarse-grained SVM",
               has_bits(fx, NAMED(CL_DEVICE_SVM_CAPABILITIES), NAMED(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER)));
}

/// An embedded device without a compiler can use no intermediate language.
bool has_compiler(const Fixture& fx) {
  return !fx.device().embedded_profile || fx.device().claims(CL_DEVICE_COMPILER_AVAILABLE);
}

void expect_spir_v(Fixture& fx, int last_minor) {
  if (!has_compiler(fx)) return;
  for (int minor = 0; minor <= last_minor; ++minor) {
    expect_claim(fx, formatted("support for SPIR-V 1.{}", minor),
                 mentions(fx, NAMED(CL_DEVICE_IL_VERSION), formatted("SPIR-V_1.{}", minor)));
  }
}

void check_2_1(Fixture& fx) {
  require_version(fx, {2, 1}, {2, 2});
  fx.checking("version.required-2-1");
  expect_spir_v(fx, 0);
  expect_limit<cl_uint>(fx, NAMED(CL_DEVICE_MAX_NUM_SUB_GROUPS), 1);
  fx.expect_success(fx.calls().attempt(api::clGetHostTimer, fx.device_id(), fx.calls().variable<cl_ulong>("time")));
}

void check_2_2(Fixture& fx) {
  require_version(fx, {2, 2}, {2, 2});
  if (!has_compiler(fx)) Fixture::skip("needs an online compiler");
  fx.checking("version.required-2-2");
  expect_spir_v(fx, 2);
}

void check_3_0(Fixture& fx) {
  fx.checking("version.required-3-0");
  fx.expect_success(
      fx.calls().attempt_create(api::clCreateBufferWithProperties, fx.context(), nullptr, 0, 64, nullptr));
  if (!fx.device().has(Feature::compiler)) return;
  fx.checking("version.c-version-list");
  const std::string text =
      fx.calls().query_text(api::clGetDeviceInfo, fx.device_id(), NAMED(CL_DEVICE_OPENCL_C_VERSION));
  const std::optional<Version> named = Version::parse(text, "OpenCL C ");
  fx.expect(named.has_value(), formatted("CL_DEVICE_OPENCL_C_VERSION is \"{}\", which names no version", text));
  for (const Version version : {{1, 0}, {1, 1}, {1, 2}, {3, 0}, *named})
    expect_claim(fx, formatted("support for OpenCL C {}", version), lists_language(fx, version));
}

void require_3_1(Fixture& fx) {
  if (fx.device().version < Version{3, 1}) Fixture::skip("needs OpenCL 3.1");
  fx.checking("version.required-3-1");
}

void check_3_1(Fixture& fx) {
  require_3_1(fx);
  if (fx.device().has(Feature::compiler)) expect_claim(fx, "support for OpenCL C 3.1", lists_language(fx, {3, 1}));
  expect_limit<cl_uint>(fx, NAMED(CL_DEVICE_MAX_NUM_SUB_GROUPS), 1);
  expect_spir_v(fx, 4);
}

void check_3_1_extensions(Fixture& fx) {
  require_3_1(fx);
  for (const std::string name :
       {"device_uuid", "extended_bit_ops", "integer_dot_product", "spirv_queries", "suggested_local_work_size",
        "subgroup_extended_types", "subgroup_rotate", "subgroup_shuffle", "subgroup_shuffle_relative"}) {
    expect_claim(fx, "support for cl_khr_" + name, lists_extension(fx, "cl_khr_" + name));
  }
}

const Test mandatory{
    {.name = "version_requires",
     .summary = "The device has what its version makes mandatory.",
     .rules = {"version.required-1-2", "version.required-2-0", "version.required-2-1", "version.required-2-2",
               "version.required-3-0", "version.required-3-1", "version.c-version-list"}},
    checks({{"1_2", check_basics, {Feature::opencl_1_2}},
            {"2_0", check_2_0},
            {"2_1", check_2_1},
            {"2_2", check_2_2},
            {"3_0", check_3_0, {Feature::opencl_3_0}},
            {"3_1_core", check_3_1},
            {"3_1_extensions", check_3_1_extensions}}),
    no_kernel,
    [](Fixture& fx, Check check) {
      require_standard_device(fx);
      check(fx);
    }};

void write_storing(KernelSource& out) {
  out << "kernel void $store(global uint* out, uint value, local uint* unused) { *out = value; }";
}

const Test cloning{{.name = "version_clone_kernel",
                    .summary = "A cloned kernel starts with its original's arguments, and then has its own.",
                    .rules = {"version.clone-kernel", "version.required-2-1", "version.required-3-0"},
                    .needs = {Feature::opencl_2_1}},
                   once(),
                   write_storing,
                   [](Fixture& fx) {
                     const Kernel original = fx.kernel("store");
                     const Buffer first = fx.poisoned_words(1);
                     const Buffer second = fx.poisoned_words(1);
                     fx.set_args(original, {first, 5, LocalArray{4}});
                     const Kernel clone = fx.calls().create(api::clCloneKernel, original);
                     fx.launch(original, {{1}}, second, 6);
                     fx.launch(clone, {{1}});
                     fx.expect_equal("the clone's output", first, std::vector{5U});
                     fx.expect_equal("the original's output", second, std::vector{6U});
                   }};

const Test empty_local{
    {.name = "version_empty_local_argument",
     .summary = "A local argument of size 0 is accepted from 3.1, and refused before.",
     .rules = {"version.changes-3-1"}},
    once(),
    write_storing,
    [](Fixture& fx) {
      fx.expect_code(fx.calls().attempt(api::clSetKernelArg, fx.kernel("store"), 2, 0, nullptr),
                     {platform_version(fx) >= Version{3, 1} ? NAMED(CL_SUCCESS) : NAMED(CL_INVALID_ARG_SIZE)});
    }};

}  // namespace
}  // namespace clvet::versions
