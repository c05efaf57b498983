#include "core/learn/lasso.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/learn/vectors.h"

namespace boltzlab {
namespace {

std::span<double> RowOf(SquareMatrix& matrix, size_t i) { return {&matrix(i, 0), matrix.size()}; }

// The problem inside each step: a convex quadratic plus sum_k penalties[k] |weights[k]|.
struct QuadraticLasso {
  explicit QuadraticLasso(size_t size)
      : hessian(size), slopes(size), penalties(size), weights(size) {}

  // Moves the weights towards the minimum, and returns by how much the objective fell. It stops
  // when a sweep over the weights gains under `tolerance`, or under `share` of the total.
  double Descend(double tolerance, double share) {
    constexpr size_t kMostSweeps = 1000;
    // Sweeps crawl when inputs are nearly collinear. A Newton step costs about this many.
    const size_t sweeps_per_newton = 4 + weights.size() / 8;
    double total = 0;
    for (size_t sweep = 1; sweep <= kMostSweeps; ++sweep) {
      const double gain = Sweep();
      total += gain;
      if (gain < std::max(tolerance, share * total)) break;
      if (sweep % sweeps_per_newton == 0) total += NewtonStep();
    }
    return total;
  }

  // Sets one weight, and returns the gain.
  double Move(size_t k, double weight) {
    const double move = weight - weights[k];
    if (move == 0) return 0;
    const double gain = penalties[k] * (std::abs(weights[k]) - std::abs(weight)) -
                        move * (slopes[k] + hessian(k, k) * move / 2);
    AddScaled(move, RowOf(hessian, k), slopes);
    weights[k] = weight;
    return gain;
  }

  // Coordinate descent: each weight in turn goes to its best value.
  double Sweep() {
    double gain = 0;
    for (size_t k = 0; k < weights.size(); ++k) {
      // A product with the inverse is quicker, since the division need not wait for the last move.
      const double inverse = 1 / hessian(k, k);
      const double pull = hessian(k, k) * weights[k] - slopes[k];
      const double excess = std::max(std::abs(pull) - penalties[k], 0.0);
      gain += Move(k, excess == 0 ? 0 : std::copysign(excess, pull) * inverse);
    }
    return gain;
  }

  // For the weights that are not zero, as far as the first that would change sign.
  double NewtonStep() {
    std::vector<size_t> active;
    std::vector<double> step;
    for (size_t k = 0; k < weights.size(); ++k) {
      if (weights[k] == 0) continue;
      active.push_back(k);
      step.push_back(-slopes[k] - std::copysign(penalties[k], weights[k]));
    }
    if (active.empty() || !SolvePositive(hessian.Block(active), step)) return 0;
    double length = 1;
    size_t blocking = active.size();
    for (size_t i = 0; i < active.size(); ++i) {
      const double to_zero = -weights[active[i]] / step[i];
      if (to_zero <= 0 || to_zero >= length) continue;
      length = to_zero;
      blocking = i;
    }
    double gain = 0;
    for (size_t i = 0; i < active.size(); ++i)
      gain += Move(active[i], i == blocking ? 0 : weights[active[i]] + length * step[i]);
    return gain;
  }

