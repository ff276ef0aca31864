#include "harness/app/devices.hpp"

#include <algorithm>
#include <iostream>

#include "harness/data/format.hpp"
#include "harness/data/printable.hpp"
#include "harness/data/text.hpp"
#include "harness/data/usage_error.hpp"
#include "harness/result/describe.hpp"

namespace clvet::internal {
namespace {

std::string absence_of(const ProbedDriver& probed) {
  return probed.driver.file + (probed.problem.empty() ? " lists no device" : " failed to load: " + probed.problem);
}

DeviceChoice everything_in(const std::vector<ProbedDriver>& drivers) {
  DeviceChoice all;
  for (const ProbedDriver& probed : drivers) {
    all.devices.insert(all.devices.end(), probed.devices.begin(), probed.devices.end());
    if (!probed.problem.empty()) all.problems.push_back(absence_of(probed));
  }
  if (!all.devices.empty()) return all;
  if (drivers.empty()) throw UsageError("no OpenCL driver was found. Install one, or name one with --icd FILE.");
  std::string message = "no OpenCL device was found.";
  for (const ProbedDriver& probed : drivers) message += "\n  " + absence_of(probed);
  throw UsageError(message);
}

bool answers_to(const FoundDevice& device, size_t index, const std::string& text) {
  if (text.find_first_not_of("0123456789") == std::string::npos) return text == std::to_string(index);
  const std::string file = std::filesystem::path(device.driver.file).filename();
  return lower_case(concat(device.identity.name, '\n', device.identity.platform, '\n', file))
             .find(lower_case(text)) != std::string::npos;
}

FoundDevice the_one_named(const DeviceChoice& all, const std::string& text) {
  std::vector<size_t> matches;
  std::string listing;
  for (size_t i = 0; i < all.devices.size(); ++i) {
    if (answers_to(all.devices[i], i, text)) matches.push_back(i);
    listing += formatted("\n  {}: {}", i, describe(all.devices[i].identity));
  }
  if (matches.size() == 1) return all.devices[matches[0]];
  for (const std::string& problem : all.problems) listing += "\n  " + problem;
  throw UsageError(formatted("--device '{}' matches {}. The devices are:{}", text,
                             matches.empty() ? "no device" : "devices " + join(matches, ", "), listing));
}

using Platforms = std::vector<std::vector<DeviceIdentity>>;

/// The platforms as a Khronos CTS binary would see them. Drivers that do not load together have no such order.
ProbedDriver in_loader_order(const std::vector<ProbedDriver>& drivers, bool are_named, os::Seconds timeout) {
  ProbedDriver all;
  for (const ProbedDriver& probed : drivers)
    all.platforms.insert(all.platforms.end(), probed.platforms.begin(), probed.platforms.end());
  return are_named || all.platforms.size() == 1 ? all : probe_loader(timeout);
}

FoundDevice the_first(const DeviceChoice& all, const Platforms& platforms) {
  for (const std::vector<DeviceIdentity>& platform : platforms) {
    const auto found = std::ranges::find_first_of(all.devices, platform, {}, &FoundDevice::identity);
    if (found != all.devices.end()) return *found;
  }
  return all.devices.front();
}

FoundDevice the_one_for_cts(const DeviceChoice& all, const Platforms& platforms, const CtsDevice& wanted) {
  const std::string type = wanted.type.value_or("all");
  std::string listing;
  for (size_t platform = 0; platform < platforms.size(); ++platform) {
    size_t index = 0;
    for (const DeviceIdentity& identity : platforms[platform]) {
      listing += formatted("\n  pid{} {}: {}", platform, identity.type, describe(identity));
      if (wanted.platform.value_or(platform) != platform || (type != "all" && type != identity.type)) continue;
      if (index++ != wanted.index.value_or(0)) continue;
      // Twins are told apart by their order.
      auto twins_before = std::count(platforms[platform].data(), &identity, identity);
      for (const FoundDevice& device : all.devices) {
        if (device.identity == identity && twins_before-- == 0) return device;
      }
    }
  }
  throw UsageError(formatted("there is no device id{} of type {}{}. The devices are:{}", wanted.index.value_or(0),
                             type, wanted.platform ? formatted(" on platform pid{}", *wanted.platform) : "",
                             listing));
}

}  // namespace

DeviceChoice choose_devices(const DeviceOptions& options, os::Seconds timeout) {
  timeout = std::max(timeout, os::Seconds(10));
  const std::vector<ProbedDriver> drivers = probe_drivers(options.icds, timeout);
  DeviceChoice all = everything_in(drivers);
  for (const FoundDevice& device : all.devices) all.all_present.push_back(device.identity);
  std::vector<std::string> named_and_gone;
  for (const ProbedDriver& probed : drivers) {
    if (probed.driver.is_named && probed.devices.empty()) named_and_gone.push_back(absence_of(probed));
  }
  add_missing(all.problems, named_and_gone);
  if (options.all_devices) return all;
  if (!options.device.empty()) return {{the_one_named(all, options.device)}, named_and_gone};
  if (!named_and_gone.empty())
    throw UsageError(named_and_gone[0] + ". Another driver's verdict must not stand for it.");
  // The driver that failed may be the one that was meant, and another's verdict must not pass for it unnoticed.
  for (const std::string& problem : all.problems) std::cerr << "clvet: " << printable_line(problem) << '\n';
  const ProbedDriver ordered = in_loader_order(drivers, !options.icds.empty(), timeout);
  if (const CtsDevice& cts = options.cts; cts.type || cts.platform || cts.index) {
    if (!ordered.problem.empty())
      throw UsageError(
          formatted("the drivers do not load together, so their platforms have no order: {}. Use --device.",
                    ordered.problem));
    return {{the_one_for_cts(all, ordered.platforms, cts)}};
  }
  return {{the_first(all, ordered.platforms)},
          {},
          options.icds.size() == 1 && drivers.size() == 1 ? std::vector<DeviceIdentity>{} : all.all_present};
}

int execute(const DevicesOptions& options) {
  const std::vector<ProbedDriver> drivers = probe_drivers(options.icds, options.timeout);
  everything_in(drivers);
  size_t index = 0;
  for (const ProbedDriver& probed : drivers) {
    std::cout << printable_line(probed.driver.file) << '\n';
    if (!probed.problem.empty()) {
      std::cout << "  failed to load: " << printable_line(probed.problem) << '\n';
    } else if (probed.devices.empty()) {
      std::cout << "  no device\n";
    }
    for (const FoundDevice& device : probed.devices) {
      std::vector<std::string> features = device.identity.features;
      std::erase_if(features, [](const std::string& name) { return name.starts_with("opencl_"); });
      std::cout << "  " << index++ << ": " << describe(device.identity) << ", " << device.identity.type
                << "\n     features: " << join(features, " ") << '\n';
    }
  }
  return 0;
}

}  // namespace clvet::internal
