// Regularised interaction screening (Vuffray, Misra, Lokhov and Chertkov, 2016). Over spins s of -1
// and +1, each unit i on its own minimises
//
//   the mean over the rows of exp(-s_i (h_i + sum_j J_ij s_j)), plus lambda sum_j |J_ij|,
//
// and an edge gets the mean of its two ends' estimates. In 0/1 coding that is the exponential loss
// with the weights 4 J. The biases are then fitted again, to go with the averaged weights.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <vector>

#include "core/base/math.h"
#include "core/data/row_weights.h"
#include "core/learn/lasso.h"
#include "core/learn/learner.h"
#include "core/learn/missing_cells.h"
#include "core/learn/pseudo_likelihood.h"

namespace boltzlab {
namespace {

// The default of GraphicalModelLearning.jl, as a penalty on a weight of 0/1 coding.
double ScreeningPenalty(size_t variables, double rows) {
  return 0.4 * std::sqrt(std::log(Square(static_cast<double>(variables)) / 0.05) / rows) / 4;
}

// The loss is A exp(bias / 2) + B exp(-bias / 2), so its value and slope tell A and B. The bias is
// the last of `weights`.
void FitScreeningBias(const Kernels& kernels, const Regression& regression,
                      std::span<const uint32_t> inputs, std::span<double> weights) {
  std::vector<double> gradient(inputs.size());
  for (size_t pass = 0; pass < 3; ++pass) {
    const double loss = regression.Loss(kernels, {inputs, weights}, gradient);
    weights.back() -= 2 * std::atanh(std::clamp(2 * gradient.back() / loss, -0.999, 0.999));
  }
}

// One unit's weights, with the bias last. Returns whether they converged.
bool ScreenUnit(const Kernels& kernels, const Regression& regression,
                std::span<const uint32_t> inputs, double l1, double l2,
                std::vector<double>& weights) {
  Lasso lasso(kernels, regression, inputs, {.standardise = false, .l2 = l2, .tolerance = 1e-11});
  const bool converged = inputs.empty() || lasso.Fit(l1);
  weights.assign(lasso.weights().begin(), lasso.weights().end());
  weights.push_back(lasso.intercept());
  return converged;
}

// Fits the weights that are not zero again, with just enough of the penalty to keep them finite.
void Relax(const Kernels& kernels, const Regression& regression, std::span<const uint32_t> inputs,
           double l1, double l2, std::vector<double>& weights) {
  constexpr double kShareOfPenalty = 0.02;
  std::vector<uint32_t> kept;
  for (size_t k = 0; k < inputs.size(); ++k) {
    if (weights[k] != 0) kept.push_back(inputs[k]);
  }
  std::vector<double> relaxed;
  ScreenUnit(kernels, regression, kept, kShareOfPenalty * l1, l2, relaxed);
  for (size_t k = 0, next = 0; k < weights.size(); ++k) {
    if (k == inputs.size() || weights[k] != 0) weights[k] = relaxed[next++];
  }
}

// A brief fit serves to draw missing cells, and is relaxed. Cells that were drawn from shrunken
// weights would be shrunk again by each later fit.
FitSummary Screen(const Context& context, const DesignMatrix& data, double l1, double l2,
                  Effort effort, BoltzmannMachine& machine) {
  std::vector<std::vector<uint32_t>> inputs = NeighbourLists(machine.units(), machine.edges());
  std::vector<std::vector<double>> weights(inputs.size());
  std::atomic<bool> converged = true;
  context.ForEach(inputs.size(), [&](uint32_t i) {
    context.CheckInterrupt();
    const Regression regression{&data, i, LossKind::kExponential};
    if (!ScreenUnit(context, regression, inputs[i], l1, l2, weights[i])) converged = false;
    if (effort == Effort::kBrief) Relax(context, regression, inputs[i], l1, l2, weights[i]);
    inputs[i].push_back(data.ones());
  });
  std::vector<size_t> taken(inputs.size());
  for (size_t e = 0; const auto [a, b] : machine.edges()) {
    double& of_a = weights[a][taken[a]++];
    double& of_b = weights[b][taken[b]++];
    machine.weights()[e++] = of_a = of_b = (of_a + of_b) / 2;
  }
  context.ForEach(inputs.size(), [&](uint32_t i) {
    FitScreeningBias(context, {&data, i, LossKind::kExponential}, inputs[i], weights[i]);
    machine.biases()[i] = weights[i].back();
  });
  return {converged ? StopReason::kConverged : StopReason::kIterationLimit, 1};
}

LearnSummary FitByScreening(const Context& context, const LearningTask& task,
                            BoltzmannMachine& machine) {
  const double l1 = ScreeningPenalty(machine.units(), EffectiveRows(task.data));
  // The noise of the draws would otherwise decide which weak edges pass the penalty.
  constexpr size_t kDraws = 4;
  return {FitByImputation(
      context, task, machine,
      [&](const BitMatrix& rows, std::span<const double> weights, Effort effort) {
        return Screen(context, DesignMatrix(rows.view(), weights), l1, task.l2, effort, machine);
      },
      kUsualImputations, kDraws)};
}

}  // namespace

Learner ScreeningLearner() {
  return {.name = "rise",
          .title = "regularised interaction screening",
          .obstacle = NoHiddenUnits,
          .fit = FitByScreening};
}

}  // namespace boltzlab
