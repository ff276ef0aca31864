#include "harness/files/reader.hpp"

#include <algorithm>

#include "harness/data/format.hpp"
#include "harness/data/regex.hpp"
#include "harness/data/text_file.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/files/header.hpp"
#include "harness/files/includes.hpp"
#include "harness/files/names.hpp"
#include "harness/files/words.hpp"

namespace clvet::internal {
namespace {

namespace fs = std::filesystem;
using Lines = std::vector<std::string>;

bool has_ending(const fs::path& path, std::string_view ending) {
  return lower_case(path.string()).ends_with(ending);
}

size_t line_at(std::string_view text, size_t position) {
  return 1 + static_cast<size_t>(std::count(text.begin(), text.begin() + position, '\n'));
}

bool has_section(std::string_view text) {
  static const Regex section(R"((?m)^[ \t/*!]*+\[[ \t]*+(?:config|test)[ \t]*+\][ \t]*+(?:#|$))");
  return !section.groups_in(std::string(text)).empty();
}

/// Moves the comment between /*! and !*/ out of the source. The lines of both keep their numbers.
std::optional<Lines> take_header(std::string& source) {
  size_t start = 0;
  size_t end = 0;
  while ((start = source.find("/*!", end)) != std::string::npos) {
    start += 3;
    end = std::min(source.find("*/", start), source.size());
    if (end != source.size() && end != start && source[end - 1] == '!') break;
    // Documentation comments start in the same way.
    if (has_section(std::string_view(source).substr(start, end - start)))
      throw Malformed(line_at(source, start), "expected !*/ at the end of the header that starts here");
  }
  if (start == std::string::npos) return {};
  const std::string header = source.substr(start, end - 1 - start);
  Lines lines = split(std::string(line_at(source, start) - 1, '\n') + header, '\n');
  source.replace(start - 3, header.size() + 6, line_at(header, header.size()) - 1, '\n');
  return lines;
}

void read_source_file(TestFile& file, const Lines& lines) {
  std::string source = join(lines, "\n");
  if (const std::optional<Lines> header = take_header(source)) {
    if (const std::optional<ProgramPlace> program = read_header(*header, file))
      throw Malformed(program->line, "expected no other program, since a .cl file is its own");
  }
  // Tests that are passed over must not pass.
  const Lines rest = split(source, '\n');
  for (size_t i = 0; i < rest.size(); ++i) {
    if (rest[i].find('[') != std::string::npos && has_section(rest[i]))
      refuse(i + 1, "sections only in one comment between /*! and !*/", trimmed(rest[i]));
  }
  set_source(file, rest);
}

void read_program_test(TestFile& file, const Lines& lines) {
  const std::optional<ProgramPlace> program = read_header(lines, file);
  if (!program) throw Malformed(lines.size(), "expected a [program source] section or a program_source_file");
  std::string binary;
  if (program->file.empty()) {
    Lines own(program->is_binary ? 0 : program->line);
    for (size_t i = program->line; i + 1 < program->end_line; ++i) own.push_back(lines[i]);
    if (!program->is_binary) return set_source(file, own);
    binary = join(own, "\n");
  } else {
    const fs::path path = fs::path(file.path).parent_path() / program->file;
    if (std::error_code unknown; !fs::is_regular_file(path, unknown))
      refuse(program->line, "the name of a file, from this file's folder", program->file);
    file.source_path = full_path_of(path);
    if (!program->is_binary) return set_source(file, lines_of(path));
    binary = read_file(path, file_limit::file_bytes);
  }
  file.binary.assign(binary.begin(), binary.end());
}

void require_expected_values(const TestFile& file) {
  for (const FileTest& test : file.tests) {
    for (const Argument& output : test.outputs) {
      if (output.contents == Argument::Contents::unknown)
        throw Malformed(output.line, "expected the output's values. Without them, 'clvet check' compares devices.");
    }
  }
}

}  // namespace

bool is_test_file_name(const fs::path& path) {
  return has_ending(path, ".cl") || has_ending(path, ".program_test");
}

fs::path full_path_of(const fs::path& file) {
  return fs::weakly_canonical(fs::absolute(file).parent_path()) / file.filename();
}

TestFile read_test_file(const fs::path& path, UnknownOutputs unknown) {
  // Opening a pipe could wait for ever.
  if (std::error_code missing; fs::exists(path, missing) && !fs::is_regular_file(path))
    throw UsageError(formatted("{} is not a regular file", path.string()));
  const Lines lines = lines_of(path);
  TestFile file{.path = full_path_of(path)};
  file.source_path = file.path;
  file.name = names_for(file.path).front();
  try {
    (has_ending(path, ".program_test") ? read_program_test : read_source_file)(file, lines);
    if (file.binary.empty() && trimmed(file.source).empty())
      throw Malformed(std::max<size_t>(lines.size(), 1), "expected a program, found nothing");
    if (unknown == UnknownOutputs::refused) require_expected_values(file);
  } catch (const Malformed& error) {
    throw UsageError(formatted("{}:{}: {}", path.string(), error.line, error.what()));
  }
  label_tests(file.tests);
  return file;
}

}  // namespace clvet::internal
