#include "core/learn/pretraining.h"

#include "core/base/testing.h"
#include "core/infer/exact/enumeration.h"
#include "core/infer/testing.h"
#include "core/learn/centred_likelihood.h"
#include "core/learn/exact_likelihood.h"
#include "core/learn/learner.h"
#include "core/learn/moment_check.h"
#include "core/learn/testing.h"

namespace boltzlab {
namespace {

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
  const TrainingOptions schedule = DefaultTraining(data, 0, 192);
  BoltzmannMachine machine =
      Pretrain(Kernels::Best(), data, std::vector<size_t>{5, 2}, {}, schedule, Rng(3));
  const double truth = PlainLogLikelihood(Chain(6, 4), data);
  const double pretrained = PlainLogLikelihood(machine, data);
  EXPECT_GT(pretrained, (truth - 6 * std::log(2)) / 2);
  Train(Kernels::Best(), data, schedule, Rng(4), machine);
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

TEST(DeepLearning, EachLayerKeepsTheEdgesThatWereChosen) {
  const Observations data = WithHoles(ChainRows(200, 4, 3, Rng(2)), 0.1, Rng(3));
  const EdgeChooser first_three = [](const Context& /*context*/, const BoltzmannMachine& rbm,
                                     const Observations& states, Rng /*rng*/) {
    EXPECT_EQ(states.columns(), rbm.units());
    EXPECT_EQ(states.complete(), rbm.visible() != 4);
    return std::vector(rbm.edges().begin(), rbm.edges().begin() + 3);
  };
  const BoltzmannMachine machine = Pretrain(Kernels::Best(), data, std::vector<size_t>{3, 2},
                                            first_three, DefaultTraining(data, 0, 80), Rng(4));
  EXPECT_EQ(machine.edges(), (std::vector<Edge>{{0, 4}, {0, 5}, {0, 6}, {4, 7}, {4, 8}, {5, 7}}));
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
