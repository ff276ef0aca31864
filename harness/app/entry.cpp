#include "harness/app/entry.hpp"

#include <iostream>

#include "harness/app/check.hpp"
#include "harness/app/devices.hpp"
#include "harness/app/diff.hpp"
#include "harness/app/report.hpp"
#include "harness/app/rules.hpp"
#include "harness/app/run.hpp"
#include "harness/data/printable.hpp"
#include "harness/files/paths.hpp"
#include "harness/os/system.hpp"
#include "harness/run/executor.hpp"

namespace clvet::internal {
namespace {

int execute(NothingToDo /*answered*/) { return 0; }

int execute_command(Command command) {
  auto* const run = std::get_if<RunOptions>(&command);
  const std::vector<std::string> refusals =
      run != nullptr ? add_test_files(run->selection) : std::vector<std::string>{};
  for (const std::string& refusal : refusals) std::cerr << "clvet: " << printable_line(refusal) << '\n';
  const int code = std::visit([](const auto& options) { return execute(options); }, command);
  // In a run, each refused file is a case that ends in an error.
  return !refusals.empty() && run->list ? 1 : code;
}

}  // namespace

int program_main(int argc, const char* const* argv, bool has_subcommands) {
  try {
    if (argc == 2 && argv[1] == worker_argument) return worker_main();
    os::occupy_standard_descriptors();
    const int code = execute_command(parse_command_line(argc, argv, has_subcommands));
    if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
    os::pass_on_interrupt();
    return code;
  } catch (const std::exception& error) {
    std::cerr << "clvet: " << printable(error.what()) << '\n';
    return 2;
  }
}

}  // namespace clvet::internal
