#include "harness/suite/host_function.hpp"

#include <utility>

#include "harness/data/text.hpp"

namespace clvet {

void define_in_reproducer(Journal& journal, std::string_view source) {
  std::string text = "\n";
  std::string line;
  size_t braces = 0;
  size_t parentheses = 0;
  for (const char c : source) {
    line += c;
    if (c == '(') ++parentheses;
    if (c == ')') --parentheses;
    if (parentheses != 0 || (c != ';' && c != '{' && c != '}')) continue;
    if (c == '}') --braces;
    text += std::string(2 * braces, ' ') + trimmed(std::exchange(line, "")) + '\n';
    if (c == '{') ++braces;
  }
  journal.define(text);
}

}  // namespace clvet
