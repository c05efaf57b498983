#include "core/kernels/kernels.h"

#include <stdexcept>

#include "core/base/testing.h"
#include "core/kernels/hamming.h"
#include "core/kernels/testing.h"

namespace boltzlab {
namespace {

TEST(Kernels, BestIsTheWidestVectorTarget) {
  EXPECT_EQ(Kernels::Best().name(), Kernels::AllVector().front().name());
  EXPECT_FALSE(Kernels::Best().is_reference());
  EXPECT_EQ(Kernels::Reference().name(), "reference");
  EXPECT_NE(Kernels::Reference().family(), Kernels::Best().family());
}

TEST(Kernels, Avx2SharesAFamilyWithWiderTargets) {
  const std::optional<Kernels> avx2 = Kernels::Avx2();
  if (!avx2) GTEST_SKIP() << "this CPU has no AVX2";
  EXPECT_EQ(avx2.value_or(Kernels::Reference()).family(), Kernels::Best().family());
}

TEST(Kernels, ForEachVisitsEveryIndexOnceAndPassesOnErrors) {
  for (const Kernels& kernels : {Kernels::Best(), Kernels::Best().Serial()}) {
    std::vector<int> visits(1000);
    kernels.ForEach(visits.size(), [&](size_t i) { ++visits[i]; });
    EXPECT_THAT(visits, testing::Each(1));
    EXPECT_EQ(ErrorOf([&] { kernels.ForEach(4, [](size_t) { throw std::runtime_error("no"); }); }),
              "no");
  }
}

TEST(Kernels, TimeAndWorkGoToTheKernelThatRan) {
  KernelClock clock{};
  const TestBits rows(500, 100, 0.5);
  NearestHamming(Kernels::Best().Timed(&clock), rows.view(), rows.view());
  for (size_t k = 0; k < clock.size(); ++k) {
    const bool ran = k == static_cast<size_t>(Kernel::kHamming);
    EXPECT_EQ(clock[k].nanoseconds > 0, ran) << kKernelNames[k];
    EXPECT_EQ(clock[k].calls, ran ? 1 : 0) << kKernelNames[k];
    EXPECT_EQ(clock[k].work, ran ? 500 * 500 * 100 : 0) << kKernelNames[k];
  }
}

}  // namespace
}  // namespace boltzlab
