#pragma once

// Evidence of a cause in what a driver left behind. It goes by how compilers, linkers and C libraries word things,
// and never by a driver's name.

#include <set>
#include <string>
#include <vector>

#include "harness/os/backtrace.hpp"

namespace clvet::internal {

/// A missing symbol, or else the first error, without what differs from one kernel to the next.
std::string signature_of_build_log(const std::string& log);

/// The functions that the log calls missing and that the source is sure to call. A mangled symbol is left out,
/// since it stands for one overload, and so is all of a source whose calls the preprocessor may change.
std::set<std::string> missing_functions_called_by(const std::string& source, const std::string& log);

/// The failed assertion, or else the top frames in the driver and, if it `gave_up` by aborting or exiting, its last
/// words. It is empty for a damaged heap and for a crash inside a kernel, whose place says nothing of their cause.
std::string signature_of_crash(const std::string& output, const std::vector<os::Frame>& frames, bool gave_up);

/// "libdriver.so+0x1f20 function".
std::string describe(const os::Frame& frame);

}  // namespace clvet::internal
