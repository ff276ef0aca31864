#pragma once

#include <optional>

#include "harness/files/test_file.hpp"
#include "harness/os/program.hpp"
#include "harness/result/result.hpp"

namespace clvet::internal {

struct Warning {
  size_t line;
  std::string text;
  /// Without its `-W`.
  std::string flag;
};

/// A clang on the PATH, for OpenCL C.
class FrontEnd {
 public:
  explicit FrontEnd(std::filesystem::path clang);

  struct Compiled {
    /// Unoptimised LLVM IR as text. It is empty if the source does not compile.
    std::string ir;
    std::vector<Warning> warnings;
  };
  Compiled compile(const TestFile& file, const DeviceIdentity& device) const;
  /// These are empty if clang refuses.
  std::vector<uint8_t> assemble(const std::string& ir) const;
  std::string preprocess(const TestFile& file) const;

 private:
  std::string run(const std::string& input, std::vector<std::string> arguments) const;

  std::filesystem::path clang_;
  os::ScratchFolder scratch_;
};

}  // namespace clvet::internal
