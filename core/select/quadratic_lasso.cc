#include "core/select/quadratic_lasso.h"

#include <algorithm>
#include <cmath>

#include "core/learn/vectors.h"

namespace boltzlab {
namespace {

// Sets one weight, and returns the gain.
double Move(QuadraticLasso& model, size_t k, double weight) {
  const double move = weight - model.weights[k];
  if (move == 0) return 0;
  const double gain = model.penalties[k] * (std::abs(model.weights[k]) - std::abs(weight)) -
                      move * (model.slopes[k] + model.hessian(k, k) * move / 2);
  AddScaled(move, {&model.hessian(k, 0), model.hessian.size()}, model.slopes);
  model.weights[k] = weight;
  return gain;
}

// Coordinate descent: each weight in turn goes to its best value.
double Sweep(QuadraticLasso& model) {
  double gain = 0;
  for (size_t k = 0; k < model.weights.size(); ++k) {
    const double curvature = model.hessian(k, k);
    const double inverse = 1 / curvature;  // Which need not wait for the last move.
    const double pull = curvature * model.weights[k] - model.slopes[k];
    const double excess = std::max(std::abs(pull) - model.penalties[k], 0.0);
    gain += Move(model, k, excess == 0 ? 0 : std::copysign(excess, pull) * inverse);
  }
  return gain;
}

// Newton's step for the weights that are not zero, as far as the first that would change sign.
double Jump(QuadraticLasso& model) {
  std::vector<size_t> active;
  std::vector<double> step;
  for (size_t k = 0; k < model.weights.size(); ++k) {
    if (model.weights[k] == 0) continue;
    active.push_back(k);
    step.push_back(-model.slopes[k] - std::copysign(model.penalties[k], model.weights[k]));
  }
  if (active.empty() || !SolvePositive(model.hessian.Block(active), step)) return 0;
  double length = 1;
  size_t blocking = active.size();
  for (size_t i = 0; i < active.size(); ++i) {
    const double to_zero = -model.weights[active[i]] / step[i];
    if (to_zero <= 0 || to_zero >= length) continue;
    length = to_zero;
    blocking = i;
  }
  double gain = 0;
  for (size_t i = 0; i < active.size(); ++i) {
    gain += Move(model, active[i], i == blocking ? 0 : model.weights[active[i]] + length * step[i]);
  }
  return gain;
}

}  // namespace

double QuadraticLasso::Descend(double tolerance, double share) {
  constexpr size_t kMostSweeps = 1000;
  // Sweeps crawl when inputs are nearly collinear. A jump costs about as much as this many.
  const size_t sweeps_per_jump = 4 + weights.size() / 8;
  double total = 0;
  for (size_t sweep = 1; sweep <= kMostSweeps; ++sweep) {
    const double gain = Sweep(*this);
    total += gain;
    if (gain < std::max(tolerance, share * total)) break;
    if (sweep % sweeps_per_jump == 0) total += Jump(*this);
  }
  return total;
}

}  // namespace boltzlab
