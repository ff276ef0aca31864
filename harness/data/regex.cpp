#include "harness/data/regex.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <stdexcept>

#include "harness/data/format.hpp"

namespace clvet::internal {
namespace {

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

constexpr uint32_t most_groups = 8;
/// The matcher starts itself again for each look-ahead and look-behind, and nested ones multiply.
constexpr uint32_t most_restarts = 10'000;

PCRE2_SPTR units_of(const std::string& text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

pcre2_match_data* match_data() {
  thread_local const Owned<pcre2_match_data> data(pcre2_match_data_create(most_groups, nullptr),
                                                  pcre2_match_data_free);
  return data.get();
}

}  // namespace

struct Regex::Compiled {
  Owned<pcre2_code> code;
  Owned<pcre2_match_context> limits{pcre2_match_context_create(nullptr), pcre2_match_context_free};
};

Regex::Regex(const std::string& expression) {
  int error = 0;
  size_t offset = 0;
  Compiled compiled{
      {pcre2_compile(units_of(expression), expression.size(), PCRE2_CASELESS, &error, &offset, nullptr),
       pcre2_code_free}};
  uint32_t back_references = 0;
  if (compiled.code) pcre2_pattern_info(compiled.code.get(), PCRE2_INFO_BACKREFMAX, &back_references);
  if (!compiled.code || back_references != 0)
    throw std::invalid_argument(formatted("'{}' is not a regular expression; one for any text is .*", expression));
  pcre2_set_match_limit(compiled.limits.get(), most_restarts);
  compiled_ = std::make_shared<const Compiled>(std::move(compiled));
}

bool Regex::is_in(const std::string& text) const {
  thread_local std::vector<int> workspace(size_t{1} << 13);
  const int result = pcre2_dfa_match(compiled_->code.get(), units_of(text), text.size(), 0, PCRE2_DFA_SHORTEST,
                                     match_data(), compiled_->limits.get(), workspace.data(), workspace.size());
  if (result < PCRE2_ERROR_NOMATCH) throw std::invalid_argument("the expression is too complex to match quickly");
  return result >= 0;
}

std::vector<std::string> Regex::groups_in(const std::string& text) const {
  const int count = pcre2_match(compiled_->code.get(), units_of(text), text.size(), 0, 0, match_data(), nullptr);
  const size_t* ends = pcre2_get_ovector_pointer(match_data());
  std::vector<std::string> groups;
  for (int group = 0; group < count; ++group, ends += 2)
    groups.push_back(ends[0] == PCRE2_UNSET ? "" : text.substr(ends[0], ends[1] - ends[0]));
  return groups;
}

std::string Regex::with_matches_as(const std::string& text, const std::string& replacement) const {
  std::string edited((text.size() + 1) * (replacement.size() + 1), '\0');
  size_t size = edited.size();
  const int count = pcre2_substitute(compiled_->code.get(), units_of(text), text.size(), 0, PCRE2_SUBSTITUTE_GLOBAL,
                                     nullptr, nullptr, units_of(replacement), replacement.size(),
                                     reinterpret_cast<PCRE2_UCHAR*>(edited.data()), &size);
  return count < 0 ? text : edited.substr(0, size);
}

}  // namespace clvet::internal
