#include "core/kernels/lane_likelihood.h"

#include "core/base/testing.h"
#include "core/kernels/testing.h"

namespace boltzlab {
namespace {

TEST(EvaluateLanes, EveryTargetAgreesWithTheReferenceKernel) {
  for (const auto& [layout, observed] :
       {std::pair(SmallLayout{4, 0}, 2), {{5, 3}, 5}, {{7, 20}, 5}}) {
    LikelihoodLanes lanes(layout, observed);
    Rng rng(1);
    for (size_t lane = 0; lane < kLikelihoodLanes; ++lane) {
      for (LaneNumbers& parameter : lanes.parameters) parameter[lane] = 0.05 * lane * rng.Normal();
      for (int row = 0; row < 32; ++row) lanes.data[rng() % lanes.data.size()][lane] += 1.0F / 32;
    }
    CompareWithReference(
        [&](const Kernels& kernels) {
          EvaluateLanes(kernels, lanes);
          std::vector<double> all(lanes.loss.begin(), lanes.loss.end());
          for (const LaneNumbers& slope : lanes.gradient)
            all.insert(all.end(), slope.begin(), slope.end());
          return all;
        },
        [](const auto& ours, const auto& reference) {
          EXPECT_THAT(ours, AllNear(reference, 5e-5));
        });
  }
}

}  // namespace
}  // namespace boltzlab
