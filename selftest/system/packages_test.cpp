// The packages run from anywhere, and a private suite builds against them or against the source.

#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

class PackagesFull : public CommandTest {
 protected:
  const std::string build_folder = shell_word(CLVET_BIN_DIR "/..");

  void expect_example_passes(const std::string& option) const {
    expect_outcome(
        concat("cmake -S ", in_source_tree("selftest/released/0.1/private_suite"), " -B private ", option,
               " && cmake --build private --parallel $(nproc) && private/test_private --tier quick ", icd()),
        0, "example_reverse passed");
  }
};

TEST_F(PackagesFull, ArchiveAndDebNeedOnlyALoader) {
  expect_outcome(concat("cpack --config ", build_folder, "/CPackConfig.cmake -B made && mkdir tar && ",
                        "tar -xf made/*.tar.gz -C tar --strip-components 1 && dpkg-deb -x made/*.deb deb"),
                 0);
  for (const char* folder : {"tar/bin/", "deb/usr/bin/"}) {
    expect_outcome(concat(folder, "test_barriers barrier_flood_fill ", icd()), 0, "3 passed");
    EXPECT_THAT(shell(concat("readelf -d ", folder,
                             "* | grep -E 'NEEDED|PATH' | grep -Ev 'libOpenCL|libc\\.|libm\\.|ld-linux'"))
                    .output,
                ::testing::IsEmpty());
  }
  for (const char* library : {"CLI11", "fmt", "nlohmann-json", "pugixml", "pcre2", "utfcpp", "libstdc++"})
    expect_outcome(concat("grep -qi copyright {tar,deb/usr}/share/doc/clvet/licences/", library, ".txt"), 0);
  expect_outcome("dpkg-deb --field made/*.deb Depends", 0, "libopencl");
}

TEST_F(PackagesFull, PrivateSuiteFindsAnInstallThatHasMoved) {
  expect_outcome(concat("cmake --install ", build_folder, " --prefix first && mv first moved"), 0);
  expect_example_passes("-DCMAKE_PREFIX_PATH=$PWD/moved");
}

TEST_F(PackagesFull, PrivateSuiteFetchesTheSource) {
  expect_outcome(
      concat(
          "git init -q -b main origin && cp -r ", in_source_tree(""),
          "{CMakeLists.txt,cmake,harness,test_*} origin && ",
          "git -C origin add . && git -C origin -c user.name=test -c user.email=test@localhost commit -qm source"),
      0);
  expect_example_passes("-DCLVET_GIT=file://$PWD/origin -DCMAKE_BUILD_TYPE=None");
}

}  // namespace
}  // namespace clvet::internal
