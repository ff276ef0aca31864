#pragma once

#include <string>
#include <vector>

#include "harness/os/child.hpp"
#include "harness/result/result.hpp"

namespace clvet::internal {

/// One installable client driver. A process loads one only, because drivers' libraries clash.
struct Driver {
  /// The `.icd` file, or the library where there is none.
  std::string file;
  std::string library;
  /// Once it is probed: the file that the library is, and a hash of the driver's binaries.
  std::string loaded_file{};
  std::string hash{};
  /// Whether `--icd` named this very file, and not a folder with it.
  bool is_named = false;

  /// Makes either ICD loader load this driver and no other. Without a library, it loads all that it would.
  os::Environment environment() const {
    return library.empty() ? os::Environment{}
                           : os::Environment{{"OCL_ICD_VENDORS", library}, {"OCL_ICD_FILENAMES", library}};
  }
};

struct FoundDevice {
  Driver driver;
  /// Among the driver's devices.
  size_t index;
  DeviceIdentity identity;
  /// How many devices the driver has.
  size_t siblings = 1;
  /// From 1, among all devices that have its name and its platform's.
  size_t instance = 1;
};

struct ProbedDriver {
  Driver driver;
  /// Why it failed to load, if it did.
  std::string problem{};
  std::vector<FoundDevice> devices{};
  /// The same by platform.
  std::vector<std::vector<DeviceIdentity>> platforms{};
};

/// Probes each driver in a child process: the `.icd` files, libraries and folders in `named` or, if there are
/// none, those that the loader would use. A libOpenCL that is no loader is itself the one driver. Throws UsageError
/// for a name that is no driver, or that libOpenCL does not load.
std::vector<ProbedDriver> probe_drivers(const std::vector<std::string>& named, os::Seconds limit);
/// All drivers at once, which shows the order that the loader gives their platforms.
ProbedDriver probe_loader(os::Seconds limit);

}  // namespace clvet::internal
