// `clvet check` blames a driver only for a kernel that has one right result.

#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

const std::string integers = "arg_in: 1 buffer int[8] repeat 3 0 2147483647\narg_out: 0 buffer int[8]";
const std::string reals = "arg_in: 1 buffer float[8] random\narg_out: 0 buffer float[8]";
/// The layer makes this driver, and not the referee, compute something else where a kernel has that comment.
const std::string bent = "replace=/*BENT*/=>+ 1";

/// The body is on line 13.
std::string kernel_with(const std::string& body, const std::string& arguments = integers) {
  return concat("/*!\n[config]\nkernel_name: k\nglobal_size: 8\nlocal_size: 4\n[test]\n", arguments, "\n!*/\n",
                "#define T ", arguments == reals ? "float" : "int",
                "\nkernel void k(global T* out, global T* in) {\n", "  const int i = get_global_id(0);\n", body,
                "\n}\n");
}

class Check : public CommandTest {
 protected:
  void SetUp() override {
    if (!is_installed("oclgrind") || !is_installed("intel")) GTEST_SKIP() << "needs oclgrind and intel";
  }

  Finished check(const std::string& arguments, const std::string& behaviours = "") const {
    return shell(concat(layered(behaviours), "clvet check ", icd("intel"), ' ', arguments));
  }
};

struct Scenario {
  const char* name;
  std::string kernel;
  const char* verdict;
  const char* evidence;
};

std::ostream& operator<<(std::ostream& out, const Scenario& scenario) { return out << scenario.name; }

class CheckingABentDriver : public Check, public ::testing::WithParamInterface<Scenario> {};

TEST_P(CheckingABentDriver, GivesTheVerdict) {
  save("k.cl", GetParam().kernel);
  const Finished finished = check("k.cl --output out", bent);
  EXPECT_THAT(finished.output, HasSubstr(GetParam().verdict));
  EXPECT_THAT(finished.output, HasSubstr(GetParam().evidence));
  EXPECT_EQ(finished.exit_code, 1);
}

const auto name_of_scenario = [](const auto& instance) { return instance.param.name; };

INSTANTIATE_TEST_SUITE_P(Common, CheckingABentDriver,
                         ::testing::Values(Scenario{"EqualWrites", kernel_with("out[0] = 1 /*BENT*/;"), "Verdict 2",
                                                    "two writes (even of one value).\n    k.cl:13:"},
                                           Scenario{"ReadPastTheEnd",
                                                    kernel_with("out[i] = in[i + 1] / 2 /*BENT*/;"), "Verdict 2",
                                                    "a read out of bounds"},
                                           Scenario{"Overflow", kernel_with("out[i] = in[i] + 1 /*BENT*/;"),
                                                    "Verdict 2", "overflow.\n    k.cl:13:"},
                                           Scenario{"AtomicOrder", kernel_with("out[i] = atomic_inc(in) /*BENT*/;"),
                                                    "Verdict 4", "order of the kernel's atomics"}),
                         name_of_scenario);

INSTANTIATE_TEST_SUITE_P(
    Full, CheckingABentDriver,
    ::testing::Values(
        Scenario{"DivisionByZero", kernel_with("out[i] = 9 / in[i] /*BENT*/;"), "Verdict 2", "division by zero"},
        Scenario{"Conversion", kernel_with("out[i] = (char)(in[i] * 1e6f) /*BENT*/;", reals), "Verdict 2",
                 "conversion"},
        Scenario{"OutputIsRead", kernel_with("out[i] ^= 1 /*BENT*/;"), "Verdict 2", "uninitialised contents"},
        Scenario{"WaitIsNoBarrier",
                 kernel_with("local int a[4], b[4]; a[i % 4] = i; event_t e = async_work_group_copy(b, in, 4, 0);"
                             "wait_group_events(1, &e); out[i] = a[3 - i % 4] /*BENT*/;"),
                 "Verdict 2", "data race in local memory"},
        Scenario{"DeviceProperty", kernel_with("out[i] = __OPENCL_VERSION__ /*BENT*/;"), "Verdict 4",
                 "differs between devices"},
        Scenario{"Rounding", kernel_with("out[i] = exp(in[i]) + (0 /*BENT*/) * 0x1p-22f;", reals), "Verdict 4",
                 "the specification allows"},
        Scenario{"Cancellation", kernel_with("out[i] = exp(in[i]) + (0 /*BENT*/) * 0x1p-22f - exp(in[i]);", reals),
                 "Verdict 4", "the specification allows"},
        Scenario{"LargePrivateArray", kernel_with("int a[128][128]; a[i][i] = i; out[i] = a[i][i] /*BENT*/;"),
                 "Verdict 4", "large private array"},
        Scenario{"NoSecondVoice", kernel_with("out[i] = i /*BENT*/;"), "Verdict 4", "too few devices"},
        Scenario{"WrongList", kernel_with("out[i] = i;", integers + " repeat 77"), "Verdict 2",
                 "or the list is wrong"},
        Scenario{"NoReferee", kernel_with("out[i] = get_max_sub_group_size() /*BENT*/;"), "Verdict 4",
                 "could not run"},
        Scenario{"BuildsNowhere", kernel_with("out[i] = nothing;"), "Verdict 2", "k.cl:13:"}),
    name_of_scenario);

