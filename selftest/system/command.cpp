#include "selftest/system/command.hpp"

#include <sys/wait.h>

#include <cstdlib>
#include <fstream>

#include "harness/data/text_file.hpp"
#include "harness/result/json.hpp"

namespace clvet::internal {

Troubles Recorded::troubles() const {
  Troubles found;
  for (const auto& [name, result] : results) {
    if (result.status > Status::skip) found[name] = status_name(result.status);
  }
  return found;
}

CommandTest::CommandTest() {
  std::string name = std::filesystem::temp_directory_path() / "clvet-test-XXXXXX";
  folder_ = mkdtemp(name.data());
}

CommandTest::~CommandTest() { std::filesystem::remove_all(folder_); }

Finished CommandTest::shell(const std::string& command) const {
  save(".command", command);
  const int status = std::system(concat("cd ", shell_word(folder_.string()), " && PATH=", shell_word(CLVET_BIN_DIR),
                                        ":\"$PATH\" bash .command >.output 2>&1 </dev/null")
                                     .c_str());
  return {WEXITSTATUS(status), contents(".output")};
}

Recorded CommandTest::run(const std::string& arguments, const std::string& behaviours,
                          const std::string& driver) const {
  return recorded(
      shell(concat(layered(behaviours), "clvet run ", icd(driver), " --output out --overwrite ", arguments)));
}

Recorded CommandTest::recorded(Finished finished, const std::string& folder) const {
  Recorded run{std::move(finished), {}, false};
  if (!exists(folder + "/results.jsonl")) return run;
  for (const std::string& line : split(contents(folder + "/results.jsonl"), '\n')) {
    const Json json = Json::parse(line);
    run.complete = json.contains("complete");
    if (!json.contains("status")) continue;
    EXPECT_TRUE(run.results.emplace(json.at("name"), json).second) << "two results in " << line;
  }
  return run;
}

Finished CommandTest::replay(const std::string& name, const std::string& behaviours) const {
  return shell(concat("cd out/repro/", name, " && cc -Werror repro.c -lOpenCL && OCL_ICD_VENDORS=",
                      in_source_tree(".drivers/intel.icd"), ' ', layered(behaviours), "./a.out"));
}

void CommandTest::expect_outcome(const std::string& command, int exit_code, const std::string& text) const {
  const Finished finished = shell(command);
  EXPECT_EQ(finished.exit_code, exit_code) << command << '\n' << finished.output;
  EXPECT_THAT(finished.output, HasSubstr(text)) << command;
}

void CommandTest::save(const std::string& name, const std::string& contents) const {
  std::filesystem::create_directories((folder_ / name).parent_path());
  std::ofstream(folder_ / name, std::ios::binary) << contents;
}

std::string CommandTest::contents(const std::string& name) const {
  return read_file(folder_ / name, size_t{1} << 30);
}

std::string CommandTest::in_source_tree(const std::string& path) {
  return shell_word(concat(CLVET_SOURCE_DIR, '/', path));
}

std::string CommandTest::icd(const std::string& driver) {
  return "--icd " + in_source_tree(".drivers/" + driver + ".icd");
}

bool CommandTest::is_installed(const std::string& driver) {
  return std::filesystem::exists(concat(CLVET_SOURCE_DIR, "/.drivers/", driver, ".icd"));
}

std::string CommandTest::layered(const std::string& behaviours) {
  if (behaviours.empty()) return {};
  return concat("OPENCL_LAYERS=", shell_word(CLVET_LAYER), " CLVET_LAYER=", shell_word(behaviours), ' ');
}

}  // namespace clvet::internal
