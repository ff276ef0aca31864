#pragma once

#include <string>

#include "harness/cl/device.hpp"
#include "harness/cl/program.hpp"
#include "harness/suite/axes.hpp"

namespace clvet::internal {

/// Why `--build-options` keep a case from running, as a skip's message, or nothing if they do not.
std::string conflict_with_options(const Traits& traits, const std::string& user_options);

/// The one way from a case's source to a program: for its batch, for another context, or afresh.
class ProgramBuilder {
 public:
  /// `user_options` are those of `--build-options`. A `-cl-std` among them replaces the device's, but not the
  /// case's.
  ProgramBuilder(const Device& device, const Build& build, const std::string& user_options);

  const std::string& options() const { return options_; }

  /// `devices` are those of the context. Throws BuildError.
  Program build(Calls& calls, const Context& context, const std::vector<DeviceId>& devices,
                const Traced<const char*>& source) const;
  /// A build from source that may fail, with further options.
  BuildAttempt attempt(Calls& calls, const Context& context, const Traced<const char*>& source,
                       const std::string& more_options) const;

 private:
  std::string options_;
  bool from_binary_;
};

}  // namespace clvet::internal
