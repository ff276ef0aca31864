#include "harness/report/cts_results.hpp"

#include <set>

#include "harness/data/text_file.hpp"
#include "harness/result/json.hpp"

namespace clvet::internal {

void CtsResultsFile::write(const CtsTests& tests, const Overview& overview) const {
  if (path.empty()) return;
  std::set<std::string> ran;
  std::set<std::string> failed;
  for (const RunReport* run : overview.runs) {
    std::map<std::string, size_t> finished;
    for (const Judged& judged : run->cases) {
      const Result& result = judged.result;
      const bool is_strict_warning =
          result.status == Status::warn && is_unexpected(judged.verdict) && judged.verdict != Verdict::fixed;
      for (const std::string& test : tests.tests_of(result.name, result.test)) {
        ++finished[test];
        if (result.status != Status::skip) ran.insert(test);
        if (result.status > Status::warn || is_strict_warning) failed.insert(test);
      }
    }
    for (const auto& [test, count] : tests.case_counts) {
      if (finished[test] < count) failed.insert(test);
    }
  }
  Json results = Json::object();
  for (const auto& [test, count] : tests.case_counts)
    results[test] = failed.contains(test) ? "fail" : ran.contains(test) ? "pass" : "skip";
  if (const std::string name(worker_exit_name); failed.contains(name)) results[name] = "fail";
  write_file(path, json_line({{"cmd", command}, {"args", arguments}, {"results", results}}) + '\n');
}

}  // namespace clvet::internal
