#include "harness/report/results_file.hpp"

#include "harness/data/text.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/report/json.hpp"

namespace clvet {

ResultsWriter::ResultsWriter(const std::filesystem::path& folder, bool overwrite) {
  const std::filesystem::path path = folder / "results.jsonl";
  try {
    std::filesystem::create_directories(folder);
    file_.emplace(path);
    if (!overwrite && std::filesystem::is_regular_file(path) && std::filesystem::file_size(path) != 0) {
      throw UsageError(concat(path.string(), " holds earlier results. Choose another folder, or add --overwrite."));
    }
  } catch (const std::system_error& error) {
    throw UsageError(concat("cannot write results to ", folder.string(), ": ", error.code().message()));
  }
}

void ResultsWriter::begin(const RunHeader& header) {
  file_->truncate(0);
  file_->append(json_line(header) + '\n');
}

void ResultsWriter::add(const Result& result) {
  file_->append(json_line(result) + '\n');
  ++results_;
}

void ResultsWriter::complete() {
  file_->append(json_line({{"complete", true}, {"cases", results_}}) + '\n');
  file_->sync();
}

}  // namespace clvet
