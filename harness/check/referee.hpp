#pragma once

#include "harness/check/instrumentation.hpp"
#include "harness/check/opinion.hpp"

namespace clvet::internal {

/// Tells whether the kernels of one file have a single right result.
class Referee {
 public:
  Referee(const TestFile& file, const FoundDevice& oclgrind, const RunSettings& settings);

  Opinion opinion_on(const FileTest& test);
  /// The outputs with other floating-point roundings. There are none if the kernel has no such arithmetic, and
  /// nothing is returned if they cannot be had.
  std::optional<std::vector<Outputs>> other_roundings(const FileTest& test) const;
  std::vector<std::string> latitude_for(const DeviceIdentity& device) const;
  const FoundDevice& device() const { return oclgrind_.device(); }

 private:
  Simulation simulate(const TestFile& file, Opinion& opinion) const;

  void try_other_schedules(const FileTest& test, bool is_size_open, Opinion& opinion) const;
  void look_behind_waits(const FileTest& test, Opinion& opinion) const;
  void try_other_contents(const FileTest& test, Opinion& opinion) const;
  void compile();
  void check_arithmetic(const FileTest& test, Opinion& opinion) const;
  /// Whether the guarded kernel could be run.
  bool look_for_hazards(const FileTest& test, const Instrumented& guarded, bool is_undefined,
                        Opinion& opinion) const;
  Simulation run_ir(const FileTest& test, const std::string& ir) const;
  FileTest with_local_size(FileTest test) const;

  SourceText source_;
  /// Without its tests.
  TestFile file_;
  Oclgrind oclgrind_;
  /// The name of the clang that can serve Oclgrind, once that has been asked.
  std::string clang_name_;
  std::optional<FrontEnd> front_end_;
  FrontEnd::Compiled compiled_;
};

}  // namespace clvet::internal
