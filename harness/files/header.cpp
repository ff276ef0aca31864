#include "harness/files/header.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "harness/data/format.hpp"
#include "harness/data/regex.hpp"
#include "harness/files/arguments.hpp"

namespace clvet::internal {
namespace {

constexpr std::string_view shared_keys =
    "name, kernel_name, expect_test_fail, dimensions, global_size, local_size, global_offset";
constexpr std::string_view config_keys =
    "build_options, expect_build_fail, clc_version_min, clc_version_max, platform_regex, device_regex, "
    "require_platform_extensions, require_device_extensions, need_image_support, program_source_file, "
    "program_binary_file";
constexpr size_t longest_text = 4096;

/// Text that is pasted from a web page has no-break spaces.
std::string without_comment(const std::string& line) {
  static const Regex no_break_space("\u00a0");
  const std::string text = line.substr(0, line.find('#'));
  return trimmed(text.find('\xa0') == std::string::npos ? text : no_break_space.with_matches_as(text, " "));
}

/// "program source" for a line "[ Program  Source ]", and nothing for a line that starts no known section.
std::string section_of(const std::string& line) {
  static const Regex section(R"(^\s*+\[\s*+(?|(config|test)|(program)\s++(source|binary))\s*+\]\s*+(?:#|$))");
  if (line.find('[') == std::string::npos || !trimmed(line).starts_with('[')) return {};
  const std::vector<std::string> parts = section.groups_in(line);
  return parts.empty() ? "" : lower_case(join(std::span(parts).subspan(1), " "));
}

/// A line `key: value`.
struct Entry {
  size_t line;
  std::string key;
  /// With a line end wherever it was continued.
  std::string value;

  /// For a value that is not a list of words.
  std::string text() const {
    if (value.size() > longest_text) refuse(line, formatted("at most {} bytes", longest_text), value);
    std::string joined = trimmed(value);
    std::erase(joined, '\n');
    return joined;
  }

  template <class Read>
  auto whole(const Read& read) const {
    WordReader words(value, line);
    auto result = read(words);
    words.expect_end();
    return result;
  }
  bool flag() const {
    return whole([](WordReader& words) { return words.take_flag(); });
  }
  uint64_t count(std::string_view what, uint64_t least, uint64_t most) const {
    return whole([&](WordReader& words) { return words.take_count(what, least, most); });
  }
  Extent sizes(bool may_be_null) const {
    return whole([&](WordReader& words) {
      Extent numbers;
      if (may_be_null && words.skip("null")) return numbers;
      while (numbers.size() < 3 && !words.is_at_end())
        numbers.push_back(words.take_count("a size", 0, size_t{1} << 40));
      return numbers;
    });
  }
  std::vector<std::string> names() const {
    std::vector<std::string> all;
    const std::string list = text();
    for (WordReader words(list, line); !words.is_at_end();) all.push_back(words.take());
    return all;
  }
  std::string pattern() const {
    try {
      [[maybe_unused]] const Regex is_valid(text());
    } catch (const std::invalid_argument&) {
      refuse(line, "a regular expression", text());
    }
    return text();
  }
};

/// A test whose range is not yet cut to its dimensions. piglit's tool launches groups of one unless it is told
/// otherwise.
struct Draft {
  FileTest test{.range = {{1, 1, 1}, {1, 1, 1}}};
  size_t dimensions = 1;
};

FileTest finished(Draft draft) {
  FileTest& test = draft.test;
  if (test.kernel.empty()) throw Malformed(test.line, "expected a kernel_name, in this test or in [config]");
  for (const auto& [key, extent] : {std::pair{"global_size", &test.range.global},
                                    {"local_size", &test.range.local},
                                    {"global_offset", &test.range.offset}}) {
    if (extent->empty()) continue;
    const std::string given = join(*extent, " ");
    const bool is_short = extent->size() < draft.dimensions;
    extent->resize(draft.dimensions);
    double items = 1;
    for (const size_t size : *extent) items *= static_cast<double>(size);
    const bool is_offset = extent == &test.range.offset;
    if (is_short || (items == 0 && !is_offset))
      refuse(test.line,
             formatted("this test's {} to have {}{}", key, counted(draft.dimensions, "number"),
                       is_offset ? "" : " above 0"),
             given);
    if (items > 0x1p62 && !is_offset) refuse(test.line, formatted("a {} of at most 2^62 work-items", key), given);
  }
  return std::move(test);
}

class HeaderReader {
 public:
  HeaderReader(const std::vector<std::string>& lines, TestFile& file) : lines_(lines), file_(file) {}

  std::optional<ProgramPlace> read() {
    while (taken_ < lines_.size()) {
      const std::string line = without_comment(lines_[taken_++]);
      if (line.starts_with('[')) {
        start_section(line);
      } else if (!line.empty()) {
        take(entry_from(line));
      }
    }
    if (!file_.has_header) throw Malformed(1, "expected a [config] section");
    end_test();
    file_.kernel = defaults_.test.kernel;
    return program_;
  }

