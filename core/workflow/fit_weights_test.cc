// Fits of rows with survey weights.
#include <algorithm>
#include <cmath>

#include "core/base/math.h"
#include "core/data/row_weights.h"
#include "core/infer/testing.h"
#include "core/select/selector.h"
#include "core/workflow/fit.h"

namespace boltzlab {
namespace {

BoltzmannMachine WeightedFit(const Observations& data, const FitOptions& options) {
  return FitMachine(Kernels::Best(), data, options, Rng(0)).machine;
}

Observations WithLogNormalWeights(Observations data, double sd, Rng rng) {
  for (size_t r = 0; r < data.rows(); ++r) data.weights.push_back(std::exp(sd * rng.Normal()));
  return data;
}

// The population is a chain on four columns beside a coin. The sample has too many rows in which
// the first column equals the coin, and too few in which columns 1 and 2 agree. So without its
// weights it has the false edge (0, 4), and lacks the edge (1, 2).
Observations BiasedSample(size_t rows, double holes) {
  Rng rng(1);
  const BitMatrix chain = ChainRows(8 * rows, 4, 2, Rng(2));
  BitMatrix values(rows, 5);
  std::vector<double> weights;
  for (size_t r = 0; weights.size() < rows; ++r) {
    const bool coin = rng.Uniform() < 0.5;
    const double chance = (coin == chain.Get(r, 0) ? 1 : 0.45) *
                          (chain.Get(r, 1) == chain.Get(r, 2) ? std::exp(-1.0) : 1);
    if (rng.Uniform() >= chance) continue;
    for (size_t c = 0; c < 5; ++c) values.Set(weights.size(), c, c < 4 ? chain.Get(r, c) : coin);
    weights.push_back(1 / chance);
  }
  Observations data = WithHoles(values, holes, Rng(3));
  data.weights = weights;
  return data.WithoutBlankRows();
}

// Of the known cells, by adding up every state that agrees with each row.
double WeightedLikelihood(const BoltzmannMachine& machine, const Observations& data) {
  double sum = 0;
  double total = 0;
  for (size_t r = 0; r < data.rows(); ++r) {
    sum += data.weights[r] * PlainLogLikelihood(machine, data.Rows({&r, 1}));
    total += data.weights[r];
  }
  return sum / total;
}

TEST(SurveyWeightsTest, TheExactFitIsAtThePeakOfTheWeightedLikelihood) {
  for (const double holes : {0.0, 0.2}) {
    const Observations data = BiasedSample(60, holes);
    for (const uint64_t hidden : {0, 1}) {
      const BoltzmannMachine machine =
          WeightedFit(data, {.select = "full", .hidden = hidden, .l2 = 0.01});
      for (size_t i = 0; i < machine.parameters().size(); i += 3) {
        BoltzmannMachine up = machine;
        BoltzmannMachine down = machine;
        up.parameters()[i] += 1e-4;
        down.parameters()[i] -= 1e-4;
        EXPECT_NEAR((WeightedLikelihood(up, data) - WeightedLikelihood(down, data)) / 2e-4,
                    i < machine.units() ? 0 : 0.01 * machine.parameters()[i], 5e-5);
      }
    }
  }
}

TEST(SurveyWeightsTest, EliminationGivesATreeItsWeightedLogOddsRatios) {
  const Observations data = WithLogNormalWeights({ChainRows(300, 30, 1.5, Rng(4))}, 1, Rng(5));
  const BoltzmannMachine machine = WeightedFit(data, {.l2 = 0, .graph = Chain(30, 0).edges()});
  for (size_t c = 1; c < 30; ++c) {
    double n[2][2] = {};
    for (size_t r = 0; r < 300; ++r)
      n[data.values.Get(r, c - 1)][data.values.Get(r, c)] += data.weights[r];
    EXPECT_NEAR(machine.Weight(c - 1, c), std::log(n[0][0] * n[1][1] / (n[0][1] * n[1][0])), 1e-3);
  }
}

TEST(SurveyWeightsTest, EveryLearnerUndoesABiasedSample) {
  for (const double holes : {0.0, 0.1}) {
    const Observations data = BiasedSample(2000, holes);
    const BoltzmannMachine exact = WeightedFit(data, {.select = "full"});
    EXPECT_NEAR(exact.Weight(1, 2), 2, 0.3);
    EXPECT_NEAR(exact.Weight(0, 4), 0, 0.3);
    for (const Learner& learner : Learners()) {
      FitOptions options{.select = "full", .learner = std::string(learner.name)};
      if (std::ranges::count(learner.options, "epochs") > 0) options.epochs = 150;
      EXPECT_THAT(WeightedFit(data, options).weights(), AllNear(exact.weights(), 0.25))
          << learner.name << ", holes " << holes;
    }
  }
}

TEST(SurveyWeightsTest, EverySelectorUndoesABiasedSample) {
  for (const double holes : {0.0, 0.1}) {
    const Observations data = BiasedSample(1500, holes);
    for (const Selector& selector : Selectors()) {
      if (selector.name == "none") continue;
      SCOPED_TRACE(testing::Message() << selector.name << ", holes " << holes);
      const BoltzmannMachine machine = WeightedFit(data, {.select = std::string(selector.name)});
      EXPECT_NEAR(machine.Weight(1, 2), 2, 0.5);
      if (selector.name == "full" || selector.name == "rand-cv") continue;
      EXPECT_EQ(machine.Weight(0, 4), 0);
    }
  }
}

// Equal weights are dropped before the fit, so it is those a hair apart that try the weighted code.
TEST(SurveyWeightsTest, EqualWeightsAndTheirScaleChangeNothing) {
  for (const double holes : {0.0, 0.1}) {
    const Observations plain =
        WithHoles(ChainRows(400, 5, 2, Rng(6)), holes, Rng(7)).WithoutBlankRows();
    Observations equal = plain;
    equal.weights.assign(plain.rows(), 2.5);
    const Observations close = WithLogNormalWeights(plain, 1e-7, Rng(8));
    const Observations uneven = WithLogNormalWeights(plain, 0.7, Rng(8));
    Observations scaled = uneven;
    for (double& weight : scaled.weights) weight *= 1e300;
    std::vector<FitOptions> ways = {{}, {.learner = "pl"}};
    for (const Selector& selector : Selectors())
      ways.push_back({.select = std::string(selector.name), .candidates = 4});
    for (const FitOptions& options : ways) {
      SCOPED_TRACE(testing::Message() << options.select << ", holes " << holes);
      const BoltzmannMachine machine = WeightedFit(plain, options);
      EXPECT_EQ(WeightedFit(equal, options), machine);
      EXPECT_THAT(WeightedFit(close, options).parameters(), AllNear(machine.parameters(), 2e-3));
      const BoltzmannMachine unscaled = WeightedFit(uneven, options);
      EXPECT_THAT(WeightedFit(scaled, options).parameters(), AllNear(unscaled.parameters(), 1e-5));
    }
  }
}

// Counting the rows instead of their effective number would give each several times as many.
TEST(SurveyWeightsTest, FalseEdgesStayAtTheirLevel) {
  constexpr size_t kTables = 20;
  constexpr double kPairs = kTables * 66;
  for (const double holes : {0.0, 0.2}) {
    const auto false_edges = [&](const char* select) {
      double count = 0;
      for (Rng rng(9); const size_t table : Permutation(kTables, rng)) {
        const Observations data = WithLogNormalWeights(
            WithHoles(BitMatrix::Random(600, 12, 0.4, rng), holes, rng.Fork(table))
                .WithoutBlankRows(),
            1, Rng(table));
        const FitOptions options{.select = select};
        count += static_cast<double>(SelectorFor(options)
                                         .select(Kernels::Best(), data, options, rng)
                                         .machine.edges()
                                         .size());
      }
      return count;
    };
    EXPECT_NEAR(false_edges("cif-htest") / kPairs, 0.025, 0.013);
    EXPECT_LE(false_edges("cif-conditional"), 4);
    EXPECT_LT(false_edges("l1-ebic") / kPairs, 0.01);
  }
}

TEST(SurveyWeightsTest, ThePenaltyTheCheckAndTheRecordCountEffectiveRows) {
  const DataTable data{{{"a"}, {"b"}, {"c"}, {"d"}, {"e"}}, BiasedSample(500, 0)};
  const FitResult fit = Fit(Kernels::Best(), data, {});
  EXPECT_TRUE(fit.converged);
  const RecordedValues outcome = fit.model.fit.value_or(FitRecord()).outcome;
  const double rows = EffectiveRows(data.cells);
  EXPECT_LT(rows, 400);
  EXPECT_EQ(outcome.at("effective_rows"), RecordedValue(rows));
  EXPECT_NEAR(std::get<double>(outcome.at("l2")) * rows, 1 / Square(kWeightPriorSd), 1e-9);

  // The model that ignores the weights fails, by as many errors as the effective rows make it.
  const BoltzmannMachine blind = WeightedFit({data.cells.values}, {.select = "full"});
  const MomentCheck check = CheckMoments(Kernels::Best(), data.cells, blind, 0, Rng(0));
  EXPECT_FALSE(check.passed());
  const double share = check.errors.in_data;
  EXPECT_NEAR(check.errors.worst,
              std::abs(share - check.errors.in_model) / std::sqrt(share * (1 - share) / rows),
              1e-9);
}

// Each person has `rows` rows, and a level of their own in each column.
Observations RepeatedPeople(size_t people, size_t rows, size_t columns, double bias, Rng rng) {
  const Rng levels = rng.Fork("levels");
  Observations data{BitMatrix(people * rows, columns)};
  for (size_t r = 0; r < data.rows(); ++r) {
    data.clusters.push_back(r % people);
    for (size_t c = 0; c < columns; ++c) {
      const double level = 4 * levels.Fork(r % people).Fork(c).Normal();
      data.values.Set(r, c, rng.Uniform() < Sigmoid(bias + level));
    }
  }
  return data;
}

template <class Table>
double MeanEdges(const FitOptions& options, size_t tables, Table table) {
  double edges = 0;
  for (size_t t = 0; t < tables; ++t)
    edges += static_cast<double>(WeightedFit(table(Rng(t)), options).edges().size());
  return edges / static_cast<double>(tables);
}

TEST(SandwichTest, RareColumnsWithHeavyRowsGetNoEdges) {
  const auto table = [](Rng rng) {
    return WithLogNormalWeights({BitMatrix::Random(1000, 20, 0.05, rng)}, 1.3, rng.Fork("weights"));
  };
  EXPECT_LT(MeanEdges({}, 20, table), 0.2);
  EXPECT_LT(MeanEdges({.select = "cif-conditional"}, 20, table), 0.2);
}

TEST(SandwichTest, RepeatedPeopleGetNoEdges) {
  for (const double bias : {0, -6}) {
    const auto table = [&](Rng rng) { return RepeatedPeople(60, 8, 12, bias, rng); };
    EXPECT_LT(MeanEdges({}, 20, table), 0.2);
    EXPECT_LT(MeanEdges({.select = "cif-conditional"}, 20, table), 0.2);
    // Its level allows 1.65.
    EXPECT_LT(MeanEdges({.select = "cif-htest", .learner = "pl"}, 20, table), 2.3);
    const auto unaware = [&](Rng rng) { return Observations{table(rng).values}; };
    EXPECT_GT(MeanEdges({.refit = true}, 3, unaware), 0.5);
  }
}

TEST(SandwichTest, CopiesOfRowsKeepTheEdgesOfAChain) {
  for (const double holes : {0.0, 0.1}) {
    Observations once = WithHoles(ChainRows(400, 8, 2, Rng(1)), holes, Rng(2));
    std::vector<size_t> rows;
    for (size_t r = 0; r < once.rows(); ++r) {
      once.clusters.push_back(r);
      rows.insert(rows.end(), 10, r);
    }
    const std::vector<Edge> edges = WeightedFit(once.Rows(rows), {}).edges();
    EXPECT_THAT(edges, testing::IsSupersetOf(Chain(8, 0).edges()));
    EXPECT_LE(edges.size(), 8);
  }
}

TEST(SurveyWeightsTest, MonteCarloLikelihoodMatchesTheWeightedMomentsOfADenseGraph) {
  Observations data{ChainRows(800, 26, 1, Rng(14))};
  for (size_t r = 0; r < data.rows(); ++r)
    data.weights.push_back(data.values.Get(r, 0) == data.values.Get(r, 25) ? 2.5 : 0.5);
  const Learned fit = FitMachine(Kernels::Best(), data, {.select = "full"}, Rng(0));
  EXPECT_EQ(fit.learner->name, "mcml");
  EXPECT_EQ(fit.summary.reason, StopReason::kConverged);
  EXPECT_NEAR(fit.machine.Weight(0, 25), 2 * std::log(5), 0.6);
}

TEST(SurveyWeightsTest, WeightsFarApartGiveFiniteModels) {
  for (const double holes : {0.0, 0.2}) {
    const Observations plain =
        WithHoles(ChainRows(80, 5, 2, Rng(10)), holes, Rng(11)).WithoutBlankRows();
    for (const double sd : {4, 100}) {
      for (const Selector& selector : Selectors()) {
        const BoltzmannMachine machine =
            WeightedFit(WithLogNormalWeights(plain, sd, Rng(12)),
                        {.select = std::string(selector.name), .folds = 2, .candidates = 2});
        EXPECT_THAT(machine.parameters(), testing::Each(testing::DoubleNear(0, 60)))
            << selector.name;
      }
    }
  }
}

}  // namespace
}  // namespace boltzlab
