#include "harness/cl/device.hpp"

#include <algorithm>
#include <optional>

#include "harness/cl/calls.hpp"
#include "harness/cl/minimums.hpp"
#include "harness/data/format.hpp"
#include "harness/data/text.hpp"

namespace clvet {
namespace {

constexpr cl_int platform_not_found = -1001;  // CL_PLATFORM_NOT_FOUND_KHR, from the loader

/// A refused query gives nothing, and a short answer counts as it stands: it is a test's job to report either.
class Questions {
 public:
  explicit Questions(cl_device_id device) : device_(device, "device") {}

  template <class T>
  std::optional<std::vector<T>> list(cl_device_info query) {
    try {
      return calls_.query_list<T>(api::clGetDeviceInfo, device_, query);
    } catch (const CallError&) {
      return {};
    }
  }
  std::optional<std::string> text(cl_device_info query) { return text(api::clGetDeviceInfo, device_, query); }
  std::optional<std::string> platform_text(cl_platform_id platform, cl_platform_info query) {
    return text(api::clGetPlatformInfo, Traced(platform, "platform"), query);
  }
  cl_ulong number(cl_device_info query, cl_ulong if_refused = 0) {
    const std::optional<std::vector<uint8_t>> answer = list<uint8_t>(query);
    if (!answer) return if_refused;
    cl_ulong value = 0;
    std::copy_n(answer->begin(), std::min(answer->size(), sizeof value), reinterpret_cast<uint8_t*>(&value));
    return value;
  }
  bool claims(cl_device_info query, cl_bitfield bits = ~cl_bitfield{0}) { return (number(query) & bits) != 0; }
  std::vector<cl_name_version> entries(cl_device_info query) {
    return list<cl_name_version>(query).value_or(std::vector<cl_name_version>());
  }

 private:
  template <class Function, class Object>
  std::optional<std::string> text(const EntryPoint<Function>& entry, const Object& object, cl_uint query) {
    try {
      return trimmed(calls_.query_text(entry, object, query));
    } catch (const CallError&) {
      return {};
    }
  }

