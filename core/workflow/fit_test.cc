#include "core/workflow/fit.h"

#include <algorithm>

#include "core/base/statistics.h"
#include "core/infer/testing.h"
#include "core/select/selector.h"
#include "core/workflow/fit_options.h"

namespace boltzlab {
namespace {

BoltzmannMachine MachineFor(const Observations& data, const FitOptions& options) {
  return FitMachine(Kernels::Best(), data, options, Rng(0)).machine;
}

TEST(FitTest, WithMissingCellsTheObservedLikelihoodIsAtItsPeak) {
  const Observations data = WithHoles(ChainRows(300, 4, 2, Rng(1)), 0.3, Rng(2)).WithoutBlankRows();
  for (const uint64_t hidden : {0, 1}) {
    const double l2 = hidden == 0 ? 0 : 0.01;
    const BoltzmannMachine machine =
        MachineFor(data, {.select = "full", .hidden = hidden, .l2 = l2});
    for (size_t i = 0; i < machine.parameters().size(); ++i) {
      BoltzmannMachine up = machine;
      BoltzmannMachine down = machine;
      up.parameters()[i] += 1e-4;
      down.parameters()[i] -= 1e-4;
      EXPECT_NEAR((PlainLogLikelihood(up, data) - PlainLogLikelihood(down, data)) / 2e-4,
                  i < machine.units() ? 0 : l2 * machine.parameters()[i], 5e-5);
    }
  }
}

// Column 1 is mostly missing where column 0 is 1, so neither zeros nor complete rows would do.
TEST(FitTest, EveryLearnerRecoversAChainFromCellsMissingAtRandom) {
  Observations data = WithHoles(ChainRows(6000, 4, 2, Rng(3)), 0, Rng(0));
  for (size_t r = 0; r < data.rows(); ++r) {
    if (!data.values.Get(r, 0) || r % 5 < 2) continue;
    data.values.Set(r, 1, false);
    data.missing.Set(r, 1, true);
  }
  const std::vector<double> exact = BruteForce(MachineFor(data, {.select = "full"})).p;
  EXPECT_THAT(exact, AllNear(BruteForce(Chain(4, 2)).p, 0.015));
  for (const Learner& learner : Learners()) {
    const BoltzmannMachine machine =
        MachineFor(data, {.select = "full", .learner = std::string(learner.name)});
    // mcml stops once it is within the sampling error of the data, which is about 0.005, and rise
    // shrinks by about as much.
    const bool rough = learner.name == "mcml" || learner.name == "rise";
    EXPECT_THAT(BruteForce(machine).p, AllNear(exact, rough ? 0.01 : 0.005)) << learner.name;
  }
}

TEST(FitTest, EverySelectorKeepsTheEdgesOfAChain) {
  const BitMatrix rows = ChainRows(1500, 6, 2, Rng(4));
  for (const Observations& data : {Observations{rows}, WithHoles(rows, 0.15, Rng(5))}) {
    for (const Selector& selector : Selectors()) {
      if (selector.name == "none") continue;
      const BoltzmannMachine machine = MachineFor(data, {.select = std::string(selector.name)});
      for (size_t i = 1; i < 6; ++i) EXPECT_NEAR(machine.Weight(i - 1, i), 2, 0.5);
    }
  }
}

TEST(FitTest, TheTreeOfChowAndLiuIsTheChainAndHasNoEdgeBetweenIndependentColumns) {
  const FitOptions options{.select = "chow-liu"};
  EXPECT_EQ(MachineFor({ChainRows(2000, 5, 2, Rng(6))}, options).edges(), Chain(5, 2).edges());
  const BitMatrix even = BitMatrix::FromStates(std::vector<uint32_t>{0, 1, 2, 3, 4, 5, 6, 7}, 3);
  EXPECT_THAT(MachineFor({even}, options).edges(), testing::IsEmpty());
}

TEST(FitTest, AFitThatGoesOnFromAnotherEndsWhereOneLongFitDoes) {
  BitMatrix rows = ChainRows(300, 30, 2, Rng(1));
  for (size_t r = 0; r < rows.rows(); ++r) rows.Set(r, 3, true);
  FitOptions options{.select = "chow-liu", .learner = "ml"};
  const BoltzmannMachine whole = MachineFor({rows}, options);
  options.epochs = 1;
  EXPECT_THAT(MachineFor({rows}, options).weights(), testing::Not(AllNear(whole.weights(), 0.01)));
  for (size_t stage = 0; stage < 20; ++stage)
    options.start = std::make_shared<BoltzmannMachine>(MachineFor({rows}, options));
  EXPECT_THAT(options.start->weights(), AllNear(whole.weights(), 0.01));
}

TEST(FitTest, DrawnCellsGiveTheConditionalTestNoFalseEdges) {
  std::vector<double> false_shares;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const Observations data = WithHoles(ChainRows(1000, 8, 2, Rng(seed)), 0.3, Rng(seed + 100));
    const std::vector<Edge> edges = MachineFor(data, {.select = "cif-conditional"}).edges();
    const auto wrong = std::ranges::count_if(edges, [](Edge edge) { return edge.b != edge.a + 1; });
    EXPECT_EQ(edges.size() - wrong, 7);
    false_shares.push_back(static_cast<double>(wrong) / static_cast<double>(edges.size()));
  }
  EXPECT_LT(MomentsOf(false_shares).mean, 0.07);
}

TEST(FitTest, AutoIsExactWhereTheGraphAllowsAndNotOnlyWhereItIsSmall) {
  const auto learner = [](const BoltzmannMachine& machine) {
    return LearnerFor({}, machine, {BitMatrix(9, machine.visible())}).name;
  };
  EXPECT_EQ(learner({20, 0, AllEdges(20)}), "ml");
  EXPECT_EQ(learner({21, 0, AllEdges(21)}), "mcml");
  EXPECT_EQ(learner(Chain(5000, 0)), "ml");
  EXPECT_EQ(learner(BoltzmannMachine::Layered(100, 5, {})), "ml");
  EXPECT_EQ(learner(BoltzmannMachine::Layered(100, 30, {})), "cpcd");
}

TEST(FitTest, MonteCarloLikelihoodRecoversAChainFromRowsWithHoles) {
  const Observations data = WithHoles(ChainRows(2000, 28, 2, Rng(6)), 0.2, Rng(7));
  const Learned fit = FitMachine(Kernels::Best(), data, {.select = "full"}, Rng(0));
  EXPECT_EQ(fit.learner->name, "mcml");
  EXPECT_EQ(fit.summary.reason, StopReason::kConverged);
  std::vector<double> weights;
  for (size_t i = 1; i < 28; ++i) weights.push_back(fit.machine.Weight(i - 1, i));
  EXPECT_NEAR(MomentsOf(weights).mean, 2, 0.12);
}

TEST(FitTest, AConstantColumnGetsHalfARowAndNoEdges) {
  BitMatrix rows = ChainRows(50, 3, 2, Rng(8));
  for (size_t r = 0; r < 50; ++r) rows.Set(r, 1, true);
  const BoltzmannMachine machine = MachineFor({rows}, {.select = "full", .hidden = 1});
  EXPECT_THAT(machine.edges(), testing::ElementsAre(Edge{0, 2}, Edge{0, 3}, Edge{2, 3}));
  EXPECT_DOUBLE_EQ(machine.biases()[1], std::log(50.5 / 0.5));
}

TEST(FitTest, EveryOptionThatAMethodReadsIsDeclared) {
  FitOptions options;
  std::vector<std::string> names;
  for (const Option& option : Declare(options)) names.push_back(option.name);
  for (const Learner& learner : Learners())
    EXPECT_THAT(learner.options, testing::IsSubsetOf(names));
  for (const Selector& selector : Selectors())
    EXPECT_THAT(selector.options, testing::IsSubsetOf(names));
}

TEST(FitTest, EveryMethodCanBeInterruptedAndWatchingChangesNothing) {
  const Observations data = WithHoles(ChainRows(200, 4, 2, Rng(1)), 0.1, Rng(2));
  for (const Learner& learner : Learners()) {
    FitOptions options{.learner = std::string(learner.name)};
    if (std::ranges::count(learner.options, "epochs") > 0) options.epochs = 20;
    const auto fit = [&](const Context& context) {
      EXPECT_EQ(FitMachine(context, data, options, Rng(0)).machine, MachineFor(data, options));
    };
    size_t polls = 0;
    Context::Run({.threads = 1,
                  .on_progress = [](const StageProgress&) {},
                  .should_stop = [&] { return ++polls == 0; }},
                 fit);
    const size_t late = polls - 1;
    polls = 0;
    EXPECT_THROW(Context::Run({.threads = 1, .should_stop = [&] { return ++polls > late; }}, fit),
                 Interrupted)
        << learner.name;
  }
}

}  // namespace
}  // namespace boltzlab