TEST_F(Check, BlamesADriverWithAReproducerAndLeavesNothingElse) {
  save("it's a.cl", kernel_with("out[i] = i /*BENT*/;", integers + " 0 1 2 3 4 5 6 7"));
  const Finished finished =
      shell(concat("mkdir tmp && TMPDIR=$PWD/tmp ", layered(bent), "clvet check ", icd("intel"), " it*"));
  EXPECT_EQ(finished.exit_code, 1);
  ASSERT_THAT(finished.output, HasSubstr("Verdict 3"));
  EXPECT_EQ(shell("ls").output, "it's a.cl\ntmp\n");
  const std::string replay =
      "cd tmp/*/test1-* && cc repro.c -lOpenCL && OCL_ICD_VENDORS=" + in_source_tree(".drivers/intel.icd") + ' ';
  expect_outcome(replay + layered(bent) + "./a.out", 1);
  expect_outcome(replay + "./a.out", 0);
}

TEST_F(Check, FullJudgesTheExamples) {
  const Finished racy = check(in_source_tree("examples/check/vote_loop.cl"));
  EXPECT_EQ(racy.exit_code, 1);
  EXPECT_THAT(racy.output, HasSubstr("Verdict 2: the kernel is at fault.\n  It has a data race in local memory"));
  const Finished sound = check(in_source_tree("examples/check/halo_copy.cl"));
  EXPECT_EQ(sound.exit_code, 0) << sound.output;
}

TEST_F(Check, FullBlamesPocl7ForTheRotationAndForWhatItReducesTo) {
  if (!is_installed("pocl7") || run("barrier_rotate_in_place", "", "pocl7").exit_code != 1)
    GTEST_SKIP() << "needs the bug of PoCL 7.1";
  const std::string options = icd("pocl7") + " --output proof ";
  EXPECT_THAT(
      check(options + "--reduce --reduce-time 20 " + in_source_tree("examples/check/rotate_in_place.cl")).output,
      HasSubstr("reduced.cl"));
  EXPECT_THAT(check(options + "proof/*/reduced.cl").output, HasSubstr("Verdict 3"));
}

TEST_F(Check, PrintsAHeaderThatFitsABareKernel) {
  save("bare.cl",
       "typedef float2 pair;\nkernel void k(global pair* out, const global unsigned* in, local int* spare, int n) "
       "{\n"
       "  out[get_global_id(0)] = in[get_global_id(0) % n];\n}\n");
  expect_outcome("clvet check bare.cl >header", 2, "has no test yet");
  EXPECT_THAT(contents("header"),
              HasSubstr("arg_in: 2 buffer int[32] NULL\narg_in: 3 int 64\narg_out: 0 buffer float2[64]\n"));
  expect_outcome(concat("cat header bare.cl >k.cl && clvet check k.cl ", icd("intel")), 0, "Verdict 1");
}

TEST_F(Check, IsUndecidedWithoutOclgrindAndRefusesBadInput) {
  save("k.cl", kernel_with("out[i] = i;"));
  expect_outcome(concat("program=$(command -v clvet) && PATH=/nowhere $program check k.cl ", icd("intel")), 1,
                 "no referee");
  expect_outcome(concat("clvet check k.cl --oclgrind k.cl ", icd("intel")), 2, "--oclgrind k.cl: expected");
  expect_outcome("clvet check missing.cl", 2, "missing.cl");
  save("k.cl", kernel_with("out[i] = i;", "arg_out: 0 buffer int[8]"));
  expect_outcome("clvet check k.cl " + icd("intel"), 2, "k.cl:6: the test does not fit");
}

}  // namespace
}  // namespace clvet::internal
