#include "harness/result/results_file.hpp"

#include <algorithm>
#include <cctype>

#include "harness/data/format.hpp"
#include "harness/data/text.hpp"
#include "harness/data/text_file.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/result/json.hpp"

namespace clvet::internal {
namespace {

namespace fs = std::filesystem;

RunHeader header_in(const Json& line) {
  if (!line.contains("format")) throw std::invalid_argument("this is not the first line of clvet's results");
  if (line.at("format").get<int>() != RunHeader::current_format)
    throw std::invalid_argument(
        formatted("format {} needs another version of clvet", line.at("format").get<int>()));
  RunHeader header = line;
  if (const Shard& shard = header.shard; shard.index < 1 || shard.index > shard.count || shard.count > Shard::most)
    throw std::invalid_argument("there is no such shard");
  return header;
}

/// Results go into the run many at a time. They then lie together, and leave one hole that can be used again when
/// they are taken out.
constexpr size_t results_at_a_time = 4096;

void move_into(StoredRun& run, std::vector<Result>& latest) {
  std::move(latest.begin(), latest.end(), std::back_inserter(run.results));
  latest.clear();
}

void take_line(StoredRun& run, std::vector<Result>& latest, const Json& line) {
  if (latest.size() == results_at_a_time || line.contains("complete")) move_into(run, latest);
  if (run.is_complete || line.contains("format"))
    throw std::invalid_argument("a second run starts here. To merge runs, give their folders to clvet report");
  if (line.contains("complete")) {
    const size_t written = std::max(line.at("cases").get<size_t>(), run.header.cases);
    if (written != run.results.size())
      throw std::invalid_argument(
          formatted("the run had {}, but the file has {}", counted(written, "case"), run.results.size()));
    run.is_complete = line.at("complete");
    return;
  }
  const std::string& name = latest.emplace_back(line).name;
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (name.empty() || !std::all_of(name.begin(), name.end(), is_plain))
    throw std::invalid_argument(formatted("'{}' is not a case name", abridged(name, 80)));
}

/// Nothing if not even the first line is whole.
std::optional<StoredRun> parse_results(const fs::path& path) {
  std::optional<StoredRun> run;
  std::vector<Result> latest;
  size_t number = 0;
  size_t bytes = 0;
  stream_lines(path, results_size_limit, [&](std::string_view bare, bool is_whole) {
    ++number;
    const size_t end = bytes + bare.size();
    bytes = end + 1;
    const std::string text = trimmed(bare);
    if (text.empty()) return;
    try {
      const Json line = Json::parse(text.data(), text.data() + text.size(), nullptr, false);
      if (line.is_discarded() && !is_whole) return;
      if (!line.is_object()) throw std::invalid_argument("this line is not a JSON object");
      run ? take_line(*run, latest, line) : void(run = StoredRun{header_in(line)});
      run->whole_bytes = end;
    } catch (const std::exception& error) {
      throw UsageError(formatted("{}:{}: {}", path.string(), number, abridged(error.what(), 300)));
    }
  });
  if (run) move_into(*run, latest);
  return run;
}

bool holds_something(const fs::path& file) {
  std::error_code unreadable;
  return fs::is_regular_file(file, unreadable) && fs::file_size(file) != 0;
}

bool holds_results(const fs::path& folder) { return holds_something(folder / results_file_name); }

std::vector<fs::path> subfolders_of(const fs::path& path) {
  std::error_code not_a_folder;
  std::vector<fs::path> folders(fs::directory_iterator(path, not_a_folder), fs::directory_iterator());
  std::sort(folders.begin(), folders.end());
  return folders;
}

}  // namespace

StoredRun read_results(const fs::path& path) {
  const fs::path file = fs::is_directory(path) ? path / results_file_name : path;
  std::optional<StoredRun> run = parse_results(file);
  if (!run) throw UsageError(file.string() + " holds no run");
  run->folder = file.parent_path();
  return std::move(*run);
}

std::vector<fs::path> places_of_results(const fs::path& path) {
  // An empty file is of a run that died as it began, which reading it will say.
  const auto has_file = [](const fs::path& folder) {
    std::error_code unreadable;
    return fs::exists(folder / results_file_name, unreadable);
  };
  std::vector<fs::path> places;
  for (const fs::path& child : holds_results(path) ? std::vector<fs::path>{} : subfolders_of(path)) {
    for (const fs::path& place : has_file(child) ? std::vector{child} : subfolders_of(child)) {
      if (has_file(place)) places.push_back(place);
    }
  }
  return places.empty() ? std::vector{path} : places;
}

bool is_device_folder(const fs::path& folder) {
  const std::string name = folder.filename();
  const size_t dash = name.find('-');
  return dash != 0 && dash != std::string::npos && name.find_first_not_of("0123456789") == dash;
}

void require_no_other_devices(const fs::path& folder, const std::vector<std::string>& subfolders) {
  std::vector<fs::path> others = subfolders_of(folder);
  std::erase_if(others, [&](const fs::path& other) {
    return !is_device_folder(other) || std::count(subfolders.begin(), subfolders.end(), other.filename()) != 0;
  });
  if (!subfolders.empty()) others.push_back(folder);
  for (const fs::path& other : others) {
    if (holds_results(other))
      throw UsageError(
          formatted("{} holds earlier results of another set of devices. Choose another folder, or remove them.",
                    other.string()));
  }
}

ResultsWriter::ResultsWriter(const fs::path& folder, Earlier earlier) : path_(folder / results_file_name) {
  const fs::path& path = path_;
  try {
    fs::create_directories(folder);
    file_.emplace(path);
    if (!holds_something(path)) return;
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::device_or_resource_busy)
      throw UsageError(formatted("another run of clvet is writing to {}. Wait for it, or choose another folder.",
                                 folder.string()));
    throw UsageError(formatted("cannot write results to {}: {}", folder.string(), error.code().message()));
  }
  if (earlier == Earlier::refuse)
    throw UsageError(
        formatted("{} holds earlier results. Choose another folder, or add --overwrite.", path.string()));
  if (earlier == Earlier::resume) resumed_ = parse_results(path);
}

void ResultsWriter::begin(const RunHeader& header) {
  results_ = resumed_ ? resumed_->results.size() : 0;
  if (must_rewrite_) {
    std::string text = json_line(resumed_->header) + '\n';
    for (const Result& result : resumed_->results) text += json_line(result) + '\n';
    write_file(path_, text);
    file_.emplace(path_);
    resumed_->is_complete = false;
    return;
  }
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

}  // namespace clvet::internal
