#include "core/select/lane_paths.h"

#include <numeric>

#include "core/base/testing.h"
#include "core/kernels/lasso_lanes.h"
#include "core/select/testing.h"

namespace boltzlab {
namespace {

NodeFit FitAlone(const BitMatrix& data, uint32_t target, double price) {
  std::vector<uint32_t> others(data.columns());
  std::iota(others.begin(), others.end(), 0);
  std::erase(others, target);
  const DesignMatrix columns(data.view());
  return FollowPath({Kernels::Best(), {&columns, target}, others}, price, 20);
}

// Of the fit's own rows, straight from the definition.
double EbicByDefinition(const BitMatrix& data, uint32_t target, const NodeFit& fit, double price) {
  double deviance = 0;
  for (size_t r = 0; r < data.rows(); ++r) {
    double field = fit.intercept;
    for (size_t i = 0; i < fit.inputs.size(); ++i)
      field += data.Get(r, fit.inputs[i]) ? fit.weights[i] : 0;
    deviance += 2 * Softplus(data.Get(r, target) ? -field : field);
  }
  return deviance + price * static_cast<double>(fit.inputs.size());
}

// From tables so short that most regressions end in separated rows, to the largest that suit.
TEST(LanePaths, ChooseWhatOnePathAtATimeDoes) {
  size_t paths = 0;
  size_t differing = 0;
  for (const auto [rows, blocks, size] :
       std::initializer_list<std::array<size_t, 3>>{{200, 1, 2},
                                                    {30, 2, 8},
                                                    {61, 2, 9},
                                                    {180, 3, 6},
                                                    {355, 3, 11},
                                                    {615, 3, 13},
                                                    {2000, 1, 12}}) {
    const BitMatrix data = KnownGraph(blocks, size, size / 3, rows, Rng(rows)).data;
    ASSERT_TRUE(SuitsLanes(rows, data.columns()));
    const double price = PriceOfWeight(rows, data.columns() - 1, 0.25);
    const auto together = FollowPathsInLanes(Kernels::Best(), data, price, 20);
    for (uint32_t c = 0; c < data.columns(); ++c, ++paths) {
      SCOPED_TRACE(testing::Message() << rows << " rows, column " << c);
      ASSERT_TRUE(together[c].has_value());
      const NodeFit fit = together[c].value_or(NodeFit());
      const NodeFit alone = FitAlone(data, c, price);
      if (fit.inputs != alone.inputs) {  // An input enters all but exactly at a lambda.
        ++differing;
        continue;
      }
      EXPECT_NEAR(EbicByDefinition(data, c, fit, price), EbicByDefinition(data, c, alone, price),
                  price / 50);
      if (rows > 100) {
        EXPECT_THAT(fit.weights, AllNear(alone.weights, 5e-3));
      }
    }
  }
  EXPECT_LE(differing, paths / 50);
}

TEST(LanePaths, AreTheSameOnEveryVectorTargetOfAFamily) {
  const BitMatrix data = KnownGraph(3, 7, 2, 150, Rng(1)).data;
  const BoltzmannMachine best = SelectByL1Ebic(Kernels::Best(), {data}, {}).machine;
  const BoltzmannMachine plain = SelectByL1Ebic(Kernels::Reference(), {data}, {}).machine;
  for (const Kernels& kernels : Kernels::AllVector()) {
    const BoltzmannMachine machine = SelectByL1Ebic(kernels.Serial(), {data}, {}).machine;
    ASSERT_EQ(machine.edges(), plain.edges()) << kernels.name();
    for (size_t e = 0; e < plain.edges().size(); ++e)
      EXPECT_NEAR(machine.weights()[e], plain.weights()[e], 5e-3);
    if (kernels.family() == Kernels::Best().family()) {
      EXPECT_EQ(machine, best) << kernels.name();
    }
  }
}

TEST(LanePaths, LeaveWideTablesToTheOthers) {
  EXPECT_FALSE(SuitsLanes(100, PatternTable::kMostTerms));
  Rng rng(2);
  for (const size_t columns : {PatternTable::kMostTerms - 1, PatternTable::kMostTerms}) {
    const BitMatrix data = ChainsOf(2, 300, columns, 3, rng);
    const L1EbicSummary summary = SelectByL1Ebic(Kernels::Best(), {data}, {.gamma = 1});
    EXPECT_EQ(summary.reason, StopReason::kConverged);
    for (uint32_t c = 0; c + 1 < columns; c += 2) EXPECT_GT(summary.machine.Weight(c, c + 1), 1);
  }
}

}  // namespace
}  // namespace boltzlab
