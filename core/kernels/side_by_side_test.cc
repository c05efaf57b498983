#include "core/kernels/side_by_side.h"

#include "core/base/testing.h"
#include "core/kernels/testing.h"

namespace boltzlab {
namespace {

// Fits with rows and visible edges of their own.
struct Fits {
  Fits(SmallLayout layout, size_t count) : rows(count) {
    Rng rng(1);
    for (size_t f = 0; f < count; ++f) {
      rows[f].resize(1 + 7 * f);
      for (uint32_t& row : rows[f]) row = rng.Below(size_t{1} << layout.visible);
      SmallFit fit{rows[f], RandomNormals<float>(layout.size(), 0.3, rng.Fork(f)),
                   std::vector<float>(layout.size(), 1)};
      for (size_t p = layout.VisibleWeight(1, 0); p < layout.size(); ++p) {
        if (rng.Uniform() < 0.5) fit.parameters[p] = fit.mask[p] = 0;
      }
      fits.push_back(fit);
    }
  }

  std::vector<std::vector<uint32_t>> rows;
  std::vector<SmallFit> fits;
};

std::vector<std::vector<float>> Trained(const Kernels& kernels, SmallLayout layout,
                                        const SmallSchedule& schedule, std::vector<SmallFit> fits) {
  TrainSideBySide(kernels, layout, schedule, Rng(2), fits);
  std::vector<std::vector<float>> parameters;
  for (const SmallFit& fit : fits) parameters.push_back(fit.parameters);
  return parameters;
}

// Rounding turns the odd draw the other way, and the rest of that chain with it. So the test is of
// the median difference, which a fault in any kind of parameter would raise.
void ExpectMostlyNear(const std::vector<std::vector<float>>& fits,
                      const std::vector<std::vector<float>>& reference, double tolerance) {
  for (size_t p = 0; p < reference[0].size(); ++p) {
    size_t near = 0;
    for (size_t f = 0; f < reference.size(); ++f)
      near += std::abs(fits[f][p] - reference[f][p]) < tolerance;
    EXPECT_GT(2 * near, reference.size()) << "parameter " << p;
  }
}

TEST(TrainSideBySide, FollowsTheReferenceOnRaggedSizes) {
  for (const auto [visible, hidden, count, batch] :
       std::vector<std::array<size_t, 4>>{{1, 0, 1, 1},
                                          {10, 0, 17, 64},
                                          {10, 10, 9, 13},
                                          {3, 20, 33, 6},
                                          {16, 1, 5, 3},
                                          {4, 2, 5, 300}}) {
    SCOPED_TRACE(testing::Message() << visible << " x " << hidden);
    const SmallLayout layout{visible, hidden};
    const Fits start(layout, count);
    for (const auto& [sweeps, persistent] :
         {std::pair(1U, false), {3, false}, {1, true}, {2, true}}) {
      const SmallSchedule schedule{batch, {0.3F, 0.2F, 0.1F}, sweeps, persistent};
      CompareWithReference(
          [&](const Kernels& kernels) { return Trained(kernels, layout, schedule, start.fits); },
          [](const auto& fits, const auto& reference) {
            ExpectMostlyNear(fits, reference, 0.003);
          });
    }
  }
}

TEST(TrainSideBySide, FollowsTheReferenceWhateverTheSizeOfTheWeights) {
  const SmallLayout layout{16, 20};
  for (const float size : {1.0F, 10.0F, 100.0F, 1e4F}) {
    SCOPED_TRACE(size);
    Fits start(layout, 9);
    for (SmallFit& fit : start.fits) {
      for (float& parameter : fit.parameters) parameter *= size;
    }
    // Every field of this fit is the largest that its scale allows.
    std::ranges::fill(start.fits[0].parameters, size);
    CompareWithReference(
        [&](const Kernels& kernels) { return Trained(kernels, layout, {8, {1.0F}}, start.fits); },
        [&](const auto& fits, const auto& reference) {
          ExpectMostlyNear(fits, reference, 0.01);
          EXPECT_THAT(fits[0], AllNear(reference[0], 0.01));
        });
  }
}

TEST(TrainSideBySide, FindsTheHiddenProbabilitiesWithoutBias) {
  // The unit is on in x and off in y, so one step adds p(h | x) to its weight.
  const SmallLayout layout{1, 1};
  const std::vector<uint32_t> rows = {1};
  std::vector<SmallFit> fits;
  for (int quarters = -40; quarters <= 40; ++quarters) {
    fits.push_back({rows, {-40, 0, static_cast<float>(quarters) / 4}, {0, 0, 1}});
  }
  OnEveryTarget([&](const Kernels& kernels) {
    const auto trained = Trained(kernels, layout, {1024, {1.0F}}, fits);
    for (size_t f = 0; f < fits.size(); ++f) {
      const float weight = fits[f].parameters[2];
      EXPECT_NEAR(trained[f][2] - weight, 1 / (1 + std::exp(-weight)), 8e-4) << weight;
    }
  });
}

TEST(TrainSideBySide, AFitIgnoresItsNeighboursAndKeepsItsMask) {
  const SmallLayout layout{6, 2};
  const SmallSchedule schedule{10, std::vector(50, 0.3F)};
  const Fits start(layout, 20);
  const SmallFit& fit = start.fits[18];
  OnEveryTarget([&](const Kernels& kernels) {
    const std::vector<float> alone = Trained(kernels, layout, schedule, {fit})[0];
    EXPECT_EQ(Trained(kernels, layout, schedule, start.fits)[18], alone);
    for (size_t p = 0; p < alone.size(); ++p) EXPECT_EQ(alone[p] == 0, fit.mask[p] == 0);
  });
}

TEST(TrainSideBySide, LearnsTheLogOddsOfTwoVariables) {
  const SmallLayout layout{2, 0};
  const std::vector<uint32_t> rows = {0, 0, 0, 0, 1, 1, 2, 3, 3, 3};
  SmallSchedule schedule{.batch = 64};
  for (int left = 3000; left > 0; --left) schedule.rates.push_back(1e-4F * left);
  const std::vector<double> expected = {std::log(0.5), std::log(0.25), std::log(6)};
  OnEveryTarget([&](const Kernels& kernels) {
    EXPECT_THAT(Trained(kernels, layout, schedule, {{rows, {0, 0, 0}, {1, 1, 1}}})[0],
                AllNear(expected, 0.06));
  });
}

TEST(TrainSideBySide, ExtremeWeightsStayFinite) {
  const SmallLayout layout{5, 3};
  Fits start(layout, 3);
  for (float& parameter : start.fits[1].parameters) parameter *= 1e4;
  OnEveryTarget([&](const Kernels& kernels) {
    // No statistic exceeds 1, so no parameter moves further than the sum of the rates.
    EXPECT_THAT(Trained(kernels, layout, {8, {0.5F, 0.5F}}, start.fits)[1],
                AllNear(start.fits[1].parameters, 1.01));
  });
}

TEST(TrainSideBySide, RefusesALayerThatIsTooLarge) {
  EXPECT_THAT(ErrorOf([] { Trained(Kernels::Best(), {17, 0}, {1, {}}, {}); }),
              testing::HasSubstr("17 visible"));
}

}  // namespace
}  // namespace boltzlab