  Traced<cl_device_id> device_;
  SideCalls calls_{Version{}};
};

std::vector<cl_platform_id> list_platforms() {
  cl_uint count = 0;
  const cl_int found = clGetPlatformIDs(0, nullptr, &count);
  if (found == platform_not_found || (found == CL_SUCCESS && count == 0)) return {};
  check("clGetPlatformIDs", found);
  std::vector<cl_platform_id> platforms(count);
  check("clGetPlatformIDs", clGetPlatformIDs(count, platforms.data(), nullptr));
  return platforms;
}

/// Sets `error` if the platform refuses.
std::vector<cl_device_id> devices_of(cl_platform_id platform, cl_int& error) {
  cl_uint count = 0;
  cl_int code = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
  if (code == CL_DEVICE_NOT_FOUND || (code == CL_SUCCESS && count == 0)) return {};
  std::vector<cl_device_id> devices(code == CL_SUCCESS ? count : 0);
  if (code == CL_SUCCESS) code = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr);
  if (code == CL_SUCCESS) return devices;
  error = code;
  return {};
}

cl_platform_id platform_listing(cl_device_id device) {
  for (cl_platform_id platform : list_platforms()) {
    cl_int ignored = CL_SUCCESS;
    const std::vector<cl_device_id> devices = devices_of(platform, ignored);
    if (std::count(devices.begin(), devices.end(), device) != 0) return platform;
  }
  return nullptr;
}

Version version_from(cl_version packed) {
  return {static_cast<int>(CL_VERSION_MAJOR(packed)), static_cast<int>(CL_VERSION_MINOR(packed))};
}

Version version_of(const Device& device, Questions& ask) {
  if (const std::optional<Version> named = Version::parse(device.version_text)) return *named;
  const Version platform =
      Version::parse(ask.platform_text(device.platform, CL_PLATFORM_VERSION).value_or("")).value_or(Version{});
  const auto numeric = static_cast<cl_version>(platform.major >= 3 ? ask.number(CL_DEVICE_NUMERIC_VERSION) : 0);
  // A device may be older than its platform, so the features of 2.0 are not taken for granted.
  return numeric != 0 ? version_from(numeric) : std::min(platform, Version{1, 2});
}

/// Only the embedded profile and custom devices may lack a compiler.
bool has_compiler(const Device& device, Questions& ask) {
  return !(device.embedded_profile || device.is_custom()) || ask.claims(CL_DEVICE_COMPILER_AVAILABLE);
}

/// Any compiler may take an IL alone.
bool compiles_source(const Device& device, Questions& ask) {
  if (!has_compiler(device, ask)) return false;
  if (device.version < Version{1, 1} || !device.languages.empty() || ask.text(CL_DEVICE_OPENCL_C_VERSION) != "")
    return true;
  return device.intermediate_languages.empty() && !device.is_custom();
}

Features claimed_features(const Device& device, Questions& ask) {
  // Version 2.x makes features mandatory. Elsewhere the device's answers decide.
  const bool has_all_of_2 = device.version.major == 2 && !device.is_custom();
  const bool is_3 = device.version.major >= 3;
  const auto lists = [&](const char* name) {
    return device.extensions.contains(name) || device.language_features.contains(name);
  };
  const auto since_2_0 = [&](const char* macro, cl_device_info query) {
    return has_all_of_2 || (is_3 && (lists(macro) || ask.claims(query)));
  };
  const auto atomic_scope = [&](const char* macro, cl_bitfield bit) {
    return has_all_of_2 || (is_3 && (lists(macro) || ask.claims(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, bit)));
  };

  Features features;
  const auto add = [&](Feature feature, bool claimed) {
    if (claimed) features.insert(feature);
    return claimed;
  };
  add(Feature::compiler, compiles_source(device, ask));
  add(Feature::opencl_1_1, device.version >= Version{1, 1});
  add(Feature::opencl_1_2, device.version >= Version{1, 2});
  add(Feature::opencl_2_0, device.version >= Version{2, 0});
  add(Feature::opencl_2_1, device.version >= Version{2, 1});
  add(Feature::opencl_3_0, is_3);
  add(Feature::int64, !device.embedded_profile || lists("cles_khr_int64") || lists("__opencl_c_int64"));
  add(Feature::fp16, lists("cl_khr_fp16"));
  add(Feature::fp64, lists("cl_khr_fp64") || lists("__opencl_c_fp64"));
  add(Feature::non_uniform_groups, since_2_0("", CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT));
  add(Feature::sub_groups, (device.version.major >= 2 && lists("cl_khr_subgroups")) ||
                               (device.version >= Version{3, 1} && !device.is_custom()) ||
                               (is_3 && since_2_0("__opencl_c_subgroups", CL_DEVICE_MAX_NUM_SUB_GROUPS)));
  add(Feature::collectives,
      since_2_0("__opencl_c_work_group_collective_functions", CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT));
  const bool pipes = add(Feature::pipes, since_2_0("__opencl_c_pipes", CL_DEVICE_PIPE_SUPPORT));
  const bool enqueue =
      add(Feature::device_enqueue, has_all_of_2 || (is_3 && (lists("__opencl_c_device_enqueue") ||
                                                             ask.claims(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES))));
  add(Feature::generic_address_space,
      pipes || enqueue || since_2_0("__opencl_c_generic_address_space", CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT));
  add(Feature::program_scope_variables, enqueue || (is_3 && (lists("__opencl_c_program_scope_global_variables") ||
                                                             ask.claims(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE))));
  add(Feature::device_scope, atomic_scope("__opencl_c_atomic_scope_device", CL_DEVICE_ATOMIC_SCOPE_DEVICE));
  add(Feature::all_devices_scope,
      atomic_scope("__opencl_c_atomic_scope_all_devices", CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES));
  add(Feature::svm, has_all_of_2 || (device.version.major >= 2 && ask.claims(CL_DEVICE_SVM_CAPABILITIES)));
  const bool images = add(Feature::images, lists("__opencl_c_images") || ask.claims(CL_DEVICE_IMAGE_SUPPORT));
  add(Feature::read_write_images,
      images && since_2_0("__opencl_c_read_write_images", CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS));
  add(Feature::out_of_order, ask.claims(CL_DEVICE_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
  add(Feature::extended_async_copies, lists("cl_khr_extended_async_copies"));
  add(Feature::async_copy_fence, lists("cl_khr_async_work_group_copy_fence"));
  // A device with a compiler must have a linker too, unless it is a custom one.
  add(Feature::linker, device.version >= Version{1, 2} && has_compiler(device, ask) &&
                           (!device.is_custom() || ask.claims(CL_DEVICE_LINKER_AVAILABLE)));
  add(Feature::spirv,
      has_compiler(device, ask) && device.intermediate_languages.find("SPIR-V_") != std::string::npos);
  return features;
}

void ask_limits(Device& device, Questions& ask) {
  const auto limit = [&](cl_device_info query) { return ask.number(query, least_allowed(device, query)); };
  // The least legal group would turn every test of groups into a skip, so a missing answer stays 0 and fails them.
  device.max_group_size = ask.number(CL_DEVICE_MAX_WORK_GROUP_SIZE);
  device.max_item_sizes = ask.list<size_t>(CL_DEVICE_MAX_WORK_ITEM_SIZES).value_or(std::vector<size_t>());
  device.max_item_sizes.resize(3, 0);
  device.global_memory_bytes = ask.number(CL_DEVICE_GLOBAL_MEM_SIZE);
  device.local_memory_bytes = limit(CL_DEVICE_LOCAL_MEM_SIZE);
  device.max_allocation_bytes = limit(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  // No device is known to need more than a page, and too little would make valid sub-buffers look refused.
  device.sub_buffer_alignment_bytes = std::max<size_t>(1, ask.number(CL_DEVICE_MEM_BASE_ADDR_ALIGN, 32768) / 8);
  device.max_parameter_bytes = limit(CL_DEVICE_MAX_PARAMETER_SIZE);
  if (device.has(Feature::pipes)) {
    device.max_pipe_args = limit(CL_DEVICE_MAX_PIPE_ARGS);
    device.max_pipe_packet_bytes = limit(CL_DEVICE_PIPE_MAX_PACKET_SIZE);
  }
}

}  // namespace

std::string name_in(const cl_name_version& entry) {
  return {std::begin(entry.name), std::find(std::begin(entry.name), std::end(entry.name), '\0')};
}

Device Device::query(cl_device_id id) {
  Device device{.id = id};
  Questions ask(id);
  const auto platform = ask.list<cl_platform_id>(CL_DEVICE_PLATFORM);
  device.platform = platform && !platform->empty() ? platform->front() : platform_listing(id);
  device.name = ask.text(CL_DEVICE_NAME).value_or("unnamed device");
  device.platform_name = ask.platform_text(device.platform, CL_PLATFORM_NAME).value_or("unnamed platform");
  device.version_text = ask.text(CL_DEVICE_VERSION).value_or("");
  device.driver_version = ask.text(CL_DRIVER_VERSION).value_or("unknown");
  device.type = ask.number(CL_DEVICE_TYPE);
  device.version = version_of(device, ask);
  device.embedded_profile = ask.text(CL_DEVICE_PROFILE).value_or("EMBEDDED_PROFILE") == "EMBEDDED_PROFILE";
  device.little_endian = ask.number(CL_DEVICE_ENDIAN_LITTLE, CL_TRUE) != CL_FALSE;
  for (const std::string& extension : split(ask.text(CL_DEVICE_EXTENSIONS).value_or(""), ' ')) {
    if (!extension.empty()) device.extensions.insert(extension);
  }
  if (device.version.major >= 3) {
    for (const cl_name_version& entry : ask.entries(CL_DEVICE_OPENCL_C_FEATURES)) {
      if (!name_in(entry).empty()) device.language_features.insert(name_in(entry));
    }
    for (const cl_name_version& entry : ask.entries(CL_DEVICE_OPENCL_C_ALL_VERSIONS))
      device.languages.insert(version_from(entry.version));
  }
  if (device.version >= Version{2, 1} || device.extensions.contains("cl_khr_il_program"))
    device.intermediate_languages = ask.text(CL_DEVICE_IL_VERSION).value_or("");
  device.features = claimed_features(device, ask);
  ask_limits(device, ask);
  for (const FeatureInfo& info : listed_features()) {
    if (info.is_claimed_by != nullptr && info.is_claimed_by(device)) device.features.insert(info.feature);
  }
  return device;
}

bool Device::has(Feature feature) const {
  return features.contains(feature) || extension_names().contains(std::string(feature_info(feature).name));
}

bool Device::claims(cl_device_info query, cl_bitfield bits) const { return Questions(id).claims(query, bits); }

std::set<std::string> Device::extension_names() const {
  std::set<std::string> names = extensions;
  names.insert(language_features.begin(), language_features.end());
  if (version.major == 2 && !is_custom())
    names.insert({"__opencl_c_atomic_order_acq_rel", "__opencl_c_atomic_order_seq_cst"});
  if (extensions.contains("cl_khr_3d_image_writes")) names.insert("__opencl_c_3d_image_writes");
  return names;
}

bool Device::is_custom() const { return (type & ~cl_device_type{CL_DEVICE_TYPE_DEFAULT}) == CL_DEVICE_TYPE_CUSTOM; }

std::string Device::language_option() const {
  if (version >= Version{3, 1} && languages.contains({3, 1})) return "-cl-std=CL3.1";
  if (version.major >= 2) return version.major == 2 ? "-cl-std=CL2.0" : "-cl-std=CL3.0";
  return version.minor == 0 ? "" : formatted("-cl-std=CL{}", version);
}

std::vector<std::vector<cl_device_id>> list_devices() {
  std::vector<std::vector<cl_device_id>> devices;
  cl_int error = CL_SUCCESS;
  for (cl_platform_id platform : list_platforms()) devices.push_back(devices_of(platform, error));
  if (std::all_of(devices.begin(), devices.end(), [](const auto& own) { return own.empty(); }))
    check("clGetDeviceIDs", error);
  return devices;
}

}  // namespace clvet
