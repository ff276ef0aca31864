#include "harness/check/header_text.hpp"

#include <algorithm>
#include <map>

#include "harness/check/front_end.hpp"
#include "harness/check/source_text.hpp"
#include "harness/data/c_source.hpp"
#include "harness/data/format.hpp"
#include "harness/data/lane_values.hpp"
#include "harness/data/regex.hpp"
#include "harness/data/usage_error.hpp"

namespace clvet::internal {
namespace {

using Kind = Argument::Kind;
using Contents = Argument::Contents;

std::string contents_text(const Argument& input) {
  if (input.contents != Contents::listed) return input.contents == Contents::null ? " NULL" : " random";
  std::string text = input.lanes.size() == input.count * input.type().lanes().size() ? "" : " repeat";
  const Scalar& scalar = input.scalar();
  for (const uint64_t bits : input.lanes) {
    const bool is_negative = scalar.kind == Scalar::Kind::signed_integer && (bits & scalar.sign_bit()) != 0;
    text += scalar.kind == Scalar::Kind::floating ? formatted(" {}", value_of(scalar, bits))
            : is_negative                         ? formatted(" -{}", (0 - bits) & scalar.all_bits())
                                                  : formatted(" {}", bits);
  }
  return text;
}

std::string argument_text(const Argument& argument, bool is_output) {
  static const Regex prefix("^CL_(ADDRESS_|FILTER_)?");
  const auto constant = [&](size_t i) { return prefix.without_matches(argument.constants.at(i)); };
  const std::string start = formatted("arg_{}: {} ", is_output ? "out" : "in", argument.index);
  if (argument.kind == Kind::sampler) {
    return formatted("{}sampler normalized_coords {:d} addressing_mode {} filter_mode {}\n", start,
                     constant(0) == "TRUE", constant(1), constant(2));
  }
  std::string text = argument.kind == Kind::buffer  ? formatted("buffer {}[{}]", argument.type_name, argument.count)
                     : argument.kind == Kind::image ? "image " + argument.type_name
                                                    : argument.type_name;
  if (!is_output) text += contents_text(argument);
  if (argument.kind == Kind::image) {
    text +=
        formatted(" image_type 2d image_width {} image_height {} image_channel_order {} image_channel_data_type {}",
                  argument.image_width, argument.count / argument.image_width, constant(0), constant(1));
  }
  const auto [absolute, ulp] = argument.tolerance;
  if (absolute != 0) text += formatted(" tolerance {}", absolute);
  if (ulp != 0)
    text += formatted(" tolerance {}{}", ulp, argument.scalar().kind == Scalar::Kind::floating ? " ulp" : "");
  return start + text + '\n';
}

std::vector<std::string> words_in(const std::string& text) {
  static const Regex between(R"([^\w*]+)");
  static const Regex star(R"(\*|\[.*?\])");
  static const Regex underscores(R"(\b__(?=[a-z]))");
  const std::string plain = underscores.without_matches(star.with_matches_as(text, " * "));
  return split(trimmed(between.with_matches_as(plain, " ")), ' ');
}

/// The source's own names for types, and what they stand for.
using Aliases = std::map<std::string, std::vector<std::string>>;

std::vector<std::string> expanded(const std::vector<std::string>& words, const Aliases& aliases) {
  std::vector<std::string> all;
  for (const std::string& word : words) {
    const auto alias = aliases.find(word);
    alias == aliases.end() ? all.push_back(word)
                           : void(all.insert(all.end(), alias->second.begin(), alias->second.end()));
  }
  return all;
}

Aliases aliases_in(const std::string& code) {
  static const Regex alias(
      R"((?-i)(?:\btypedef\s+([\w\s*]+?)\s*\b(\w+)\s*;|#\s*define[ \t]+(\w+)[ \t]+([\w \t*]+))((?s).*))");
  Aliases aliases;
  for (auto parts = alias.groups_in(code); !parts.empty(); parts = alias.groups_in(parts[5]))
    aliases[parts[2] + parts[3]] = expanded(words_in(parts[1] + parts[4]), aliases);
  return aliases;
}

/// Empty for a struct.
std::string type_among(const std::vector<std::string>& words) {
  const bool is_unsigned = std::ranges::count(words, "unsigned") != 0;
  for (std::string word : words) {
    if (word.starts_with("atomic_")) word.erase(0, word.find('_') + 1);
    if (std::ranges::count(vector_types(), word, &Type::spelling) != 0) return (is_unsigned ? "u" : "") + word;
  }
  return is_unsigned ? "uint" : "";
}

/// Small numbers, since large ones overflow or index out of bounds.
std::vector<uint64_t> small_values(const Scalar& scalar, const std::vector<uint64_t>& numbers) {
  std::vector<uint64_t> lanes;
  for (const uint64_t number : numbers) lanes.push_back(scalar.bits_of(number));
  return lanes;
}

/// `words` lack the parameter's name. Returns whether the format can give such an argument.
bool add_parameter(FileTest& test, size_t index, const std::vector<std::string>& words, const std::string& body) {
  const auto has = [&](const char* word) { return std::ranges::count(words, word) != 0; };
  const size_t side = test.range.global[0];
  Argument argument{.index = index, .type_name = type_among(words)};
  bool is_input = true;
  bool is_output = false;
  if (has("sampler_t")) {
    argument = {.index = index, .kind = Kind::sampler, .constants = {"FALSE", "CLAMP_TO_EDGE", "NEAREST"}};
  } else if (has("image2d_t")) {
    const std::string kind = first_match(R"(_image\K(i|ui)\b)", body);
    argument = {.index = index,
                .kind = Kind::image,
                .type_name = kind.empty()  ? "float4"
                             : kind == "i" ? "int4"
                                           : "uint4",
                .count = side * side,
                .contents = Contents::random,
                .image_width = side,
                .constants = {"RGBA", kind.empty()  ? "FLOAT"
                                      : kind == "i" ? "SIGNED_INT32"
                                                    : "UNSIGNED_INT32"}};
    is_input = !has("write_only");
    is_output = has("write_only") || has("read_write");
  } else if (has("*")) {
    constexpr size_t struct_bytes = 64;
    argument.kind = Kind::buffer;
    argument.count = (has("local") ? volume(test.range.local) : test.range.items()) *
                     (argument.type_name.empty() ? struct_bytes : 1);
    if (argument.type_name.empty()) argument.type_name = "uchar";
    argument.contents = has("local") ? Contents::null : Contents::listed;
    argument.lanes = small_values(argument.scalar(), {3, 1, 4, 7, 5, 2, 6});
    const bool is_constant = std::ranges::find(words, "const") < std::ranges::find(words, "*");
    is_output = !has("local") && !has("constant") && !is_constant;
  } else if (argument.type_name.empty()) {
    return false;
  } else {
    // A whole number is most often a size.
    const uint64_t number = argument.scalar().kind == Scalar::Kind::floating ? 2 : std::min<size_t>(side, 127);
    argument.lanes = small_values(argument.scalar(), std::vector(argument.type().lanes().size(), number));
  }
  if (is_input) test.inputs.push_back(argument);
  if (is_output) test.outputs.push_back(argument);
  return true;
}

Range range_for(const std::string& attributes, const std::string& body) {
  static const Regex required(
      R"(reqd_work_group_size\s*\(\s*([1-9]\d{0,3})\s*,\s*([1-9]\d{0,3})\s*,\s*([1-9]\d{0,3})\s*\))");
  const auto uses = [&](int dimension) {
    return has_match(formatted(R"(get_\w+_id\s*\(\s*{}\s*\))", dimension), body);
  };
  Extent group = uses(2) ? Extent{2, 2, 2} : uses(1) ? Extent{4, 4} : Extent{32};
  if (const auto parts = required.groups_in(attributes); !parts.empty()) {
    const size_t dimensions = group.size();
    group = {std::stoul(parts[1]), std::stoul(parts[2]), std::stoul(parts[3])};
    while (group.size() > dimensions && group.back() == 1) group.pop_back();
  }
  return Range::of_groups(Extent(group.size(), 2), group);
}

}  // namespace

std::string header_text(const TestFile& file) {
  const Conditions& conditions = file.conditions;
  std::string text = "/*!\n[config]\n";
  if (!file.build_options.empty()) text += formatted("build_options: {}\n", file.build_options);
  if (conditions.oldest_language != Conditions().oldest_language)
    text += formatted("clc_version_min: {}\n", conditions.oldest_language);
  if (conditions.newest_language != Conditions().newest_language)
    text += formatted("clc_version_max: {}\n", conditions.newest_language);
  for (const FileTest& test : file.tests) {
    const Range& range = test.range;
    text += formatted("\n[test]\nkernel_name: {}\ndimensions: {}\nglobal_size: {}\nlocal_size: {}\n", test.kernel,
                      range.global.size(), join(range.global, " "),
                      range.local.empty() ? "NULL" : join(range.local, " "));
    if (!range.offset.empty()) text += formatted("global_offset: {}\n", join(range.offset, " "));
    for (const Argument& input : test.inputs) text += argument_text(input, false);
    for (const Argument& output : test.outputs) text += argument_text(output, true);
  }
  return text + "!*/\n";
}

std::vector<FileTest> tests_to_start_from(const TestFile& file) {
  static const Regex attribute(R"(__attribute__\s*(\((?:[^()]++|(?1))*\)))");
  static const Regex kernel(
      R"((?-i)(?<![^;}\n])([^;{}#]*?\b(?:__)?kernel\b[^;{}]*)(\{(?:[^{}]++|(?2))*+\})((?s).*))");
  static const Regex declaration(R"((\w+)\s*\(([^()]*)\)\s*$)");
  const std::optional<std::filesystem::path> clang = os::find_program("clang");
  const std::string preprocessed = clang ? FrontEnd(*clang).preprocess(file) : "";
  const std::string code = without_comments_and_strings(preprocessed.empty() ? file.source : preprocessed);
  const Aliases aliases = aliases_in(code);

  std::vector<FileTest> tests;
  for (auto parts = kernel.groups_in(code); !parts.empty(); parts = kernel.groups_in(parts[3])) {
    const auto signature = declaration.groups_in(attribute.without_matches(parts[1]));
    if (signature.empty()) continue;
    FileTest& test = tests.emplace_back(FileTest{.kernel = signature[1], .range = range_for(parts[1], parts[2])});
    size_t index = 0;
    for (const std::string& parameter : split(trimmed(signature[2]), ',')) {
      if (trimmed(parameter) == "void" ||
          add_parameter(test, index++, expanded(words_in(parameter), aliases), parts[2]))
        continue;
      throw UsageError(formatted("{}: a test file cannot give the kernel {} its parameter '{}'", file.path,
                                 test.kernel, trimmed(parameter)));
    }
  }
  if (tests.empty()) throw UsageError(formatted("{}: expected a kernel, found none", file.path));
  return tests;
}

}  // namespace clvet::internal
