#include "harness/run/drivers.hpp"

#include <algorithm>
#include <filesystem>
#include <future>
#include <map>

#include "harness/data/format.hpp"
#include "harness/data/text.hpp"
#include "harness/data/text_file.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/os/host.hpp"
#include "harness/os/system.hpp"
#include "harness/run/worker_process.hpp"

namespace clvet::internal {
namespace {

namespace fs = std::filesystem;

constexpr const char* system_vendors = "/etc/OpenCL/vendors";

bool is_icd_file(const fs::path& path) { return lower_case(path.extension().string()) == ".icd"; }

ProbedDriver read_driver(const fs::path& path) {
  if (!is_icd_file(path)) {
    const std::string library = fs::exists(path) ? fs::absolute(path) : path;
    return {{library, library}};
  }
  const std::string file = fs::absolute(path).lexically_normal();
  try {
    for (const std::string& line : read_lines(path, size_t{1} << 20)) {
      if (!trimmed(line).empty()) return {{file, trimmed(line)}};
    }
    return {{file, ""}, "the file names no library"};
  } catch (const UsageError& error) {
    return {{file, ""}, error.what()};
  }
}

fs::path loader_file() { return os::loaded_file("libOpenCL.so.1"); }

std::vector<fs::path> loader_places() {
  const fs::path vendors = os::environment("OPENCL_VENDOR_PATH").value_or(system_vendors);
  fs::path chosen = os::environment("OCL_ICD_VENDORS").value_or(vendors);
  if (is_icd_file(chosen) && !fs::exists(chosen)) chosen = vendors / chosen;
  std::vector<fs::path> places;
  // The loader of a conda environment is built to search the environment's own folder.
  const fs::path prefix = loader_file().parent_path().parent_path();
  if (const fs::path own = prefix / "etc/OpenCL/vendors";
      chosen == system_vendors && fs::exists(prefix / "conda-meta") && fs::exists(own))
    places.push_back(own);
  if (fs::exists(chosen) || chosen.string().find(".so") != std::string::npos) places.push_back(chosen);
  for (const std::string& library : split(os::environment("OCL_ICD_FILENAMES").value_or(""), ':')) {
    if (!library.empty()) places.emplace_back(library);
  }
  return places;
}

std::vector<ProbedDriver> list_drivers(const std::vector<fs::path>& places, bool are_named) {
  std::vector<ProbedDriver> drivers;
  for (const fs::path& place : places) {
    std::vector<fs::path> files{place};
    if (fs::is_directory(place)) {
      files.assign(fs::directory_iterator(place), {});
      std::erase_if(files, [](const fs::path& file) { return !is_icd_file(file); });
      std::sort(files.begin(), files.end());
    }
    for (const fs::path& file : files) {
      ProbedDriver found = read_driver(file);
      found.driver.is_named = are_named && file == place;
      const auto same = [&](const ProbedDriver& other) { return other.driver.library == found.driver.library; };
      if (!found.problem.empty() || std::none_of(drivers.begin(), drivers.end(), same)) drivers.push_back(found);
    }
  }
  return drivers;
}

void probe(ProbedDriver& probed, os::Seconds limit) {
  if (!probed.problem.empty()) return;
  WorkerProcess process(probed.driver, false, [] { return os::interrupt_signal() != 0; });
  const Answer answer = process.ask({{"do", "probe"}, {"library", probed.driver.library}}, limit);
  if (answer.trouble) {
    probed.problem = trimmed(answer.trouble->message + '\n' + abridged(process.take_output(), 400));
    return;
  }
  answer.reply.at("platforms").get_to(probed.platforms);
  probed.driver.loaded_file = answer.reply.at("library");
  probed.driver.hash = answer.reply.at("hash");
  for (const std::vector<DeviceIdentity>& platform : probed.platforms) {
    for (const DeviceIdentity& identity : platform)
      probed.devices.push_back({probed.driver, probed.devices.size(), identity});
  }
  for (FoundDevice& device : probed.devices) device.siblings = probed.devices.size();
}

/// Its platforms are then libOpenCL's own.
bool was_not_loaded(const ProbedDriver& probed) {
  return !probed.platforms.empty() && probed.driver.loaded_file.empty();
}

/// Two registrations may spell one library differently, or reach it through a link.
std::vector<ProbedDriver> without_repeats(const std::vector<ProbedDriver>& drivers) {
  std::vector<ProbedDriver> distinct;
  std::map<std::pair<std::string, std::string>, size_t> namesakes;
  for (const ProbedDriver& probed : drivers) {
    const std::string& file = probed.driver.loaded_file;
    const auto same = [&](const ProbedDriver& other) { return other.driver.loaded_file == file; };
    if (!file.empty() && std::any_of(distinct.begin(), distinct.end(), same)) continue;
    for (FoundDevice& device : distinct.emplace_back(probed).devices)
      device.instance = ++namesakes[{device.identity.platform, device.identity.name}];
  }
  return distinct;
}

}  // namespace

ProbedDriver probe_loader(os::Seconds limit) {
  ProbedDriver all;
  probe(all, limit);
  return all;
}

std::vector<ProbedDriver> probe_drivers(const std::vector<std::string>& named, os::Seconds limit) {
  for (const std::string& name : named) {
    const bool found_by_the_linker = name.find('/') == std::string::npos && name.find(".so") != std::string::npos;
    if (!found_by_the_linker && !fs::exists(name))
      throw UsageError(formatted("--icd {}: there is no such file", name));
  }
  std::vector<ProbedDriver> drivers = list_drivers(
      named.empty() ? loader_places() : std::vector<fs::path>(named.begin(), named.end()), !named.empty());
  std::vector<std::future<void>> probes;
  probes.reserve(drivers.size());
  for (ProbedDriver& driver : drivers)
    probes.push_back(std::async(std::launch::async, probe, std::ref(driver), limit));
  for (std::future<void>& done : probes) done.get();

  const auto ignored = std::find_if(drivers.begin(), drivers.end(), was_not_loaded);
  if (ignored != drivers.end() && !named.empty())
    throw UsageError(formatted(
        "--icd {}: {} did not load it, and answers by itself, so it is no ICD loader. Put a loader first in "
        "LD_LIBRARY_PATH, or leave --icd out to test that library.",
        ignored->driver.file, loader_file().string()));
  if (named.empty() && (ignored != drivers.end() || drivers.empty())) {
    ProbedDriver itself{{loader_file(), loader_file()}};
    // A loader that is told to load itself may do so without end, so it is first asked what it has.
    if (ignored == drivers.end() && probe_loader(limit).platforms.empty()) return {};
    probe(itself, limit);
    drivers = {itself};
  }
  return without_repeats(drivers);
}

}  // namespace clvet::internal
