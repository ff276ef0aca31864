#pragma once

#include <filesystem>
#include <string>

#include "harness/offline/settings.hpp"

namespace clvet::internal {

/// The files that an offline route uses. A program that it does not run is empty.
struct OfflineTools {
  /// Throws UsageError, which says what to install.
  explicit OfflineTools(const RouteSettings& settings);

  /// Changes when a compiler is replaced.
  std::string fingerprint() const;

  /// The user's own, or else the next two.
  std::filesystem::path program;
  std::filesystem::path clang;
  std::filesystem::path llvm_spirv;
  std::filesystem::path validator;
  std::filesystem::path cache;
};

/// Throws UsageError, as OfflineTools does.
inline void require_offline_tools(const RouteSettings& settings) { static_cast<void>(OfflineTools(settings)); }

}  // namespace clvet::internal
