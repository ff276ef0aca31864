#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clvet::os {

/// From now on, a fatal signal writes the stack to this descriptor before it ends the process. Call it before a
/// driver loads: a driver's own handlers then come first, and those that give up pass the signal on.
void write_backtrace_on_crash(int descriptor);

struct Frame {
  /// The file's name without its folder. It is empty for code in no file, such as a kernel compiled in memory.
  std::string library;
  /// From the start of the library, or else the address.
  std::string offset;
  /// Empty unless the library exports the function.
  std::string symbol;
};

/// The frames that a crash left in `text`, from where it struck outwards.
std::vector<Frame> backtrace_in(const std::string& text);
/// What a crash writes starts with this.
inline constexpr std::string_view backtrace_start = "//\t";

}  // namespace clvet::os
