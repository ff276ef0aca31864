// Generated cases are shrunk and replayed, and Oclgrind finds nothing wrong with clvet's kernels.

#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

class Generated : public CommandTest {
 protected:
  Result shrunk_under(const std::string& name, const std::string& fault, const std::string& driver) const {
    Result result = run(name + " --timeout 2", fault, driver).results.at(name);
    EXPECT_EQ(shell(layered(fault) + result.diagnosis->shrunk.replay).exit_code, 1)
        << result.diagnosis->shrunk.replay;
    EXPECT_EQ(shell(result.diagnosis->shrunk.replay).exit_code, 0);
    return result;
  }
};

TEST_F(Generated, WrongResultIsShrunk) {
  const Result result = shrunk_under("barrier_generated_5", "replace= * 3u=> * 5u", "oclgrind");
  EXPECT_EQ(result.status, Status::fail);
  EXPECT_THAT(result.diagnosis->shrunk.source, HasSubstr("* 3u"));
  EXPECT_LE(split(result.diagnosis->shrunk.source, '\n').size(), 10) << result.diagnosis->shrunk.source;
}

TEST_F(Generated, KernelOfTheWholeLanguageIsShrunk) {
  const Result result = shrunk_under("generated_kernel_0", "rhadd_rounds_down", "oclgrind");
  EXPECT_THAT(result.diagnosis->shrunk.source, HasSubstr("rhadd("));
  EXPECT_LE(split(result.diagnosis->shrunk.source, '\n').size(), 16) << result.diagnosis->shrunk.source;
}

TEST_F(Generated, CompilerCrashIsShrunk) {
  const Result result = shrunk_under("barrier_generated_5", "compiler_crash=barrier(", "oclgrind");
  EXPECT_EQ(result.status, Status::crash);
  EXPECT_LE(split(result.diagnosis->shrunk.source, '\n').size(), 8) << result.diagnosis->shrunk.source;
}

TEST_F(Generated, HangIsShrunk) {
  const Result result = run("barrier_generated_5 --timeout 0.5 --shrink-time 4", "hang=", "oclgrind")
                            .results.at("barrier_generated_5");
  EXPECT_EQ(result.status, Status::timeout);
  EXPECT_THAT(result.diagnosis->shrunk.message, HasSubstr("no answer"));
}

TEST_F(Generated, CommandGraphIsShrunk) {
  const Result result = run("queue_generated_2 --shrink-time 20", "replace=out[id] = =>out[id] = 1 + ")
                            .results.at("queue_generated_2");
  EXPECT_THAT(result.diagnosis->shrunk.source, ::testing::StartsWith("// 0: kernel"));
  EXPECT_THAT(result.diagnosis->shrunk.source, Not(HasSubstr("// 1:")));
}

TEST_F(Generated, DurationGoesOnWithCasesThatReplay) {
  const Recorded outcome = run("barrier_generated_0 --duration 3 --seed 4", "", "oclgrind");
  EXPECT_TRUE(outcome.complete);
  ASSERT_TRUE(outcome.results.contains("barrier_generated_5000000")) << outcome.output;
  EXPECT_EQ(run("barrier_generated_5000000", "", "oclgrind").results.size(), 1);
  EXPECT_EQ(run("barrier_flood_fill --duration 1").exit_code, 2);
}

/// Oclgrind reports on standard error and still returns success, so its verdict is what each case printed.
class Oclgrind : public CommandTest {
 protected:
  std::map<std::string, std::string> reports(const std::string& arguments, const std::string& behaviours = "",
                                             bool must_pass = true) const {
    const Recorded outcome =
        recorded(shell(concat("OCLGRIND_DATA_RACES=1 OCLGRIND_UNIFORM_WRITES=1 ", layered(behaviours), "clvet run ",
                              icd("oclgrind"), " --output out --overwrite --timeout 300 --baseline ",
                              in_source_tree("scripts/baselines/oclgrind.txt"), " --allow-fixed ", arguments)));
    EXPECT_TRUE(!must_pass || outcome.exit_code == 0) << outcome.output;
    std::map<std::string, std::string> printed;
    for (const auto& [name, result] : outcome.results) {
      if (result.output.find("Kernel:") != std::string::npos) {
        printed[name] = result.output.substr(0, 600);
      }
    }
    return printed;
  }
};

TEST_F(Oclgrind, FindsNothingInTheQuickTier) {
  EXPECT_THAT(reports("--tier quick --exclude async_halo_tile --exclude event --exclude 'pipeline_*_buffer*' "
                      "--exclude 'thread_*'"),
              ::testing::IsEmpty());
}

TEST_F(Oclgrind, FindsNothingInGeneratedKernels) {
  EXPECT_THAT(reports("barrier_generated"), ::testing::IsEmpty());
}

// The simulator gets some of what its optimiser makes wrong, and that says nothing about the source.
TEST_F(Oclgrind, FindsNothingInKernelsOfTheWholeLanguage) {
  EXPECT_THAT(reports("generated_kernel --build-options=-cl-opt-disable"), ::testing::IsEmpty());
}

TEST_F(Oclgrind, ReportsTheFloodFillWithoutItsLastBarrier) {
  // Its work-items then leave the loop at different times, and the simulator goes on for ever after reporting.
  const auto printed =
      reports("barrier_flood_fill_2d --timeout 5", "replace=barrier(/* last */ CLK_LOCAL_MEM_FENCE)=>", false);
  EXPECT_THAT(printed.at("barrier_flood_fill_2d"), HasSubstr("data race"));
}

class OclgrindFull : public Oclgrind {};

TEST_F(OclgrindFull, FindsNothingInTheDefaultTier) {
  const std::vector<std::string> left_out{
      // Too slow to simulate, or checked by another test.
      "async_halo_tile", "async_large", "pipeline_overlap", "barrier_generated", "generated_kernel",
      // The simulator is not safe for host threads.
      "'thread_*'", "'generated_commands_*[5-9]'",
      // The detector keeps a record for every byte of a buffer, and for every work-item.
      "buffer_far", "subbuffer_far", "async_far", "'atomic_far_object_*_global'", "image_far", "'*_many_bytes*'",
      "buffer_long_rectangle", "ndrange_many", "ndrange_chosen_size_large", "barrier_many", "queue_many_pending",
      "barrier_private_array_512_words_largest_group",
      // The simulator makes too small a local argument, and then reports the accesses to it.
      "barrier_excess_local_memory_past_32_bits",
      // The simulator's own errors on these look like its reports.
      "generated_found",
      // The simulator never runs a late callback.
      "'event_callback_on_*_late'",
      // It takes the last element of a sub-buffer for part of the mapped sibling that starts right after it.
      "pipeline_slices_mapped", "queue_generated_8"};
  EXPECT_THAT(reports("--exclude " + join(left_out, " --exclude ")), ::testing::IsEmpty());
}

TEST_F(OclgrindFull, FindsNothingInTheHaloLoad) {
  EXPECT_THAT(reports("'async_halo_tile_*_x3'"), ::testing::IsEmpty());
}

TEST_F(OclgrindFull, FindsNothingInAThousandGeneratedKernels) {
  EXPECT_THAT(reports("barrier_generated --tier deep"), ::testing::IsEmpty());
  EXPECT_THAT(reports("generated_kernel --tier deep --build-options=-cl-opt-disable"), ::testing::IsEmpty());
}

}  // namespace
}  // namespace clvet::internal
