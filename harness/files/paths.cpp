#include "harness/files/paths.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "harness/data/format.hpp"
#include "harness/data/printable.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/files/cases.hpp"
#include "harness/files/names.hpp"
#include "harness/files/reader.hpp"

namespace clvet::internal {
namespace {

namespace fs = std::filesystem;

/// No pattern has a slash or such an ending. A folder's bare name is a path only if it selects no case.
bool is_path(const std::string& word) {
  std::error_code unknown;
  return word.find('/') != std::string::npos || is_test_file_name(word) ||
         (fs::is_directory(word, unknown) && !selects_some_case(word));
}

struct Found {
  /// As it was typed, for messages.
  fs::path path;
  bool is_named = false;
  bool is_in_named_folder = false;
};

/// By full path, which gives the same order however they were named.
using FoundFiles = std::map<std::string, Found>;

Found& add_file(FoundFiles& found, const fs::path& path) {
  if (found.size() > file_limit::files)
    throw UsageError(formatted("the run is over the limit of {} test files", file_limit::files));
  return found.try_emplace(full_path_of(path), Found{path}).first->second;
}

void add_folder(FoundFiles& found, const fs::path& folder) {
  bool has_any = false;
  for (fs::recursive_directory_iterator entry(folder); entry != end(entry); ++entry) {
    // Editors and version control keep copies under such names.
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (std::error_code unknown; is_test_file_name(entry->path()) && !entry->is_directory(unknown)) {
      has_any = add_file(found, entry->path()).is_in_named_folder = true;
    }
  }
  if (!has_any) throw UsageError(formatted("{} has no .cl or .program_test file", folder.string()));
}

void add_path(FoundFiles& found, const fs::path& path) {
  try {
    if (fs::is_directory(path)) return add_folder(found, path);
    if (!fs::exists(path)) throw UsageError(formatted("there is no file or folder {}", path.string()));
  } catch (const fs::filesystem_error& error) {
    throw UsageError(formatted("cannot read {}: {}", path.string(), error.code().message()));
  }
  if (!is_test_file_name(path))
    throw UsageError(formatted("{} is no test file: its name must end in .cl or .program_test", path.string()));
  add_file(found, path).is_named = true;
}

size_t bytes_held_by(const TestFile& file) {
  std::error_code unknown;
  const uintmax_t size = fs::file_size(file.path, unknown);
  return (unknown ? 0 : size) + file.source.size() + file.binary.size();
}

std::vector<TestFile> read_all(const FoundFiles& found) {
  std::vector<TestFile> files;
  std::set<std::string> sources_of_others;
  size_t bytes = 0;
  for (const auto& [full_path, each] : found) {
    try {
      const TestFile& file = files.emplace_back(read_test_file(each.path));
      if (file.source_path != file.path) sources_of_others.insert(file.source_path);
      sources_of_others.insert(file.included.begin(), file.included.end());
      bytes += bytes_held_by(file);
    } catch (const UsageError& error) {
      files.push_back({.path = full_path, .refusal = error.what()});
    }
    if (bytes > file_limit::bytes_of_all_files)
      throw UsageError(
          formatted("the test files are over the limit of {} MiB in all", file_limit::bytes_of_all_files >> 20));
  }
  // Such source need not build by itself.
  std::erase_if(files, [&](const TestFile& file) {
    return !file.has_header && file.refusal.empty() && sources_of_others.contains(file.path) &&
           !found.at(file.path).is_named;
  });
  return files;
}

}  // namespace

std::vector<std::string> add_test_files(Selection& selection) {
  FoundFiles found;
  std::vector<std::string> patterns;
  for (const std::string& word : selection.patterns)
    is_path(word) ? add_path(found, word) : patterns.push_back(word);
  const auto is_of_files = [](const std::string& word) {
    return lower_case(trimmed(word)).starts_with(file_case_prefix);
  };
  const bool selects_whole_files = !found.empty() && std::ranges::none_of(patterns, is_of_files);
  // Paths that are given with --rerun stand for those of the earlier run, whose files may have moved.
  if (found.empty()) {
    for (const std::string& path : selection.files_of_names) add_path(found, path);
  }
  if (found.empty()) return {};

  std::vector<TestFile> files = read_all(found);
  name_files(files, selection.names.empty() ? patterns : selection.names);
  std::vector<std::string> refusals;
  std::set<std::string> globs;
  std::vector<Case> cases;
  for (TestFile& file : files) {
    if (!file.refusal.empty()) refusals.push_back(file.refusal);
    // With a glob for the folder, a baseline's passes are missed once their file is gone.
    const size_t end = found.at(file.path).is_in_named_folder ? file.name.find(name_separator) : std::string::npos;
    globs.insert(concat(file.name.substr(0, end), name_separator, '*'));
    std::ranges::move(cases_of(std::move(file)), std::back_inserter(cases));
  }
  add_cases(std::move(cases));
  if (selects_whole_files) patterns.insert(patterns.end(), globs.begin(), globs.end());
  selection.patterns = std::move(patterns);
  return refusals;
}

std::string words_to_select(const std::vector<std::string>& names) {
  const Case* const first = names.empty() ? nullptr : find_case(names[0]);
  const TestFile* const file = first == nullptr ? nullptr : file_of(*first);
  return (file == nullptr ? "" : shell_word(file->path) + ' ') + join(names, " ");
}

}  // namespace clvet::internal
