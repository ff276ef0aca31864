#include <gmock/gmock.h>

#include "harness/data/text.hpp"
#include "harness/data/text_file.hpp"

namespace clvet::internal {
namespace {

TEST(Layout, IncludesPointDownAndTheHarnessKnowsNoSuite) {
  const std::vector<std::string> layers{"os",        "data",     "cl",     "offline", "suite",
                                        "clvet.hpp", "language", "files",  "result",  "run",
                                        "gate",      "repro",    "report", "check",   "app"};
  const auto level = [&](const std::string& path) {
    return std::find(layers.begin(), layers.end(), split(path, '/').at(1)) - layers.begin();
  };
  for (const auto& entry : std::filesystem::recursive_directory_iterator(CLVET_SOURCE_DIR "/harness")) {
    const std::string file = entry.path().lexically_relative(CLVET_SOURCE_DIR);
    if (!file.ends_with(".cpp") && !file.ends_with(".hpp")) continue;
    for (const std::string& line : read_lines(entry.path(), size_t{1} << 20)) {
      if (!line.starts_with("#include \"")) continue;
      const std::string included = split(line, '"').at(1);
      EXPECT_TRUE(included.starts_with("harness/") && level(included) <= level(file)) << file << ": " << line;
    }
  }
}

}  // namespace
}  // namespace clvet::internal
