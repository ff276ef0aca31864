// A shared libfmt would bring the system's libstdc++ into the process.
#define FMT_HEADER_ONLY
#include "harness/data/format.hpp"

#include <fmt/format.h>

namespace clvet::internal {

std::string format_erased(fmt::string_view pattern, fmt::format_args args) { return fmt::vformat(pattern, args); }

}  // namespace clvet::internal
