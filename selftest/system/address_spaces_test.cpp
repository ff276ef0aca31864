// No run sees another's program-scope variables, the suite's source is what it claims to be, and its reproducers
// work.

#include <set>

#include "harness/suite/kernel_source.hpp"
#include "harness/suite/registry.hpp"
#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

class AddressSpaces : public CommandTest {
 protected:
  void SetUp() override {
    if (!is_installed("intel")) GTEST_SKIP() << "needs intel";
  }
};

TEST_F(AddressSpaces, NoRunSeesTheVariablesOfAnother) {
  const Recorded outcome = run("globals --tier quick --exclude globals_reject --repeat 3 --jobs 1", "", "intel");
  EXPECT_THAT(outcome.troubles(), ::testing::IsEmpty()) << outcome.output;
  EXPECT_EQ(outcome.results.at("globals_static_same_names").status, Status::pass);
}

TEST_F(AddressSpaces, ARunThatSawThemWouldFail) {
  const std::string fault = "globals_are_shared_by_equal_sources";
  EXPECT_EQ(run("globals_static_same_names", fault, "intel").exit_code, 0);
  EXPECT_EQ(run("globals_static_same_names --repeat 3 --jobs 1", fault, "intel").exit_code, 1);
}

TEST_F(AddressSpaces, ReproducersTellTheFaultyDriverFromTheSound) {
  for (const auto& [name, fault] :
       {std::pair{"generic_to_address_space_plain_per_item", "to_private_always_fails"},
        {"generic_math_remquo_float_x1_per_item", "generic_remquo_drops_the_sign_of_its_quotient"},
        {"globals_separate_same_source", "globals_are_shared_by_equal_sources"},
        {"globals_link_extern_objects", "extern_declaration_defines_a_variable"}}) {
    ASSERT_EQ(run(name, fault, "intel").exit_code, 1) << name;
    const Finished faulty = replay(name, fault);
    EXPECT_EQ(faulty.exit_code, 1) << name;
    EXPECT_THAT(faulty.output, HasSubstr("expected")) << name;
    const Finished sound = replay(name);
    EXPECT_EQ(sound.exit_code, 0) << name << sound.output;
  }
}

class AddressSpaceSource : public CommandTest {
 protected:
  /// Compiles the case's source alone, as a reproducer does: a `$name` then has no prefix to keep it from a
  /// built-in's name.
  Finished compile(const Case& test_case, const std::string& options) const {
    Device device{};
    device.version = {2, 0};
    device.extensions = {"cl_khr_fp16", "cl_khr_fp64"};
    save("case.cl", source_of(test_case, device, ""));
    const bool lacks_features = test_case.test.ends_with("_absent");
    return shell(concat("clang -x cl -target spir64 -fsyntax-only -cl-std=", lacks_features ? "CL1.2 " : "CL2.0 ",
                        options, " case.cl"));
  }
};

TEST_F(AddressSpaceSource, ClangAcceptsEachKindAloneAndRefusesEachMisuse) {
  std::set<std::pair<std::string, std::string>> kinds;
  size_t misuses = 0;
  for (const Case& each : all_cases()) {
    const bool repeats_source = each.name.ends_with("_unoptimised") || each.name.ends_with("_from_binary");
    if (each.suite != "address_spaces" || !each.write || repeats_source) continue;
    if (!kinds.emplace(each.test, each.traits.concern).second) continue;
    const Finished valid = compile(each, "");
    EXPECT_EQ(valid.exit_code, 0) << each.name << valid.output;
    if (contents("case.cl").find("MISUSE") == std::string::npos) continue;
    ++misuses;
    EXPECT_EQ(compile(each, "-DMISUSE").exit_code, 1) << each.name;
  }
  EXPECT_GE(misuses, 50);
}

}  // namespace
}  // namespace clvet::internal
