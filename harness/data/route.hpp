#pragma once

#include <optional>
#include <string_view>

namespace clvet::internal {

/// The way in which source reaches the driver, as `--compilation-mode` chooses it.
enum class Route { online, binary, link, spir_v };

std::string_view name_of(Route route);
/// Letter case and blanks around the name do not matter.
std::optional<Route> route_named(std::string_view name);
inline constexpr std::string_view route_names = "online, binary, link or spir-v";

}  // namespace clvet::internal
