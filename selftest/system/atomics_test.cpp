// The litmus shapes say what they mean to, their failures replay, and real races expose a dropped ordering.

#include "selftest/system/command.hpp"
#include "test_atomics/litmus/outcomes.hpp"

namespace clvet::internal {
namespace {

using atomics::LitmusShape;
using atomics::OutcomeModel;

bool allows(const atomics::Threads& threads, const std::string& condition) {
  const OutcomeModel model(threads);
  return std::any_of(model.consistent().begin(), model.consistent().end(),
                     [&](atomics::Outcome outcome) { return atomics::satisfies(outcome, condition); });
}

TEST(LitmusShapes, NoInterleavingGivesTheForbiddenOutcome) {
  for (const LitmusShape& shape : atomics::litmus_shapes()) {
    EXPECT_FALSE(allows(shape.threads, shape.forbidden)) << shape.name;
    EXPECT_TRUE(shape.twin.empty() || allows(shape.twin, shape.forbidden)) << shape.name;
  }
}

TEST(LitmusShapes, HaveTheKnownNumbersOfOutcomes) {
  const std::map<std::string, size_t> known{{"corr", 3}, {"mp", 2},      {"lb", 3},  {"s", 3},    {"sb", 3},
                                            {"r", 3},    {"2plus2w", 3}, {"wrc", 7}, {"iriw", 15}};
  for (const LitmusShape& shape : atomics::litmus_shapes()) {
    if (!known.contains(shape.name)) continue;
    EXPECT_EQ(OutcomeModel(shape.threads).consistent().size(), known.at(shape.name)) << shape.name;
  }
}

class Atomics : public CommandTest {
 protected:
  void SetUp() override {
    if (!is_installed("intel")) GTEST_SKIP() << "needs intel";
  }

  Result result_of(const std::string& name, const std::string& behaviours = "") const {
    return run(name + " --shrink-time 0", behaviours, "intel").results.at(name);
  }

