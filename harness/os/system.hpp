#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace clvet::os {

std::optional<std::string> environment(const char* name);
void set_environment(const std::string& name, const std::string& value);

/// The columns of the terminal on standard output, or nothing if it goes elsewhere.
std::optional<size_t> terminal_width();

/// Fills the numbers of closed standard streams, which a file that clvet opens would otherwise get. Writing to such
/// a stream still fails.
void occupy_standard_descriptors();

/// From now on SIGINT, SIGTERM and SIGHUP only set a flag, so that a run can stop in good order.
void catch_interrupts();
/// The signal that was caught, or 0.
int interrupt_signal();
/// Dies of SIGINT if that was caught. A shell goes on with its loop after a command that merely exits.
void pass_on_interrupt();

/// Why a shared library does not load, or nothing if it does.
std::optional<std::string> load_error(const std::string& library);

/// Why files cannot be made in a folder, if they cannot.
std::error_code write_access(const std::filesystem::path& folder);

/// A file that must not silently lose what is written to it.
class File {
 public:
  /// Opens for appending, and keeps any other run from doing so. Throws std::system_error.
  explicit File(const std::filesystem::path& path);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  void truncate(size_t size);
  void append(std::string_view bytes);
  /// Returns once the contents would survive a power cut.
  void sync();

 private:
  void check(bool succeeded) const;

  std::filesystem::path path_;
  int descriptor_;
};

}  // namespace clvet::os
