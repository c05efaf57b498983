#include "core/geometry/neighbourhood.h"

#include <cmath>
#include <numbers>
#include <vector>

#include "core/base/random.h"
#include "core/base/testing.h"
#include "core/geometry/testing.h"

namespace boltzlab {
namespace {

SquareMatrix Metric() {
  SquareMatrix fisher(2);
  fisher(0, 0) = 9;
  fisher(0, 1) = fisher(1, 0) = 2;
  fisher(1, 1) = 1;
  return fisher;
}

TEST(SurfaceUniformMoments, MatchAWalkAroundTheEllipse) {
  const SquareMatrix fisher = Metric();
  const auto point = [&](double turn) {
    const double x = std::cos(2 * std::numbers::pi * turn);
    const double y = std::sin(2 * std::numbers::pi * turn);
    const double scale = std::sqrt(QuadraticForm(fisher, std::vector{x, y}));
    return std::vector{x / scale, y / scale};
  };
  constexpr int kChords = 10'000;
  SquareMatrix sums(2);
  double perimeter = 0;
  for (int chord = 0; chord < kChords; ++chord) {
    const std::vector<double> from = point((chord + 0.0) / kChords);
    const std::vector<double> middle = point((chord + 0.5) / kChords);
    const std::vector<double> to = point((chord + 1.0) / kChords);
    const double length = std::hypot(to[0] - from[0], to[1] - from[1]);
    perimeter += length;
    for (size_t i = 0; i < 4; ++i) sums.values()[i] += length * middle[i / 2] * middle[i % 2];
  }
  const SquareMatrix moments = SurfaceUniformMoments(fisher);
  for (size_t i = 0; i < 4; ++i)
    EXPECT_NEAR(moments.values()[i], sums.values()[i] / perimeter, 1e-5);
}

TEST(Neighbourhood, AllCoordinatesKeepTheWholeDistance) {
  const SquareMatrix fisher = Metric();
  const std::vector<size_t> all = {0, 1};
  for (const SquareMatrix& moments :
       {FisherUniformMoments(fisher), SurfaceUniformMoments(fisher)}) {
    EXPECT_NEAR(KeptByProjection(Inverse(fisher), moments, all), 1, 1e-12);
    EXPECT_NEAR(KeptByTruncation(fisher, moments, all), 1, 1e-12);
  }
}

TEST(Neighbourhood, InTheFisherMetricEveryCoordinateKeepsAnEqualShare) {
  const SquareMatrix fisher = Metric();
  const SquareMatrix moments = FisherUniformMoments(fisher);
  for (const size_t kept : {0, 1}) {
    EXPECT_NEAR(KeptByProjection(Inverse(fisher), moments, {&kept, 1}), 0.5, 1e-12);
    // G_00 G_11 / (2 det G).
    EXPECT_NEAR(KeptByTruncation(fisher, moments, {&kept, 1}), 0.9, 1e-12);
  }
}

TEST(KeptBySubmanifolds, AgreesWithTheWholeMatrix) {
  Rng rng(0);
  const StateTable p = JeffreysDistribution(16, rng);
  const SquareMatrix fisher = FisherOfMixed(Kernels::Best(), p, 1);
  const KeptShares kept = KeptBySubmanifolds(SpectrumOfMixed(Kernels::Best(), p, 1));
  EXPECT_NEAR(kept.tailored,
              KeptByProjection(Inverse(fisher), SurfaceUniformMoments(fisher),
                               std::vector<size_t>{0, 1, 2, 3}),
              1e-9);
}

TEST(KeptBySubmanifolds, NoLineKeepsMoreThanTheBestAndOneKeepsAsMuch) {
  const KeptShares kept = KeptBySubmanifolds({.eta = {1}, .theta = {9}});
  double most = 0;
  for (int degrees = 0; degrees < 180; ++degrees) {
    // The metric diag(1, 9) in coordinates that are turned by this angle.
    const double c = std::cos(degrees * std::numbers::pi / 180);
    const double s = std::sin(degrees * std::numbers::pi / 180);
    SquareMatrix turned(2);
    turned(0, 0) = c * c + 9 * s * s;
    turned(0, 1) = turned(1, 0) = 8 * c * s;
    turned(1, 1) = s * s + 9 * c * c;
    most = std::max(most, KeptByProjection(Inverse(turned), SurfaceUniformMoments(turned),
                                           std::vector<size_t>{0}));
  }
  EXPECT_NEAR(kept.best, most, 1e-12);
  EXPECT_LT(kept.tailored, 0.45);
}

}  // namespace
}  // namespace boltzlab
