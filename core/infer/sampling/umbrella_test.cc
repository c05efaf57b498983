#include "core/infer/sampling/umbrella.h"

#include <numeric>

#include "core/infer/queries/samples.h"
#include "core/infer/testing.h"
#include "core/infer/weights.h"

namespace boltzlab {
namespace {

// All pairs have one weight, so the number of ones has a known distribution. About 1% of the mass
// is in a crowded phase.
struct Crowd {
  static constexpr size_t kUnits = 100;

  explicit Crowd(double coupling) {
    const double weight = coupling / (kUnits - 1);
    const double bias = -coupling / 2 - 0.055;
    std::ranges::fill(machine.biases(), bias);
    std::ranges::fill(machine.weights(), weight);
    std::vector<double> logs = {0};
    for (size_t k = 0; k < kUnits; ++k) {
      const auto ones = static_cast<double>(k);
      logs.push_back(logs.back() + std::log((kUnits - ones) / (ones + 1)) + bias + weight * ones);
    }
    log_z = LogSumExp(logs);
    by_ones = SharesOf(logs);
    rows.Append(BitMatrix::Random(4, kUnits, 0.9, rng).view());
  }

  double Crowded() const { return std::accumulate(by_ones.begin() + 50, by_ones.end(), 0.0); }

  BoltzmannMachine machine{kUnits, 0, AllEdges(kUnits)};
  double log_z = 0;
  std::vector<double> by_ones;
  Rng rng{0};
  BitMatrix rows = BitMatrix::Random(400, kUnits, 0.1, rng);
};

TEST(UmbrellaTest, WeighsALightCrowdedPhase) {
  const Crowd crowd(5.2);
  for (const bool weighted : {false, true}) {
    const Samples samples = Sample(Kernels::Best(), crowd.machine, 60000,
                                   {.known_rows = &crowd.rows, .weighted = weighted}, Rng(1));
    EXPECT_TRUE(samples.converged);
    EXPECT_NEAR(samples.log_z.value, crowd.log_z, 4 * samples.log_z.error);
    ASSERT_EQ(samples.weights.size(), weighted ? 60000 : 0);
    double crowded = 0;
    for (size_t r = 0; r < 60000; ++r) {
      if (samples.rows.RowSum(r) >= 50) crowded += weighted ? samples.weights[r] : 1;
    }
    EXPECT_NEAR(crowded / 60000 / crowd.Crowded(), 1, 0.25);
  }
}

TEST(UmbrellaTest, IsNotFitForUseWhereAFarModeKeepsItsChains) {
  const Crowd crowd(40);
  const Target target(crowd.machine);
  const Population forward{BitMatrix(64, Crowd::kUnits), std::vector<double>(64)};
  std::optional<Umbrella> umbrella =
      Umbrella::Over(target, forward, OutliersAmong(crowd.rows), Rng(1));
  if (!umbrella) FAIL() << "no row is far";
  const Context context(Kernels::Best());
  Stage stage(context, "test", 1);
  EXPECT_FALSE(umbrella->Converge(context, 0.01, 1e7, stage));

  const Samples samples =
      Sample(context, crowd.machine, 2000, {.known_rows = &crowd.rows, .weighted = true}, Rng(2));
  EXPECT_TRUE(samples.converged);
  EXPECT_THAT(samples.weights, testing::IsEmpty());
  EXPECT_NEAR(samples.log_z.value, crowd.log_z, 4 * samples.log_z.error);
}

}  // namespace
}  // namespace boltzlab
