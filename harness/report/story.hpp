#pragma once

#include <string>

#include "harness/report/verdict.hpp"

namespace clvet {

/// "Device name (platform, OpenCL 3.0, driver 1.2)", safe to print.
std::string describe(const DeviceIdentity& device);
/// Letters, digits and dashes: nothing that a driver could turn into a path.
std::string file_name_from(const std::string& text);
/// For one device among several.
std::string folder_name(size_t index, const DeviceIdentity& device);
/// A line for each device, under the verdict on them all.
std::string summary_of(const Overview& overview);
/// A line that says what is unexpected about a case.
std::string headline(const Judged& judged);
/// Indented lines with the rule, the differences, the driver's output, the last calls and the replay command.
std::string story(const Result& result);

}  // namespace clvet
