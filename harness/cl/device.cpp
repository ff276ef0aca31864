#include "harness/cl/device.hpp"

#include <algorithm>

#include "harness/cl/calls.hpp"
#include "harness/data/format.hpp"
#include "harness/data/text.hpp"

namespace clvet {
namespace {

constexpr cl_int platform_not_found = -1001;  // CL_PLATFORM_NOT_FOUND_KHR, from the loader

class Questions {
 public:
  explicit Questions(cl_device_id device) : device_(device, "device") {}

  template <class T>
  T value(const Traced<cl_device_info>& query) {
    return naming(query, [&] { return calls_.query<T>(api::clGetDeviceInfo, device_, query).value; });
  }
  template <class T>
  std::vector<T> list(const Traced<cl_device_info>& query) {
    return naming(query, [&] { return calls_.query_list<T>(api::clGetDeviceInfo, device_, query); });
  }
  std::string text(const Traced<cl_device_info>& query) {
    return naming(query, [&] { return trimmed(calls_.query_text(api::clGetDeviceInfo, device_, query)); });
  }
  std::string platform_name(cl_platform_id platform) {
    return trimmed(calls_.query_text(api::clGetPlatformInfo, Traced(platform, "platform"), CL_PLATFORM_NAME));
  }

  /// A refused query counts as 0, and a short answer as it stands: it is a test's job to report either.
  cl_ulong number(cl_device_info query) {
    try {
      const std::vector<uint8_t> answer = list<uint8_t>(query);
      cl_ulong value = 0;
      std::copy_n(answer.begin(), std::min(answer.size(), sizeof value), reinterpret_cast<uint8_t*>(&value));
      return value;
    } catch (const CallError&) {
      return 0;
    }
  }
  bool claims(cl_device_info query, cl_bitfield bits = ~cl_bitfield{0}) { return (number(query) & bits) != 0; }

 private:
  template <class Ask>
  static std::invoke_result_t<Ask> naming(const Traced<cl_device_info>& query, const Ask& ask) {
    try {
      return ask();
    } catch (const CallError& error) {
      throw CallError(formatted("clGetDeviceInfo({})", query.text), error.code());
    }
  }