  SquareMatrix hessian;        // Positive definite.
  std::vector<double> slopes;  // The quadratic's gradient at `weights`.
  std::vector<double> penalties;
  std::vector<double> weights;
};

}  // namespace

Lasso::Lasso(const Kernels& kernels, const Regression& regression, std::span<const uint32_t> inputs,
             const LassoOptions& options)
    : kernels_(kernels),
      regression_(regression),
      options_(options),
      inputs_{regression.data->ones()},
      scales_{0},
      now_{std::vector<double>(inputs.size() + 1), std::vector<double>(inputs.size() + 1)} {
  for (const uint32_t input : inputs) {
    inputs_.push_back(input);
    scales_.push_back(options.standardise ? regression.data->Deviation(input) : 1);
    Require(scales_.back() > 0, "Lasso: column {} is constant", input);
  }
  FitIntercept();
  Evaluate(now_);
  null_loss_ = now_.loss;
  for (size_t i = 1; i < inputs_.size(); ++i)
    largest_lambda_ = std::max(largest_lambda_, std::abs(now_.gradient[i]) / scales_[i]);
}

// The target's log odds are the answer, unless the rows have offsets. Newton's method then goes on.
void Lasso::FitIntercept() {
  constexpr double kRarest = 1e-9;
  const double mean = std::clamp(regression_.data->Mean(regression_.target), kRarest, 1 - kRarest);
  double& intercept = now_.weights[0];
  intercept = std::log(mean / (1 - mean));
  if (!regression_.data->real()) return;
  const LinearField field{std::span(inputs_).first(1), {&intercept, 1}};
  double move = HUGE_VAL;
  for (size_t step = 0; step < kMostSteps && Square(move) > kRounding; ++step) {
    double slope = 0;
    double curvature = 0;
    regression_.Loss(kernels_, field, {&slope, 1});
    regression_.Hessian(kernels_, field, {&curvature, 1});
    // A limit that shrinks ends any swing from side to side.
    const double longest = kLongestMove / std::sqrt(static_cast<double>(step + 1));
    move = std::clamp(-slope / curvature, -longest, longest);
    intercept += move;
  }
}

bool Lasso::Fit(double lambda) {
  Require(lambda >= 0, "lambda is {}, and cannot be negative", lambda);
  for (size_t steps = 1; steps <= kMostSteps; ++steps) {
    if (MissesAnInput(lambda)) {
      ChooseWorkingSet(lambda);
    } else if (steps % (kStepsPerHessian + 1) == 0) {
      ComputeHessian();
    }
    const Step step = Plan(lambda, kFineShare);
    // Weights are counted, so even the least step matters if it adds or drops one.
    if (step.gain >= options_.tolerance * null_loss_ || (step.recounts && steps <= kMostRecounts)) {
      Advance(step, lambda, false);
    } else if (now_.age == 0) {
      return true;
    } else {
      Evaluate(now_);
      if (!MissesAnInput(lambda)) return true;
    }
  }
  return false;
}

void Lasso::Approach(double lambda) {
  constexpr size_t kOldest = 5;
  constexpr double kNear = 0.9;
  // The loss may be off by this share of its change, or by so many nats over all rows.
  constexpr double kShareOff = 0.25;
  constexpr double kNatsOff = 1.5;
  for (size_t steps = 0; steps < kStepsPerHessian; ++steps) {
    if (MissesAnInput(lambda)) ChooseWorkingSet(lambda);
    const double before = now_.loss;
    const bool every_input = now_.age >= kOldest || MissesAnInput(kNear * lambda);
    const double off = std::abs(1 - 1 / Advance(Plan(lambda, kRoughShare), lambda, every_input));
    if (off < kShareOff || off * std::abs(now_.loss - before) * rows() < kNatsOff) return;
  }
}

void Lasso::Evaluate(Point& point, bool every_input) const {
  // A pass has other costs, so it does not pay to leave out only a few inputs.
  if (every_input || inputs_.size() < working_.size() + kFewestWorking) {
    point.loss = regression_.Loss(kernels_, {inputs_, point.weights}, point.gradient);
    point.age = 0;
  } else {
    std::vector<double> gradient(working_.size());
    point.loss = regression_.Loss(kernels_, {working_inputs_, WorkingWeights(point)}, gradient);
    for (size_t k = 0; k < working_.size(); ++k) point.gradient[working_[k]] = gradient[k];
    point.age = now_.age + 1;
  }
  for (size_t k = 1; k < working_.size() && options_.l2 > 0; ++k) {
    point.loss += options_.l2 * Square(point.weights[working_[k]]) / 2;
    point.gradient[working_[k]] += options_.l2 * point.weights[working_[k]];
  }
}

std::vector<double> Lasso::WorkingWeights(const Point& point) const {
  std::vector<double> weights(working_.size());
  for (size_t k = 0; k < working_.size(); ++k) weights[k] = point.weights[working_[k]];
  return weights;
}

double Lasso::Objective(const Point& point, double lambda) const {
  double norm = 0;
  for (const size_t i : working_) norm += scales_[i] * std::abs(point.weights[i]);
  return point.loss + lambda * norm;
}

// Whether an input outside the working set pulls harder than the penalty holds it.
bool Lasso::MissesAnInput(double lambda) const {
  if (working_.empty()) return true;
  for (size_t i = 1, k = 1; i < inputs_.size(); ++i) {
    if (k < working_.size() && working_[k] == i) {
      ++k;
    } else if (std::abs(now_.gradient[i]) > lambda * scales_[i]) {
      return true;
    }
  }
  return false;
}

// Twice as many inputs as are needed now, so that the set lasts for a stretch of the path.
void Lasso::ChooseWorkingSet(double lambda) {
  if (now_.age > 0) Evaluate(now_);
  std::vector<double> pulls(inputs_.size(), HUGE_VAL);
  for (size_t i = 1; i < inputs_.size(); ++i) {
    if (now_.weights[i] == 0) pulls[i] = std::abs(now_.gradient[i]) / scales_[i];
  }
  const size_t needed = std::ranges::count_if(pulls, [&](double pull) { return pull > lambda; });
  working_.resize(inputs_.size());
  std::iota(working_.begin(), working_.end(), 0);
  const size_t size = std::min(working_.size(), std::max(kFewestWorking, 2 * needed));
  std::ranges::nth_element(working_, working_.begin() + static_cast<ptrdiff_t>(size), {},
                           [&](size_t i) { return std::pair(-pulls[i], i); });
  working_.resize(size);
  std::ranges::sort(working_);
  working_inputs_.clear();
  for (const size_t i : working_) working_inputs_.push_back(inputs_[i]);
  options_.cooccurrences.empty() || size < kFewestGuessed ? ComputeHessian() : GuessHessian();
}

// The Hessian weighs each row by its variance. The guess is that this changes the inputs' means but
// not their correlations, except along the path, where a secant shows by how much.
void Lasso::GuessHessian() {
  const size_t size = working_.size();
  const size_t columns = regression_.data->columns();
  const auto rows = static_cast<double>(regression_.data->rows());
  hessian_ = SquareMatrix(size);
  const std::span<double> sums = RowOf(hessian_, 0);
  regression_.Hessian(kernels_, {working_inputs_, WorkingWeights(now_)}, sums);
  std::vector<double> ones(size);
  std::vector<double> scales(size);
  for (size_t k = 1; k < size; ++k) {
    ones[k] = options_.cooccurrences[working_inputs_[k] * (columns + 1)];
    const double variance = sums[k] * std::max(1 - sums[k] / sums[0], kRounding);
    scales[k] = std::sqrt(variance / (ones[k] * (1 - ones[k] / rows)));
  }
  for (size_t k = 1; k < size; ++k) {
    const uint32_t* both = &options_.cooccurrences[working_inputs_[k] * columns];
    const double share = ones[k] / rows;
    const double mean = sums[k] / sums[0];
    hessian_(k, 0) = sums[k];
    for (size_t j = 1; j < size; ++j) {
      hessian_(k, j) =
          scales[k] * scales[j] * (both[working_inputs_[j]] - share * ones[j]) + mean * sums[j];
    }
    hessian_(k, k) += 10 * kRounding * hessian_(k, k) + options_.l2;
  }
  guessed_ = true;
  if (!anchor_.weights.empty()) UpdateHessian(anchor_, now_);
}

void Lasso::ComputeHessian() {
  guessed_ = false;
  hessian_ = SquareMatrix(working_.size());
  regression_.Hessian(kernels_, {working_inputs_, WorkingWeights(now_)}, hessian_.values());
  // Equal columns make it singular, and rounding could then make it indefinite.
  for (size_t k = 0; k < working_.size(); ++k)
    hessian_(k, k) += 10 * kRounding * hessian_(k, k) + (k > 0 ? options_.l2 : 0);
}

// The intercept is eliminated first, which centres the inputs: otherwise every weight would drag it
// along, a little at each sweep of coordinate descent.
Lasso::Step Lasso::Plan(double lambda, double share) const {
  const size_t size = working_.size() - 1;
  const double variance = hessian_(0, 0);
  const std::span<const double> sums = hessian_.values().subspan(1, size);
  QuadraticLasso model(size);
  for (size_t k = 0; k < size; ++k) {
    const size_t i = working_[k + 1];
    const double mean = sums[k] / variance;
    const std::span<double> row = RowOf(model.hessian, k);
    std::ranges::copy(hessian_.values().subspan((k + 1) * (size + 1) + 1, size), row.begin());
    AddScaled(-mean, sums, row);
    model.slopes[k] = now_.gradient[i] - mean * now_.gradient[0];
    model.penalties[k] = lambda * scales_[i];
    model.weights[k] = now_.weights[i];
  }
  const double gain = model.Descend(options_.tolerance * null_loss_ / 100, share);
  Step step{std::vector<double>(size + 1), gain + Square(now_.gradient[0]) / variance / 2};
  for (size_t k = 0; k < size; ++k) {
    const double weight = now_.weights[working_[k + 1]];
    step.moves[k + 1] = model.weights[k] - weight;
    step.recounts = step.recounts || (weight == 0) != (model.weights[k] == 0);
  }
  step.moves[0] = -(now_.gradient[0] + Dot(sums, std::span(step.moves).subspan(1))) / variance;
  return step;
}

double Lasso::Advance(const Step& step, double lambda, bool every_input) {
  double longest = 0;
  for (const double move : step.moves) longest = std::max(longest, std::abs(move));
  const double before = Objective(now_, lambda);
  const double rounding = kRounding * null_loss_;
  Point next = now_;
  double length = std::min(1.0, kLongestMove / longest);
  bool overshot = false;
  while (length * longest > 1e-9) {
    for (size_t k = 0; k < working_.size(); ++k) {
      next.weights[working_[k]] = now_.weights[working_[k]] + length * step.moves[k];
    }
    Evaluate(next, every_input);
    if (Objective(next, lambda) <= before + rounding - length * step.gain / 10) break;
    length /= 2;
    overshot = true;
  }
  const double surprise = UpdateHessian(now_, next);
  if (now_.age == 0) anchor_ = std::move(now_);
  now_ = std::move(next);
  if (guessed_ && overshot) ComputeHessian();
  return surprise;
}

// BFGS.
double Lasso::UpdateHessian(const Point& from, const Point& to) {
  const size_t size = working_.size();
  std::vector<double> move(size);
  std::vector<double> change(size);
  for (size_t k = 0; k < size; ++k) {
    move[k] = to.weights[working_[k]] - from.weights[working_[k]];
    change[k] = to.gradient[working_[k]] - from.gradient[working_[k]];
  }
  std::vector<double> expected(size);
  for (size_t k = 0; k < size; ++k) {
    if (move[k] != 0) AddScaled(move[k], RowOf(hessian_, k), expected);
  }
  const double seen_curvature = Dot(move, change);
  const double expected_curvature = Dot(move, expected);
  if (seen_curvature <= expected_curvature / 100) return 1;  // More rounding than curvature.
  for (size_t k = 0; k < size; ++k) {
    const double seen = change[k] / seen_curvature;
    const double unseen = expected[k] / expected_curvature;
    const std::span<double> row = RowOf(hessian_, k);
    for (size_t j = 0; j < size; ++j) row[j] += seen * change[j] - unseen * expected[j];
  }
  return seen_curvature / expected_curvature;
}

}  // namespace boltzlab
