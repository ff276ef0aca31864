#include "test_versions/claims.hpp"

#include <algorithm>

#include "harness/data/format.hpp"

namespace clvet::versions {

// The expressions name helpers that every reproducer has.

Claim has_bits(const Fixture& fx, const Query& query, const Traced<cl_bitfield>& bits) {
  return is_set(masked(fx.device_info<cl_bitfield>(query), bits));
}

Claim mentions(const Fixture& fx, const Query& query, const std::string& part) {
  const std::string text = ' ' + fx.calls().query_text(api::clGetDeviceInfo, fx.device_id(), query) + ' ';
  return {text.find(part) == std::string::npos ? 0 : 1, concat("mentions(", query.text, ", \"", part, "\")")};
}

Claim lists_extension(const Fixture& fx, const std::string& name) {
  return mentions(fx, NAMED(CL_DEVICE_EXTENSIONS), ' ' + name + ' ');
}

Claim lists_feature(const Fixture& fx, const std::string& macro) {
  return {fx.device().language_features.contains(macro) ? 1 : 0,
          concat("lists(CL_DEVICE_OPENCL_C_FEATURES, \"", macro, "\", 0)")};
}

Claim lists_language(const Fixture& fx, Version version) {
  const auto all = fx.calls().query_list<cl_name_version>(api::clGetDeviceInfo, fx.device_id(),
                                                          NAMED(CL_DEVICE_OPENCL_C_ALL_VERSIONS));
  const cl_version wanted = CL_MAKE_VERSION(version.major, version.minor, 0);
  const bool listed = std::any_of(all.begin(), all.end(), [&](const cl_name_version& each) {
    return (each.version & ~CL_VERSION_PATCH_MASK) == wanted;
  });
  return {listed ? 1 : 0, concat("lists(CL_DEVICE_OPENCL_C_ALL_VERSIONS, \"OpenCL C\", CL_MAKE_VERSION(",
                                 version.major, ", ", version.minor, ", 0))")};
}

std::string name_of(const Query& query) {
  const std::string_view prefix = query.text.starts_with("CL_DEVICE_") ? "CL_DEVICE_" : "CL_";
  return lower_case(query.text.substr(prefix.size()));
}

void require_standard_device(const Fixture& fx) {
  if (fx.device().is_custom()) Fixture::skip("needs a device that is not custom");
}

void require_version(const Fixture& fx, Version first, Version last) {
  if (fx.device().version >= first && fx.device().version <= last) return;
  Fixture::skip(formatted("needs a device of OpenCL {}{}", first, first == last ? "" : formatted(" to {}", last)));
}

Version platform_version(const Fixture& fx) {
  const std::string text = fx.calls().query_text(api::clGetPlatformInfo, Traced(fx.device().platform, "platform"),
                                                 NAMED(CL_PLATFORM_VERSION));
  const std::optional<Version> version = Version::parse(text);
  if (!version) throw Mismatch(formatted("CL_PLATFORM_VERSION is \"{}\", which names no version", text));
  return *version;
}

}  // namespace clvet::versions
