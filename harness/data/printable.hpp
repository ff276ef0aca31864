#pragma once

#include <string>
#include <string_view>

namespace clvet::internal {

/// Valid UTF-8 with no control character but line ends and tabs, so that a driver's bytes cannot steer a terminal.
std::string printable(std::string_view text);
/// The same on one line.
std::string printable_line(std::string_view text);
/// One word of a POSIX shell command.
std::string shell_word(std::string_view text);

}  // namespace clvet::internal
