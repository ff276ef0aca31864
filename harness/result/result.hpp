#pragma once

#include <cstdint>
#include <iosfwd>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "harness/data/boxed.hpp"
#include "harness/data/route.hpp"
#include "harness/result/cause.hpp"

namespace clvet::internal {

/// What happened, whatever a baseline expects. `error` is clvet's own fault, or the host out of resources.
enum class Status { pass, skip, warn, fail, crash, timeout, error };

std::string_view status_name(Status status);
/// Throws std::invalid_argument for an unknown name.
Status status_named(std::string_view name);
/// Whether the driver broke a rule that binds it.
inline bool is_failure(Status status) {
  return status == Status::fail || status == Status::crash || status == Status::timeout;
}

struct CitedRule {
  std::string id;
  std::string strength;
  std::string section;
  std::string statement;

  bool operator==(const CitedRule&) const = default;
};

/// The smallest version of a generated case that was found to fail in the same way.
struct Shrunk {
  std::string source;
  std::string message;
  std::string details;
  std::string replay;

  bool operator==(const Shrunk&) const = default;
};

/// What is known of a case that neither passed nor was skipped.
struct Diagnosis {
  Cause cause;
  std::string subcase;
  CitedRule rule;
  /// A table of differences, or a build log.
  std::string details;
  /// The last calls, as C.
  std::string trace;
  /// One frame a line, from where a crash struck.
  std::string backtrace;
  /// The last launch: "global 64x4, local 8x2".
  std::string launch;
  /// It did not fail again when it was run again as before.
  bool is_intermittent = false;
  std::string source;
  std::string build_options;
  /// The cases it was built with, unless it was seen to fail alone too.
  std::vector<std::string> batch;
  std::string replay;
  Shrunk shrunk;
  /// The folder with its standalone program.
  std::string reproducer;
};

struct Result {
  std::string suite;
  std::string test;
  std::string name;
  Status status = Status::error;
  double seconds = 0;
  std::string message;
  /// How often the case ran, and how many of those runs did not pass.
  size_t runs = 1;
  size_t bad_runs = 0;
  /// What the driver printed.
  std::string output;
  std::map<std::string, std::string> notes;
  /// By histogram and then by outcome, summed over all runs.
  std::map<std::string, std::map<std::string, uint64_t>> counts;
  /// A skip of a case that ran, but in which its rule was never put to the test.
  bool lacks_evidence = false;
  /// It lacks evidence because its parties never ran at once, which they may on an idle machine.
  bool lacks_overlap = false;
  /// The features that it gives a verdict on, its suite's own first.
  std::vector<std::string> features;
  /// Not one of the selected cases: one that `--duration` made, or `worker_exit`.
  bool is_extra = false;
  /// Most results have none, and a report may hold hundreds of thousands.
  Boxed<Diagnosis> diagnosis;
};

/// The message of a case that `--skips` kept from running.
inline constexpr std::string_view listed_skip = "listed in the skips file";
inline bool is_listed_skip(const Result& result) {
  return result.status == Status::skip && result.message == listed_skip;
}

/// The result that stands for a crash or a hang while a worker releases its objects or exits.
inline constexpr std::string_view worker_exit_name = "worker_exit";

struct DeviceIdentity {
  std::string name;
  std::string platform;
  std::string version;
  std::string driver_version;
  /// "cpu", "gpu", "accelerator" or "custom".
  std::string type;
  std::vector<std::string> features;
  /// With its OpenCL C features. Empty in results of clvet 0.1.
  std::vector<std::string> extensions;

  /// Whether it has a feature or an extension of this name, in any letter case.
  bool offers(std::string_view feature) const;
  /// The same device and driver version. Executables and releases differ in which features they know.
  bool operator==(const DeviceIdentity& other) const;
};

struct SelectionRecord {
  std::vector<std::string> suites;
  std::vector<std::string> patterns;
  std::vector<std::string> excluded;
  std::string tier;
  std::vector<std::string> skips;
  std::vector<std::string> features;
  std::vector<std::string> rules;
  /// The cases of `--rerun`.
  std::vector<std::string> names;

  bool operator==(const SelectionRecord&) const = default;
};

struct Shard {
  static constexpr size_t most = 4096;

  /// From 1.
  size_t index = 1;
  size_t count = 1;

  bool operator==(const Shard&) const = default;
};

std::ostream& operator<<(std::ostream& out, const Shard& shard);

struct CoveredRule {
  CitedRule rule;
  std::vector<std::string> tests;
};

/// The first line of results.jsonl.
struct RunHeader {
  static constexpr int current_format = 1;

  int format = current_format;
  std::string clvet;
  uint64_t seed = 0;
  size_t elements = 0;
  std::string build_options;
  SelectionRecord selection;
  size_t cases = 0;
  DeviceIdentity device;
  /// The `.icd` file or library.
  std::string driver;
  Shard shard;
  size_t repeat = 1;
  /// In seconds; 0 without `--duration`.
  double duration = 0;
  /// The features that the device must have.
  std::vector<std::string> required;
  /// A sentence for each driver or device that the run was to test and did not find.
  std::vector<std::string> unloaded;
  std::vector<CoveredRule> rules;

  // Results of clvet 0.1 lack the rest.
  /// Every feature that the executable has tests of.
  std::vector<std::string> features;
  /// The hash of the names of all selected cases, of every shard.
  std::string selection_hash;
  /// The library that was loaded, and a hash of it and of the libraries that are part of it.
  std::string driver_library;
  std::string driver_hash;
  /// Among the driver's devices.
  size_t device_index = 0;
  bool all_devices = false;
  std::string date;
  std::string host;
  std::string system;
  std::string command;
  Route route = Route::online;
  /// The offline compiler of `--compilation-program`.
  std::string compilation_program;
  /// Of what the selected test files say, if there are any.
  std::string files_hash;
};

/// The hash of a set of case names, in whatever order they come.
std::string hash_of_names(std::vector<std::string> names);

/// What `one` had that keeps it from being the same run as `other`, shards aside: "seed 4". Empty if nothing.
std::string difference_between(const RunHeader& one, const RunHeader& other);

}  // namespace clvet::internal
