#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

class Denial : public CommandTest {};

TEST_F(Denial, DoesNotTurnTestsIntoSkips) {
  if (!is_installed("intel")) GTEST_SKIP() << "needs a driver with pipes";
  EXPECT_EQ(run("caps_works_pipes", "denies_pipes", "intel").results.at("caps_works_pipes").status, Status::pass);
}

}  // namespace
}  // namespace clvet::internal
