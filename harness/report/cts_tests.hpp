#pragma once

#include <map>
#include <string>
#include <vector>

namespace clvet::internal {

/// A run's cases as the tests of a Khronos CTS binary. A case counts towards its own test or, if it was asked for
/// by one of the CTS's names, towards that.
struct CtsTests {
  std::map<std::string, size_t> case_counts{};
  /// By the name of a case.
  std::map<std::string, std::vector<std::string>> aliases{};

  std::vector<std::string> tests_of(const std::string& name, const std::string& own_test) const {
    const auto found = aliases.find(name);
    return found == aliases.end() ? std::vector{own_test} : found->second;
  }
};

}  // namespace clvet::internal
