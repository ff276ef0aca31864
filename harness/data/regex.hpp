#pragma once

#include <memory>
#include <string>
#include <vector>

namespace clvet::internal {

/// A PCRE2 regular expression that ignores letter case. Any thread may use it.
class Regex {
 public:
  /// Throws std::invalid_argument, also for an expression with back-references.
  explicit Regex(const std::string& expression);

  /// For expressions that users write. It never backtracks, so (.*)*x is as quick as any other. Throws
  /// std::invalid_argument if the work would still be unreasonable.
  bool is_in(const std::string& text) const;

  /// The first match and then its groups, up to the last that took part. It is empty if there is no match.
  std::vector<std::string> groups_in(const std::string& text) const;
  std::string with_matches_as(const std::string& text, const std::string& replacement) const;
  std::string without_matches(const std::string& text) const { return with_matches_as(text, ""); }

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace clvet::internal
