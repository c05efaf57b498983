#include "core/geometry/coordinates.h"

#include <bit>
#include <cmath>

#include "core/base/random.h"
#include "core/base/testing.h"

namespace boltzlab {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Coordinates, EtaAndThetaMatchTheirDefinitionsAndInvert) {
  Rng rng(0);
  for (const Kernels& kernels : {Kernels::Best(), Kernels::Reference()}) {
    for (size_t n = 1; n <= 6; ++n) {
      const StateTable p = JeffreysDistribution(size_t{1} << n, rng);
      StateTable eta(p.size());
      StateTable theta(p.size());
      for (uint32_t set = 0; set < p.size(); ++set) {
        for (uint32_t state = 0; state < p.size(); ++state) {
          const int sign = std::popcount(set ^ state) % 2 == 0 ? 1 : -1;
          if ((state & set) == set) eta[set] += p[state];
          if ((state & set) == state) theta[set] += sign * std::log(p[state]);
        }
      }
      EXPECT_THAT(EtaFromP(kernels, p), AllNear(eta, 1e-14));
      EXPECT_THAT(ThetaFromP(kernels, p), AllNear(theta, 1e-11));
      EXPECT_THAT(PFromEta(kernels, eta), AllNear(p, 1e-13));
      theta[0] = 5;
      EXPECT_THAT(PFromTheta(kernels, theta), AllNear(p, 1e-11));
    }
  }
}

TEST(Coordinates, MixedOnesInvertAtEveryOrder) {
  const Kernels kernels = Kernels::Best();
  Rng rng(0);
  for (int trial = 0; trial < 5; ++trial) {
    for (size_t n = 1; n <= 5; ++n) {
      const StateTable p = JeffreysDistribution(size_t{1} << n, rng);
      for (size_t order = 0; order <= n; ++order) {
        EXPECT_THAT(PFromMixed(kernels, MixedFromP(kernels, p, order), order), AllNear(p, 1e-9))
            << n << " variables, order " << order;
      }
    }
  }
}

TEST(Coordinates, MixedOnesOfTwoVariablesAreTheMarginalsAndTheLogOddsRatio) {
  EXPECT_THAT(MixedFromP(Kernels::Best(), {0.4, 0.2, 0.1, 0.3}, 1),
              AllNear(std::vector{1.0, 0.5, 0.4, std::log(6)}, 1e-14));
}

TEST(PFromMixed, FindsTheTailoredDistribution) {
  const Kernels kernels = Kernels::Best();
  Rng rng(0);
  const StateTable p = JeffreysDistribution(32, rng);
  for (size_t order = 1; order <= 5; ++order) {
    StateTable expected = EtaFromP(kernels, p);
    for (const uint32_t set : Subsets(5, order + 1, 5)) expected[set] = 0;
    EXPECT_THAT(MixedFromP(kernels, PFromMixed(kernels, expected, order), order),
                AllNear(expected, 1e-9));
  }
  EXPECT_THAT(PFromMixed(kernels, {1, 0.5, 0.4, 0}, 1),
              AllNear(std::vector{0.3, 0.3, 0.2, 0.2}, 1e-12));
}

TEST(Coordinates, ListSubsetsBySizeAndCountStates) {
  EXPECT_THAT(Subsets(3, 1, 9), ElementsAre(1, 2, 4, 3, 5, 6, 7));
  EXPECT_THAT(EmpiricalDistribution(std::vector<uint32_t>{3, 0, 3, 1}, 2),
              ElementsAre(0.25, 0.25, 0, 0.5));
}

TEST(Coordinates, RefuseWhatHasNone) {
  const Kernels kernels = Kernels::Best();
  EXPECT_THAT(ErrorOf([&] { ThetaFromP(kernels, {1, 0}); }), HasSubstr("p[1] is 0"));
  EXPECT_THAT(ErrorOf([&] { PFromMixed(kernels, {1, 1.5, 0.5, 0}, 1); }),
              HasSubstr("no positive distribution"));
  EXPECT_THAT(ErrorOf([] { VariablesOf(StateTable(3)); }), HasSubstr("3 entries"));
  EXPECT_THAT(ErrorOf([] { MakeStateTable(40); }), HasSubstr("8 TiB"));
}

}  // namespace
}  // namespace boltzlab