 private:
  void start_section(const std::string& line) {
    const std::string section = section_of(line);
    if (section.empty()) refuse(taken_, "[config], [test], [program source] or [program binary]", line);
    end_test();
    if (section == "config") {
      if (std::exchange(file_.has_header, true)) refuse(taken_, "only one [config]", line);
    } else if (section == "test") {
      if (!file_.has_header) refuse(taken_, "[config] before the first test", line);
      if (file_.expects_build_failure) refuse(taken_, "no test, since the build is to fail", line);
      if (file_.tests.size() == file_limit::tests)
        throw Malformed(taken_, formatted("the file is over the limit of {} tests", file_limit::tests));
      draft_ = defaults_;
      draft_->test.line = taken_;
      draft_->test.name.clear();
    } else {
      const size_t start = taken_;
      while (taken_ < lines_.size() && section_of(lines_[taken_]).empty()) ++taken_;
      set_program({start, section == "program binary", "", taken_ + 1});
    }
  }

  void end_test() {
    if (draft_) file_.tests.push_back(finished(*std::exchange(draft_, {})));
  }

  void set_program(ProgramPlace place) {
    if (program_)
      throw Malformed(place.line, formatted("expected one program, and line {} gives one", program_->line));
    program_ = std::move(place);
  }

  Entry entry_from(const std::string& line) {
    const size_t colon = line.find(':');
    if (!file_.has_header) refuse(taken_, "[config]", line);
    if (colon == std::string::npos)
      refuse(taken_, "'key: value', or a backslash at the end of the line before", line);
    Entry entry{taken_, lower_case(trimmed(line.substr(0, colon))), line.substr(colon + 1)};
    while (entry.value.ends_with('\\')) {
      entry.value.back() = ' ';
      if (taken_ < lines_.size()) entry.value += '\n' + without_comment(lines_[taken_++]);
    }
    if (trimmed(entry.value).empty()) refuse(entry.line, "a value", "");
    return entry;
  }

  void take(const Entry& entry) {
    if (take_shared(entry, draft_ ? *draft_ : defaults_)) return;
    if (!draft_) return take_config(entry);
    if (entry.key != "arg_in" && entry.key != "arg_out")
      refuse(entry.line, formatted("a key of [test] (arg_in, arg_out, {})", shared_keys), entry.key);
    add_argument(draft_->test, entry.value, entry.line, entry.key == "arg_out");
  }

  static bool take_shared(const Entry& entry, Draft& draft) {
    FileTest& test = draft.test;
    if (entry.key == "name") {
      test.name = entry.text();
    } else if (entry.key == "kernel_name") {
      static const Regex identifier(R"(^[a-z_$\x80-\xff][\w$\x80-\xff]*$)");
      if (!identifier.is_in(entry.text())) refuse(entry.line, "a kernel's name", entry.text());
      test.kernel = lower_case(entry.text()) == "null" ? "" : entry.text();
    } else if (entry.key == "expect_test_fail") {
      test.expects_failure = entry.flag();
    } else if (entry.key == "dimensions") {
      draft.dimensions = entry.count("a number of dimensions", 1, 3);
    } else if (entry.key == "global_size") {
      test.range.global = entry.sizes(false);
    } else if (entry.key == "local_size") {
      test.range.local = entry.sizes(true);
    } else if (entry.key == "global_offset") {
      test.range.offset = entry.sizes(true);
    } else {
      return false;
    }
    return true;
  }

  void take_config(const Entry& entry) {
    Conditions& conditions = file_.conditions;
    const auto version = [&](int least, int most) {
      return static_cast<int>(entry.count("a version times ten", least, most));
    };
    if (entry.key == "build_options") {
      file_.build_options = entry.text();
    } else if (entry.key == "expect_build_fail") {
      file_.expects_build_failure = entry.flag();
    } else if (entry.key == "clc_version_min") {
      conditions.oldest_language = version(10, conditions.newest_language);
    } else if (entry.key == "clc_version_max") {
      conditions.newest_language = version(conditions.oldest_language, Conditions().newest_language);
    } else if (entry.key == "platform_regex") {
      conditions.platform_pattern = entry.pattern();
    } else if (entry.key == "device_regex") {
      conditions.device_pattern = entry.pattern();
    } else if (entry.key == "require_platform_extensions") {
      conditions.platform_extensions = entry.names();
    } else if (entry.key == "require_device_extensions") {
      conditions.device_extensions = entry.names();
    } else if (entry.key == "need_image_support") {
      conditions.needs_images = entry.flag();
    } else if (entry.key == "program_source_file" || entry.key == "program_binary_file") {
      std::string name = entry.text();
      if (name.size() > 2 && name.starts_with('"') && name.ends_with('"')) name = name.substr(1, name.size() - 2);
      set_program({entry.line, entry.key == "program_binary_file", name});
    } else {
      refuse(entry.line, formatted("a key of [config] ({}, {})", shared_keys, config_keys), entry.key);
    }
  }

  const std::vector<std::string>& lines_;
  TestFile& file_;
  /// Also the number of the last line that was taken.
  size_t taken_ = 0;
  Draft defaults_;
  std::optional<Draft> draft_;
  std::optional<ProgramPlace> program_;
};

}  // namespace

std::optional<ProgramPlace> read_header(const std::vector<std::string>& lines, TestFile& file) {
  return HeaderReader(lines, file).read();
}

}  // namespace clvet::internal
