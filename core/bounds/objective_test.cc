#include "core/bounds/objective.h"

#include <algorithm>
#include <cmath>

#include "core/base/math.h"
#include "core/base/random.h"
#include "core/base/testing.h"

namespace boltzlab {
namespace {

using enum FunctionClass;

double ValueAt(FunctionClass function, const RbmVector& rbm, uint32_t state) {
  const SignedSample sample(BitMatrix::FromStates({&state, 1}, rbm.k), std::vector{1.0});
  RbmVector gradient(rbm.k, rbm.m);
  return SignedObjective(Kernels::Best(), function, sample, rbm.m)(rbm, gradient);
}

// Reference values from an independent NumPy implementation.
TEST(SignedObjective, MatchesTheReferenceValuesAtAPoint) {
  struct Case {
    FunctionClass function;
    std::vector<double> values;
    std::vector<double> by_weight;
  };
  RbmVector rbm(2, 2);
  rbm.values = {0.2, -0.4, 0.1, -0.2, 0.5, -0.25, -0.3, 0.6};
  const std::vector<uint32_t> rows = {1, 2, 3};
  const SignedSample sample(BitMatrix::FromStates(rows, 2), std::vector{1.0, -1.0, 1.0});
  for (const auto& [function, values, by_weight] :
       {Case{kFreeEnergy,
             {1.711564935, 1.133972300, 1.427778815},
             {0.410757962, 0.041349141, 0.300839952, -0.024569491}},
        Case{kLogLikelihood,
             {-1.100470765, -1.678063400, -1.384256884},
             {0.290167073, -0.036428079, 0.215131385, -0.105672348}},
        Case{kMeanFieldCd,
             {-0.009659204, 0.070900580, 0.139196567},
             {0.286341837, -0.061428402, 0.225801714, -0.119251055}}}) {
    SCOPED_TRACE(NameOf(function));
    for (size_t r = 0; r < 3; ++r) EXPECT_NEAR(ValueAt(function, rbm, rows[r]), values[r], 1e-9);
    for (const Kernels& kernels : {Kernels::Best(), Kernels::Reference()}) {
      RbmVector gradient(2, 2);
      EXPECT_NEAR(SignedObjective(kernels, function, sample, 2)(rbm, gradient),
                  (values[0] - values[1] + values[2]) / 3, 1e-9);
      EXPECT_THAT(std::vector(gradient.values.begin() + 4, gradient.values.end()),
                  AllNear(by_weight, 1e-9));
    }
  }
  EXPECT_NEAR(ValueAt(kFreeEnergy, rbm, 0) - ValueAt(kLogLikelihood, rbm, 0), 2.812035700, 1e-9);
}

TEST(SignedObjective, MergesRowsWithoutChangingTheSumAndHasItsGradient) {
  Rng rng(0);
  for (int trial = 0; trial < 8; ++trial) {
    const size_t k = 1 + rng.Below(5);
    RbmVector rbm(k, 1 + rng.Below(4));
    for (double& value : rbm.values) value = rng.Normal();
    const BitMatrix data = BitMatrix::Random(21, k, 0.5, rng);
    std::vector<double> signs(data.rows());
    for (double& sign : signs) sign = rng.Below(2) == 0 ? 1 : -1;
    const SignedSample sample(data, signs);
    const SignedSample negated = sample.Negated();
    for (const FunctionClass function : {kLinear, kFreeEnergy, kLogLikelihood, kMeanFieldCd}) {
      double expected = 0;
      for (size_t r = 0; r < 21; ++r)
        expected += signs[r] * ValueAt(function, rbm, data.States()[r]) / 21;
      SignedObjective objective(Kernels::Best(), function, sample, rbm.m);
      RbmVector gradient = rbm;
      RbmVector unused = rbm;
      EXPECT_NEAR(objective(rbm, gradient), expected, 1e-12);
      EXPECT_NEAR(SignedObjective(Kernels::Best(), function, negated, rbm.m)(rbm, unused),
                  -expected, 1e-12);
      for (size_t i = 0; i < rbm.values.size(); ++i) {
        RbmVector up = rbm;
        RbmVector down = rbm;
        up.values[i] += 1e-5;
        down.values[i] -= 1e-5;
        EXPECT_NEAR(gradient.values[i], (objective(up, unused) - objective(down, unused)) / 2e-5,
                    1e-8);
      }
    }
  }
}

TEST(SignedObjective, TheLikelihoodsOfAllStatesSumToOne) {
  Rng rng(0);
  RbmVector rbm(4, 5);
  for (double& value : rbm.values) value = 2 * rng.Normal();
  double total = 0;
  for (uint32_t state = 0; state < 16; ++state)
    total += std::exp(ValueAt(kLogLikelihood, rbm, state));
  EXPECT_NEAR(total, 1, 1e-12);
}

TEST(SignedObjective, ASingleUnitMatchesItsClosedForms) {
  RbmVector rbm(1, 1);
  EXPECT_NEAR(ValueAt(kFreeEnergy, rbm, 1) - ValueAt(kLogLikelihood, rbm, 1), 1.386294, 1e-6);
  // The paper's eq. 48, with the sign of its eq. 45 corrected and as printed.
  for (const auto& [weight, surrogate] : {std::pair(1.0, 1.086576), {-1.0, 0.499837}}) {
    rbm.w(0)[0] = weight;
    EXPECT_NEAR(Softplus(weight) - ValueAt(kMeanFieldCd, rbm, 1), surrogate, 1e-6);
  }
  RbmVector two_hidden(1, 2);
  two_hidden.b()[0] = 1;
  EXPECT_NEAR(ValueAt(kFreeEnergy, two_hidden, 1), 2.386294, 1e-6);
}

}  // namespace
}  // namespace boltzlab