  void expect_reproducer(const std::string& name, const std::string& fault, const std::string& complaint) const {
    ASSERT_EQ(result_of(name, fault).status, Status::fail);
    const auto replay = [&](const std::string& behaviours) {
      return shell(concat("cd out/repro/", name, " && cc -Werror repro.c -lOpenCL && OCL_ICD_VENDORS=",
                          in_source_tree(".drivers/intel.icd"), ' ', layered(behaviours), "./a.out"));
    };
    const Finished faulty = replay(fault);
    EXPECT_EQ(faulty.exit_code, 1);
    EXPECT_THAT(faulty.output, HasSubstr(complaint));
    const Finished sound = replay("");
    EXPECT_EQ(sound.exit_code, 0) << sound.output;
  }
};

TEST_F(Atomics, WrongValueReplays) {
  expect_reproducer("atomic_fetch_max_long_global", "max_compares_only_the_lower_half",
                    "atomic_fetch_max_explicit");
}

TEST_F(Atomics, BrokenChainReplays) {
  expect_reproducer("atomic_indivisible_in_group_fetch_add_int_local",
                    "merged_add_gives_one_lane_its_neighbours_value", "no order of the 268 operations");
}

TEST_F(Atomics, FullChainThatReturnsToItsValuesReplays) {
  expect_reproducer("atomic_indivisible_in_group_fetch_or_int_local", "bitwise_fetch_returns_the_new_value",
                    "no order");
}

TEST_F(Atomics, FullChainOutOfProgramOrderReplays) {
  // Each work-item reports its operations two by two from last to first, so the chain itself is whole.
  const std::string name = "atomic_indivisible_in_group_fetch_add_int_local";
  expect_reproducer(name, "replace=at = id * steps + step=>at = id * steps + steps - 2 - step", "previous one");
}

TEST_F(Atomics, ForbiddenOutcomeReplays) {
  expect_reproducer("litmus_mp_local_fences", "load_is_hoisted_above_an_acquire_fence", "forbidden outcome");
}

TEST_F(Atomics, FailureHasBothHistograms) {
  Result result = result_of("litmus_sb_device_seq_cst", "load_overtakes_a_seq_cst_store");
  EXPECT_GT(result.counts["outcomes"]["r0=0 r1=0 (forbidden)"], 0);
  EXPECT_THAT(result.counts["weakened twin"], Not(::testing::IsEmpty()));
  EXPECT_THAT(result.notes["power"], HasSubstr("r0=0 r1=0"));
}

TEST_F(Atomics, WorkItemsThatTakeTurnsAreNoEvidence) {
  // The work-items of a group share one thread.
  EXPECT_TRUE(result_of("litmus_mp_local_fences").lacks_evidence);
}

TEST_F(Atomics, FullSettingsForAGpuAreSoundBetweenGroupsToo) {
  const std::string cases = "litmus_wrc_device_acq_rel litmus_isa2_scope_chain_acq_rel atomic_flag_lock_device";
  EXPECT_THAT(run(cases, "claim_to_be_a_gpu", "intel").troubles(), ::testing::IsEmpty());
  EXPECT_EQ(result_of("litmus_sb_device_seq_cst", "claim_to_be_a_gpu;load_overtakes_a_seq_cst_store").status,
            Status::fail);
}

TEST_F(Atomics, LosingTheEvidenceIsNoRegression) {
  // The work-items of this case never overlap here, unless the kernel is made to say that they did.
  const std::string name = "litmus_mp_local_fences";
  const std::string cases = name + " atomic_sizeof_flag ";
  const std::string overlapping = "replace=overlaps[assignment] = others=>overlaps[assignment] = 1";
  ASSERT_EQ(run(cases + "--write-baseline expected.txt", overlapping, "intel").results.at(name).status,
            Status::pass);
  const std::string baseline = contents("expected.txt");
  EXPECT_THAT(baseline, HasSubstr(name + ",Pass"));
  shell("mv out with_evidence");

  const Recorded without = run(cases + "--baseline expected.txt --write-baseline expected.txt", "", "intel");
  ASSERT_TRUE(without.results.at(name).lacks_evidence);
  EXPECT_EQ(without.exit_code, 0) << without.output;
  EXPECT_EQ(contents("expected.txt"), baseline);
  expect_outcome("clvet diff with_evidence out", 0, "0 regressions and 0 improvements");
  expect_outcome("clvet diff out with_evidence", 0, "0 regressions and 0 improvements");
}

TEST_F(Atomics, GroupsOfOneSkipOnlyWhatNeedsSeveral) {
  const Recorded small =
      run("atomic_fetch_and_uint_global 'atomic_indivisible_*_fetch_xor_int_*l' litmus_corw_device_relaxed "
          "litmus_corw_local_relaxed",
          "kernel_group_size=1", "intel");
  EXPECT_THAT(small.troubles(), ::testing::IsEmpty());
  for (const auto& [name, result] : small.results) {
    const bool needs_several = name.find("_local") != std::string::npos;
    EXPECT_EQ(result.status == Status::skip && !result.lacks_evidence, needs_several) << name;
  }
}

/// Faults that show only where two threads really race. Each run says itself whether they did.
class AtomicsRaceFull : public Atomics,
                        public ::testing::WithParamInterface<std::pair<const char*, const char*>> {};

TEST_P(AtomicsRaceFull, ExposesTheFault) {
  const auto [name, fault] = GetParam();
  // Intel's runtime keeps a store before a later load under these weaker orders too, so they are no fault there.
  const std::string driver = std::string_view(name).starts_with("litmus") ? "pocl7" : "intel";
  if (!is_installed(driver)) GTEST_SKIP() << "needs " << driver;
  const Result result = run(concat(name, " --shrink-time 0 --repeat 5"), fault, driver).results.at(name);
  if (result.status == Status::fail) return;
  if (result.lacks_evidence) GTEST_SKIP() << "needs two free cores";
  if (const auto twin = result.counts.find("weakened twin"); twin != result.counts.end()) {
    uint64_t weak = 0;
    for (const auto& [outcome, count] : twin->second) weak += outcome.ends_with("(weak)") ? count : 0;
    if (weak < 500) GTEST_SKIP() << "needs two free cores that buffer stores";
  }
  FAIL() << "the work-items raced, and the fault was missed: " << result.message;
}

INSTANTIATE_TEST_SUITE_P(
    Dropped, AtomicsRaceFull,
    ::testing::Values(
        std::pair("litmus_sb_device_seq_cst", "replace=1u, memory_order_seq_cst=>1u, memory_order_release"),
        std::pair("litmus_sb_device_fences", "replace=FENCE, memory_order_seq_cst=>FENCE, memory_order_acq_rel"),
        std::pair("litmus_r_device_seq_cst", "replace=2u, memory_order_seq_cst=>2u, memory_order_release"),
        // The addition is split only in groups of one, since the lanes of a larger group expose it without a race.
        std::pair("atomic_indivisible_on_device_fetch_add_int_global",
                  "replace=atomic_fetch_add_explicit(object, operands[at],=>get_local_size(0) == 1 ? "
                  "(found = atomic_load(object), atomic_store(object, found + operands[at]), found) : "
                  "atomic_fetch_add_explicit(object, operands[at],")),
    [](const auto& instance) { return instance.param.first; });

}  // namespace
}  // namespace clvet::internal
