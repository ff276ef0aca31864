#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace clvet::os {

/// The executable file that a shell would run for this name or path.
std::optional<std::filesystem::path> find_program(const std::string& name);

/// Runs a program, with no shell, until it ends. All that it prints goes to `log`. Returns how it failed, such as
/// "exited with status 1", or nothing if it succeeded.
std::optional<std::string> run_program(std::vector<std::string> command, const std::filesystem::path& log);

/// A new folder that is removed with this object.
class ScratchFolder {
 public:
  /// Throws std::system_error.
  explicit ScratchFolder(const std::filesystem::path& parent);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace clvet::os
