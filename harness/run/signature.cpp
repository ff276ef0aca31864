#include "harness/run/signature.hpp"

#include <algorithm>

#include "harness/data/c_source.hpp"
#include "harness/data/format.hpp"
#include "harness/data/regex.hpp"

namespace clvet::internal {
namespace {

constexpr size_t frames_in_signature = 3;
constexpr size_t longest_line = 300;

/// Takes out what depends on the process, the batch, or a kernel's place in its program.
std::string normalised(const std::string& line) {
  static const Regex incidental(R"(^\[[^]]*\d[^]]*\] *|^[\w.-]+: (?=\S+:\d+: )|[^ '"`(]*/(?=[^ ]*:\d)|)"
                                R"([^ ]*:\d+:\d+:? |\bc\d+_|0x[0-9a-f]+|(?<=%)[\w.]+|(?<![:\d])\d{4,})");
  return trimmed(incidental.without_matches(line.substr(0, longest_line)));
}

/// A kernel that uses one of reading, writing, reserving and committing needs some of the others too, and which
/// ones differs from test to test. So symbols that differ only in these words, or in their argument types, are one.
std::string family_of(std::string symbol) {
  static const Regex mangled(R"(^_Z(\d{1,3})(.*))");
  static const Regex paired_words("((reserve|commit|read|write)_)+");
  // A compiler names its own constants with a hash of the program.
  static const Regex hash(R"(\.[0-9a-f]{16,}[.\d]*$)");
  symbol = hash.without_matches(symbol);
  if (const auto parts = mangled.groups_in(symbol); !parts.empty())
    symbol = parts[2].substr(0, std::stoul(parts[1]));
  return paired_words.with_matches_as(symbol, "*_");
}

std::vector<std::string> missing_symbols_in(const std::string& text) {
  static const Regex complaint(
      R"((?:symbols? not found|(?:undefined|unresolved|missing) (?:symbols?|reference to|extern(?:al)? \w+)|cannot find symbol|unimplemented function\(s\) used))"
      R"([:\s]*+(?:\[ *([\w., ]+)|[`'"]?([\w.]+)))");
  std::vector<std::string> symbols;
  for (const std::string& line : split(text, '\n')) {
    const std::vector<std::string> parts = complaint.groups_in(line);
    for (const std::string& symbol : split(parts.empty() ? "" : parts.back(), ','))
      symbols.push_back(trimmed(symbol));
  }
  return symbols;
}

std::string missing_symbol_in(const std::string& text) {
  std::set<std::string> families;
  for (const std::string& symbol : missing_symbols_in(text)) families.insert(family_of(symbol));
  return families.empty() ? "" : "missing symbol " + *families.begin();
}

bool is_heap_damage(const std::string& output, const std::vector<os::Frame>& frames) {
  static const Regex complaint(
      R"(double free|(malloc|free|realloc|munmap_chunk|consolidate)\(\): |corrupted |malloc\.c|malloc assertion)");
  static const Regex allocator(R"(^(__libc_)?(malloc|calloc|realloc|c?free|posix_memalign)$)");
  return !complaint.groups_in(output).empty() ||
         std::any_of(frames.begin(), frames.end(),
                     [](const os::Frame& frame) { return !allocator.groups_in(frame.symbol).empty(); });
}

std::string top_frames(const std::vector<os::Frame>& frames) {
  static const Regex runtime(R"(^lib(c|m|pthread|stdc\+\+|c\+\+|gcc_s|OpenCL)[.-])");
  std::vector<std::string> top;
  for (const os::Frame& frame : frames) {
    if (!runtime.groups_in(frame.library).empty()) continue;
    // Past the libraries come a kernel's own code, or clvet's.
    if (!frame.library.starts_with("lib") || top.size() == frames_in_signature) break;
    top.push_back(describe(frame));
  }
  return join(top, " < ");
}

}  // namespace

std::string describe(const os::Frame& frame) {
  return trimmed(
      formatted("{}{}{} {}", frame.library, frame.library.empty() ? "" : "+", frame.offset, frame.symbol));
}

std::string signature_of_build_log(const std::string& log) {
  if (std::string missing = missing_symbol_in(log); !missing.empty()) return missing;
  static const Regex error(R"(\berror *: *(\S.*))");
  // One built-in that is missing for several types is one cause.
  static const Regex types(
      R"(\b(u?(char|short|int|long)|half|float|double)(16|[2348])?\b| \((aka|vector of) [^)]*\))");
  const std::vector<std::string> parts = error.groups_in(log);
  return parts.empty() ? "" : types.with_matches_as(normalised(parts[1]), "T");
}

std::set<std::string> missing_functions_called_by(const std::string& source, const std::string& log) {
  static const Regex conditional(R"((?m)^\s*#\s*(if|define))");
  static const Regex plain(R"(^_*((?-i)[a-z]\w*)$)");
  std::set<std::string> called;
  if (!conditional.groups_in(source).empty()) return called;
  const std::string code = without_comments_and_strings(source);
  for (const std::string& symbol : missing_symbols_in(log)) {
    const std::vector<std::string> parts = plain.groups_in(symbol);
    if (!parts.empty() && !Regex(formatted(R"(\b{}\s*\()", parts[1])).groups_in(code).empty())
      called.insert(parts[1]);
  }
  return called;
}

std::string signature_of_crash(const std::string& output, const std::vector<os::Frame>& frames, bool gave_up) {
  if (is_heap_damage(output, frames)) return {};
  if (std::string missing = gave_up ? missing_symbol_in(output) : ""; !missing.empty()) return missing;
  static const Regex assertion(R"(assertion\b.*failed|unreachable executed at)");
  static const Regex boilerplate("^(PLEASE submit a bug report|Stack dump|stack backtrace|note: run with)");
  std::string last_words;
  for (const std::string& line : split(output, '\n')) {
    if (!boilerplate.groups_in(line).empty()) break;
    if (!assertion.groups_in(line).empty()) return normalised(line);
    if (gave_up && !trimmed(line).empty()) last_words = normalised(line);
  }
  const std::string place = top_frames(frames);
  return last_words.empty() || place.empty() ? last_words + place : formatted("{} in {}", last_words, place);
}

}  // namespace clvet::internal
