#include "core/kernels/hidden_sums.h"

#include <cmath>

#include "core/base/testing.h"
#include "core/kernels/testing.h"

namespace boltzlab {
namespace {

TEST(HiddenSums, FollowTheTwin) {
  for (const size_t n : {1, 2, 3, 4, 9}) {
    SCOPED_TRACE(n);
    std::vector<double> factors = RandomNormals<double>(3 * (n + 1), 1, Rng(1));
    for (double& factor : factors) factor = std::exp(factor);
    const std::vector<double> mass = RandomNormals<double>(size_t{1} << n, 1, Rng(2));
    CompareWithTwin(
        [&](const Kernels& kernels) {
          std::vector<double> weights(mass.size(), 0.5);
          SumOutUnits(kernels, factors, weights);
          std::vector<double> sums(factors.size());
          OffMoments(kernels, factors, mass, sums);
          sums.push_back(SumOfLogs(kernels, mass, weights));
          return sums;
        },
        [](const auto& sums, const auto& twin) { EXPECT_THAT(sums, AllNear(twin, 1e-10)); });
  }
}

}  // namespace
}  // namespace boltzlab
