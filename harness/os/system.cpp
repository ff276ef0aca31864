#include "harness/os/system.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "harness/os/descriptor.hpp"

namespace clvet::os {
namespace {

std::atomic<int> caught_signal{0};

}  // namespace

std::optional<std::string> environment(const char* name) {
  const char* const value = std::getenv(name);
  if (value == nullptr || *value == '\0') return {};
  return value;
}

void set_environment(const std::string& name, const std::string& value) { setenv(name.c_str(), value.c_str(), 1); }

std::optional<size_t> terminal_width() {
  if (isatty(STDOUT_FILENO) == 0) return {};
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0 ? size.ws_col : 80;
}

void occupy_standard_descriptors() {
  for (const int number : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(number, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

void catch_interrupts() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    const auto before = std::signal(number, [](int caught) { caught_signal = caught; });
    if (number == SIGHUP && before == SIG_IGN) std::signal(number, SIG_IGN);  // nohup
  }
}

int interrupt_signal() { return caught_signal; }

void pass_on_interrupt() {
  if (caught_signal != SIGINT) return;
  std::signal(SIGINT, SIG_DFL);
  std::raise(SIGINT);
}

std::optional<std::string> load_error(const std::string& library) {
  if (dlopen(library.c_str(), RTLD_LAZY) != nullptr) return {};
  return dlerror();
}

std::error_code write_access(const std::filesystem::path& folder) {
  return {access(folder.c_str(), W_OK | X_OK) == 0 ? 0 : errno, std::generic_category()};
}

File::File(const std::filesystem::path& path)
    : path_(path), descriptor_(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
  check(descriptor_ >= 0);
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(descriptor_);
    throw std::system_error(EBUSY, std::generic_category(), "another run is writing " + path_.string());
  }
}

File::~File() { close(descriptor_); }

void File::truncate(size_t size) {
  check(ftruncate(descriptor_, static_cast<off_t>(size)) == 0 || errno == EINVAL);
}

void File::append(std::string_view bytes) { check(write_all(descriptor_, bytes)); }

void File::sync() { check(fdatasync(descriptor_) == 0 || errno == EINVAL); }

void File::check(bool succeeded) const {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
}

}  // namespace clvet::os
