#include "harness/offline/settings.hpp"

#include "harness/data/format.hpp"
#include "harness/data/printable.hpp"

namespace clvet::internal {

std::string options_for(const RouteSettings& settings) {
  std::string options = formatted("--compilation-mode {}", name_of(settings.route));
  for (const auto& [option, value] : {std::pair{"--compilation-program", &settings.program},
                                      {"--compilation-cache-path", &settings.cache_path},
                                      {"--spirv-validator", &settings.validator}}) {
    if (!value->empty()) options += formatted(" {}={}", option, shell_word(*value));
  }
  if (settings.cache_mode == CacheMode::force_read) options += " --compilation-cache-mode force-read";
  return settings.validates ? options : options + " --disable-spirv-validation";
}

}  // namespace clvet::internal
