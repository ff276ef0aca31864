#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace clvet {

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
};

/// The smallest version of a generated case that was found to fail in the same way.
struct Shrunk {
  std::string source;
  std::string message;
  std::string details;
  std::string replay;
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

  // The rest tells the story of a case that neither passed nor was skipped.
  std::string subcase;
  CitedRule rule;
  /// A table of differences, or a build log.
  std::string details;
  /// The last calls, as C.
  std::string trace;
  std::string source;
  std::string build_options;
  /// The cases it was built with, unless it was seen to fail alone too.
  std::vector<std::string> batch;
  std::string replay;
  Shrunk shrunk;
};

/// Equal for results that went wrong in the same way: the status and the message, less counts and time limits.
std::string kind_of_trouble(const Result& result);

struct DeviceIdentity {
  std::string name;
  std::string platform;
  std::string version;
  std::string driver_version;
  /// "cpu", "gpu", "accelerator" or "custom".
  std::string type;
  std::vector<std::string> features;
};

struct SelectionRecord {
  std::vector<std::string> suites;
  std::vector<std::string> patterns;
  std::vector<std::string> excluded;
  std::string tier;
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
};

}  // namespace clvet
