#include "core/workflow/tune.h"

#include <algorithm>
#include <memory>

#include "core/base/check.h"
#include "core/infer/queries/likelihood.h"
#include "core/infer/testing.h"
#include "core/select/testing.h"
#include "core/workflow/fit.h"
#include "core/workflow/fit_options.h"

namespace boltzlab {
namespace {

// The last of each three columns is mostly the parity of the other two, which no pair shows.
Observations ParityRows(size_t count, Rng rng) {
  BitMatrix rows = BitMatrix::Random(count, 6, 0.3, rng);
  for (size_t r = 0; r < count; ++r) {
    for (const size_t c : {2, 5})
      rows.Set(r, c, (rows.Get(r, c - 1) != rows.Get(r, c - 2)) != (rng.Uniform() < 0.05));
  }
  return {rows};
}

double MeanScoreOf(const BoltzmannMachine& machine, const Observations& rows) {
  return LogLikelihood(Kernels::Best(), machine, rows, {}, Rng(0)).mean;
}

Tuning Searched(const Observations& data, const FitOptions& options) {
  return Search(Kernels::Best(), data, options, Rng(0)).tuning;
}

FitResult FitOfRows(const Observations& cells, const FitOptions& options) {
  DataTable table{.cells = cells};
  for (size_t c = 0; c < cells.columns(); ++c) table.variables.push_back({std::to_string(c)});
  return Fit(Kernels::Best(), table, options);
}

TEST(TuneTest, ItFindsWhatOnlyHiddenUnitsCanHoldWithinItsBudget) {
  const auto validation = std::make_shared<Observations>(ParityRows(1000, Rng(2)));
  const Tuning tuning =
      Searched(ParityRows(2000, Rng(1)), {.tune = true, .budget = 1, .validation = validation});
  const TuningTrial& best = tuning.trials[tuning.best];
  EXPECT_GT(best.machine.hidden(), 0);
  const auto entropy = [](double p) { return -p * std::log(p) - (1 - p) * std::log(1 - p); };
  const double score = MeanScoreOf(best.machine, *validation);
  EXPECT_NEAR(score, -4 * entropy(0.3) - 2 * entropy(0.05), 0.1);
  EXPECT_NEAR(best.likelihood, score, 1e-4);
  EXPECT_NEAR(tuning.spent, 1, 0.15);
}

TEST(TuneTest, ThreadsChangeNothingOnAnAwkwardTable) {
  Observations data = WithHoles(AwkwardColumns(80, 7, Rng(1)), 0.2, Rng(2)).WithoutBlankRows();
  for (size_t r = 0; r < data.rows(); ++r) data.weights.push_back(r % 3 == 0 ? 2.5 : 1);
  const FitOptions options{.tune = true, .budget = 0.2};
  const auto [fit, tuning] = Search(Kernels::Best(), data, options, Rng(0));
  EXPECT_EQ(fit.machine, FitMachine(Kernels::Best().Serial(), data, options, Rng(0)).machine);
  EXPECT_TRUE(tuning.held_out);
  EXPECT_TRUE(ParametersAreWithin(30, fit.machine));
  for (const Edge edge : fit.machine.edges()) EXPECT_TRUE(edge.a != 2 && edge.b != 2);
  EXPECT_GT(MeanScoreOf(fit.machine, data),
            MeanScoreOf(tuning.BestOf("independent")->machine, data) + 0.2);
}

TEST(TuneTest, WhatIsGivenHoldsForEveryTrial) {
  const Observations data{ChainRows(200, 6, 3, Rng(1))};
  const auto trials = [&](FitOptions options) {
    options.tune = true;
    options.budget = 0.05;
    Validate(options);
    return Searched(data, options).trials;
  };
  for (const TuningTrial& trial : trials({.select = "none", .hidden = 3, .l2 = 0.01}))
    EXPECT_EQ(std::tuple(trial.machine.hidden(), trial.edges(), trial.l2), std::tuple(3, 0, 0.01));
  for (const TuningTrial& trial : trials({.hidden = 0})) EXPECT_EQ(trial.machine.hidden(), 0);
  for (const TuningTrial& trial : trials({.layers = {3, 2}}))
    EXPECT_THAT(trial.machine.layers(), testing::ElementsAre(3, 2));
  for (const TuningTrial& trial : trials({.graph = std::vector<Edge>{{0, 5}}})) {
    EXPECT_EQ(trial.edges(), 1);
    EXPECT_NE(trial.machine.Weight(0, 5), 0);
  }
  for (const TuningTrial& trial : trials({.select = "full"})) EXPECT_EQ(trial.edges(), 15);
  for (const TuningTrial& trial : trials({.select = "chow-liu"})) EXPECT_EQ(trial.edges(), 5);
  for (const TuningTrial& trial : trials({.epochs = 7}))
    EXPECT_THAT(trial.settings, testing::EndsWith(" passes=7"));
  for (const std::string learner : {"pl", "cd", "ml"}) {
    for (const TuningTrial& trial : trials({.learner = learner}))
      EXPECT_THAT(trial.settings, testing::HasSubstr("learner=" + learner + " "));
  }
}

// Gibbs chains cannot weigh the modes of so many copies.
TEST(TuneTest, AGraphWithFewEdgesMayStillBeTooDenseForAnExactFit) {
  Rng rng(1);
  const Observations data{BitMatrix::Random(50, 500, 0.3, rng)};
  const Tuning tuning =
      Searched(data, {.hidden = 0, .graph = AllEdges(30), .tune = true, .budget = 0.05});
  EXPECT_EQ(tuning.trials[tuning.best].edges(), 435);
}

TEST(TuneTest, NearCopiesGetAModelAsGoodAsTheirForest) {
  const Observations data{ChainRows(500, 40, 10, Rng(1))};
  const Observations test{ChainRows(500, 40, 10, Rng(2))};
  const auto score = [&](const FitOptions& options) {
    return MeanScoreOf(FitMachine(Kernels::Best(), data, options, Rng(0)).machine, test);
  };
  EXPECT_GT(score({.tune = true, .budget = 0.05}), score({.select = "chow-liu"}) - 0.15);
}

TEST(TuneTest, ADeepMachineIsTriedUnlessTheUnitsAreGiven) {
  const Observations data = ParityRows(1000, Rng(1));
  EXPECT_NE(Searched(data, {.tune = true, .budget = 0.3}).BestOf("deep"), nullptr);
  EXPECT_EQ(Searched(data, {.hidden = 8, .tune = true, .budget = 0.1}).BestOf("deep"), nullptr);
}

// Six rare causes, each copied into ten columns.
TEST(TuneTest, TheModelOfManyDuplicateColumnsHasTheirMeans) {
  Rng rng(1);
  const BitMatrix causes = BitMatrix::Random(1000, 6, 0.19, rng);
  Observations data{BitMatrix(1000, 60)};
  for (size_t r = 0; r < data.rows(); ++r) {
    for (size_t c = 0; c < 60; ++c) data.values.Set(r, c, causes.Get(r, c / 10));
  }
  const BoltzmannMachine machine =
      FitMachine(Kernels::Best(), data, {.tune = true, .budget = 0.5}, Rng(0)).machine;
  const Samples drawn =
      Sample(Kernels::Best(), machine, 4000, {.known_rows = &data.values}, Rng(1));
  EXPECT_THAT(drawn.rows.ColumnMeans(), AllNear(data.values.ColumnMeans(), 0.04));
}

TEST(TuneTest, LayersAGraphValidationRowsAndASearchCombine) {
  FitOptions options{
      .graph = Chain(5, 0).edges(),
      .layers = {2, 2},
      .validation = std::make_shared<Observations>(Observations{ChainRows(300, 5, 3, Rng(2))})};
  const double truth = MeanScoreOf(Chain(5, 3), *options.validation);
  for (const bool tune : {false, true}) {
    options.tune = tune;
    options.epochs = tune ? std::nullopt : std::optional(200);
    options.budget = tune ? std::optional(0.2) : std::nullopt;
    const NamedModel model = FitOfRows({ChainRows(600, 5, 3, Rng(1))}, options).model;
    EXPECT_THAT(model.machine.layers(), testing::ElementsAre(2, 2));
    EXPECT_THAT(model.machine.edges(), testing::IsSupersetOf(Chain(5, 0).edges()));
    EXPECT_NEAR(MeanScoreOf(model.machine, *options.validation), truth, 0.05);
    Diagnostics notices;
    EXPECT_EQ(ReadModel(Input::FromBytes("model", ToJson(model)), notices), model);
    EXPECT_THAT(notices, testing::IsEmpty());
  }
}

TEST(TuneTest, AGivenPenaltyHoldsTheEdgesToo) {
  for (const TuningTrial& trial :
       Searched({ChainRows(300, 4, 4, Rng(1))}, {.l2 = 10, .tune = true, .budget = 0.05}).trials) {
    for (const double weight : trial.machine.weights()) EXPECT_LT(std::abs(weight), 0.05);
  }
}

// Annealing gets too few sweeps to converge on the better models, which have many modes.
TEST(TuneTest, ABetterScoreThatIsNotVerifiedDoesNotWin) {
  Rng rng(1);
  BitMatrix rows(1000, 150);
  for (size_t r = 0; r < rows.rows(); ++r) {
    for (size_t c = 0; c < 150; ++c)
      rows.Set(r, c, rng.Uniform() < ((r * 7919 % 1024 >> c % 10 & 1) != 0 ? 0.9 : 0.1));
  }
  const TuningOptions hasty{.all_rows_share = 0,
                            .scoring_share = 0,
                            .fewest_sweeps_to_score = 100,
                            .fewest_sweeps_to_verify = 100,
                            .most_verifications = 0,
                            .most_exact_hidden = 1};
  // On some seeds the best model's annealing converges all the same.
  size_t unverified_leaders = 0;
  for (uint64_t seed = 0; seed < 3; ++seed) {
    const Tuning tuning =
        Search(Kernels::Best(), {rows}, {.tune = true, .budget = 1}, Rng(seed), hasty).tuning;
    EXPECT_TRUE(tuning.trials[tuning.best].verified);
    if (!std::ranges::max(tuning.trials, {}, &TuningTrial::likelihood).verified)
      ++unverified_leaders;
  }
  EXPECT_GT(unverified_leaders, 0);
}

TEST(TuneTest, ALearnerThatCannotStopEarlyHasItsValidationRowsScored) {
  const auto rows = std::make_shared<Observations>(Observations{ChainRows(100, 4, 2, Rng(2))});
  const Observations data{ChainRows(300, 4, 2, Rng(1))};
  for (FitOptions options :
       {FitOptions{.learner = "pl"}, {.learner = "ml"}, {.rate = 0.1, .epochs = 9}}) {
    const FitResult plain = FitOfRows(data, options);
    options.validation = rows;
    const FitResult scored = FitOfRows(data, options);
    EXPECT_EQ(scored.model.machine, plain.model.machine);
    EXPECT_NEAR(
        std::get<double>(scored.model.fit.value_or(FitRecord()).outcome.at("validation_loglik")),
        PlainLogLikelihood(plain.model.machine, *rows), 1e-4);
  }
}

TEST(TuneTest, ValidationRowsDoNotStopAFitOnItsFirstPlateau) {
  const auto rows = std::make_shared<Observations>(Observations{BitMatrix(600, 12)});
  for (size_t r = 0; r < 600; ++r) rows->values.Set(r, r % 12, true);
  const FitOptions options{.hidden = 8, .validation = rows};
  EXPECT_GT(MeanScoreOf(FitMachine(Kernels::Best(), *rows, options, Rng(0)).machine, *rows), -3.1);
}

TEST(TuneTest, ValidationRowsStopAFitBeforeItLearnsNoise) {
  Rng rng(1);
  const Observations data{BitMatrix::Random(30, 8, 0.5, rng)};
  const auto other =
      std::make_shared<Observations>(Observations{BitMatrix::Random(300, 8, 0.5, rng)});
  FitOptions options{.select = "full", .learner = "cpcd", .l2 = 0, .epochs = 4000};
  const auto score = [&] {
    return MeanScoreOf(FitMachine(Kernels::Best(), data, options, Rng(0)).machine, *other);
  };
  const double unstopped = score();
  options.validation = other;
  EXPECT_GT(score(), unstopped + 0.3);
}

TEST(TuneTest, ValidationRowsRefitTheEdgesOfTheLasso) {
  const FitOptions options{
      .select = "l1-ebic",
      .epochs = 100,
      .validation = std::make_shared<Observations>(Observations{ChainRows(200, 4, 3, Rng(2))})};
  const Learned fit = FitMachine(Kernels::Best(), {ChainRows(300, 4, 3, Rng(1))}, options, Rng(0));
  EXPECT_GT(fit.summary.iterations, 0);
}

TEST(TuneTest, OptionsAtOddsWithASearchAreRefused) {
  for (const FitOptions& options : std::vector<FitOptions>{
           {.budget = 1}, {.tune = true, .budget = 0}, {.bootstrap = 5, .tune = true}})
    EXPECT_THROW(Validate(options), InputError);
  EXPECT_THROW(Searched(ParityRows(9, Rng(1)), {.tune = true}), InputError);
}

}  // namespace
}  // namespace boltzlab
