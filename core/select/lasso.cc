#include "core/select/lasso.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/kernels/logistic.h"
#include "core/learn/vectors.h"
#include "core/select/quadratic_lasso.h"

namespace boltzlab {
namespace {

// A fit has converged when a step promises less than this share of the null loss.
constexpr double kTolerance = 1e-8;
constexpr double kRounding = 1e-6;  // Of the kernel's sums, as a share of them.
constexpr double kLongestMove = 4;
constexpr size_t kMostLassoSteps = 200;
// A fresh Hessian costs many passes over the rows, so it waits until a fit has taken this many.
constexpr size_t kStepsPerHessian = 4;
constexpr size_t kFewestWorking = 16;
// A step is planned until a sweep adds under this share to its gain.
constexpr double kFineShare = 1e-4;
constexpr double kRoughShare = 1e-2;

std::span<double> Row(SquareMatrix& matrix, size_t i) { return {&matrix(i, 0), matrix.size()}; }

double MeanProduct(const RealColumns& data, uint32_t a, uint32_t b) {
  double sums[4] = {};
  for (size_t tile = 0; tile < data.tiles(); ++tile) {
    const float* left = data.values(tile, a);
    const float* right = data.values(tile, b);
    const float* counts = data.counts(tile);
    for (size_t row = 0; row < RealColumns::kTileRows; row += 4) {
      for (size_t l = 0; l < 4; ++l)
        sums[l] += static_cast<double>(counts[row + l] * left[row + l]) * right[row + l];
    }
  }
  return ((sums[0] + sums[2]) + (sums[1] + sums[3])) / static_cast<double>(data.rows());
}

// The root mean square of what the intercept, whose own mean square is given, leaves of a column.
double DeviationOf(const RealColumns& data, uint32_t column, double of_intercept) {
  const double square = MeanProduct(data, column, column);
  const double explained = Square(MeanProduct(data, column, data.ones())) / of_intercept;
  return std::sqrt(std::max(square - explained, kRounding * square));
}

}  // namespace

LogisticLasso::LogisticLasso(const Kernels& kernels, const BitColumns& data,
                             std::span<const double> means, uint32_t target,
                             std::span<const uint32_t> inputs)
    : regression_(RegressionOf(kernels, data, target)), inputs_{data.ones()}, scales_{0} {
  const auto deviation = [&](uint32_t column) {
    Require(column < means.size() && means[column] > 0 && means[column] < 1,
            "LogisticLasso: column {} is constant or missing", column);
    return std::sqrt(means[column] * (1 - means[column]));
  };
  for (const uint32_t input : inputs) {
    inputs_.push_back(input);
    scales_.push_back(deviation(input));
  }
  const double spread = deviation(target);
  Start(2 * std::log(means[target] / spread));  // The log odds.
}

LogisticLasso::LogisticLasso(const Kernels& kernels, const RealColumns& data,
                             std::span<const uint32_t> inputs)
    : regression_(RegressionOf(kernels, data)), inputs_{data.ones()}, scales_{0} {
  const double of_intercept = MeanProduct(data, data.ones(), data.ones());
  for (const uint32_t input : inputs) {
    inputs_.push_back(input);
    scales_.push_back(DeviationOf(data, input, of_intercept));
  }
  Start(WeighInputs(kernels, regression_, {}, {0}, 0).biases[0].weight);
}

void LogisticLasso::Start(double intercept) {
  now_.weights.resize(inputs_.size());
  now_.gradient.resize(inputs_.size());
  now_.weights[0] = intercept;
  Evaluate(now_);
  null_loss_ = now_.loss;
  for (size_t i = 1; i < inputs_.size(); ++i) {
    largest_lambda_ = std::max(largest_lambda_, std::abs(now_.gradient[i]) / scales_[i]);
  }
}

bool LogisticLasso::Fit(double lambda) {
  Require(lambda >= 0, "lambda is {}, and cannot be negative", lambda);
  for (size_t steps = 1; steps <= kMostLassoSteps; ++steps) {
    if (MissesAnInput(lambda)) {
      ChooseWorkingSet(lambda);
    } else if (steps % (kStepsPerHessian + 1) == 0) {
      ComputeHessian();
    }
    const Step step = Plan(lambda, kFineShare);
    if (step.gain >= kTolerance * null_loss_) {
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

void LogisticLasso::Approach(double lambda) {
  constexpr size_t kOldest = 5;
  constexpr double kNear = 0.9;
  if (MissesAnInput(lambda)) ChooseWorkingSet(lambda);
  Advance(Plan(lambda, kRoughShare), lambda, now_.age >= kOldest || MissesAnInput(kNear * lambda));
}

void LogisticLasso::Evaluate(Point& point) const {
  point.loss = regression_.loss({inputs_, point.weights}, point.gradient);
  point.age = 0;
}

void LogisticLasso::EvaluateWorkingSet(Point& point) const {
  // A pass has other costs, so it does not pay to leave out only a few inputs.
  if (inputs_.size() < working_.size() + kFewestWorking) return Evaluate(point);
  std::vector<double> gradient(working_.size());
  point.loss = regression_.loss({working_inputs_, WorkingWeights(point)}, gradient);
  for (size_t k = 0; k < working_.size(); ++k) point.gradient[working_[k]] = gradient[k];
  point.age = now_.age + 1;
}

std::vector<double> LogisticLasso::WorkingWeights(const Point& point) const {
  std::vector<double> weights(working_.size());
  for (size_t k = 0; k < working_.size(); ++k) weights[k] = point.weights[working_[k]];
  return weights;
}

double LogisticLasso::Objective(const Point& point, double lambda) const {
  double norm = 0;
  for (const size_t i : working_) norm += scales_[i] * std::abs(point.weights[i]);
  return point.loss + lambda * norm;
}

// Whether an input outside the working set pulls harder than the penalty holds it.
bool LogisticLasso::MissesAnInput(double lambda) const {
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
void LogisticLasso::ChooseWorkingSet(double lambda) {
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
  ComputeHessian();
}

void LogisticLasso::ComputeHessian() {
  hessian_ = SquareMatrix(working_.size());
  regression_.hessian({working_inputs_, WorkingWeights(now_)}, hessian_.values());
  // Equal columns make it singular, and rounding could then make it indefinite.
  for (size_t k = 0; k < working_.size(); ++k) hessian_(k, k) *= 1 + 10 * kRounding;
}

// The intercept is eliminated first, which centres the inputs: otherwise every weight would drag it
// along, a little at each sweep of coordinate descent.
LogisticLasso::Step LogisticLasso::Plan(double lambda, double share) const {
  const size_t size = working_.size() - 1;
  const double variance = hessian_(0, 0);
  const std::span<const double> sums = hessian_.values().subspan(1, size);
  QuadraticLasso model(size);
  for (size_t k = 0; k < size; ++k) {
    const size_t i = working_[k + 1];
    const double mean = sums[k] / variance;
    const std::span<double> row = Row(model.hessian, k);
    std::ranges::copy(hessian_.values().subspan((k + 1) * (size + 1) + 1, size), row.begin());
    AddScaled(-mean, sums, row);
    model.slopes[k] = now_.gradient[i] - mean * now_.gradient[0];
    model.penalties[k] = lambda * scales_[i];
    model.weights[k] = now_.weights[i];
  }
  const double gain = model.Descend(kTolerance * null_loss_ / 100, share);
  Step step{std::vector<double>(size + 1), gain + Square(now_.gradient[0]) / variance / 2};
  for (size_t k = 0; k < size; ++k) {
    step.moves[k + 1] = model.weights[k] - now_.weights[working_[k + 1]];
  }
  step.moves[0] = -(now_.gradient[0] + Dot(sums, std::span(step.moves).subspan(1))) / variance;
  return step;
}

void LogisticLasso::Advance(const Step& step, double lambda, bool every_input) {
  double longest = 0;
  for (const double move : step.moves) longest = std::max(longest, std::abs(move));
  const double before = Objective(now_, lambda);
  const double rounding = kRounding * null_loss_;
  Point next = now_;
  double length = std::min(1.0, kLongestMove / longest);
  while (length * longest > 1e-9) {
    for (size_t k = 0; k < working_.size(); ++k) {
      next.weights[working_[k]] = now_.weights[working_[k]] + length * step.moves[k];
    }
    every_input ? Evaluate(next) : EvaluateWorkingSet(next);
    if (Objective(next, lambda) <= before + rounding - length * step.gain / 10) break;
    length /= 2;
  }
  UpdateHessian(next);
  now_ = std::move(next);
}

// BFGS.
void LogisticLasso::UpdateHessian(const Point& next) {
  const size_t size = working_.size();
  std::vector<double> move(size);
  std::vector<double> change(size);
  for (size_t k = 0; k < size; ++k) {
    move[k] = next.weights[working_[k]] - now_.weights[working_[k]];
    change[k] = next.gradient[working_[k]] - now_.gradient[working_[k]];
  }
  std::vector<double> expected(size);
  for (size_t k = 0; k < size; ++k) {
    if (move[k] != 0) AddScaled(move[k], Row(hessian_, k), expected);
  }
  const double seen_curvature = Dot(move, change);
  const double expected_curvature = Dot(move, expected);
  if (seen_curvature <= expected_curvature / 100) return;  // More rounding than curvature.
  for (size_t k = 0; k < size; ++k) {
    const double seen = change[k] / seen_curvature;
    const double unseen = expected[k] / expected_curvature;
    const std::span<double> row = Row(hessian_, k);
    for (size_t j = 0; j < size; ++j) row[j] += seen * change[j] - unseen * expected[j];
  }
}

}  // namespace boltzlab
