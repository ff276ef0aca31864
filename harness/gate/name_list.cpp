#include "harness/gate/name_list.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>

#include "harness/data/format.hpp"
#include "harness/data/text_file.hpp"

namespace clvet::internal {
namespace {

PCRE2_SPTR units_of(const std::string& text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

}  // namespace

class NameList::Compiled {
 public:
  explicit Compiled(const std::string& expression) {
    int error = 0;
    size_t offset = 0;
    code_.reset(pcre2_compile(units_of(expression), expression.size(), PCRE2_CASELESS, &error, &offset, nullptr));
    uint32_t back_references = 0;
    if (code_) pcre2_pattern_info(code_.get(), PCRE2_INFO_BACKREFMAX, &back_references);
    if (!code_ || back_references != 0)
      throw std::invalid_argument(
          formatted("'{}' is not a regular expression; one for any text is .*", expression));
  }

  /// PCRE2's DFA matcher never backtracks, so an expression such as (.*)*x is as quick as any other.
  bool matches(const std::string& name) const {
    thread_local const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> match(
        pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
    thread_local std::array<int, 1 << 15> workspace;
    const int result = pcre2_dfa_match(code_.get(), units_of(name), name.size(), 0, PCRE2_DFA_SHORTEST, match.get(),
                                       nullptr, workspace.data(), workspace.size());
    if (result < PCRE2_ERROR_NOMATCH) throw std::invalid_argument("a regular expression is too complex to match");
    return result >= 0;
  }

 private:
  std::unique_ptr<pcre2_code, void (*)(pcre2_code*)> code_{nullptr, pcre2_code_free};
};

NameList::NameList(const std::vector<std::string>& expressions) {
  for (const std::string& expression : expressions) add(expression);
}

void NameList::add(const std::string& expression) {
  if (expression.size() > line_limit)
    throw std::invalid_argument(formatted("the line is over the limit of {} bytes", line_limit));
  compiled_.push_back(std::make_shared<Compiled>(expression));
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
  for (const auto& expression : compiled_) {
    if (expression->matches(name)) return true;
  }
  return false;
}

}  // namespace clvet::internal
