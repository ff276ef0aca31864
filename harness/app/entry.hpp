#pragma once

namespace clvet::internal {

/// All of main(). `has_subcommands` is true for `clvet` and false for a suite's own executable.
int program_main(int argc, const char* const* argv, bool has_subcommands);

}  // namespace clvet::internal
