#include "harness/suite/program_builder.hpp"

#include <algorithm>

#include "harness/data/format.hpp"

namespace clvet::internal {
namespace {

constexpr std::string_view language_option = "-cl-std=";

std::optional<Version> language_in(const std::string& options) {
  const size_t at = options.rfind(language_option);
  if (at == std::string::npos) return {};
  return Version::parse(lower_case(options.substr(at + language_option.size())), "cl");
}

std::string without_language(std::string options) {
  for (size_t at = options.find(language_option); at != std::string::npos; at = options.find(language_option))
    options.erase(at, options.find_first_of(" \t", at) - at);
  return options;
}

/// The first OpenCL C in which a kernel can use the feature.
Version language_of(Feature feature) {
  using enum Feature;
  const Features in_1_0{compiler,        int64, fp16, fp64, images, out_of_order, svm, extended_async_copies,
                        async_copy_fence};
  if (in_1_0.contains(feature) || feature_info(feature).name.starts_with("cl")) return {1, 0};
  if (feature == opencl_1_1 || feature == opencl_1_2) return {1, feature == opencl_1_1 ? 1 : 2};
  return {feature == opencl_3_0 ? 3 : 2, 0};
}

}  // namespace

std::string conflict_with_options(const Traits& traits, const std::string& user_options) {
  constexpr std::string_view uniform_option = "-cl-uniform-work-group-size";
  if (traits.needs.contains(Feature::non_uniform_groups) && user_options.find(uniform_option) != std::string::npos)
    return formatted("needs non-uniform work-groups, and --build-options has {}", uniform_option);
  const std::optional<Version> chosen = language_in(user_options);
  if (!chosen || language_in(traits.build.options)) return {};
  Version needed;
  for (const Feature feature : traits.needs) needed = std::max(needed, language_of(feature));
  return *chosen < needed ? formatted("needs OpenCL C {}, and --build-options asks for {}", needed, *chosen) : "";
}

ProgramBuilder::ProgramBuilder(const Device& device, const Build& build, const std::string& user_options)
    : options_(trimmed(build.options + ' ' +
                       (language_in(build.options) ? without_language(user_options) : user_options))),
      from_binary_(build.from_binary) {
  if (options_.find(language_option) == std::string::npos)
    options_ = trimmed(device.language_option() + ' ' + options_);
}

Program ProgramBuilder::build(Calls& calls, const Context& context, const std::vector<DeviceId>& devices,
                              const Traced<const char*>& source) const {
  const Program program = build_program(calls, context, devices.at(0), source, options_);
  return from_binary_ && devices.size() == 1 ? reload_program(calls, context, devices[0], program, options_)
                                             : program;
}

BuildAttempt ProgramBuilder::attempt(Calls& calls, const Context& context, const Traced<const char*>& source,
                                     const std::string& more_options) const {
  const std::string own = language_in(more_options) ? without_language(options_) : options_;
  return attempt_build(calls, context, source, own + ' ' + more_options);
}

}  // namespace clvet::internal
