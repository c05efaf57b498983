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

TEST(TrainSideBySide, FollowsTheTwinOnRaggedSizes) {
  for (const auto [visible, hidden, count, batch] : std::vector<std::array<size_t, 4>>{
           {1, 0, 1, 1}, {10, 0, 17, 64}, {10, 10, 9, 13}, {3, 20, 33, 6}, {16, 1, 5, 3}}) {
    SCOPED_TRACE(testing::Message() << visible << " x " << hidden);
    const SmallLayout layout{visible, hidden};
    const Fits start(layout, count);
    for (const auto& [sweeps, persistent] :
         {std::pair(1U, false), {3, false}, {1, true}, {2, true}}) {
      const SmallSchedule schedule{batch, {0.3F, 0.2F, 0.1F}, sweeps, persistent};
      CompareWithTwin(
          [&](const Kernels& kernels) { return Trained(kernels, layout, schedule, start.fits); },
          [](const auto& fits, const auto& twin) {
            for (size_t f = 0; f < twin.size(); ++f) EXPECT_THAT(fits[f], AllNear(twin[f], 1e-4));
          });
    }
  }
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
