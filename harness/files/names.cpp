#include "harness/files/names.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "harness/data/hash.hpp"

namespace clvet::internal {
namespace {

/// Three parts must fit in the name of a file.
constexpr size_t longest_part = 60;

std::string short_hash(std::string_view text) { return stable_hash(text).substr(10); }

/// Lower-case words and single underscores. A hash stands for what is too long or is not ASCII.
std::string name_part(std::string_view text) {
  std::string part;
  bool has_lost_letters = false;
  for (const char c : lower_case(text)) {
    has_lost_letters |= static_cast<unsigned char>(c) >= 0x80;
    if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) {
      part += c;
    } else if (!part.empty() && part.back() != '_') {
      part += '_';
    }
  }
  const bool needs_hash = has_lost_letters || part.empty() || part.size() > longest_part;
  part.resize(std::min(part.size(), longest_part));
  if (part.ends_with('_')) part.pop_back();
  return needs_hash ? part + (part.empty() ? "" : "_") + short_hash(text) : part;
}

}  // namespace

std::vector<std::string> names_for(const std::filesystem::path& path) {
  const auto name = [stem = name_part(path.stem().string())](const std::string& folders, const std::string& end) {
    return std::string(file_case_prefix) + name_part(folders) + std::string(name_separator) + stem + end;
  };
  const std::string folder = path.parent_path().filename();
  std::vector<std::string> names{name(folder, ""), name(folder, '_' + short_hash(path.filename().string()))};
  std::string folders = folder;
  for (auto above = path.parent_path().parent_path(); above.has_relative_path(); above = above.parent_path())
    names.push_back(name(folders.insert(0, above.filename().string() + '/'), ""));
  names.push_back(name(folder, '_' + stable_hash(path.string())));
  return names;
}

void name_files(std::vector<TestFile>& files, const std::vector<std::string>& wanted) {
  std::set<std::string> wanted_files;
  for (const std::string& name : wanted) {
    const size_t file_start = name.find(name_separator);
    if (file_start != std::string::npos)
      wanted_files.insert(name.substr(0, name.find(name_separator, file_start + name_separator.size())));
  }
  // Each file's name is the last of those that it has left.
  std::vector<std::vector<std::string>> left;
  for (const TestFile& file : files) {
    std::vector<std::string> names = names_for(file.path);
    const auto asked =
        std::find_if(names.begin(), names.end(), [&](const auto& each) { return wanted_files.contains(each); });
    left.emplace_back(names.rbegin(), std::reverse_iterator(asked == names.end() ? names.begin() : asked));
  }
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    std::map<std::string, size_t> uses;
    for (const std::vector<std::string>& names : left) ++uses[names.back()];
    for (std::vector<std::string>& names : left) {
      if (uses[names.back()] == 1 || names.size() == 1) continue;
      names.pop_back();
      has_changed = true;
    }
  }
  for (size_t i = 0; i < files.size(); ++i) files[i].name = left[i].back();
}

void label_tests(std::vector<FileTest>& tests) {
  const auto title = [](const FileTest& test) { return lower_case(test.name.empty() ? test.kernel : test.name); };
  std::map<std::string, std::set<std::string>> titles;
  for (FileTest& test : tests) titles[test.label = name_part(title(test))].insert(title(test));
  // "a + b" and "a - b" keep their labels in any order. Only tests with one name are told apart by their places.
  std::set<std::string> taken;
  for (FileTest& test : tests) {
    if (titles[test.label].size() > 1) test.label += '_' + short_hash(title(test));
    taken.insert(test.label);
  }
  std::map<std::string, size_t> uses;
  for (FileTest& test : tests) {
    const std::string shared = test.label;
    if (++uses[shared] == 1) continue;
    while (!taken.insert(test.label = shared + '_' + std::to_string(uses[shared])).second) ++uses[shared];
  }
}

}  // namespace clvet::internal
