#include "harness/offline/tools.hpp"

#include "harness/data/format.hpp"
#include "harness/data/text_file.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/os/program.hpp"
#include "harness/os/system.hpp"

namespace clvet::internal {
namespace {

namespace fs = std::filesystem;

constexpr int oldest_llvm = 15;
constexpr int newest_llvm = 40;

fs::path required_program(const std::string& name, const std::string& advice) {
  if (const std::optional<fs::path> found = os::find_program(name)) return *found;
  throw UsageError(formatted("there is no program '{}' that can be run. {}", name, advice));
}

/// The translator reads only the bitcode of its own version of LLVM.
std::pair<fs::path, fs::path> clang_and_translator() {
  for (int version = newest_llvm; version >= oldest_llvm - 1; --version) {
    const std::string suffix = version < oldest_llvm ? "" : formatted("-{}", version);
    const std::optional<fs::path> clang = os::find_program("clang" + suffix);
    const std::optional<fs::path> translator = os::find_program("llvm-spirv" + suffix);
    if (clang && translator) return {*clang, *translator};
  }
  throw UsageError(
      "--compilation-mode spir-v needs clang and llvm-spirv of one version on the PATH (in Debian, clang-15 and "
      "llvm-spirv-15), or a compiler of your own with --compilation-program");
}

fs::path default_cache() {
  if (const auto folder = os::environment("XDG_CACHE_HOME")) return fs::path(*folder) / "clvet";
  if (const auto home = os::environment("HOME")) return fs::path(*home) / ".cache/clvet";
  throw UsageError("there is no home folder for compiled modules. Name a folder with --compilation-cache-path.");
}

}  // namespace

OfflineTools::OfflineTools(const RouteSettings& settings)
    : cache(fs::absolute(settings.cache_path.empty() ? default_cache() : fs::path(settings.cache_path))) {
  if (settings.cache_mode != CacheMode::force_read) {
    require_writable(cache, "compiled modules (see --compilation-cache-path)");
  } else if (!fs::is_directory(cache)) {
    throw UsageError(formatted("--compilation-cache-mode force-read: there is no folder {}", cache.string()));
  }
  if (settings.cache_mode == CacheMode::dump_cl_files) return;
  if (settings.route == Route::spir_v && settings.validates) {
    validator = required_program(settings.validator.empty() ? "spirv-val" : settings.validator,
                                 "Install SPIRV-Tools (in Debian, spirv-tools), name a validator with "
                                 "--spirv-validator, or add --disable-spirv-validation.");
  }
  if (settings.cache_mode == CacheMode::force_read) return;
  if (settings.program.empty()) {
    std::tie(clang, llvm_spirv) = clang_and_translator();
  } else {
    program = required_program(settings.program, "--compilation-program takes one program, with no arguments.");
  }
}

std::string OfflineTools::fingerprint() const {
  std::string text = "clvet " CLVET_VERSION "\n";
  for (const fs::path& file : {program, clang, llvm_spirv}) {
    if (file.empty()) continue;
    text += formatted("{} {} {}\n", fs::canonical(file).string(), fs::file_size(file),
                      fs::last_write_time(file).time_since_epoch().count());
  }
  return text;
}

}  // namespace clvet::internal
