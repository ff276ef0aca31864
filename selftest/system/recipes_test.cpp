// The recipes of docs/ci.md, run as they stand there.

#include "harness/data/text_file.hpp"
#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

class RecipesFull : public CommandTest {
 protected:
  /// The block of code that starts with this text.
  static std::string recipe(const std::string& start) {
    const std::string page = read_file(CLVET_SOURCE_DIR "/docs/ci.md", size_t{1} << 20);
    const size_t at = page.find(start);
    return page.substr(at, page.find("```", at) - at);
  }

  /// Puts a `clvet` first on the PATH whose runs use Oclgrind, with the behaviours in the file "driver".
  std::string wrapped(const std::string& patterns) const {
    save("bin/clvet", concat("#!/bin/sh\n[ \"$1\" = run ] && set -- \"$@\" ", icd("oclgrind"), ' ', patterns,
                             "\nOPENCL_LAYERS=", shell_word(CLVET_LAYER), " CLVET_LAYER=$(cat driver) exec ",
                             shell_word(CLVET_BIN_DIR "/clvet"), " \"$@\"\n"));
    return "chmod +x bin/clvet; PATH=$PWD/bin:$PATH\n";
  }
};

TEST_F(RecipesFull, BisectionFindsTheCommitAndStopsAtAMistake) {
  const std::string start = wrapped("--tier quick") + R"(
    export GIT_{AUTHOR,COMMITTER}_NAME=test GIT_{AUTHOR,COMMITTER}_EMAIL=test@localhost
    commit() { echo "$2" >driver; git add driver; git commit -q --allow-empty -m "$1"; }
  )";
  expect_outcome(start + R"(
    git init -q .; ln -s /bin/true build-driver
    commit first ''; git tag first; clvet run barrier_loop --output good
    commit sound ''; commit 'does not load' crash_on_load; commit 'sound again' ''
    commit guilty refuse=global; commit last refuse=global; git tag last)",
                 0);
  const std::string bisect = start + "git bisect start last first\n" + recipe("git bisect run");
  expect_outcome(bisect + "git bisect log | grep 'first bad commit.*guilty'", 0);
  shell("git bisect reset; rm -r good");
  EXPECT_THAT(shell(bisect).output, Not(HasSubstr("is the first bad commit")));
}

TEST_F(RecipesFull, CTestRunsEachShard) {
  save("CMakeLists.txt", "cmake_minimum_required(VERSION 3.25)\nproject(driver NONE)\nenable_testing()\n" +
                             recipe("foreach(i RANGE"));
  save("driver", "");
  const std::string start = wrapped("prefetch --tier quick");
  expect_outcome(start + "clvet run --write-baseline expected.txt && cmake . && ctest", 0,
                 "0 tests failed out of 4");
  save("driver", "refuse=global");
  expect_outcome(start + "ctest", 8, "4 tests failed out of 4");
}

}  // namespace
}  // namespace clvet::internal
