#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace clvet::internal {

/// deqp-runner's skips and flakes: a regular expression a line, which may match any part of a name.
class NameList {
 public:
  static constexpr size_t size_limit = size_t{1} << 20;
  static constexpr size_t line_limit = 500;

  /// Throws std::invalid_argument.
  explicit NameList(const std::vector<std::string>& expressions = {});
  /// An empty path gives an empty list. Throws UsageError, naming the file and the line.
  static NameList read(const std::filesystem::path& path);

  const std::vector<std::string>& expressions() const { return expressions_; }
  bool contains(const std::string& name) const;

 private:
  class Compiled;
  void add(const std::string& expression);

  std::vector<std::string> expressions_;
  std::vector<std::shared_ptr<const Compiled>> compiled_;
};

}  // namespace clvet::internal
