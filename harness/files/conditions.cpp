#include "harness/files/conditions.hpp"

#include <algorithm>

#include "harness/cl/calls.hpp"
#include "harness/data/format.hpp"
#include "harness/data/regex.hpp"
#include "harness/suite/language_option.hpp"

namespace clvet::internal {
namespace {

Version version_from(int times_ten) { return {times_ten / 10, times_ten % 10}; }

void require_name(const std::string& pattern, const std::string& name, std::string_view owner) {
  if (!pattern.empty() && !Regex("(?-i)" + pattern).is_in(name))
    throw Unsupported(formatted("needs a {} whose name matches {}", owner, pattern));
}

void require_extensions(const std::vector<std::string>& needed, const std::string& list) {
  const std::vector<std::string> offered = split(lower_case(list), ' ');
  for (const std::string& name : needed) {
    if (std::count(offered.begin(), offered.end(), name) == 0) throw Unsupported("needs " + name);
  }
}

/// As in piglit's tool, it is the version that the device gives as its own, even if it has a newer one.
Version language_for(const Conditions& conditions, const Device& device) {
  Version own{1, 0};
  if (device.has(Feature::opencl_1_1)) {
    const std::string text =
        SideCalls(device.version)
            .query_text(api::clGetDeviceInfo, DeviceId(device.id, "device"), NAMED(CL_DEVICE_OPENCL_C_VERSION));
    own = Version::parse(text, "OpenCL C ").value_or(Version{1, 1});
  }
  const Version oldest = version_from(conditions.oldest_language);
  if (own < oldest) return device.languages.contains(oldest) ? oldest : own;
  const Version newest = version_from(conditions.newest_language);
  if (own <= newest) return own;
  // A 3.0 device need not have OpenCL C 2.0. With no option, 1.0 is compiled as the newest 1.x.
  const bool has_2_0 = device.languages.empty() || device.languages.contains({2, 0});
  if (newest >= Version{3, 0}) return {3, 0};
  if (newest.major == 2 && has_2_0) return {2, 0};
  return std::min(newest == Version{1, 0} ? own : newest, Version{1, 2});
}

}  // namespace

Build build_of(const TestFile& file, const Device& device, const std::string& user_options) {
  const Conditions& conditions = file.conditions;
  require_name(conditions.platform_pattern, device.platform_name, "platform");
  require_name(conditions.device_pattern, device.name, "device");
  require_extensions(conditions.device_extensions, join(device.extension_names(), " "));
  if (!conditions.platform_extensions.empty()) {
    require_extensions(conditions.platform_extensions,
                       SideCalls(device.version)
                           .query_text(api::clGetPlatformInfo, Traced(device.platform, "platform"),
                                       NAMED(CL_PLATFORM_EXTENSIONS)));
  }
  if (conditions.needs_images && !device.has(Feature::images)) throw Unsupported("needs images");

  const Version oldest = version_from(conditions.oldest_language);
  const Version language = language_for(conditions, device);
  if (language < oldest) throw Unsupported(formatted("needs OpenCL C {}", oldest));
  if (file.build_options.find("-cl-std=") != std::string::npos) return {file.build_options};
  if (const std::optional<Version> chosen = language_in(user_options)) {
    if (*chosen < oldest || *chosen > version_from(conditions.newest_language))
      throw Unsupported(formatted("needs another OpenCL C than the {} that --build-options asks for", *chosen));
    return {file.build_options};
  }
  if (language == Version{1, 0}) return {file.build_options};
  return {trimmed(formatted("{} -cl-std=CL{}", file.build_options, language))};
}

}  // namespace clvet::internal
