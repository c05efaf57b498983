#include "core/bounds/formulas.h"

#include <array>
#include <bit>
#include <cmath>

#include "core/base/testing.h"
#include "core/bounds/testing.h"

namespace boltzlab {
namespace {

using enum FunctionClass;

TEST(MeanAbsoluteSign, MatchesEnumerationAndItsLimit) {
  for (size_t n = 1; n <= 10; ++n) {
    const double expected = MeanOverAllSigns(
        BitMatrix(n, 1), [](const SignedSample& sample) { return std::abs(sample.mean_sign()); });
    EXPECT_NEAR(MeanAbsoluteSign(n), expected, 1e-14) << n;
  }
  EXPECT_NEAR(MeanAbsoluteSign(1'000'000) * 1000, std::sqrt(2 / std::acos(-1)), 1e-6);
}

TEST(BernoulliQuantities, AreTheMeansOverEverySample) {
  constexpr double kP = 0.3;
  SampleQuantities mean;
  for (uint32_t cells = 0; cells < 64; ++cells) {
    const std::vector<uint32_t> rows = {cells & 3, cells >> 2 & 3, cells >> 4};
    const SampleQuantities sample = ExactQuantities(BitMatrix::FromStates(rows, 2));
    const int ones = std::popcount(cells);
    const double probability = std::pow(kP, ones) * std::pow(1 - kP, 6 - ones);
    mean.L += probability * sample.L;
    mean.M += probability * sample.M;
  }
  EXPECT_NEAR(BernoulliQuantities(2, 3, kP).L, mean.L, 1e-13);
  EXPECT_NEAR(BernoulliQuantities(2, 3, kP).M, mean.M, 1e-13);
}

TEST(DataFreeQuantities, BoundThoseOfAnySample) {
  Rng rng(0);
  for (int trial = 0; trial < 50; ++trial) {
    const size_t n = 1 + rng.Below(7);
    const size_t k = 1 + rng.Below(20);
    const SampleQuantities exact = ExactQuantities(BitMatrix::Random(n, k, rng.Uniform(), rng));
    const SampleQuantities bound = DataFreeQuantities(k, n);
    EXPECT_LE(exact.e, bound.e);
    EXPECT_LE(exact.M, bound.M);
    EXPECT_LE(exact.L, (exact.M + exact.e) / 2 + 1e-14);
  }
  EXPECT_NEAR(DataFreeQuantities(3, 4).L, 2.893 / 4, 1e-4);
}

// Reference values from an independent NumPy implementation, for k = 10, m = 4 and fair bits.
TEST(Bounds, MatchTheReferenceValues) {
  using Row = std::array<double, 4>;
  constexpr std::array<size_t, 4> kRows = {50, 200, 800, 3200};
  const RbmFamily plain{10, 4, 1, 1, 0};
  const RbmFamily biased{10, 4, 1, 1, 1};
  const RbmFamily weak{10, 4, 0, 1, 0};
  const RbmFamily strong{10, 4, 0, 4, 0};
  for (size_t i = 0; i < kRows.size(); ++i) {
    const size_t n = kRows[i];
    const SampleQuantities sample = BernoulliQuantities(10, n, 0.5);
    const auto expect = [&](double value, const Row& row, double last_digit) {
      EXPECT_NEAR(value, row[i], 0.51 * last_digit) << "n = " << n;
    };
    expect(sample.e, {0.112275, 0.056348, 0.028201, 0.014104}, 1e-6);
    expect(sample.M, {0.264467, 0.132800, 0.066470, 0.033244}, 1e-6);
    expect(sample.L, {0.169725, 0.085052, 0.042549, 0.021278}, 1e-6);
    expect(ProvedBound(kLinear, plain, sample), {0.169725, 0.085052, 0.042549, 0.021278}, 1e-6);
    expect(PrintedBound(kLinear, plain, n, 1), {0.3035, 0.1517, 0.0759, 0.0379}, 1e-4);
    expect(FreeEnergyLowerBound(plain, sample), {0.5092, 0.2552, 0.1276, 0.0638}, 1e-4);
    expect(ProvedBound(kFreeEnergy, plain, sample), {0.6660, 0.3338, 0.1670, 0.0835}, 1e-4);
    expect(FreeEnergyLowerBound(biased, sample), {0.7337, 0.3679, 0.1840, 0.0920}, 1e-4);
    expect(ProvedBound(kFreeEnergy, biased, sample), {1.1633, 0.5832, 0.2918, 0.1459}, 1e-4);
    expect(ProvedBound(kLogLikelihood, biased, sample), {0.9314, 0.4676, 0.2340, 0.1171}, 1e-4);
    expect(PrintedBound(kLogLikelihood, plain, n, 1), {2.4279, 1.2139, 0.6070, 0.3035}, 1e-4);
    expect(ProvedBound(kMeanFieldCd, weak, sample), {0.949, 0.476, 0.238, 0.119}, 1e-3);
    expect(ProvedBound(kMeanFieldCd, strong, sample), {17.744, 8.895, 4.450, 2.226}, 1e-3);
    expect(PrintedBound(kMeanFieldCd, weak, n, 1), {5.180, 2.910, 1.596, 0.862}, 1e-3);
    expect(PrintedBound(kMeanFieldCd, strong, n, 1), {20.719, 11.639, 6.385, 3.448}, 1e-3);
  }
}

TEST(Bounds, AModestHiddenBiasBreaksThePrintedOnesAtAnOrdinarySize) {
  for (const size_t n : {50, 200}) {
    const SampleQuantities sample = BernoulliQuantities(10, n, 0.5);
    const double remark = PrintedBound(kLinear, {10, 4, 1, 1, 0}, n, 1);
    EXPECT_NEAR(sample.L / remark, 0.56, 0.005);
    EXPECT_GT(ProvedBound(kLinear, {10, 4, 1, 1, 1.2}, sample), remark);
    const double theorem = PrintedBound(kFreeEnergy, {10, 4, 1, 1, 0}, n, 1);
    EXPECT_LT(FreeEnergyLowerBound({10, 4, 1, 1, 8.4}, sample), theorem);
    EXPECT_GT(FreeEnergyLowerBound({10, 4, 1, 1, 8.6}, sample), theorem);
  }
}

TEST(Bounds, StayFiniteForHugeRadiiAndRefuseNegativeOnes) {
  const SampleQuantities sample{1, 1, 1};
  EXPECT_NEAR(ProvedBound(kLogLikelihood, {1, 1, 10'000, 0, 0}, sample), 7500 - std::log(2) / 2,
              1e-9);
  EXPECT_THROW(ProvedBound(kFreeEnergy, {1, 1, 0, -1, 0}, sample), std::invalid_argument);
  EXPECT_THROW(PrintedBound(kLinear, {}, 0, 1), std::invalid_argument);
}

}  // namespace
}  // namespace boltzlab
