#include "harness/data/route.hpp"

#include <algorithm>
#include <array>

#include "harness/data/text.hpp"

namespace clvet::internal {
namespace {

constexpr std::array<std::string_view, 4> names{"online", "binary", "link", "spir-v"};

}  // namespace

std::string_view name_of(Route route) { return names.at(static_cast<size_t>(route)); }

std::optional<Route> route_named(std::string_view name) {
  const auto* const found = std::find(names.begin(), names.end(), lower_case(trimmed(name)));
  if (found == names.end()) return {};
  return static_cast<Route>(found - names.begin());
}

}  // namespace clvet::internal
