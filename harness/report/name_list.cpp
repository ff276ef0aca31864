#include "harness/report/name_list.hpp"

#include <regex>

#include "harness/data/text.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/report/text_file.hpp"

namespace clvet {

struct NameList::Compiled {
  std::regex expression;
};

NameList::NameList(const std::vector<std::string>& expressions) {
  for (const std::string& expression : expressions) add(expression);
}

void NameList::add(const std::string& expression) {
  if (expression.size() > line_limit)
    throw std::invalid_argument(concat("the line is over the limit of ", line_limit, " bytes"));
  // Without the last flag, an expression such as (.*)*x takes years on one name.
  constexpr auto flags =
      std::regex::ECMAScript | std::regex::icase | std::regex::nosubs | std::regex_constants::__polynomial;
  const bool is_plain = expression.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
  try {
    compiled_.push_back(is_plain ? nullptr : std::make_shared<Compiled>(Compiled{std::regex(expression, flags)}));
  } catch (const std::regex_error&) {
    throw std::invalid_argument(concat("'", expression, "' is not a regular expression; one for any text is .*"));
  }
  expressions_.push_back(expression);
}

NameList NameList::read(const std::filesystem::path& path) {
  NameList list;
  if (path.empty()) return list;
  for_each_line(path, size_limit, [&](const std::string& line, size_t /*number*/) {
    if (!line.empty() && !line.starts_with('#')) list.add(line);
  });
  return list;
}

bool NameList::contains(const std::string& name) const {
  for (size_t i = 0; i < expressions_.size(); ++i) {
    if (compiled_[i] ? std::regex_search(name, compiled_[i]->expression)
                     : name.find(expressions_[i]) != std::string::npos)
      return true;
  }
  return false;
}

}  // namespace clvet
