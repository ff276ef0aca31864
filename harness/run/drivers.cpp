#include "harness/run/drivers.hpp"

#include <algorithm>
#include <filesystem>
#include <future>

#include "harness/data/format.hpp"
#include "harness/data/text.hpp"
#include "harness/data/text_file.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/os/system.hpp"
#include "harness/run/worker_process.hpp"

namespace clvet::internal {
namespace {

namespace fs = std::filesystem;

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

std::vector<fs::path> loader_places() {
  const fs::path vendors = os::environment("OPENCL_VENDOR_PATH").value_or("/etc/OpenCL/vendors");
  fs::path chosen = os::environment("OCL_ICD_VENDORS").value_or(vendors);
  if (is_icd_file(chosen) && !fs::exists(chosen)) chosen = vendors / chosen;
  std::vector<fs::path> places;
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
  return drivers;
}

}  // namespace clvet::internal
