#include "harness/app/jobs.hpp"
#include "selftest/system/command.hpp"

namespace clvet::internal {
namespace {

using Resources = CommandTest;

TEST_F(Resources, AreCutByAnyControlGroupAboveTheProcess) {
  const os::Resources machine = os::resources(path("none"));
  save("v2/proc/self/cgroup", "0::/pod/job\n");
  save("v2/sys/fs/cgroup/pod/job/cpu.max", "max 100000\n");
  save("v2/sys/fs/cgroup/pod/job/memory.max", "max\n");
  EXPECT_EQ(os::resources(path("v2")).processors, machine.processors);
  EXPECT_EQ(os::resources(path("v2")).memory_bytes, machine.memory_bytes);
  save("v2/sys/fs/cgroup/pod/cpu.max", "50000 100000\n");
  save("v2/sys/fs/cgroup/memory.max", "4096\n");
  save("v1/proc/self/cgroup", "4:memory:/docker/a\n2:cpu,cpuacct:/docker/a\n");
  save("v1/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "100000\n");
  save("v1/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  save("v1/sys/fs/cgroup/memory/memory.limit_in_bytes", "4096\n");
  for (const char* root : {"v1", "v2"}) {
    EXPECT_EQ(os::resources(path(root)).processors, 1) << root;
    EXPECT_EQ(os::resources(path(root)).memory_bytes, 4096) << root;
  }
}

TEST_F(Resources, DecideTheDefaultJobs) {
  constexpr uint64_t gibibyte = uint64_t{1} << 30;
  EXPECT_EQ(default_jobs({64, 256 * gibibyte}), 8);
  EXPECT_EQ(default_jobs({3, 256 * gibibyte}), 3);
  EXPECT_EQ(default_jobs({64, 2 * gibibyte}), 2);
  EXPECT_EQ(default_jobs({64, gibibyte / 2}), 1);
}

}  // namespace
}  // namespace clvet::internal
