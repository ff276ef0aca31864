#include "harness/check/front_end.hpp"

#include <iomanip>

#include "harness/data/format.hpp"
#include "harness/data/regex.hpp"
#include "harness/data/text_file.hpp"

namespace clvet::internal {
namespace {

constexpr size_t most_bytes = size_t{256} << 20;

/// Of the file's options, only those that say what the source means. Others could make clang write files.
std::vector<std::string> arguments_for(const TestFile& file) {
  std::vector<std::string> arguments{"-x", "cl", "-D__OPENCL_VERSION__=120",
                                     file.conditions.oldest_language > 12 ? "-cl-std=CL2.0" : "-cl-std=CL1.2"};
  std::istringstream options(file.build_options);
  for (std::string word; options >> std::quoted(word);) {
    if (std::string value; (word == "-D" || word == "-I") && options >> std::quoted(value)) word += value;
    if (word.starts_with("-cl-std=") || (word.size() > 2 && (word.starts_with("-D") || word.starts_with("-I"))))
      arguments.push_back(word);
  }
  return arguments;
}

}  // namespace

FrontEnd::FrontEnd(std::filesystem::path clang)
    : clang_(std::move(clang)), scratch_(std::filesystem::temp_directory_path()) {}

std::string FrontEnd::run(const std::string& input, std::vector<std::string> arguments) const {
  write_file(scratch_ / "input", input);
  arguments.insert(arguments.begin(), {clang_, "--target=spir64", "-O0", "-fno-crash-diagnostics"});
  arguments.insert(arguments.end(), {scratch_ / "input", "-o", scratch_ / "output"});
  return os::run_program(arguments, scratch_ / "log") ? "" : read_file(scratch_ / "output", most_bytes);
}

FrontEnd::Compiled FrontEnd::compile(const TestFile& file, const DeviceIdentity& device) const {
  std::vector<std::string> arguments = arguments_for(file);
  arguments.insert(arguments.end(), {"-S", "-emit-llvm", "-gline-tables-only", "-fno-discard-value-names",
                                     "-fgnu89-inline", "-fno-builtin", "-Wuninitialized", "-Xclang",
                                     "-cl-ext=-all,+" + join(device.extensions, ",+")});
  // The quicker table of built-in functions gives wait_group_events a generic pointer, which Oclgrind lacks.
  arguments.insert(arguments.end(), {"-cl-no-stdinc", "-Xclang", "-finclude-default-header"});
  Compiled compiled{run(file.source, arguments)};
  static const Regex warning(R"(/input:(\d{1,9}):\d+: warning: (.*) \[-W([\w-]+)\]$)");
  for (const std::string& line : split(read_file(scratch_ / "log", most_bytes), '\n')) {
    if (const auto parts = warning.groups_in(line); !parts.empty())
      compiled.warnings.push_back({std::stoul(parts[1]), parts[2], parts[3]});
  }
  return compiled;
}

std::vector<uint8_t> FrontEnd::assemble(const std::string& ir) const {
  const std::string bitcode = run(ir, {"-x", "ir", "-c", "-emit-llvm"});
  return {bitcode.begin(), bitcode.end()};
}

std::string FrontEnd::preprocess(const TestFile& file) const {
  std::vector<std::string> arguments = arguments_for(file);
  arguments.insert(arguments.end(), {"-E", "-P", "-cl-no-stdinc"});
  return run(file.source, arguments);
}

}  // namespace clvet::internal
