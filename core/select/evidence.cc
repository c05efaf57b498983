#include "core/select/evidence.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <optional>
#include <utility>

#include "core/base/math.h"
#include "core/base/statistics.h"
#include "core/learn/learner.h"
#include "core/learn/quasi_newton.h"
#include "core/learn/vectors.h"

namespace boltzlab {
namespace {

constexpr double kBiasPriorSd = 100;  // It matters to a constant column only.
constexpr size_t kMostSteps = 500;
constexpr size_t kStepsPerFisher = 6;
// In nats over all rows. A chi-square statistic is then within a few thousandths.
constexpr double kFitTolerance = 1e-5;
constexpr double kRatioTolerance = 1e-3;

// The mode of a model's posterior.
class Mode {
 public:
  explicit Mode(const LogLinearModel& model)
      : model_(model), rows_(model.rows), point_(model.start) {
    Lbfgs descent(std::bind_front(&Mode::Loss, this), std::bind_front(&Mode::Solve, this), point_);
    for (size_t step = 0; step < kMostSteps && !converged_; ++step) {
      if (step % kStepsPerFisher == 0) InvertFisher();
      converged_ = IsWithin(kFitTolerance, descent.Plan());
      if (!converged_) descent.Advance();
    }
    InvertFisher();
    loss_ = descent.value();
  }

  bool converged() const { return converged_; }
  double Parameter(size_t i) const { return point_[i]; }
  double StandardError(size_t i) const { return std::sqrt(inverse_(i, i) / rows_); }

  // Twice the nats that are lost by holding parameter i at zero, if that fit converges.
  std::optional<double> LikelihoodRatio(size_t i) const {
    // Slides along the other parameters' regression on parameter i until that one is zero.
    const auto constrain = [&](std::span<double> v) {
      AddScaled(-v[i] / inverse_(i, i), InverseRow(i), v);
      v[i] = 0;
    };
    std::vector<double> point = point_;
    constrain(point);
    const auto precondition = [&](std::span<double> v) {
      v[i] = 0;
      Solve(v);
      constrain(v);
    };
    Lbfgs descent(std::bind_front(&Mode::Loss, this), precondition, point);
    for (size_t step = 0; step < kMostSteps; ++step) {
      if (IsWithin(kRatioTolerance, descent.Plan())) {
        return std::max(0.0, 2 * rows_ * (descent.value() - loss_));
      }
      descent.Advance();
    }
    return std::nullopt;
  }

 private:
  double Precision(size_t i) const {
    return 1 / (rows_ * Square(i < model_.biases ? kBiasPriorSd : kWeightPriorSd));
  }

  // The second term allows for the rounding of a gradient in single precision.
  bool IsWithin(double nats, double gain) const {
    return gain < nats / rows_ + 1e-13 * static_cast<double>(point_.size());
  }

  double Loss(std::span<const double> point, std::span<double> gradient) const {
    double loss = model_.loss(point, gradient);
    for (size_t i = 0; i < point.size(); ++i) {
      gradient[i] += Precision(i) * point[i];
      loss += Precision(i) * Square(point[i]) / 2;
    }
    return loss;
  }

  void InvertFisher() {
    SquareMatrix fisher = model_.fisher(point_);
    // With very many rows the prior is less than the rounding, and equal columns need more.
    for (size_t i = 0; i < fisher.size(); ++i) fisher(i, i) += Precision(i) + 1e-5 * fisher(i, i);
    inverse_ = Inverse(fisher);
  }

  std::span<const double> InverseRow(size_t i) const {
    return inverse_.values().subspan(i * point_.size(), point_.size());
  }

  void Solve(std::span<double> v) const {
    const std::vector<double> given(v.begin(), v.end());
    for (size_t i = 0; i < v.size(); ++i) v[i] = Dot(InverseRow(i), given);
  }

  const LogLinearModel& model_;
  double rows_;
  std::vector<double> point_;
  SquareMatrix inverse_;
  double loss_ = 0;
  bool converged_ = false;
};

}  // namespace

FitEvidence WeighEvidence(const Kernels& kernels, const LogLinearModel& model, double alpha) {
  const Mode mode(model);
  std::vector<WeightEvidence> weights(model.start.size() - model.biases);
  std::atomic<bool> converged = mode.converged();
  kernels.ForEach(weights.size(), [&](size_t w) {
    const size_t i = model.biases + w;
    const double wald = mode.Parameter(i) / mode.StandardError(i);
    double statistic = Square(wald);
    if (ChiSquareTail(statistic) < alpha) {
      const std::optional<double> ratio = mode.LikelihoodRatio(i);
      statistic = std::min(statistic, ratio.value_or(statistic));
      if (!ratio) converged = false;
    }
    weights[w] = {mode.Parameter(i), mode.StandardError(i), wald,
                  std::copysign(std::sqrt(statistic), wald)};
  });
  std::vector<WeightEvidence> biases(model.biases);
  for (size_t i = 0; i < biases.size(); ++i) biases[i] = {mode.Parameter(i), mode.StandardError(i)};
  return {std::move(biases), std::move(weights), converged};
}

FitEvidence WeighInputs(const Kernels& kernels, const Regression& regression,
                        std::span<const uint32_t> inputs, std::vector<double> start, double alpha) {
  std::vector<uint32_t> columns = {regression.data->ones()};
  for (const uint32_t input : inputs) columns.push_back(input);
  LogLinearModel model{
      .rows = regression.data->effective_rows(), .biases = 1, .start = std::move(start)};
  model.start.resize(columns.size());
  model.loss = [&](std::span<const double> point, std::span<double> gradient) {
    return regression.Loss(kernels, {columns, point}, gradient);
  };
  model.fisher = [&](std::span<const double> point) {
    SquareMatrix fisher(columns.size());
    regression.Hessian(kernels, {columns, point}, fisher.values());
    return fisher;
  };
  return WeighEvidence(kernels.Serial(), model, alpha);
}

}  // namespace boltzlab
