#include "harness/suite/program_builder.hpp"

#include "harness/data/format.hpp"

namespace clvet::internal {

ProgramBuilder::ProgramBuilder(const Device& device, const Build& build, const std::string& user_options)
    : options_(trimmed(build.options + ' ' + user_options)), from_binary_(build.from_binary) {
  if (options_.find("-cl-std=") == std::string::npos) options_ = trimmed(device.language_option() + ' ' + options_);
}

Program ProgramBuilder::build(Calls& calls, const Context& context, const std::vector<DeviceId>& devices,
                              const Traced<const char*>& source) const {
  const Program program = build_program(calls, context, devices.at(0), source, options_);
  return from_binary_ && devices.size() == 1 ? reload_program(calls, context, devices[0], program, options_)
                                             : program;
}

BuildAttempt ProgramBuilder::attempt(Calls& calls, const Context& context, const Traced<const char*>& source,
                                     const std::string& more_options) const {
  return attempt_build(calls, context, source, options_ + ' ' + more_options);
}

}  // namespace clvet::internal
