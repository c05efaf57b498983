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

Tuning Searched(const Context& context, const Observations& data, const FitOptions& options) {
  Tuning tuning;
  FitMachine(context, data, options, Rng(0), Checking::kIfTheLearnerDoes, &tuning);
  return tuning;
}

TEST(TuneTest, ItFindsWhatOnlyHiddenUnitsCanHoldWithinItsBudget) {
  const auto validation = std::make_shared<Observations>(ParityRows(1000, Rng(2)));
  const Tuning tuning = Searched(Kernels::Best(), ParityRows(2000, Rng(1)),
                                 {.tune = true, .budget = 1, .validation = validation});
  const TuningFinalist& best = tuning.finalists[tuning.best];
  EXPECT_GT(best.machine.hidden(), 0);
  const auto entropy = [](double p) { return -p * std::log(p) - (1 - p) * std::log(1 - p); };
  const double score = MeanScoreOf(best.machine, *validation);
  EXPECT_NEAR(score, -4 * entropy(0.3) - 2 * entropy(0.05), 0.1);
  EXPECT_NEAR(best.trial.likelihood.value(), score, 1e-4);
  EXPECT_NEAR(tuning.spent, 1, 0.15);
}

TEST(TuneTest, ThreadsChangeNothingOnAnAwkwardTable) {
  Observations data = WithHoles(AwkwardColumns(80, 7, Rng(1)), 0.2, Rng(2)).WithoutBlankRows();
  for (size_t r = 0; r < data.rows(); ++r) data.weights.push_back(r % 3 == 0 ? 2.5 : 1);
  const FitOptions options{.tune = true, .budget = 0.2};
  const Tuning tuning = Searched(Kernels::Best(), data, options);
  const BoltzmannMachine& best = tuning.finalists[tuning.best].machine;
  EXPECT_EQ(best, FitMachine(Kernels::Best().Serial(), data, options, Rng(0)).machine);
  EXPECT_TRUE(tuning.held_out);
  EXPECT_TRUE(ParametersAreWithin(30, best));
  for (const Edge edge : best.edges()) EXPECT_TRUE(edge.a != 2 && edge.b != 2);
  EXPECT_GT(MeanScoreOf(best, data), MeanScoreOf(tuning.finalists[0].machine, data) + 0.2);
}

TEST(TuneTest, WhatIsGivenIsHeld) {
  const Tuning tuning =
      Searched(Kernels::Best(), ParityRows(200, Rng(1)),
               {.select = "none", .hidden = 3, .l2 = 0.01, .tune = true, .budget = 0.05});
  ASSERT_FALSE(tuning.trials.empty());
  for (const TuningTrial& trial : tuning.trials)
    EXPECT_EQ(std::tuple(trial.hidden, trial.edges, trial.l2), std::tuple(3, 0, 0.01));
}

TEST(TuneTest, AGivenPenaltyHoldsTheEdgesToo) {
  const Tuning tuning = Searched(Kernels::Best(), {ChainRows(300, 4, 4, Rng(1))},
                                 {.l2 = 10, .tune = true, .budget = 0.05});
  for (const TuningFinalist& finalist : tuning.finalists) {
    for (const double weight : finalist.machine.weights()) EXPECT_LT(std::abs(weight), 0.05);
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
  const auto rows = std::make_shared<Observations>();
  for (const FitOptions& options : std::vector<FitOptions>{{.budget = 1},
                                                           {.tune = true, .budget = 0},
                                                           {.select = "full", .tune = true},
                                                           {.bootstrap = 5, .tune = true},
                                                           {.layers = {2, 2}, .tune = true},
                                                           {.learner = "pl", .validation = rows}})
    EXPECT_THROW(Validate(options), InputError);
  EXPECT_THROW(Searched(Kernels::Best(), ParityRows(9, Rng(1)), {.tune = true}), InputError);
}

}  // namespace
}  // namespace boltzlab
