#include "harness/app/entry.hpp"

#include <iostream>

#include "harness/app/devices.hpp"
#include "harness/app/diff.hpp"
#include "harness/app/report.hpp"
#include "harness/app/rules.hpp"
#include "harness/app/run.hpp"
#include "harness/data/printable.hpp"
#include "harness/os/system.hpp"
#include "harness/run/executor.hpp"

namespace clvet::internal {
namespace {

int execute(NothingToDo /*answered*/) { return 0; }

}  // namespace

int program_main(int argc, const char* const* argv, bool has_subcommands) {
  try {
    if (argc == 2 && argv[1] == worker_argument) return worker_main();
    os::occupy_standard_descriptors();
    const int code = std::visit([](const auto& options) { return execute(options); },
                                parse_command_line(argc, argv, has_subcommands));
    if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
    os::pass_on_interrupt();
    return code;
  } catch (const std::exception& error) {
    std::cerr << "clvet: " << printable(error.what()) << '\n';
    return 2;
  }
}

}  // namespace clvet::internal
