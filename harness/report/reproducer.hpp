#pragma once

#include <filesystem>
#include <string>

#include "harness/report/result.hpp"

namespace clvet {

/// The journal of one case, built and run alone.
struct Recording {
  Result result;
  std::string building;
  std::string running;
  /// The blocks that the journal loads, one after another.
  std::string data;
  /// Why no program can replay it, if none can.
  std::string obstacle{};
};

/// Writes a bug report and the kernel and, unless something is in the way, a C program with its data.
void write_reproducer(const std::filesystem::path& folder, const Result& failure, const Recording& recording,
                      const DeviceIdentity& device, double timeout_seconds);

}  // namespace clvet
