#pragma once

#include <map>
#include <optional>
#include <string>

#include "harness/cl/calls.hpp"
#include "harness/cl/device.hpp"
#include "harness/offline/compiler.hpp"
#include "harness/result/json.hpp"
#include "harness/suite/program_builder.hpp"
#include "harness/suite/registry.hpp"

namespace clvet::internal {

/// The only part of a run that has a driver loaded. It answers the supervisor's requests one at a time:
/// "probe" lists the devices, "open" makes a context, "write" gives the source of some cases or takes a test
/// "file", "translate" has an offline compiler make a module of them, "build" makes one program of them, "run" runs
/// one, recording its data if it is given a "subcase", and "release" releases the program and perhaps the
/// "context". A reply with "trouble" holds a result that is not a pass.
class Executor {
 public:
  Executor(Journal::Sink statements, Journal::Sink data)
      : statements_(std::move(statements)), data_(std::move(data)) {}

  Json answer(const Json& request);

 private:
  struct Member {
    Case test_case;
    std::string source;
    std::string prefix;
  };

  static Json probe(const Json& request);
  Json open(const Json& request);
  Json write(const Json& request);
  Json write_file_cases(const std::string& file);
  Json release(const Json& request);
  Json translate();
  Json build();
  Json run(const Json& request);
  ProgramBuilder builder();
  bool needs_new_program(const Case& test_case) const;

  Journal::Sink statements_;
  Journal::Sink data_;
  uint64_t seed_ = 0;
  size_t elements_ = 0;
  std::string extra_options_;
  Route route_ = Route::online;
  std::optional<Device> device_;
  std::optional<OfflineCompiler> offline_;

  /// The context and the batch's program outlive each case's own calls.
  Journal shared_journal_{statements_};
  std::optional<Calls> shared_calls_;
  Context context_;
  Calls::Mark before_program_;
  Program program_;
  /// The last case that ran on it, if any has.
  std::string last_run_;

  std::map<std::string, Member> batch_;
  std::string batch_source_;
  Build batch_build_;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RouteSettings, route, program, cache_mode, cache_path, validates, validator)

/// Answers requests until the supervisor is done. Returns the process's exit code.
int worker_main();
inline constexpr std::string_view worker_argument = "--worker";

}  // namespace clvet::internal
