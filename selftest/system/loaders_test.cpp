// Drivers are found as the libOpenCL at hand finds them.

#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

class Loaders : public CommandTest {
 protected:
  const std::string oclgrind = concat("\"$(<", in_source_tree(".drivers/oclgrind.icd"), ")\"");
};

TEST_F(Loaders, DriverThatIsRegisteredTwiceCountsOnce) {
  shell(concat("mkdir vendors; ln -s ", oclgrind, " link.so; echo $PWD/link.so >vendors/a.icd; echo ", oclgrind,
               " >vendors/b.icd"));
  const Finished listed = shell("OCL_ICD_VENDORS=vendors clvet devices");
  EXPECT_THAT(listed.output, HasSubstr("0: Oclgrind"));
  EXPECT_THAT(listed.output, Not(HasSubstr("1: ")));
}

TEST_F(Loaders, DevicesOfOneNameHaveABaselineEach) {
  shell(concat("cp ", oclgrind, " a.so; cp a.so b.so"));
  const std::string run = "test_versions version_strings --icd ./a.so --icd ./b.so ";
  expect_outcome(run + "--all-devices --write-baseline known --output out", 0);
  expect_outcome("ls known | wc -l; sed -i s/Pass/Fail/ known/*.2.txt", 0, "2");
  expect_outcome(run + "--baseline known --device 0", 0);
  expect_outcome(run + "--baseline known --device 1", 1, "version_strings");
  expect_outcome("clvet report out --write-baseline known && ! grep Fail known/* && grep -c instance known/*.2.txt",
                 0, "1");
}

TEST_F(Loaders, LibraryThatIsNoLoaderIsTestedItself) {
  // Oclgrind's other library has the OpenCL functions themselves.
  shell(concat("mkdir lib empty; ln -s \"$(dirname ", oclgrind, ")/liboclgrind-rt.so\" lib/libOpenCL.so.1"));
  const std::string run = "LD_LIBRARY_PATH=$PWD/lib test_versions version_strings ";
  expect_outcome(run + icd(), 2, "it is no ICD loader");
  expect_outcome(run, 0, "Device: Oclgrind");
  expect_outcome("OCL_ICD_VENDORS=empty LD_LIBRARY_PATH=$PWD/lib clvet devices", 0,
                 "liboclgrind-rt.so\n  0: Oclgrind");
}

TEST_F(Loaders, CondaEnvironmentHasItsOwnDrivers) {
  if (!is_installed("pocl7")) GTEST_SKIP();
  expect_outcome(concat("LD_PRELOAD=", in_source_tree(".drivers/pocl7/lib/libOpenCL.so.1"), " clvet devices"), 0,
                 "pocl7/etc/OpenCL/vendors/pocl.icd");
}

}  // namespace
}  // namespace clvet::internal
