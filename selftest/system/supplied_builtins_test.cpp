// No driver at hand runs sub-group pipes or the copy extensions, so the layer supplies them.

#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

class SuppliedBuiltins : public CommandTest {
 protected:
  void expect_all_pass(const std::string& selection, const std::string& behaviour,
                       const std::string& driver) const {
    const Recorded outcome = run(selection, behaviour, driver);
    ASSERT_TRUE(outcome.complete) << outcome.output;
    for (const auto& [name, result] : outcome.results)
      EXPECT_EQ(result.status, Status::pass) << name << ": " << result.message;
  }
};

TEST_F(SuppliedBuiltins, SubGroupPipeTestsPass) {
  if (!is_installed("intel")) GTEST_SKIP() << "needs a driver with pipes";
  // These two wrap around a pipe, which that driver cannot do with any built-in.
  expect_all_pass("'pipe_*subgroup*' --tier quick --exclude 'pipe_wrap_around*' --exclude pipe_after_refused",
                  "supply_sub_group_pipes", "intel");
}

TEST_F(SuppliedBuiltins, FullRangeOfTypesPassesThroughSubGroupPipes) {
  if (!is_installed("intel")) GTEST_SKIP() << "needs a driver with pipes";
  expect_all_pass("pipe_subgroup_readwrite", "supply_sub_group_pipes", "intel");
}

TEST_F(SuppliedBuiltins, CopyExtensionTestsPass) {
  expect_all_pass("'async_copy_?d*' async_fence --tier quick", "supply_copies", "pocl");
}

TEST_F(SuppliedBuiltins, CopyExtensionKernelsAreFreeOfRaces) {
  const Recorded outcome =
      recorded(shell(concat("OCLGRIND_DATA_RACES=1 ", layered("supply_copies"), "clvet run ", icd("oclgrind"),
                            " --output out --tier quick 'async_copy_?d*' async_fence")));
  EXPECT_EQ(outcome.exit_code, 0) << outcome.output;
  for (const auto& [name, result] : outcome.results) EXPECT_EQ(result.output, "") << name;
}

}  // namespace
}  // namespace clvet::internal
