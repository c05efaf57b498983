#include "core/kernels/peak_rate.h"

#include <cmath>

#include "core/base/testing.h"

namespace boltzlab {
namespace {

TEST(PeakRate, IsMeasuredForEveryUnitEvenWithTheReferenceKernels) {
  for (const Kernels& kernels : {Kernels::Best(), Kernels::Reference()}) {
    for (const Kernel kernel : {Kernel::kGibbs, Kernel::kHamming}) {
      const double rate = MeasurePeakRate(kernels, UnitOf(kernel));
      EXPECT_TRUE(std::isfinite(rate) && rate > 0) << rate;
    }
  }
  EXPECT_EQ(NameOf(UnitOf(Kernel::kHamming)), "counted bits");
  EXPECT_EQ(NameOf(UnitOf(Kernel::kGibbs)), "multiply-adds");
}

}  // namespace
}  // namespace boltzlab
