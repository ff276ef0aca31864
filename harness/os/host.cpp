#include "harness/os/host.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/utsname.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <fstream>

namespace clvet::os {
namespace {

namespace fs = std::filesystem;

utsname kernel_names() {
  utsname names{};
  uname(&names);
  return names;
}

}  // namespace

std::string host_name() { return kernel_names().nodename; }

std::string operating_system() {
  constexpr std::string_view key = "PRETTY_NAME=";
  std::string distribution;
  std::ifstream release("/etc/os-release");
  for (std::string line; std::getline(release, line);) {
    if (line.starts_with(key)) distribution = line.substr(key.size()) + ", ";
  }
  std::erase(distribution, '"');
  const utsname names = kernel_names();
  return distribution + names.sysname + ' ' + names.release + ' ' + names.machine;
}

std::string date_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts))};
}

std::string boot_id() {
  std::string id;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> id;
  return id;
}

fs::path loaded_file(const char* library) {
  link_map* map = nullptr;
  void* const handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
  std::error_code gone;
  return handle != nullptr && dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0 ? fs::canonical(map->l_name, gone) : "";
}

std::vector<fs::path> loaded_parts_of(const std::string& library) {
  const fs::path main = loaded_file(library.c_str());
  if (main.empty()) return {};
  std::vector<fs::path> parts;
  dl_iterate_phdr(
      [](dl_phdr_info* info, size_t /*size*/, void* all) {
        std::error_code no_file;
        static_cast<std::vector<fs::path>*>(all)->push_back(fs::canonical(info->dlpi_name, no_file));
        return 0;
      },
      &parts);
  const bool has_own_folder = main.parent_path() != loaded_file("libc.so.6").parent_path();
  const std::string stem = main.filename().string().substr(0, std::string_view("libpocl").size());
  std::erase_if(parts, [&](const fs::path& part) {
    return part == main || !(part.filename().string().starts_with(stem) ||
                             (has_own_folder && part.parent_path() == main.parent_path()));
  });
  std::sort(parts.begin(), parts.end());
  parts.insert(parts.begin(), main);
  return parts;
}

}  // namespace clvet::os
