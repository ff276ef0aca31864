// The image suite's reproducers work, and the formats that only the layer supplies pass their tests.

#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

class Images : public CommandTest {
 protected:
  void SetUp() override {
    if (!is_installed("intel")) GTEST_SKIP() << "needs intel";
  }
};

TEST_F(Images, ReproducersTellTheFaultyDriverFromTheSound) {
  for (const auto& [name, fault] : {std::pair{"image_read_only_2d_rg_unorm16", "unorm16_reads_are_3_ulp_off"},
                                    {"image_precision_write_rounding_half_2d", "half_writes_round_ties_away"},
                                    {"image_from_buffer_shares_2d_image_map", "image_on_buffer_is_a_copy"},
                                    {"image_formats_read_write_2d", "red_half_is_not_listed_in_place"},
                                    {"sampler_info_empty_list", "sampler_defaults_to_clamp_to_edge"}}) {
    ASSERT_EQ(run(name, fault, "intel").exit_code, 1) << name;
    const Finished faulty = replay(name, fault);
    EXPECT_EQ(faulty.exit_code, 1) << name;
    EXPECT_THAT(faulty.output, HasSubstr("expected")) << name;
    const Finished sound = replay(name);
    EXPECT_EQ(sound.exit_code, 0) << name << sound.output;
  }
}

TEST_F(Images, WorkerIsReplacedAfterWrongData) {
  // Known failures are not run again, so no other worker is started for them.
  save("known.txt", "image_read_only_*,Fail\n");
  const auto workers_with = [&](const std::string& behaviours) {
    shell("rm -f ledger");
    run("image_read_only_2d_r_unorm16 image_read_only_2d_rg_unorm16 --jobs 1 --baseline known.txt", behaviours,
        "intel");
    return std::stoi(shell("grep context ledger | cut -d ' ' -f 1 | sort -u | wc -l").output);
  };
  EXPECT_EQ(workers_with("ledger=ledger"), 1);
  EXPECT_EQ(workers_with("unorm16_reads_are_3_ulp_off;ledger=ledger"), 2);
}

TEST_F(Images, SuppliedFormatsPass) {
  for (const auto& [name, behaviour] : {std::pair{"image_srgb_write_in_place_srgba_2d", "supply_srgb_writes"},
                                        {"image_precision_write_rounding_1010102_2d", "supply_101010_2"}}) {
    const Recorded outcome = run(name, behaviour, "intel");
    EXPECT_EQ(outcome.results.at(name).status, Status::pass) << outcome.output;
  }
}

}  // namespace
}  // namespace clvet::internal
