#include "harness/os/resources.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <vector>

namespace clvet::os {
namespace {

namespace fs = std::filesystem;

/// The folders of the process's control groups and of all groups above them, whose limits bind it too.
std::vector<fs::path> control_groups(const fs::path& root) {
  std::vector<fs::path> folders;
  std::ifstream memberships(root / "proc/self/cgroup");
  // A line is id:controllers:group. Version 2 has no controllers there, and version 1 a mount named for them.
  for (std::string id, controllers, group; std::getline(memberships, id, ':') &&
                                           std::getline(memberships, controllers, ':') &&
                                           std::getline(memberships, group);) {
    folders.push_back(root / "sys/fs/cgroup" / controllers);
    for (const fs::path& part : fs::path(group).relative_path()) folders.push_back(folders.back() / part);
  }
  return folders;
}

/// It stops at "max", and at the -1 that means the same.
std::vector<uint64_t> limits_in(const fs::path& folder, std::initializer_list<const char*> files) {
  std::vector<uint64_t> numbers;
  for (const char* file : files) {
    std::ifstream in(folder / file);
    for (int64_t number = 0; in >> number && number > 0;) numbers.push_back(static_cast<uint64_t>(number));
  }
  return numbers;
}

}  // namespace

Resources resources(const fs::path& root) {
  cpu_set_t mask;
  Resources own{sched_getaffinity(0, sizeof mask, &mask) == 0 ? static_cast<size_t>(CPU_COUNT(&mask)) : 1,
                static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<uint64_t>(sysconf(_SC_PAGESIZE))};
  for (const fs::path& group : control_groups(root)) {
    const auto quota_and_period = limits_in(group, {"cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"});
    if (quota_and_period.size() == 2)
      own.processors = std::min<size_t>(own.processors, (quota_and_period[0] - 1) / quota_and_period[1] + 1);
    for (const uint64_t bytes : limits_in(group, {"memory.max", "memory.high", "memory.limit_in_bytes"}))
      own.memory_bytes = std::min(own.memory_bytes, bytes);
  }
  return own;
}

size_t allow_open_files(size_t wanted) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::clamp<rlim_t>(wanted, limit.rlim_cur, limit.rlim_max);
  setrlimit(RLIMIT_NOFILE, &limit);
  return limit.rlim_cur;
}

}  // namespace clvet::os
