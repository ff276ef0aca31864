#pragma once

#include <string>

#include "harness/cl/device.hpp"
#include "harness/cl/program.hpp"
#include "harness/data/route.hpp"
#include "harness/suite/axes.hpp"

namespace clvet::internal {

class OfflineCompiler;

/// Why `--build-options` keep a case from running, as a skip's message, or nothing if they do not.
std::string conflict_with_options(const Traits& traits, const std::string& user_options);

/// The one way from a case's source to a program: for its batch, for another context, or afresh.
class ProgramBuilder {
 public:
  /// `user_options` are those of `--build-options`. A `-cl-std` among them replaces the device's, but not the
  /// case's. With `offline`, the driver gets that compiler's output in place of the source.
  ProgramBuilder(const Device& device, const Build& build, const std::string& user_options,
                 Route route = Route::online, OfflineCompiler* offline = nullptr);

  const std::string& options() const { return options_; }
  Route route() const { return route_; }

  /// Builds by the route. `devices` are those of the context. Throws BuildError.
  Program build(Calls& calls, const Context& context, const std::vector<DeviceId>& devices,
                const Traced<const char*>& source, const std::string& more_options = "") const;
  /// A build from source that may fail, with further options.
  BuildAttempt attempt(Calls& calls, const Context& context, const Traced<const char*>& source,
                       const std::string& more_options) const;

 private:
  std::string options_with(const std::string& more_options) const;
  Program build_offline(Calls& calls, const Context& context, const DeviceId& device, const std::string& source,
                        const std::string& options) const;

  std::string options_;
  bool from_binary_;
  Route route_;
  OfflineCompiler* offline_;
};

}  // namespace clvet::internal
