#include "harness/report/results_file.hpp"

#include <algorithm>
#include <cctype>

#include "harness/data/text.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/report/json.hpp"
#include "harness/report/text_file.hpp"

namespace clvet {
namespace {

namespace fs = std::filesystem;

RunHeader header_in(const Json& line) {
  if (!line.contains("format")) throw std::invalid_argument("this is not the first line of clvet's results");
  if (line.at("format").get<int>() != RunHeader::current_format)
    throw std::invalid_argument(concat("format ", line.at("format").get<int>(), " needs another version of clvet"));
  RunHeader header = line;
  if (const Shard& shard = header.shard; shard.index < 1 || shard.index > shard.count || shard.count > Shard::most)
    throw std::invalid_argument("there is no such shard");
  return header;
}

void take_line(StoredRun& run, const Json& line) {
  if (run.is_complete || line.contains("format"))
    throw std::invalid_argument("a second run starts here. To merge runs, give their folders to clvet report");
  if (line.contains("complete")) {
    const size_t written = std::max(line.at("cases").get<size_t>(), run.header.cases);
    if (written != run.results.size())
      throw std::invalid_argument(
          concat("the run had ", counted(written, "case"), ", but the file has ", run.results.size()));
    run.is_complete = line.at("complete");
    return;
  }
  const std::string& name = run.results.emplace_back(line).name;
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (name.empty() || !std::all_of(name.begin(), name.end(), is_plain))
    throw std::invalid_argument(concat("'", abridged(name, 80), "' is not a case name"));
}

/// Nothing if not even the first line is whole.
std::optional<StoredRun> parse_results(const fs::path& path) {
  const std::string contents = read_file(path, results_size_limit);
  std::optional<StoredRun> run;
  for (size_t start = 0, number = 1; start < contents.size(); ++number) {
    const size_t end = std::min(contents.find('\n', start), contents.size());
    const std::string text = trimmed(std::string_view(contents).substr(start, end - start));
    start = end + 1;
    if (text.empty()) continue;
    try {
      const Json line = Json::parse(text, nullptr, false);
      if (line.is_discarded() && end == contents.size()) break;
      if (!line.is_object()) throw std::invalid_argument("this line is not a JSON object");
      run ? take_line(*run, line) : void(run = StoredRun{header_in(line)});
      run->whole_bytes = end;
    } catch (const std::exception& error) {
      throw UsageError(concat(path.string(), ':', number, ": ", abridged(error.what(), 300)));
    }
  }
  return run;
}

bool holds_something(const fs::path& file) { return fs::is_regular_file(file) && fs::file_size(file) != 0; }

std::vector<fs::path> subfolders_with_results(const fs::path& path) {
  std::vector<fs::path> folders;
  if (fs::is_directory(path)) folders.assign(fs::directory_iterator(path), {});
  std::erase_if(folders, [](const fs::path& folder) {
    std::error_code unreadable;
    return !fs::exists(folder / results_file_name, unreadable);
  });
  std::sort(folders.begin(), folders.end());
  return folders;
}

}  // namespace

StoredRun read_results(const fs::path& path) {
  const fs::path file = fs::is_directory(path) ? path / results_file_name : path;
  std::optional<StoredRun> run = parse_results(file);
  if (!run) throw UsageError(file.string() + " holds no run");
  return std::move(*run);
}

std::vector<StoredRun> read_all_results(const fs::path& path) {
  std::vector<fs::path> folders = subfolders_with_results(path);
  if (folders.empty() || holds_something(path / results_file_name)) folders = {path};
  std::vector<StoredRun> runs;
  for (const fs::path& folder : folders) runs.push_back(read_results(folder));
  return runs;
}

void require_room_for_devices(const fs::path& folder) {
  if (holds_something(folder / results_file_name))
    throw UsageError(concat(folder.string(), " holds earlier results of one device. Choose another folder."));
}

ResultsWriter::ResultsWriter(const fs::path& folder, Earlier earlier) {
  const fs::path path = folder / results_file_name;
  try {
    fs::create_directories(folder);
    file_.emplace(path);
    if (!holds_something(path)) return;
  } catch (const std::system_error& error) {
    throw UsageError(concat("cannot write results to ", folder.string(), ": ", error.code().message()));
  }
  if (earlier == Earlier::refuse)
    throw UsageError(concat(path.string(), " holds earlier results. Choose another folder, or add --overwrite."));
  if (earlier == Earlier::resume) resumed_ = parse_results(path);
}

void ResultsWriter::begin(const RunHeader& header) {
  results_ = resumed_ ? resumed_->results.size() : 0;
  file_->truncate(resumed_ ? resumed_->whole_bytes : 0);
  file_->append((resumed_ ? "" : json_line(header)) + '\n');
}

void ResultsWriter::add(const Result& result) {
  file_->append(json_line(result) + '\n');
  ++results_;
}

void ResultsWriter::complete() {
  if (!resumed_ || !resumed_->is_complete)
    file_->append(json_line({{"complete", true}, {"cases", results_}}) + '\n');
  file_->sync();
}

}  // namespace clvet
