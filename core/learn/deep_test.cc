#include "core/learn/deep.h"

#include "core/base/testing.h"
#include "core/infer/exact/enumeration.h"
#include "core/infer/testing.h"
#include "core/learn/centred_likelihood.h"
#include "core/learn/exact_likelihood.h"
#include "core/learn/learner.h"
#include "core/learn/moment_check.h"

namespace boltzlab {
namespace {

// Three hidden layers, without every third edge.
BoltzmannMachine SparseDeepMachine(double sd) {
  std::vector<Edge> edges;
  for (size_t e = 0; const Edge edge : std::vector(BoltzmannMachine::Deep(4, {3, 2, 2}).edges())) {
    if (++e % 3 != 0) edges.push_back(edge);
  }
  return Randomized(BoltzmannMachine::Deep(4, {3, 2, 2}, edges), sd, Rng(1));
}

std::vector<double> GradientByDifferences(BoltzmannMachine machine, const Observations& data) {
  constexpr double kStep = 1e-6;
  const double here = PlainLogLikelihood(machine, data);
  std::vector<double> gradient;
  for (double& parameter : machine.parameters()) {
    parameter += kStep;
    gradient.push_back((PlainLogLikelihood(machine, data) - here) / kStep);
    parameter -= kStep;
  }
  return gradient;
}

TEST(LayerStack, CentringChangesNoDistribution) {
  const BoltzmannMachine machine = SparseDeepMachine(1);
  LayerStack stack = LayerStack::Of(machine, std::vector{0.1, 0.5, 0.9, 0.3});
  stack.Recentre(2, std::vector{0.2F, -0.3F});
  const BoltzmannMachine back = stack.Machine();
  EXPECT_EQ(back.edges(), machine.edges());
  EXPECT_THAT(std::vector(back.parameters().begin(), back.parameters().end()),
              AllNear(std::vector(machine.parameters().begin(), machine.parameters().end()), 1e-5));
}

// Many tiny steps add up to the gradient.
TEST(TrainStack, StepsFollowTheGradientOfTheLikelihood) {
  const BoltzmannMachine machine = SparseDeepMachine(0.5);
  constexpr double kTolerance = 0.012;
  const BitMatrix rows = ChainRows(64, 4, 4, Rng(2));
  Observations weighted = WithHoles(rows, 0.2, Rng(3));
  for (size_t r = 0; r < 64; ++r) weighted.weights.push_back(r < 16 ? 3 : 1);
  std::vector<size_t> repeated;
  for (size_t r = 0; r < 96; ++r) repeated.push_back(r < 64 ? r : r % 16);
  for (const Observations& data : {Observations{rows}, weighted}) {
    const std::vector<double> exact =
        GradientByDifferences(machine, data.weighted() ? data.Rows(repeated) : data);
    const LayerStack before = LayerStack::Of(machine, rows.ColumnMeans());
    LayerStack stack = before;
    const Context context = Kernels::Best();
    Stage stage(context, "test", 1);
    const DeepSchedule schedule{.steps = 1000, .rate = 2e-5};
    TrainStack(context, data, schedule, ChainStart::kPersistent, Rng(4), stage, stack);
    const BoltzmannMachine after = stack.Machine();
    const double travel = 0.75 * 1000 * schedule.rate;
    std::vector<double> offsets;
    for (const LayerStack::Layer& layer : stack.layers)
      offsets.insert(offsets.end(), layer.offset.begin(), layer.offset.end());
    // In centred coordinates, a weight's slope lacks what it shares with the biases.
    std::vector<double> expected = exact;
    for (size_t k = machine.units(); const auto [a, b] : machine.edges()) {
      expected[k] -= offsets[a] * exact[b] + offsets[b] * exact[a];
      expected[a] -= offsets[b] * expected[k];
      expected[b] -= offsets[a] * expected[k++];
    }
    std::vector<double> moved;
    for (size_t k = 0; k < exact.size(); ++k)
      moved.push_back((after.parameters()[k] - machine.parameters()[k]) / travel);
    EXPECT_THAT(moved, AllNear(expected, kTolerance));
    EXPECT_GT(std::ranges::max(expected), 3 * kTolerance);
  }
}

TEST(DeepLearning, ExactFitsEndWhereTheGradientVanishes) {
  const Observations data{ChainRows(200, 4, 2, Rng(2))};
  const auto gradient_after = [&](const std::function<void(BoltzmannMachine&)>& fit) {
    BoltzmannMachine machine = SparseDeepMachine(1);
    fit(machine);
    return std::pair(GradientByDifferences(machine, data), machine);
  };
  const FitOptions options;
  const auto [slopes, ridge] = gradient_after([&](BoltzmannMachine& machine) {
    ExactFit(machine, data).Run(Kernels::Best(), {data, options, 0.001, Rng(0)}, machine);
  });
  for (size_t k = 0; k < slopes.size(); ++k)
    EXPECT_NEAR(slopes[k], k < ridge.units() ? 0 : 0.001 * ridge.parameters()[k], 5e-4);
  const auto [centred_slopes, free] = gradient_after([&](BoltzmannMachine& machine) {
    FitCentred(Kernels::Best(), EmpiricalDistribution(data.values.States(), 4), {.penalty = 1e-6},
               machine);
  });
  EXPECT_THAT(centred_slopes, AllNear(std::vector<double>(slopes.size()), 5e-4));
}

TEST(DeepLearning, PretrainingAndJointTrainingEachGain) {
  const Observations data{ChainRows(1000, 6, 4, Rng(2))};
  const DeepSchedule schedule{.steps = 3000, .rate = 0.2};
  BoltzmannMachine machine =
      Pretrain(Kernels::Best(), data, std::vector<size_t>{5, 2}, {}, schedule, Rng(3));
  const double truth = PlainLogLikelihood(Chain(6, 4), data);
  const double pretrained = PlainLogLikelihood(machine, data);
  EXPECT_GT(pretrained, (truth - 6 * std::log(2)) / 2);
  TrainJointly(Kernels::Best(), data, schedule, Rng(4), machine);
  EXPECT_GT(PlainLogLikelihood(machine, data), std::max(pretrained, truth - 0.1));
}

TEST(DeepLearning, LearnBuildsAndTrainsTheLayersOfItsOptions) {
  const Observations data{ChainRows(1000, 6, 4, Rng(2))};
  for (const char* learner : {"auto", "pcd", "cpcd"}) {
    FitOptions options{.learner = learner, .layers = {5, 2}};
    if (options.learner != "auto") options.epochs = 200;
    const Learned fit = Learn(Kernels::Best(), data, {}, options, Rng(3));
    EXPECT_THAT(fit.machine.layers(), testing::ElementsAre(5, 2));
    EXPECT_GT(PlainLogLikelihood(fit.machine, data), PlainLogLikelihood(Chain(6, 4), data) - 0.2)
        << learner;
  }
}

TEST(DeepLearning, ALayerOnTopStartsFromTheRbm) {
  const Observations data{ChainRows(200, 4, 3, Rng(2))};
  BoltzmannMachine rbm = Randomized(BoltzmannMachine::Layered(4, 3, {}), 0.5, Rng(1));
  FitCentred(Kernels::Best(), EmpiricalDistribution(data.values.States(), 4), {}, rbm);
  const BoltzmannMachine deep = Deepen(Kernels::Best(), data, rbm, 2, 0, 1e-6, Rng(3));
  EXPECT_THAT(deep.layers(), testing::ElementsAre(3, 2));
  EXPECT_NEAR(PlainLogLikelihood(deep, data), PlainLogLikelihood(rbm, data), 0.01);
}

TEST(DeepLearning, TheCheckTellsADeepMachineFromAnother) {
  // Too wide for the data's side to be exact, so its hidden units are drawn.
  const BoltzmannMachine machine = Randomized(BoltzmannMachine::Deep(12, {16, 16}), 0.4, Rng(1));
  const Observations data{Sample(Kernels::Best(), machine, 2000, {}, Rng(2)).rows};
  EXPECT_LT(CheckMoments(Kernels::Best(), data, machine, 0, Rng(3)).errors.rms, 1);
  BoltzmannMachine other = machine;
  other.biases()[0] += 1;
  EXPECT_FALSE(CheckMoments(Kernels::Best(), data, other, 0, Rng(3)).passed());
}

}  // namespace
}  // namespace boltzlab
