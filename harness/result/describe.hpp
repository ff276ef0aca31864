#pragma once

#include <string>

#include "harness/result/result.hpp"

namespace clvet::internal {

/// "Device name (platform, OpenCL 3.0, driver 1.2)", safe to print.
std::string describe(const DeviceIdentity& device);
/// ", by the link route", or nothing for the online one.
std::string by_route(Route route);
/// Its device and its route.
std::string describe(const RunHeader& run);
/// Letters, digits and dashes: nothing that a driver could turn into a path.
std::string file_name_from(const std::string& text);
/// For one device among several.
std::string folder_name(size_t index, const DeviceIdentity& device);
/// A build log or a driver's output without the compiler's remarks.
std::string without_remarks(const std::string& log);

enum class Detail { brief, full };
/// Indented lines with the rule, the differences, the driver's output, the last calls and the replay command.
std::string explanation(const Result& result, Detail detail = Detail::full);

}  // namespace clvet::internal
