#pragma once

#include <pugixml.hpp>
#include <sstream>
#include <string>
#include <string_view>

#include "harness/data/printable.hpp"
#include "harness/data/text.hpp"

namespace clvet::internal {

/// An element of an XML or HTML document. Whatever text it is given stays text.
class Element {
 public:
  explicit Element(pugi::xml_node node) : node_(node) {}

  /// Adds a child, and gives it.
  Element add(const char* tag, std::string_view style = {}) const {
    const Element child(node_.append_child(tag));
    return style.empty() ? child : child.set("class", style);
  }

  template <class Value>
  Element set(const char* attribute, const Value& value) const {
    node_.append_attribute(attribute) = printable_line(text_from(value)).c_str();
    return *this;
  }

  template <class... Parts>
  Element say(const Parts&... parts) const {
    node_.append_child(pugi::node_pcdata).set_value(printable(text_from(parts...)).c_str());
    return *this;
  }

 private:
  template <class... Parts>
  static std::string text_from(const Parts&... parts) {
    if constexpr (sizeof...(Parts) == 1 && (std::is_convertible_v<Parts, std::string_view> && ...)) {
      return std::string(parts...);
    } else {
      return concat(parts...);
    }
  }

  mutable pugi::xml_node node_;
};

inline std::string text_of(const pugi::xml_document& document, unsigned format) {
  std::ostringstream out;
  document.save(out, " ", format | pugi::format_no_declaration);
  return std::move(out).str();
}

}  // namespace clvet::internal
