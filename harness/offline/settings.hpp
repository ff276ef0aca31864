#pragma once

#include <array>
#include <string>

#include "harness/data/route.hpp"

namespace clvet::internal {

/// The values of `--compilation-cache-mode`.
enum class CacheMode { compile_if_absent, force_read, overwrite, dump_cl_files };
inline constexpr std::array<std::string_view, 4> cache_mode_names{"compile-if-absent", "force-read", "overwrite",
                                                                  "dump-cl-files"};

/// The route of a run, and the options of its offline compiler as they were typed. Empty ones have their defaults.
struct RouteSettings {
  Route route = Route::online;
  std::string program{};
  CacheMode cache_mode = CacheMode::compile_if_absent;
  std::string cache_path{};
  bool validates = true;
  std::string validator{};

  /// Whether the driver never sees the source.
  bool is_offline() const { return route == Route::spir_v || (route == Route::binary && !program.empty()); }
};

/// The options that choose these settings, quoted for a shell.
std::string options_for(const RouteSettings& settings);

}  // namespace clvet::internal
