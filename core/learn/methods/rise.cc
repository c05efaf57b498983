// Regularised interaction screening (Vuffray, Misra, Lokhov and Chertkov, 2016). Over spins s of -1
// and +1, each unit i on its own minimises
//
//   the mean over the rows of exp(-s_i (h_i + sum_j J_ij s_j)), plus lambda sum_j |J_ij|,
//
// and an edge gets the mean of its two ends' estimates. In 0/1 coding that is ExponentialLoss with
// the weights 4 J. The biases are then fitted again, to go with the averaged weights.
#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/base/math.h"
#include "core/data/row_weights.h"
#include "core/kernels/logistic.h"
#include "core/learn/learner.h"
#include "core/learn/missing_cells.h"
#include "core/learn/pseudo_likelihood.h"

namespace boltzlab {
namespace {

// The default of GraphicalModelLearning.jl, as a penalty on a weight of 0/1 coding.
double ScreeningPenalty(size_t variables, double rows) {
  return 0.4 * std::sqrt(std::log(Square(static_cast<double>(variables)) / 0.05) / rows) / 4;
}

// One unit's problem, solved by proximal Newton steps. Entry 0 of each vector is for the bias.
struct Screening {
  const Kernels& kernels;
  const BitColumns& data;
  uint32_t target;
  double l1;
  double l2;
  std::vector<uint32_t> inputs;
  std::vector<double> weights;

  // The gradient is that of the loss alone.
  double Objective(std::span<const double> point, std::span<double> gradient) const {
    double value = ExponentialLoss(kernels, data, target, {inputs, point}, gradient);
    for (const double weight : point.subspan(1))
      value += l1 * std::abs(weight) + l2 * Square(weight) / 2;
    return value;
  }

  // The minimum of the penalised quadratic model, by coordinate descent. Weights at 0 that the
  // penalty holds there are left out, and the bias follows each move.
  std::vector<double> NewtonPoint(std::span<const double> gradient) const {
    std::vector<size_t> free;
    std::vector<uint32_t> columns;
    std::vector<double> values;
    for (size_t k = 0; k < inputs.size(); ++k) {
      if (k > 0 && weights[k] == 0 && std::abs(gradient[k]) <= l1) continue;
      free.push_back(k);
      columns.push_back(inputs[k]);
      values.push_back(weights[k]);
    }
    const size_t n = free.size();
    std::vector<double> hessian(n * n);
    ExponentialHessian(kernels, data, target, {columns, values}, hessian);
    const auto mean = [&](size_t a) { return hessian[a] / hessian[0]; };
    const auto centred = [&](size_t a, size_t b) {
      return hessian[a * n + b] - mean(a) * hessian[b];
    };
    std::vector<double> slopes(n);
    for (size_t a = 1; a < n; ++a) slopes[a] = gradient[free[a]] - mean(a) * gradient[0];
    std::vector<double> point = weights;
    point[0] -= gradient[0] / hessian[0];
    double longest = 1;
    for (size_t sweep = 0; sweep < 200 && longest > 1e-6; ++sweep) {
      longest = 0;
      for (size_t a = 1; a < n; ++a) {
        const double curvature = std::max(centred(a, a), 1e-6 * hessian[0]);
        const double pull = curvature * point[free[a]] - slopes[a];
        const double move = (pull - std::clamp(pull, -l1, l1)) / (curvature + l2) - point[free[a]];
        if (move == 0) continue;
        point[free[a]] += move;
        point[0] -= mean(a) * move;
        for (size_t b = 1; b < n; ++b) slopes[b] += centred(a, b) * move;
        longest = std::max(longest, std::abs(move));
      }
    }
    return point;
  }

  FitSummary Solve() {
    std::vector<double> gradient(inputs.size());
    double value = Objective(weights, gradient);
    constexpr size_t kMostSteps = 100;
    for (size_t step = 1; step <= kMostSteps; ++step) {
      std::vector<double> point = NewtonPoint(gradient);
      double longest = 0;
      for (size_t k = 0; k < point.size(); ++k)
        longest = std::max(longest, std::abs(point[k] - weights[k]));
      const double before = value;
      constexpr double kRounding = 1e-6;
      for (size_t halving = 0;
           (value = Objective(point, gradient)) > before * (1 + kRounding) && halving < 30;
           ++halving) {
        for (size_t k = 0; k < point.size(); ++k) point[k] = (point[k] + weights[k]) / 2;
      }
      weights = std::move(point);
      if (longest < 1e-3) return {StopReason::kConverged, step};
    }
    return {StopReason::kIterationLimit, kMostSteps};
  }

  // The loss is A exp(bias / 2) + B exp(-bias / 2), so its value and slope tell A and B.
  void FitBias() {
    std::vector<double> gradient(inputs.size());
    for (size_t pass = 0; pass < 3; ++pass) {
      const double loss = ExponentialLoss(kernels, data, target, {inputs, weights}, gradient);
      weights[0] -= 2 * std::atanh(std::clamp(2 * gradient[0] / loss, -0.999, 0.999));
    }
  }
};

FitSummary Screen(const Context& context, const BitColumns& data, double l1, double l2,
                  BoltzmannMachine& machine) {
  std::vector<Screening> units;
  units.reserve(machine.units());
  for (uint32_t i = 0; i < machine.units(); ++i)
    units.push_back({context, data, i, l1, l2, {data.ones()}, {machine.biases()[i]}});
  std::vector<std::pair<size_t, size_t>> places;  // Of each edge, among its two ends' weights.
  for (size_t e = 0; const auto [a, b] : machine.edges()) {
    places.emplace_back(units[a].inputs.size(), units[b].inputs.size());
    units[a].inputs.push_back(b);
    units[b].inputs.push_back(a);
    for (const size_t end : {a, b}) units[end].weights.push_back(machine.weights()[e]);
    ++e;
  }
  std::vector<FitSummary> summaries(units.size());
  context.ForEach(units.size(), [&](size_t i) {
    context.CheckInterrupt();
    summaries[i] = units[i].Solve();
  });
  for (size_t e = 0; const auto [a, b] : machine.edges()) {
    double& of_a = units[a].weights[places[e].first];
    double& of_b = units[b].weights[places[e].second];
    machine.weights()[e++] = of_a = of_b = (of_a + of_b) / 2;
  }
  context.ForEach(units.size(), [&](size_t i) {
    units[i].FitBias();
    machine.biases()[i] = units[i].weights[0];
  });
  return std::ranges::max(summaries, {}, [](const FitSummary& summary) {
    return std::pair(summary.reason != StopReason::kConverged, summary.iterations);
  });
}

LearnSummary FitByScreening(const Context& context, const LearningTask& task,
                            BoltzmannMachine& machine) {
  const double l1 = ScreeningPenalty(machine.units(), EffectiveRows(task.data));
  return {FitByImputation(context, task, machine,
                          [&](const BitMatrix& rows, std::span<const double> weights,
                              size_t /*copies*/, Effort /*effort*/, Rng /*rng*/) {
                            return Screen(context, BitColumns(rows.view(), weights), l1, task.l2,
                                          machine);
                          })};
}

}  // namespace

Learner ScreeningLearner() {
  return {.name = "rise",
          .title = "regularised interaction screening",
          .obstacle = NoHiddenUnits,
          .fit = FitByScreening};
}

}  // namespace boltzlab
