#include "harness/suite/program_builder.hpp"

#include <algorithm>

#include "harness/data/format.hpp"
#include "harness/offline/compiler.hpp"
#include "harness/suite/language_option.hpp"

namespace clvet::internal {
namespace {

constexpr std::string_view language_option = "-cl-std=";

std::string without_language(std::string options) {
  for (size_t at = options.find(language_option); at != std::string::npos; at = options.find(language_option))
    options.erase(at, options.find_first_of(" \t", at) - at);
  return options;
}

/// The first OpenCL C in which a kernel can use the feature.
Version language_of(Feature feature) {
  using enum Feature;
  const Features in_1_0{compiler,         int64,  fp16, fp64, images, out_of_order, svm, extended_async_copies,
                        async_copy_fence, linker, spirv};
  if (in_1_0.contains(feature) || feature_info(feature).name.starts_with("cl")) return {1, 0};
  if (feature == opencl_1_1 || feature == opencl_1_2) return {1, feature == opencl_1_1 ? 1 : 2};
  return {feature == opencl_3_0 ? 3 : 2, 0};
}

/// Off the online route a case may make no program, but the builder does.
class ProgramsAllowed {
 public:
  explicit ProgramsAllowed(Calls& calls) : calls_(calls), refusal_(calls.refuse_programs("")) {}
  ProgramsAllowed(const ProgramsAllowed&) = delete;
  ProgramsAllowed& operator=(const ProgramsAllowed&) = delete;
  ~ProgramsAllowed() { calls_.refuse_programs(refusal_); }

 private:
  Calls& calls_;
  std::string refusal_;
};

}  // namespace

std::optional<Version> language_in(const std::string& options) {
  const size_t at = options.rfind(language_option);
  if (at == std::string::npos) return {};
  return Version::parse(lower_case(options.substr(at + language_option.size())), "cl");
}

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

ProgramBuilder::ProgramBuilder(const Device& device, const Build& build, const std::string& user_options,
                               Route route, OfflineCompiler* offline)
    : options_(trimmed(build.options + ' ' +
                       (language_in(build.options) ? without_language(user_options) : user_options))),
      from_binary_(build.from_binary),
      route_(route),
      offline_(offline) {
  if (options_.find(language_option) == std::string::npos)
    options_ = trimmed(device.language_option() + ' ' + options_);
}

Program ProgramBuilder::build(Calls& calls, const Context& context, const std::vector<DeviceId>& devices,
                              const Traced<const char*>& source, const std::string& more_options) const {
  if (route_ == Route::binary && devices.size() > 1)
    throw Unsupported("builds for several devices at once, which the binary route does not");
  const ProgramsAllowed allowed(calls);
  const DeviceId& device = devices.at(0);
  const std::string options = options_with(more_options);
  const Program program = offline_ != nullptr     ? build_offline(calls, context, device, source.value, options)
                          : route_ == Route::link ? compile_and_link(calls, context, device, source, options)
                                                  : build_program(calls, context, device, source, options);
  const bool reloads = route_ == Route::binary ? offline_ == nullptr : from_binary_ && devices.size() == 1;
  return reloads ? reload_program(calls, context, device, program, options) : program;
}

Program ProgramBuilder::build_offline(Calls& calls, const Context& context, const DeviceId& device,
                                      const std::string& source, const std::string& options) const {
  OfflineCompiler::Output output = offline_->compile(source, options, calls.journal());
  const std::span bytes(reinterpret_cast<uint8_t*>(output.bytes.data()), output.bytes.size());
  Traced<uint8_t*> module(bytes.data(), "module");
  Traced<size_t> size(bytes.size(), "module_size");
  // A reproducer has the case's own module as a file, and any other among its data.
  if (options == options_) {
    calls.journal().write(formatted("read_module(\"module{}\");", output.file.extension().string()));
  } else {
    size = bytes.size();
    module = calls.host_memory(size, bytes);
  }
  if (route_ == Route::spir_v) return build_module(calls, context, device, module, size, options);
  try {
    return build_binary(calls, context, device, module, size, options);
  } catch (const CallError& error) {
    // Nothing can validate a binary, so the compiler is as likely to be wrong as the driver.
    throw Unsupported(formatted("the offline compiler made a binary that the driver refuses: {}", error.what()));
  }
}

BuildAttempt ProgramBuilder::attempt(Calls& calls, const Context& context, const Traced<const char*>& source,
                                     const std::string& more_options) const {
  return attempt_build(calls, context, source, options_with(more_options));
}

std::string ProgramBuilder::options_with(const std::string& more_options) const {
  return trimmed((language_in(more_options) ? without_language(options_) : options_) + ' ' + more_options);
}

}  // namespace clvet::internal
