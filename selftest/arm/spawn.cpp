// The kernel cannot start an Arm program by itself, so a build that runs under qemu-user starts its workers through
// qemu too. scripts/arm links this in with --wrap=posix_spawn.

#include <spawn.h>

#include <cstring>
#include <vector>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker chooses these names
extern "C" decltype(posix_spawn) __real_posix_spawn;

extern "C" int __wrap_posix_spawn(pid_t* id, const char* path, const posix_spawn_file_actions_t* actions,
                                  const posix_spawnattr_t* attributes, char* const* arguments,
                                  char* const* environment) {
  if (std::strcmp(path, "/proc/self/exe") != 0)
    return __real_posix_spawn(id, path, actions, attributes, arguments, environment);
  char emulator[] = "qemu-aarch64";
  std::vector<char*> emulated{emulator};
  while (*arguments != nullptr) emulated.push_back(*arguments++);
  emulated.push_back(nullptr);
  return posix_spawnp(id, emulator, actions, attributes, emulated.data(), environment);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
