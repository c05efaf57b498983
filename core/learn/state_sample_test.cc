#include "core/learn/state_sample.h"

#include "core/base/testing.h"
#include "core/model/testing.h"

namespace boltzlab {
namespace {

TEST(StateSampleTest, GivesThePlainSumsAtAnyNumberOfStates) {
  Rng rng(0);
  const BoltzmannMachine machine = Randomized({67, 0, AllEdges(67)}, 1, Rng(1));
  for (const size_t count : {1, 63, 64, 4200}) {
    const BitMatrix states = BitMatrix::Random(count, 67, 0.3, rng);
    const std::vector<double> weights = JeffreysDistribution(count, rng);
    std::vector<double> exponents(count);
    std::vector<double> sums(machine.parameters().size());
    std::vector<double> means(sums.size());
    for (size_t r = 0; r < count; ++r) {
      for (uint32_t k = 0; k < sums.size(); ++k) {
        const auto [a, b] = k < 67 ? Edge{k, k} : machine.edges()[k - 67];
        if (!states.Get(r, a) || !states.Get(r, b)) continue;
        exponents[r] += machine.parameters()[k];
        sums[k] += weights[r];
        means[k] += 1 / static_cast<double>(count);
      }
    }
    const StateSample sample(states, machine.edges());
    EXPECT_THAT(sample.Exponents(Kernels::Best(), machine.parameters()), AllNear(exponents, 1e-4));
    EXPECT_THAT(sample.Means(Kernels::Reference(), weights), AllNear(sums, 1e-12));
    EXPECT_THAT(sample.Means(Kernels::Best(), weights), AllNear(sums, 2e-7));
    EXPECT_THAT(sample.Means(Kernels::Best()), AllNear(means, 1e-12));
  }
}

}  // namespace
}  // namespace boltzlab
