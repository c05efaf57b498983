#include "core/kernels/machine_limits.h"

#include <sys/resource.h>

#include <cmath>

#include "core/base/file.h"
#include "core/base/testing.h"

namespace boltzlab {
namespace {

ControlGroupLimits LimitsOfTree(const FileSet& files) {
  const ScratchFolder root;
  for (const auto& [name, content] : files) {
    MakeFolder((root / name).parent_path());
    WriteFile(root / name, content);
  }
  return ReadControlGroupLimits(root.path());
}

constexpr char kUnifiedMount[] =
    "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
    "30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";

TEST(ControlGroups, Version2InAContainer) {
  const ControlGroupLimits limits = LimitsOfTree({{"proc/self/mountinfo", kUnifiedMount},
                                                  {"proc/self/cgroup", "0::/\n"},
                                                  {"sys/fs/cgroup/cpu.max", "150000 100000\n"},
                                                  {"sys/fs/cgroup/memory.max", "max\n"}});
  EXPECT_EQ(limits.cores, 1.5);
  EXPECT_TRUE(std::isinf(limits.memory_bytes));
}

TEST(ControlGroups, NestedVersion2TakesTheTightestAncestorAndNoSibling) {
  const ControlGroupLimits limits =
      LimitsOfTree({{"proc/self/mountinfo", kUnifiedMount},
                    {"proc/self/cgroup", "0::/batch/job:7/step\n"},
                    {"sys/fs/cgroup/batch/cpu.max", "800000 100000\n"},
                    {"sys/fs/cgroup/batch/memory.max", "4000\n"},
                    {"sys/fs/cgroup/batch/job:7/cpu.max", "300000 100000\n"},
                    {"sys/fs/cgroup/batch/job:7/step/cpu.max", "max 100000\n"},
                    {"sys/fs/cgroup/batch/job:7/step/memory.max", "9000\n"},
                    {"sys/fs/cgroup/batch/job:8/cpu.max", "100000 100000\n"}});
  EXPECT_EQ(limits.cores, 3);
  EXPECT_EQ(limits.memory_bytes, 4000);
}

TEST(ControlGroups, Version1HasAHierarchyForEachController) {
  const ControlGroupLimits limits = LimitsOfTree(
      {{"proc/self/mountinfo",
        "31 30 0:27 /docker/a /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct\n"
        "32 30 0:28 / /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n"},
       {"proc/self/cgroup", "5:cpuset:/\n4:memory:/job\n3:cpu,cpuacct:/docker/a/b\n0::/\n"},
       {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n"},
       {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"},
       {"sys/fs/cgroup/cpu,cpuacct/b/cpu.cfs_quota_us", "100000\n"},
       {"sys/fs/cgroup/cpu,cpuacct/b/cpu.cfs_period_us", "50000\n"},
       {"sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"},
       {"sys/fs/cgroup/memory/job/memory.limit_in_bytes", "5000\n"}});
  EXPECT_EQ(limits.cores, 2);
  EXPECT_EQ(limits.memory_bytes, 5000);
}

TEST(ControlGroups, ASystemWithoutThemHasNoLimit) {
  EXPECT_TRUE(std::isinf(LimitsOfTree({}).cores));
  EXPECT_GE(UsableCores(), 1);
}

TEST(UsableMemory, FollowsTheLimitOnAddressSpace) {
  const double before = UsableMemoryBytes();
  rlimit old{};
  ASSERT_EQ(getrlimit(RLIMIT_AS, &old), 0);
  const rlimit half{static_cast<rlim_t>(before / 2), old.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_AS, &half), 0);
  const double after = UsableMemoryBytes();
  setrlimit(RLIMIT_AS, &old);
  EXPECT_EQ(after, static_cast<double>(half.rlim_cur));
  EXPECT_GT(before, 1e8);
}

}  // namespace
}  // namespace boltzlab