  Traced<cl_device_id> device_;
  SideCalls calls_{Version{}};
};

Features claimed_features(const Device& device, Questions& ask) {
  const bool is_2 = device.version.major == 2;
  const bool is_3 = device.version.major >= 3;
  const auto lists = [&](const char* name) {
    return device.extensions.contains(name) || device.language_features.contains(name);
  };
  const auto since_2_0 = [&](const char* macro, cl_device_info query) {
    return is_2 || (is_3 && (lists(macro) || ask.claims(query)));
  };
  const auto atomic_scope = [&](const char* macro, cl_bitfield bit) {
    return is_2 || (is_3 && (lists(macro) || ask.claims(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, bit)));
  };

  Features features;
  const auto add = [&](Feature feature, bool claimed) {
    if (claimed) features.insert(feature);
    return claimed;
  };
  add(Feature::compiler, !device.embedded_profile || ask.claims(CL_DEVICE_COMPILER_AVAILABLE));
  add(Feature::opencl_1_1, device.version >= Version{1, 1});
  add(Feature::opencl_1_2, device.version >= Version{1, 2});
  add(Feature::opencl_2_0, device.version >= Version{2, 0});
  add(Feature::opencl_2_1, device.version >= Version{2, 1});
  add(Feature::opencl_3_0, is_3);
  add(Feature::int64, !device.embedded_profile || lists("cles_khr_int64") || lists("__opencl_c_int64"));
  add(Feature::fp16, lists("cl_khr_fp16"));
  add(Feature::fp64, lists("cl_khr_fp64") || lists("__opencl_c_fp64"));
  add(Feature::non_uniform_groups, since_2_0("", CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT));
  add(Feature::sub_groups,
      (is_2 && lists("cl_khr_subgroups")) || device.version >= Version{3, 1} ||
          (is_3 && (lists("cl_khr_subgroups") || since_2_0("__opencl_c_subgroups", CL_DEVICE_MAX_NUM_SUB_GROUPS))));
  add(Feature::collectives,
      since_2_0("__opencl_c_work_group_collective_functions", CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT));
  const bool pipes = add(Feature::pipes, since_2_0("__opencl_c_pipes", CL_DEVICE_PIPE_SUPPORT));
  const bool enqueue = add(
      Feature::device_enqueue,
      is_2 || (is_3 && (lists("__opencl_c_device_enqueue") || ask.claims(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES))));
  add(Feature::generic_address_space,
      pipes || enqueue || since_2_0("__opencl_c_generic_address_space", CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT));
  add(Feature::program_scope_variables, enqueue || (is_3 && (lists("__opencl_c_program_scope_global_variables") ||
                                                             ask.claims(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE))));
  add(Feature::device_scope, atomic_scope("__opencl_c_atomic_scope_device", CL_DEVICE_ATOMIC_SCOPE_DEVICE));
  add(Feature::all_devices_scope,
      atomic_scope("__opencl_c_atomic_scope_all_devices", CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES));
  add(Feature::svm, is_2 || (is_3 && ask.claims(CL_DEVICE_SVM_CAPABILITIES)));
  const bool images = add(Feature::images, lists("__opencl_c_images") || ask.claims(CL_DEVICE_IMAGE_SUPPORT));
  add(Feature::read_write_images,
      images && since_2_0("__opencl_c_read_write_images", CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS));
  add(Feature::out_of_order, ask.claims(CL_DEVICE_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
  add(Feature::extended_async_copies, lists("cl_khr_extended_async_copies"));
  add(Feature::async_copy_fence, lists("cl_khr_async_work_group_copy_fence"));
  return features;
}

}  // namespace

std::string name_in(const cl_name_version& entry) {
  return {std::begin(entry.name), std::find(std::begin(entry.name), std::end(entry.name), '\0')};
}

Device Device::query(cl_device_id id) {
  Device device{.id = id};
  Questions ask(id);
  device.platform = static_cast<cl_platform_id>(ask.value<void*>(NAMED(CL_DEVICE_PLATFORM)));
  device.name = ask.text(NAMED(CL_DEVICE_NAME));
  device.platform_name = ask.platform_name(device.platform);
  device.version_text = ask.text(NAMED(CL_DEVICE_VERSION));
  device.driver_version = ask.text(NAMED(CL_DRIVER_VERSION));
  device.type = ask.value<cl_device_type>(NAMED(CL_DEVICE_TYPE));
  const std::optional<Version> parsed = Version::parse(device.version_text);
  if (!parsed)
    throw std::runtime_error(formatted("CL_DEVICE_VERSION is \"{}\", which names no version", device.version_text));
  device.version = *parsed;
  device.embedded_profile = ask.text(NAMED(CL_DEVICE_PROFILE)) == "EMBEDDED_PROFILE";
  device.little_endian = ask.value<cl_bool>(NAMED(CL_DEVICE_ENDIAN_LITTLE)) != CL_FALSE;
  for (const std::string& extension : split(ask.text(NAMED(CL_DEVICE_EXTENSIONS)), ' ')) {
    if (!extension.empty()) device.extensions.insert(extension);
  }
  if (device.version.major >= 3) {
    for (const cl_name_version& entry : ask.list<cl_name_version>(NAMED(CL_DEVICE_OPENCL_C_FEATURES))) {
      if (!name_in(entry).empty()) device.language_features.insert(name_in(entry));
    }
  }
  device.features = claimed_features(device, ask);

  device.max_group_size = ask.value<size_t>(NAMED(CL_DEVICE_MAX_WORK_GROUP_SIZE));
  device.max_item_sizes = ask.list<size_t>(NAMED(CL_DEVICE_MAX_WORK_ITEM_SIZES));
  device.max_item_sizes.resize(3, 1);
  device.local_memory_bytes = ask.value<cl_ulong>(NAMED(CL_DEVICE_LOCAL_MEM_SIZE));
  device.max_allocation_bytes = ask.value<cl_ulong>(NAMED(CL_DEVICE_MAX_MEM_ALLOC_SIZE));
  device.sub_buffer_alignment_bytes =
      std::max<size_t>(1, ask.value<cl_uint>(NAMED(CL_DEVICE_MEM_BASE_ADDR_ALIGN)) / 8);
  device.max_parameter_bytes = ask.value<size_t>(NAMED(CL_DEVICE_MAX_PARAMETER_SIZE));
  if (device.has(Feature::pipes)) {
    device.max_pipe_args = ask.number(CL_DEVICE_MAX_PIPE_ARGS);
    device.max_pipe_packet_bytes = ask.number(CL_DEVICE_PIPE_MAX_PACKET_SIZE);
  }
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
  if (version.major == 2) names.insert({"__opencl_c_atomic_order_acq_rel", "__opencl_c_atomic_order_seq_cst"});
  if (extensions.contains("cl_khr_3d_image_writes")) names.insert("__opencl_c_3d_image_writes");
  return names;
}

std::string Device::language_option() const {
  if (version.major >= 2) return version.major == 2 ? "-cl-std=CL2.0" : "-cl-std=CL3.0";
  return version.minor == 0 ? "" : formatted("-cl-std=CL{}", version);
}

std::vector<std::vector<cl_device_id>> list_devices() {
  cl_uint count = 0;
  const cl_int found = clGetPlatformIDs(0, nullptr, &count);
  if (found == platform_not_found || (found == CL_SUCCESS && count == 0)) return {};
  check("clGetPlatformIDs", found);
  std::vector<cl_platform_id> platforms(count);
  check("clGetPlatformIDs", clGetPlatformIDs(count, platforms.data(), nullptr));

  std::vector<std::vector<cl_device_id>> devices;
  for (cl_platform_id platform : platforms) {
    std::vector<cl_device_id>& own = devices.emplace_back();
    const cl_int listed = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
    if (listed == CL_DEVICE_NOT_FOUND || (listed == CL_SUCCESS && count == 0)) continue;
    check("clGetDeviceIDs", listed);
    own.resize(count);
    check("clGetDeviceIDs", clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, own.data(), nullptr));
  }
  return devices;
}

}  // namespace clvet
