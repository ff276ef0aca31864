#pragma once

#include <filesystem>
#include <string>

#include "harness/result/result.hpp"

namespace clvet::internal {

/// The journal of one case, built and run alone.
struct Recording {
  Result result;
  std::string building;
  std::string running;
  /// The blocks that the journal loads, one after another.
  std::string data;
  /// Why no program can replay it, if none can.
  std::string obstacle{};
  /// The file that an offline compiler made of its source, if one did.
  std::filesystem::path module{};
};

}  // namespace clvet::internal
