#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "harness/data/regex.hpp"

namespace clvet::internal {

/// deqp-runner's skips and flakes: a regular expression a line, which may match any part of a name.
class NameList {
 public:
  static constexpr size_t size_limit = size_t{1} << 20;
  static constexpr size_t line_limit = 500;
  /// For trying all lines on every name.
  static constexpr double seconds_limit = 10;

  /// Throws std::invalid_argument.
  explicit NameList(const std::vector<std::string>& expressions = {});
  /// The lines of all the files. Each is tried at once on the name of every listed case, so that none can stall a
  /// run later. Throws UsageError, naming the file and the line.
  static NameList read(const std::vector<std::filesystem::path>& paths);

  const std::vector<std::string>& expressions() const { return expressions_; }
  bool contains(const std::string& name) const;
  /// A sentence for each line that hardly does what its author meant.
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void add(const std::string& expression);

  std::vector<std::string> expressions_;
  std::vector<Regex> compiled_;
  std::map<std::string, bool, std::less<>> answers_;
  std::vector<std::string> warnings_;
};

}  // namespace clvet::internal
