#include "harness/files/includes.hpp"

#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <utility>

#include "harness/data/format.hpp"
#include "harness/data/hash.hpp"
#include "harness/data/printable.hpp"
#include "harness/data/regex.hpp"
#include "harness/data/text_file.hpp"
#include "harness/data/usage_error.hpp"

namespace clvet::internal {
namespace {

namespace fs = std::filesystem;

constexpr size_t deepest_include = 64;

/// A file may count on being run from the top of its tree, so the folders above it are tried too.
fs::path found_folder(const fs::path& named, const fs::path& test_file) {
  std::error_code unknown;
  for (fs::path base = test_file; base.has_relative_path();) {
    base = base.parent_path();
    if (fs::is_directory(base / named, unknown)) return fs::canonical(base / named, unknown);
  }
  return fs::canonical(named, unknown);
}

/// The folders of the `-I` options. The options get them as absolute paths, for an `#include` that names a macro.
std::vector<fs::path> resolve_include_folders(TestFile& file) {
  std::vector<fs::path> folders;
  std::string& options = file.build_options;
  for (size_t at = options.find("-I"); at != std::string::npos; at = options.find("-I", at + 1)) {
    const size_t start = options.find_first_not_of(" \t", at + 2);
    if (start == std::string::npos || (at != 0 && options[at - 1] != ' ' && options[at - 1] != '\t')) continue;
    std::istringstream rest(options.substr(start));
    std::string named;
    rest >> std::quoted(named);
    const std::string folder = found_folder(named, file.path);
    if (folder.empty()) continue;
    folders.emplace_back(folder);
    // Drivers differ in how they read quotes.
    if (options[start] != '"' && folder.find_first_of(" \t\n\"'\\") == std::string::npos)
      options.replace(start, named.size(), folder);
  }
  return folders;
}

/// Whether a block comment is open at the end of the line.
bool ends_in_comment(std::string_view line, bool is_open) {
  char quote = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    const std::string_view pair = line.substr(i, 2);
    if (quote != 0) {
      if (line[i] == quote) quote = 0;
      if (line[i] == '\\') ++i;
    } else if (pair == (is_open ? "*/" : "/*")) {
      is_open = !is_open;
      ++i;
    } else if (!is_open) {
      if (pair == "//") break;
      if (line[i] == '"' || line[i] == '\'') quote = line[i];
    }
  }
  return is_open;
}

class Includer {
 public:
  explicit Includer(TestFile& file)
      : folders_(resolve_include_folders(file)), source_(file.source), included_(file.included) {}

  void add(const fs::path& path, const std::vector<std::string>& lines) {
    static const Regex once(R"((?-i)^\s*+#\s*+pragma\s++once\s*+(?://|$))");
    static const Regex branch(R"((?-i)^\s*+#\s*+(?:else|elif|endif))");
    open_files_.push_back(path);
    bool is_in_comment = false;
    bool has_included = false;
    bool has_guard = false;
    bool is_count_in_doubt = false;
    for (size_t number = 1; number <= lines.size(); ++number) {
      const std::string& line = lines[number - 1];
      const bool may_be_directive = !is_in_comment && line.find('#') != std::string::npos;
      is_in_comment = ends_in_comment(line, is_in_comment);
      const bool is_whole = !is_in_comment && !line.ends_with('\\');
      if (const fs::path included = may_be_directive ? included_by(line) : ""; !included.empty()) {
        include(included, number);
        mark(path, number + (is_in_comment ? 0 : 1));
        if (is_in_comment) source_ += "/*\n";
        has_included = true;
      } else if (may_be_directive && open_files_.size() > 1 && !has_guard && once.is_in(line)) {
        source_ += formatted("#ifndef ONCE_{0}\n#define ONCE_{0}\n", stable_hash(join(lines, "\n")));
        mark(path, number + 1);
        has_guard = true;
      } else {
        source_.append(line) += '\n';
        // A branch that is not taken hides its #line directives, and its included lines still count.
        is_count_in_doubt |= has_included && may_be_directive && branch.is_in(line);
        if (is_whole && std::exchange(is_count_in_doubt, false)) mark(path, number + 1);
      }
      if (source_.size() > file_limit::source_bytes)
        refuse(number, formatted("the source is over the limit of {} bytes", file_limit::source_bytes));
    }
    if (has_guard) source_ += "#endif\n";
    open_files_.pop_back();
  }

 private:
  /// Empty unless the line includes a file that can be found. The compiler may know of others, or not need them.
  fs::path included_by(const std::string& line) const {
    static const Regex directive(R"re((?-i)^\s*+#\s*+include\s*+(?|"([^"]++)"|<([^>]++)>))re");
    const std::vector<std::string> parts = directive.groups_in(line);
    if (parts.empty()) return {};
    std::vector<fs::path> folders = folders_;
    if (parts[0].ends_with('"')) folders.insert(folders.begin(), open_files_.back().parent_path());
    for (const fs::path& folder : folders) {
      if (std::error_code unknown; fs::is_regular_file(folder / parts[1], unknown))
        return fs::canonical(folder / parts[1]);
    }
    return {};
  }

  void include(const fs::path& path, size_t line) {
    // Files that include each other have guards, which leave nothing of the inner one.
    if (std::count(open_files_.begin(), open_files_.end(), path) != 0) return;
    included_.push_back(path);
    if (included_.size() > file_limit::includes || open_files_.size() > deepest_include)
      refuse(line, formatted("the source is over the limit of {} includes, {} deep", file_limit::includes,
                             deepest_include));
    mark(path, 1);
    add(path, lines_of(path));
  }

  void mark(const fs::path& path, size_t next_line) {
    source_ += formatted("#line {} {}\n", next_line, std::quoted(printable_line(path.filename().string())));
  }

  [[noreturn]] void refuse(size_t line, const std::string& message) const {
    throw UsageError(formatted("{}:{}: {}", open_files_.back().string(), line, message));
  }

  std::vector<fs::path> folders_;
  std::string& source_;
  std::vector<std::string>& included_;
  std::vector<fs::path> open_files_;
};

}  // namespace

std::vector<std::string> lines_of(const fs::path& path) {
  // Each line takes memory of its own, so they are counted first.
  const std::string text = read_file(path, file_limit::file_bytes);
  if (static_cast<size_t>(std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r'))) >
      file_limit::lines)
    throw UsageError(formatted("{} is over the limit of {} lines", path.string(), file_limit::lines));
  return read_lines(path, file_limit::file_bytes);
}

void set_source(TestFile& file, const std::vector<std::string>& lines) {
  Includer(file).add(file.source_path, lines);
}

}  // namespace clvet::internal
