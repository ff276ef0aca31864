#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "harness/cl/calls.hpp"

namespace clvet {

class BuildError : public CallError {
 public:
  BuildError(cl_int code, std::string log, std::string_view step = "clBuildProgram")
      : CallError(step, code), log_(std::move(log)) {}
  const std::string& log() const { return log_; }

 private:
  std::string log_;
};

struct BuildAttempt {
  Program program;
  ReturnCode code;
};

/// Builds for every device of the context.
BuildAttempt attempt_build(Calls& calls, const Context& context, const Traced<const char*>& source,
                           const std::string& options);
/// Throws BuildError, with the log, if the source does not build.
Program build_program(Calls& calls, const Context& context, const DeviceId& device,
                      const Traced<const char*>& source, const std::string& options);
/// A second program made from the binary of a first, which was built for one device.
Program reload_program(Calls& calls, const Context& context, const DeviceId& device, const Program& program,
                       const std::string& options);
/// A program made from a binary, for one device.
Program build_binary(Calls& calls, const Context& context, const DeviceId& device, const Traced<uint8_t*>& binary,
                     const Traced<size_t>& size, const std::string& options);
/// A program made from a module in an intermediate language.
Program build_module(Calls& calls, const Context& context, const DeviceId& device, const Traced<uint8_t*>& module,
                     const Traced<size_t>& size, const std::string& options);
/// The source as one object, linked by itself. The options are the compiler's.
Program compile_and_link(Calls& calls, const Context& context, const DeviceId& device,
                         const Traced<const char*>& source, const std::string& options);

}  // namespace clvet
