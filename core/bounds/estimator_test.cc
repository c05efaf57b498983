#include "core/bounds/estimator.h"

#include <algorithm>
#include <cmath>

#include "core/base/math.h"
#include "core/base/statistics.h"
#include "core/base/testing.h"
#include "core/bounds/testing.h"

namespace boltzlab {
namespace {

using enum FunctionClass;

// Bit u of a state is column u.
BitMatrix Rows(size_t columns, const std::vector<uint32_t>& states) {
  return BitMatrix::FromStates(states, columns);
}

double Complexity(FunctionClass function, const RbmFamily& family, const BitMatrix& data,
                  const SearchOptions& options = {}) {
  Rng rng(0);
  return MeanOverAllSigns(data, [&](const SignedSample& sample) {
    return Supremum(Kernels::Best(), function, family, sample, options, Rng(rng()));
  });
}

// The mean of the largest J over every combination of the vertices of b, each c_j and each w_j.
double OnVertices(FunctionClass function, const RbmFamily& family, const BitMatrix& data) {
  return MeanOverAllSigns(data, [&](const SignedSample& sample) {
    SignedObjective objective(Kernels::Best(), function, sample, family.m);
    RbmVector gradient(family.k, family.m);
    double best = -HUGE_VAL;
    for (size_t combination = 0;; ++combination) {
      RbmVector point(family.k, family.m);
      size_t digits = combination;
      const auto place = [&](std::span<double> ball, double radius) {
        if (radius == 0) return;
        ball[digits / 2 % ball.size()] = digits % 2 == 0 ? radius : -radius;
        digits /= 2 * ball.size();
      };
      place(point.b(), family.B);
      for (size_t j = 0; j < family.m; ++j) {
        place(point.c().subspan(j, 1), family.C);
        place(point.w(j), family.W);
      }
      if (digits > 0) return best;
      best = std::max(best, objective(point, gradient));
    }
  });
}

TEST(ProjectOntoL1Ball, MatchesTheThresholdThatSortingFinds) {
  std::vector<double> example = {0.9, -0.6, 0.1};
  ProjectOntoL1Ball(example, 1);
  EXPECT_THAT(example, AllNear(std::vector{0.65, -0.35, 0.0}, 1e-15));
  Rng rng(0);
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<double> v(1 + rng.Below(20));
    for (double& value : v) value = std::round(4 * rng.Normal()) / 4;  // With ties and zeros.
    const auto radius = static_cast<double>(rng.Below(6));
    std::vector<double> sizes;
    for (const double value : v) sizes.push_back(std::abs(value));
    std::ranges::sort(sizes, std::greater());
    double threshold = 0;
    double sum = 0;
    double count = 0;
    for (const double size : sizes)
      threshold = std::max(threshold, ((sum += size) - radius) / ++count);
    std::vector<double> expected = v;
    for (double& value : expected) value -= std::clamp(value, -threshold, threshold);
    ProjectOntoL1Ball(v, radius);
    EXPECT_THAT(v, AllNear(expected, 1e-13));
  }
}

struct Values {
  double vertex;
  double supremum;
  double bound;
};

// Reference values from an independent NumPy implementation.
TEST(Estimator, MatchesTheReferenceValuesOfTwoSmallSamples) {
  const BitMatrix three = Rows(2, {0b01, 0b10, 0b11});
  const BitMatrix six = Rows(3, {0b001, 0b010, 0b011, 0b110, 0b111, 0b000});
  const auto quantities = [](const BitMatrix& data) {
    const auto [e, M, L] = ExactQuantities(data);
    return std::vector{L, M, e};
  };
  EXPECT_THAT(quantities(three), AllNear(std::vector{1 / 2., 2 / 3., 1 / 2.}, 1e-14));
  EXPECT_THAT(quantities(six), AllNear(std::vector{3 / 8., 9 / 16., 5 / 16.}, 1e-14));

  const auto expect = [&](FunctionClass function, RbmFamily family, Values first, Values second) {
    for (const auto& [data, values] : {std::pair(three, first), {six, second}}) {
      family.k = data.columns();
      SCOPED_TRACE(values.supremum);
      EXPECT_NEAR(OnVertices(function, family, data), values.vertex, 1e-8);
      EXPECT_NEAR(Complexity(function, family, data, {.starts = 12, .steps = 200}), values.supremum,
                  1e-5);
      EXPECT_NEAR(ProvedBound(function, family, ExactQuantities(data)), values.bound, 1e-6);
    }
  };
  expect(kFreeEnergy, {.m = 1, .W = 1}, {0.25, 0.257432059, 0.365529},
         {0.1875, 0.187943604, 0.274147});
  expect(kFreeEnergy, {.m = 1, .W = 4, .C = 1}, {1.326354666, 1.440478821, 2.483268},
         {0.985944932, 1.035692589, 1.800369});
  expect(kFreeEnergy, {.m = 2, .B = 1, .W = 1, .C = 1}, {1.5, 1.514260540, 2.261594},
         {1.103242142, 1.103776038, 1.586096});
  expect(kLogLikelihood, {.m = 1, .W = 4}, {0.712299043, 0.762195266, 2.414584},
         {0.671142377, 0.721661920, 1.800782});
  expect(kLogLikelihood, {.m = 2, .B = 1, .W = 1, .C = 1}, {0.838995158, 0.840958324, 1.588860},
         {0.707784591, 0.709978465, 1.211788});
  expect(kMeanFieldCd, {.m = 1, .W = 1}, {0.147478387, 0.153104326, 0.616831},
         {0.135602747, 0.137869485, 0.434066});
  expect(kMeanFieldCd, {.m = 2, .W = 1}, {0.293029514, 0.297888894, 1.370735},
         {0.272444058, 0.274759416, 0.959514});
  expect(kMeanFieldCd, {.m = 2, .W = 4}, {1.642890435, 1.784015054, 17.676248},
         {1.375589500, 1.511382837, 12.520676});
}

TEST(Estimator, RespectsTheProvedBoundsOnRandomProblems) {
  Rng rng(0);
  for (int trial = 0; trial < 60; ++trial) {
    const RbmFamily family{1 + rng.Below(4), 1 + rng.Below(3), 4 * Square(rng.Uniform()),
                           10 * Square(rng.Uniform()), 10 * Square(rng.Uniform())};
    const BitMatrix data = BitMatrix::Random(1 + rng.Below(4), family.k, rng.Uniform(), rng);
    const SampleQuantities sample = ExactQuantities(data);
    for (const FunctionClass function : {kFreeEnergy, kLogLikelihood, kMeanFieldCd}) {
      EXPECT_LE(Complexity(function, family, data), ProvedBound(function, family, sample) + 1e-12);
    }
    EXPECT_GE(Complexity(kFreeEnergy, family, data), FreeEnergyLowerBound(family, sample) - 1e-12);
    EXPECT_NEAR(Complexity(kLinear, family, data), ProvedBound(kLinear, family, sample), 1e-12);
    EXPECT_NEAR(OnVertices(kLinear, {family.k, 1, family.B, 0, family.C}, data),
                ProvedBound(kLinear, family, sample), 1e-12);
  }
}

TEST(Estimator, WithFreeHiddenBiasesTheLogLikelihoodIsWithinAFactorOfItsBound) {
  Rng rng(0);
  double nearest = HUGE_VAL;
  for (int trial = 0; trial < 40; ++trial) {
    const RbmFamily family{1 + rng.Below(4), 1 + rng.Below(3), 3 * rng.Uniform(), 3 * rng.Uniform(),
                           40};
    const BitMatrix data = BitMatrix::Random(1 + rng.Below(4), family.k, rng.Uniform(), rng);
    const SampleQuantities sample = ExactQuantities(data);
    const double least = LeastComplexity(family, sample.M);
    nearest = std::min(nearest, Complexity(kLogLikelihood, family, data) / least);
    EXPECT_LE(ProvedBound(kLogLikelihood, family, sample), 2.25 * least);
  }
  EXPECT_TRUE(nearest > 1 - 1e-6 && nearest < 1.05) << nearest;
}

// The reference means are over 300 pairs, each with 50 fresh rows of 10 fair bits.
TEST(PairedSupremum, MatchesTheReferenceMeans) {
  const auto expect = [](FunctionClass function, const RbmFamily& family, double mean, double se) {
    std::vector<double> values;
    for (uint64_t pair = 0; pair < 50; ++pair) {
      Rng rng = Rng(0).Fork(pair);
      const BitMatrix data = BitMatrix::Random(50, 10, 0.5, rng);
      values.push_back(PairedSupremum(Kernels::Best(), function, family, data, {}, rng));
    }
    const Moments ours = MomentsOf(values);
    EXPECT_NEAR(ours.mean, mean, 4 * std::hypot(se, ours.se())) << NameOf(function);
    // Without the pairing, the spread would be several times as large.
    EXPECT_LT(ours.sd, 1.5 * se * std::sqrt(300)) << NameOf(function);
  };
  expect(kLinear, {10, 4, 1, 1, 0}, 0.1660, 0.0030);
  expect(kFreeEnergy, {10, 4, 1, 1, 0}, 0.5082, 0.0087);
  expect(kFreeEnergy, {10, 4, 1, 1, 1}, 0.7441, 0.0158);
  expect(kLogLikelihood, {10, 4, 1, 1, 0}, 0.4248, 0.0059);
  expect(kLogLikelihood, {10, 4, 1, 1, 1}, 0.5326, 0.0074);
  expect(kFreeEnergy, {10, 4, 0, 1, 0}, 0.3422, 0.0057);
  expect(kLogLikelihood, {10, 4, 0, 1, 0}, 0.2893, 0.0040);
  expect(kMeanFieldCd, {10, 4, 0, 1, 0}, 0.2788, 0.0038);
  expect(kFreeEnergy, {10, 4, 0, 4, 0}, 1.6173, 0.0224);
  expect(kLogLikelihood, {10, 4, 0, 4, 0}, 1.5384, 0.0204);
  expect(kMeanFieldCd, {10, 4, 0, 4, 0}, 1.5421, 0.0202);
}

// The examples of docs/rademacher.md.

TEST(Audit, LemmaOneFailsInOneDimension) {
  EXPECT_EQ(Complexity(kLinear, {.B = 1}, Rows(1, {1})), 1);
  EXPECT_EQ(PrintedBound(kLinear, {.B = 1}, 1, 1), 0);
}

// The largest ratio to Lemma 1 over the samples that extend `states` in rising order.
double WorstRatio(size_t d, size_t most_rows, std::vector<uint32_t>& states) {
  double worst = 0;
  if (!states.empty()) {
    const RbmFamily family{.k = d, .B = 1};
    worst = Complexity(kLinear, family, Rows(d, states)) /
            PrintedBound(kLinear, family, states.size(), 1);
  }
  // A row of zeros only lowers the ratio.
  for (uint32_t next = states.empty() ? 1 : states.back();
       next < 1U << d && states.size() < most_rows; ++next) {
    states.push_back(next);
    worst = std::max(worst, WorstRatio(d, most_rows, states));
    states.pop_back();
  }
  return worst;
}

TEST(Audit, LemmaOneHoldsOnEverySmallSampleFromTwoDimensionsUp) {
  std::vector<uint32_t> states;
  EXPECT_NEAR(WorstRatio(2, 7, states), 0.901, 5e-4);
  EXPECT_NEAR(WorstRatio(3, 5, states), 0.779, 5e-4);
  EXPECT_NEAR(WorstRatio(4, 4, states), 0.780, 5e-4);
}

TEST(Audit, AHiddenBiasAddsComplexityThatTheBoundsOmit) {
  EXPECT_EQ(Complexity(kLinear, {.k = 3, .B = 1, .C = 7}, Rows(3, {0})), 7);
  const RbmFamily family{2, 1, 1, 1, 5};
  EXPECT_NEAR(Complexity(kFreeEnergy, family, Rows(2, {0})), 2.5, 1e-9);
  EXPECT_NEAR(PrintedBound(kFreeEnergy, family, 1, 1), 2.354820, 1e-6);
}

TEST(Audit, ThePartitionFunctionAddsComplexity) {
  EXPECT_NEAR(Complexity(kFreeEnergy, {.B = 1}, Rows(1, {0})), 0, 1e-12);
  EXPECT_NEAR(Complexity(kLogLikelihood, {.B = 1}, Rows(1, {0})), 0.5, 1e-9);
}

TEST(Audit, TheCorrectedBoundImpliesTheoremOneFromFourVisibleUnits) {
  for (const size_t k : {4, 5, 64}) {
    for (const RbmFamily& family :
         {RbmFamily{k, 1, 0, 1000, 0}, {k, 1, 9, 0, 0}, {k, 5, 1, 2, 0}}) {
      EXPECT_LE(ProvedBound(kLogLikelihood, family, DataFreeQuantities(k, 9)),
                PrintedBound(kLogLikelihood, family, 9, 1));
    }
  }
}

TEST(Audit, TheCorrectedBoundImpliesTheoremOneForTwoAndThreeVisibleUnits) {
  const auto f = [](size_t a) { return static_cast<double>(a) * MeanAbsoluteSign(a); };
  // Two of these five rows have equal cells.
  EXPECT_NEAR(5 * ExactQuantities(Rows(2, {0, 3, 1, 2, 2})).M, f(2) + f(3), 1e-14);
  for (size_t n = 1; n <= 100; ++n) {
    const auto rows = static_cast<double>(n);
    const auto expect_implied = [&](size_t k, double largest_m) {
      EXPECT_LE(largest_m / 2 + 5 * MeanAbsoluteSign(n) / 8,
                PrintedBound(kLogLikelihood, {k, 1, 1, 0, 0}, n, 1))
          << n;
    };
    EXPECT_LE(Square(f(n)), (2 * rows + 1) / 3);
    for (size_t a = 0; a <= n; ++a) expect_implied(2, (f(a) + f(n - a)) / rows);
    expect_implied(3, std::min(1.0, std::sqrt(3 / rows)));
  }
}

TEST(Audit, CorollaryOneFailsOnOneRow) {
  const auto expect = [](size_t m, double radius, double vc, Values values) {
    const RbmFamily family{.m = m, .W = radius};
    EXPECT_NEAR(OnVertices(kMeanFieldCd, family, Rows(1, {0})), values.vertex, 1e-6);
    EXPECT_NEAR(Complexity(kMeanFieldCd, family, Rows(1, {0})), values.supremum, 1e-5);
    EXPECT_NEAR(PrintedBound(kMeanFieldCd, family, 1, vc), values.bound, 1e-6);
  };
  expect(3, 4, 1, {5.049909, 5.105716, 4.709640});
  expect(4, 1, 1, {1.185227, 1.203175, 1.177410});
  expect(6, 1, 2, {1.870876, 1.893001, 1.665109});
}

}  // namespace
}  // namespace boltzlab
