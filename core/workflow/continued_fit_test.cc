#include "core/workflow/continued_fit.h"

#include <algorithm>

#include "core/infer/queries/likelihood.h"
#include "core/infer/testing.h"

namespace boltzlab {
namespace {

DataTable NamedRows(Observations rows) {
  DataTable data{{}, std::move(rows)};
  while (data.variables.size() < data.cells.columns())
    data.variables.push_back({"V" + std::to_string(data.variables.size() + 1), Coding()});
  return data;
}

double ExactMean(const FitResult& fit, const Observations& rows) {
  return LogLikelihood(Kernels::Best(), fit.model.machine, rows, {.method = MethodChoice::kExact},
                       Rng(0))
      .mean;
}

// Stopped after this share of the polls of a whole fit.
FitResult StoppedAt(double share, const DataTable& data, FitOptions options) {
  options.keep_when_stopped = true;
  FitResult result;
  const auto fit = [&](const Context& context) { result = Fit(context, data, options); };
  double polls = 0;
  Context::Run({.threads = 1, .should_stop = [&] { return ++polls < 0; }}, fit);
  const double last = std::max(1.0, share * std::exchange(polls, 0));
  Context::Run({.threads = 1, .should_stop = [&] { return ++polls > last; }}, fit);
  return result;
}

TEST(ContinuedFitTest, AFitThatIsStoppedAndContinuedEndsAsWellAsOneThatRanThrough) {
  const DataTable data = NamedRows({ChainRows(500, 8, 3, Rng(1))});
  const Observations test{ChainRows(4000, 8, 3, Rng(2))};
  for (const FitOptions& options :
       std::vector<FitOptions>{{},
                               {.select = "full", .learner = "pl"},
                               {.hidden = 3},
                               {.hidden = 6, .learner = "cpcd", .epochs = 300},
                               {.hidden = 6, .rate = 0.2, .epochs = 1000},
                               {.learner = "cpcd", .epochs = 300, .layers = {6, 3}}}) {
    const double whole = ExactMean(Fit(Kernels::Best(), data, options), test);
    const FitResult stopped = StoppedAt(0.3, data, options);
    EXPECT_TRUE(stopped.unfinished);
    EXPECT_FALSE(stopped.converged || stopped.model.fit.value().converged);
    const FitResult continued =
        Fit(Kernels::Best(), data, ContinuedFrom(stopped.model, options, data.cells));
    EXPECT_FALSE(continued.unfinished);
    // The standard error of the mean over the test rows is 0.03.
    EXPECT_GT(ExactMean(continued, test), whole - 0.05) << options.learner;
  }
}

TEST(ContinuedFitTest, EveryLearnerAndASearchKeepWhatTheyHaveLearned) {
  DataTable data = NamedRows(WithHoles(ChainRows(300, 5, 3, Rng(1)), 0.1, Rng(2)));
  for (size_t r = 0; r < data.cells.rows(); ++r) data.cells.values.Set(r, 0, false);
  const double independent = ExactMean(Fit(Kernels::Best(), data, {.select = "none"}), data.cells);
  std::vector<FitOptions> fits = {{.tune = true, .budget = 0.05}};
  for (const Learner& learner : Learners()) {
    fits.push_back({.select = "full", .learner = std::string(learner.name)});
    if (std::ranges::count(learner.options, "epochs") > 0) fits.back().epochs = 200;
  }
  for (const FitOptions& options : fits) {
    const FitResult stopped = StoppedAt(0.9, data, options);
    ASSERT_EQ(stopped.diagnostics.size(), 1) << options.learner;
    EXPECT_EQ(stopped.diagnostics[0].code, "stopped-early");
    EXPECT_GT(ExactMean(stopped, data.cells), independent + 0.1) << options.learner;
    EXPECT_GT(ExactMean(StoppedAt(0, data, options), data.cells), independent - 0.01);
  }
}

TEST(ContinuedFitTest, AStopNeverLeavesAWorseModelThanTheStart) {
  const DataTable data = NamedRows({ChainRows(300, 8, 3, Rng(1))});
  const FitResult first = Fit(Kernels::Best(), data, {.hidden = 4});
  for (const FitOptions& options :
       std::vector<FitOptions>{{.learner = "cpcd", .epochs = 100}, {.rate = 1, .epochs = 100}}) {
    const FitOptions continued = ContinuedFrom(first.model, options, data.cells);
    for (const double share : {0.0, 0.2}) {
      const FitResult stopped = StoppedAt(share, data, continued);
      EXPECT_GE(ExactMean(stopped, data.cells), ExactMean(first, data.cells));
      EXPECT_EQ(stopped.model.fit.value().outcome.at("l2"),
                first.model.fit.value().outcome.at("l2"));
      EXPECT_THAT(stopped.diagnostics, testing::ElementsAre(Says("which is kept")));
    }
  }
}

TEST(ContinuedFitTest, ItKeepsEveryPenaltyAndTheLearnerThatHasThem) {
  const DataTable data = NamedRows({ChainRows(200, 6, 2, Rng(1))});
  const FitOptions plain{.hidden = 3, .learner = "cpcd", .epochs = 50};
  FitOptions tuned = plain;
  tuned.select = "full";
  tuned.edge_penalty = {0.001, 2};
  for (const FitResult& first :
       {Fit(Kernels::Best(), data, plain), StoppedAt(0.5, data, plain),
        Fit(Kernels::Best(), data, tuned),
        Fit(Kernels::Best(), data, {.hidden = 1, .learner = "cpcd", .l2 = 0, .epochs = 5})}) {
    RecordedValues before = first.model.fit.value().outcome;
    EXPECT_EQ(before.contains("hidden_threshold"), !first.options.l2);
    EXPECT_EQ(before.contains("edge_threshold"), first.options.edge_penalty.has_value());
    RecordedValues after =
        Fit(Kernels::Best(), data, ContinuedFrom(first.model, {.epochs = 5}, data.cells))
            .model.fit.value()
            .outcome;
    for (const char* key : {"learner", "l2", "hidden_threshold", "edge_l2", "edge_threshold"})
      EXPECT_EQ(after[key], before[key]) << key;
  }
}

TEST(ContinuedFitTest, ValidationRowsThatNoStepHelpsLeaveTheModelUnchanged) {
  const DataTable data = NamedRows({ChainRows(300, 6, 3, Rng(1))});
  const DataTable unlike = NamedRows({ChainRows(300, 6, -3, Rng(2))});
  const NamedModel model = Fit(Kernels::Best(), data, {.select = "full"}).model;
  const FitOptions options{.epochs = 5000,
                           .validation = std::make_shared<Observations>(data.cells)};
  EXPECT_THAT(Fit(Kernels::Best(), unlike, ContinuedFrom(model, options, unlike.cells)).diagnostics,
              testing::Contains(Says("the model is unchanged")));
}

TEST(ContinuedFitTest, AnOptionThatContradictsTheModelIsRefusedByName) {
  const DataTable data = NamedRows({ChainRows(200, 4, 2, Rng(1))});
  const NamedModel model = Fit(Kernels::Best(), data, {.select = "chow-liu", .hidden = 1}).model;
  const auto error_of = [&](const FitOptions& options) {
    return ErrorOf([&] { ContinuedFrom(model, options, data.cells); });
  };
  EXPECT_THAT(error_of({.hidden = 2}), testing::StartsWith("hidden contradicts"));
  EXPECT_THAT(error_of({.layers = {1, 1}}), testing::StartsWith("layers contradicts"));
  EXPECT_THAT(error_of({.select = "full"}), testing::StartsWith("select cannot"));
  EXPECT_THAT(error_of({.graph = {{{0, 3}}}}), testing::StartsWith("graph differs"));
  EXPECT_THAT(error_of({.tune = true}), testing::StartsWith("tune searches"));
  const FitOptions same = ContinuedFrom(model, {.select = "chow-liu", .hidden = 1}, data.cells);
  EXPECT_EQ(Fit(Kernels::Best(), data, same).model.machine.edges(), model.machine.edges());
}

TEST(ContinuedFitTest, AColumnThatIsConstantInOneOfTheTablesKeepsOrGetsItsEdges) {
  const DataTable data = NamedRows({ChainRows(300, 4, 3, Rng(1))});
  DataTable flat = data;
  for (size_t r = 0; r < flat.cells.rows(); ++r) flat.cells.values.Set(r, 1, false);
  for (const bool flat_first : {false, true}) {
    const NamedModel first = Fit(Kernels::Best(), flat_first ? flat : data, {.hidden = 2}).model;
    const DataTable& later = flat_first ? data : flat;
    const BoltzmannMachine machine =
        Fit(Kernels::Best(), later, ContinuedFrom(first, {}, later.cells)).model.machine;
    EXPECT_EQ(machine.edges().size(), 8);
    EXPECT_LT(std::abs(machine.biases()[1]), 15);
  }
}

TEST(ContinuedFitTest, SmallBatchesLearnOverManyCalls) {
  const Observations test{ChainRows(2000, 8, 3, Rng(2))};
  const double independent =
      ExactMean(Fit(Kernels::Best(), NamedRows(test), {.select = "none"}), test);
  const double best = ExactMean(Fit(Kernels::Best(), NamedRows(test), {}), test);
  for (const FitOptions& options : std::vector<FitOptions>{{}, {.hidden = 8}, {.layers = {8, 4}}}) {
    FitResult fit = PartialFit(Kernels::Best(), NamedRows({BitMatrix(3, 8)}), options, nullptr);
    for (size_t call = 0; call < 3000; ++call) {
      fit = PartialFit(Kernels::Best(), NamedRows({ChainRows(10, 8, 3, Rng(10 + call))}), options,
                       &fit.model);
    }
    EXPECT_GT(ExactMean(fit, test), std::lerp(independent, best, 0.6));
    EXPECT_FALSE(fit.converged);
  }
}

// The curve cannot afford exact sums over 20 hidden units, and so has the trainer's ln Z.
TEST(LearningCurveTest, ItEndsAtTheExactLikelihoodsAndChangesNoModel) {
  DataTable data = NamedRows({ChainRows(400, 24, 3, Rng(1))});
  for (size_t r = 0; r < data.cells.rows(); ++r) data.cells.values.Set(r, 3, true);
  const auto others = std::make_shared<Observations>(Observations{ChainRows(200, 24, 3, Rng(2))});
  for (FitOptions options :
       std::vector<FitOptions>{{.hidden = 22, .learner = "cpcd", .epochs = 60},
                               {.hidden = 2, .learner = "ml", .validation = others},
                               {.hidden = 4, .rate = 0.3, .epochs = 100, .validation = others}}) {
    const FitResult plain = Fit(Kernels::Best(), data, options);
    options.curve = true;
    const FitResult fit = Fit(Kernels::Best(), data, options);
    EXPECT_EQ(fit.model, plain.model);
    const std::vector<double>& steps = NumbersIn(fit.curve, "step");
    const std::vector<double>& training = NumbersIn(fit.curve, "training");
    ASSERT_GT(steps.size(), 10);
    EXPECT_EQ(std::ranges::adjacent_find(steps, std::greater_equal()), steps.end());
    EXPECT_GT(training.back(), training.front() + 0.1);
    EXPECT_EQ(NumbersIn(fit.curve, "exact").back(), options.validation ? 1 : 0);
    EXPECT_NEAR(training.back(), ExactMean(fit, data.cells), options.validation ? 1e-9 : 0.15);
    if (options.validation) {
      EXPECT_NEAR(NumbersIn(fit.curve, "validation").back(), ExactMean(fit, *others), 1e-9);
    }
  }
}

}  // namespace
}  // namespace boltzlab
