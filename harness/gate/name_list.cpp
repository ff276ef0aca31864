#include "harness/gate/name_list.hpp"

#include <algorithm>
#include <ctime>

#include "harness/data/format.hpp"
#include "harness/data/text.hpp"
#include "harness/data/text_file.hpp"
#include "harness/suite/selection.hpp"

namespace clvet::internal {
namespace {

using Names = std::vector<std::string>;

/// deqp-runner puts the program's name before a test's.
bool matches_runner_name(const Regex& compiled, const Case& test_case) {
  for (const std::string& program : {concat("test_", test_case.suite), std::string("clvet")}) {
    if (compiled.is_in(concat(program, '@', test_case.test)) ||
        compiled.is_in(concat(program, '@', test_case.name)))
      return true;
  }
  return false;
}

/// The names of all listed cases, to search.
class AllNames {
 public:
  AllNames() {
    for (const Case& each : all_cases()) {
      lines_ += each.name + '\n';
      add_missing(suites_, {std::string(each.suite)});
    }
  }

  Names matching(const std::string& expression, const Regex& compiled) const {
    Names found;
    // Lists of many thousands of lines are mostly plain names, which one search finds far sooner.
    static const Regex whole_or_plain(R"(^(?:\^|\\A)?(\w+)(?:\$|\\z)?$)");
    if (const Names parts = whole_or_plain.groups_in(expression); !parts.empty()) {
      const std::string plain = lower_case(parts[1]);
      const std::boyer_moore_horspool_searcher searcher(plain.begin(), plain.end());
      for (auto at = lines_.begin(); (at = std::search(at, lines_.end(), searcher)) != lines_.end();) {
        const size_t start = lines_.rfind('\n', static_cast<size_t>(at - lines_.begin())) + 1;
        at = std::find(at, lines_.end(), '\n');
        std::string name(lines_.begin() + static_cast<std::ptrdiff_t>(start), at);
        if (compiled.is_in(name)) found.push_back(std::move(name));
      }
      return found;
    }
    const bool names_program = expression.find('@') != std::string::npos;
    for (const Case& each : all_cases()) {
      if (static_cast<double>(std::clock() - start_) > NameList::seconds_limit * CLOCKS_PER_SEC)
        throw std::invalid_argument(
            formatted("the lines up to here take over {} s to match", NameList::seconds_limit));
      if (compiled.is_in(each.name) || (names_program && matches_runner_name(compiled, each)))
        found.push_back(each.name);
    }
    return found;
  }

  std::string doubt_about(const std::string& expression, const Names& matches) const {
    static const Regex anchors(R"(^\^|^\\A|\$$|\\z$)");
    const std::string bare = lower_case(anchors.without_matches(expression));
    if (matches.empty()) {
      if (find_case(bare) != nullptr || belongs_to_another_suite(bare, suites_)) return {};
      return formatted("matches no case. {}",
                       expression.find('#') != std::string::npos
                           ? "A comment needs a line of its own."
                           : "It is a regular expression, in which any text is .* and not *.");
    }
    if (matches.size() > 1 && 10 * matches.size() >= 9 * all_cases().size())
      return formatted("matches {} of all {} cases.", matches.size(), all_cases().size());
    const auto other =
        std::find_if(matches.begin(), matches.end(), [&](const std::string& name) { return name != bare; });
    if (other == matches.end() || find_case(bare) == nullptr) return {};
    return formatted("is a case's name, but also matches {}. For that case alone, write ^{}$.", *other, bare);
  }

 private:
  std::string lines_;
  Names suites_;
  std::clock_t start_ = std::clock();
};

}  // namespace

NameList::NameList(const std::vector<std::string>& expressions) {
  for (const std::string& expression : expressions) add(expression);
}

void NameList::add(const std::string& expression) {
  if (expression.size() > line_limit)
    throw std::invalid_argument(formatted("the line is over the limit of {} bytes", line_limit));
  compiled_.emplace_back(expression);
  expressions_.push_back(expression);
}

NameList NameList::read(const std::vector<std::filesystem::path>& paths) {
  NameList list;
  if (paths.empty()) return list;
  const AllNames names;
  for (const Case& each : all_cases()) list.answers_[each.name] = false;
  for (const std::filesystem::path& path : paths) {
    for_each_line(path, size_limit, [&](const std::string& line, size_t number) {
      if (line.empty() || line.starts_with('#')) return;
      list.add(line);
      const Names matches = names.matching(line, list.compiled_.back());
      for (const std::string& name : matches) list.answers_[name] = true;
      if (const std::string doubt = names.doubt_about(line, matches); !doubt.empty())
        list.warnings_.push_back(formatted("{}:{}: '{}' {}", path.string(), number, line, doubt));
    });
  }
  return list;
}

bool NameList::contains(const std::string& name) const {
  if (const auto known = answers_.find(name); known != answers_.end()) return known->second;
  return std::any_of(compiled_.begin(), compiled_.end(), [&](const Regex& each) { return each.is_in(name); });
}

}  // namespace clvet::internal
