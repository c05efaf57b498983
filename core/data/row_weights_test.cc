#include "core/data/row_weights.h"

#include <array>
#include <cmath>

#include "core/base/statistics.h"
#include "core/base/testing.h"
#include "core/data/pairs.h"
#include "core/data/weight_kinds.h"

namespace boltzlab {
namespace {

// Row r is the state r of two columns.
DataTable TableWeighing(std::vector<double> weights) {
  const std::vector<uint32_t> states = {0, 1, 2, 3};
  return {{{"a"}, {"b"}}, {BitMatrix::FromStates(states, 2), {}, std::move(weights)}};
}

TEST(RowWeightsTest, TheEffectiveNumberIsKishsAtAnyScale) {
  for (const double scale : {1e-300, 1.0, 1e300}) {
    const Observations data = TableWeighing({scale, 2 * scale, 3 * scale, 4 * scale}).cells;
    EXPECT_NEAR(EffectiveRows(data), 100.0 / 30, 1e-12);
    EXPECT_THAT(RowShares(data), AllNear(std::vector{0.1, 0.2, 0.3, 0.4}, 1e-12));
    EXPECT_THAT(MeansOf(WeighColumns(data)), AllNear(std::vector{0.6, 0.7}, 1e-12));
  }
}

TEST(RowWeightsTest, CopiesOfARowInItsClusterAddNothing) {
  Rng rng(1);
  Observations once{BitMatrix::Random(200, 2, 0.3, rng)};
  std::vector<size_t> rows;
  std::vector<double> values;
  std::vector<double> copied_values;
  for (size_t r = 0; r < 200; ++r) {
    once.clusters.push_back(r);
    rows.insert(rows.end(), 7, r);
    copied_values.insert(copied_values.end(), 7, values.emplace_back(rng.Normal()));
  }
  const Observations copied = once.Rows(rows);
  EXPECT_NEAR(PairTables(Kernels::Best(), once).DesignEffect({0, 1}), 1, 1e-6);
  EXPECT_NEAR(PairTables(Kernels::Best(), copied).DesignEffect({0, 1}), 7, 1e-6);
  EXPECT_NEAR(WeightedMeanError(copied, copied_values), MomentsOf(values).se(), 1e-12);
}

// The ones of both columns are undersampled, and so heavy.
TEST(RowWeightsTest, OverItsDesignEffectAStatisticHasTheMeanOfChiSquare) {
  std::vector<double> statistics;
  for (Rng rng(2); statistics.size() < 400;) {
    Observations data{BitMatrix::Random(2000, 2, 0.1, rng)};
    for (size_t r = 0; r < data.rows(); ++r)
      data.weights.push_back(std::pow(3, data.values.RowSum(r)));
    const PairTables pairs(Kernels::Best(), data);
    const auto [n00, n01, n10, n11] = pairs[{0, 1}];
    const double pearson = pairs[{0, 1}].rows() * std::pow(n00 * n11 - n01 * n10, 2) /
                           ((n00 + n01) * (n10 + n11) * (n00 + n10) * (n01 + n11));
    statistics.push_back(pearson / pairs.DesignEffect({0, 1}));
  }
  EXPECT_NEAR(MomentsOf(statistics).mean, 1, 0.2);
}

TEST(RowWeightsTest, MeansAndTheirErrors) {
  const std::vector<double> values = {1, 5, 2, 8};
  EXPECT_DOUBLE_EQ(WeightedMeanError(TableWeighing({}).cells, values), MomentsOf(values).se());
  const Observations data = TableWeighing({1, 2, 3, 4}).cells;
  EXPECT_NEAR(WeightedMean(data, values), 4.9, 1e-12);
  EXPECT_NEAR(WeightedMeanError(data, values), std::sqrt(2.447 * 4 / 3), 1e-12);
}

TEST(RowWeightsTest, PairsAreThoseOfAPlainLoop) {
  Rng rng(1);
  for (const double holes : {0.0, 0.3}) {
    Observations data{BitMatrix::Random(150, 4, 0.4, rng)};
    if (holes > 0) data.missing = BitMatrix::Random(150, 4, holes, rng);
    for (size_t r = 0; r < 150; ++r) {
      data.weights.push_back(std::exp(rng.Normal()));
      data.values.Set(r, 3, !data.values.Get(r, 2));  // So that two cells are empty.
      for (size_t c = 0; c < 4; ++c)
        data.values.Set(r, c, data.values.Get(r, c) && !data.IsMissing(r, c));
    }
    const PairTables pairs(Kernels::Best(), data);
    for (const Edge pair : {Edge{0, 1}, Edge{1, 0}, Edge{1, 1}, Edge{2, 3}}) {
      std::array<double, 4> cells{};
      double sum = 0;
      double squares = 0;
      for (size_t r = 0; r < 150; ++r) {
        if (data.IsMissing(r, pair.a) || data.IsMissing(r, pair.b)) continue;
        cells[2 * data.values.Get(r, pair.a) + data.values.Get(r, pair.b)] += data.weights[r];
        sum += data.weights[r];
        squares += data.weights[r] * data.weights[r];
      }
      for (double& cell : cells) cell *= sum / squares;
      const auto [n00, n01, n10, n11] = pairs[pair];
      EXPECT_THAT((std::array{n00, n01, n10, n11}), AllNear(cells, 1e-10));
      EXPECT_EQ(n00 == 0, cells[0] == 0);
    }
  }
}

TEST(WeightKindsTest, WholeNumbersRepeatRows) {
  DataTable table = TableWeighing({2, 0, 1, 3});
  EXPECT_THAT(ApplyWeights(table, {"counts"}), testing::ElementsAre(0, 0, 2, 3, 3, 3));
  const std::vector<uint32_t> repeated = {0, 0, 2, 3, 3, 3};
  EXPECT_EQ(table.cells, Observations{BitMatrix::FromStates(repeated, 2)});
  EXPECT_THAT(table.diagnostics, testing::ElementsAre(Says("stand for 6 independent")));
}

TEST(WeightKindsTest, ZerosAndOnesOnlyChooseRows) {
  DataTable table = TableWeighing({1, 0, 1, 1});
  EXPECT_THAT(ApplyWeights(table, {}), testing::ElementsAre(0, 2, 3));
  EXPECT_FALSE(table.cells.weighted());
}

TEST(WeightKindsTest, RepeatedRowsStayInTheirCluster) {
  DataTable table = TableWeighing({2, 0, 1, 2});
  table.cells.clusters = {0, 1, 2, 0};
  ApplyWeights(table, {"counts"});
  EXPECT_THAT(table.cells.clusters, testing::ElementsAre(0, 0, 2, 0, 0));
}

TEST(WeightKindsTest, OtherNumbersOrTheOptionMakeSurveyWeights) {
  for (const auto& [kind, scale] : {std::pair("auto", 0.5), {"survey", 1}}) {
    DataTable table = TableWeighing({scale, 0, scale, 2 * scale});
    EXPECT_THAT(ApplyWeights(table, {kind}), testing::ElementsAre(0, 2, 3));
    EXPECT_THAT(table.cells.weights, testing::ElementsAre(scale, scale, 2 * scale));
    EXPECT_THAT(table.diagnostics, testing::ElementsAre(Says("the 3 rows are worth about 2.7")));
  }
}

TEST(WeightKindsTest, UnusableWeightsAreRefusedAndTheTableStays) {
  const auto error = [](const std::vector<double>& weights, const char* kind) {
    DataTable table = TableWeighing(weights);
    std::string text = ErrorOf([&] { ApplyWeights(table, {kind}); });
    EXPECT_EQ(table.cells, TableWeighing(weights).cells);
    return text;
  };
  using testing::HasSubstr;
  EXPECT_THAT(error({1, -2, 1, 1}, "auto"), HasSubstr("row 2 has the weight -2"));
  EXPECT_THAT(error({1, 1, HUGE_VAL, 1}, "survey"), HasSubstr("row 3 has the weight inf"));
  EXPECT_THAT(error({0, 0, 0, 0}, "auto"), HasSubstr("every row"));
  EXPECT_THAT(error({1, 1}, "auto"), HasSubstr("2 weights for 4 rows"));
  for (const std::vector<double>& whole : {std::vector<double>{2, 0, 1, 3}, {900, 900, 900, 900}}) {
    EXPECT_THAT(error(whole, "auto"),
                testing::AllOf(HasSubstr("weight-kind=counts"), HasSubstr("weight-kind=survey")));
  }
  EXPECT_THAT(error({1, 1.5, 1, 1}, "counts"), HasSubstr("1.5 cannot be a count"));
  EXPECT_THAT(error({1, 1e18, 1, 1}, "counts"),
              HasSubstr("limit is 10000000; use weight-kind=survey"));
  EXPECT_THAT(error({1, 1, 1, 1}, "count"), HasSubstr("is one of auto, counts, survey"));
}

}  // namespace
}  // namespace boltzlab
