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

  Result result_of(const std::string& name, const std::string& behaviours = "",
                   const std::string& options = "") const {
    return run(name + " --shrink-time 0 " + options, behaviours, "intel").results.at(name);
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

  /// Whether the twin of store buffering shows its weak outcome often on this machine, as it is loaded now.
  bool has_store_buffering() const {
    Result result = result_of("litmus_sb_device_seq_cst");
    return result.counts["weakened twin"]["r0=0 r1=0 (weak)"] >= 100;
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

TEST_F(Atomics, ChainThatReturnsToItsValuesReplays) {
  expect_reproducer("atomic_indivisible_in_group_fetch_or_int_local", "bitwise_fetch_returns_the_new_value",
                    "no order");
}

TEST_F(Atomics, ChainOutOfProgramOrderReplays) {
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

TEST_F(Atomics, SettingsForAGpuAreSoundBetweenGroupsToo) {
  const std::string cases = "litmus_wrc_device_acq_rel litmus_isa2_scope_chain_acq_rel atomic_flag_lock_device";
  EXPECT_THAT(run(cases, "claim_to_be_a_gpu", "intel").troubles(), ::testing::IsEmpty());
  EXPECT_EQ(result_of("litmus_sb_device_seq_cst", "claim_to_be_a_gpu;load_overtakes_a_seq_cst_store").status,
            Status::fail);
}

/// Faults that show only where two threads really race.
class AtomicsRace : public Atomics, public ::testing::WithParamInterface<std::pair<const char*, const char*>> {};

TEST_P(AtomicsRace, ExposesTheFault) {
  const auto [name, fault] = GetParam();
  if (!has_store_buffering()) GTEST_SKIP() << "needs two free cores that buffer stores";
  const Result result = result_of(name, fault, "--repeat 5");
  if (result.lacks_evidence) GTEST_SKIP() << "the cores became busy";
  EXPECT_EQ(result.status, Status::fail);
}

INSTANTIATE_TEST_SUITE_P(
    Dropped, AtomicsRace,
    ::testing::Values(
        std::pair("litmus_sb_device_seq_cst", "replace=1u, memory_order_seq_cst=>1u, memory_order_release"),
        std::pair("litmus_sb_device_fences", "replace=FENCE, memory_order_seq_cst=>FENCE, memory_order_acq_rel"),
        std::pair("litmus_r_device_seq_cst", "replace=2u, memory_order_seq_cst=>2u, memory_order_release"),
        std::pair("atomic_indivisible_on_device_fetch_add_int_global",
                  "replace=atomic_fetch_add_explicit(object, operands[at],=>"
                  "atomic_load(object), atomic_store_explicit(object, found + operands[at],")),
    [](const auto& instance) { return instance.param.first; });

}  // namespace
}  // namespace clvet::internal
