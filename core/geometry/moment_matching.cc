#include "core/geometry/moment_matching.h"

#include <algorithm>
#include <cmath>

#include "core/base/check.h"
#include "core/kernels/cholesky.h"
#include "core/kernels/transform.h"

namespace boltzlab {
namespace {

// Far from the solution the quadratic model overshoots, so no coordinate moves further than this.
constexpr double kLongestStep = 4;
// Towards a maximum at infinity Newton steps keep a length near 1 while their gain vanishes.
constexpr double kUnboundedStep = 0.25;

class Problem {
 public:
  Problem(const Kernels& kernels, std::span<const uint32_t> free, std::span<const double> target,
          std::span<const double> l2, std::span<double> theta)
      : kernels_(kernels),
        free_(free),
        target_(target),
        l2_(l2),
        theta_(theta),
        eta_(theta.size()),
        fisher_(free.size()),
        means_(free.size()),
        gradient_(free.size()) {}

  // The objective at the present theta.
  double Evaluate() {
    std::ranges::copy(theta_, eta_.begin());
    eta_[0] = 0;
    Apply(kernels_, Transform::kSubsetSum, eta_);
    double value = -Softmax(kernels_, eta_);
    Apply(kernels_, Transform::kSupersetSum, eta_);
    for (size_t i = 0; i < free_.size(); ++i) {
      const double theta = theta_[free_[i]];
      value += theta * (target_[free_[i]] - Penalty(i) * theta / 2);
      means_[i] = eta_[free_[i]];
      gradient_[i] = target_[free_[i]] - means_[i] - Penalty(i) * theta;
    }
    return value;
  }

  // The Newton step from the last point evaluated. Returns gradient' step.
  double Direction(std::vector<double>& step) {
    step = gradient_;
    // Rounding can make the matrix indefinite when some state has almost no mass.
    for (double ridge = 0; !Solve(ridge, step) && ridge < 1;) ridge = std::max(1e-15, 10 * ridge);
    double gain = 0;
    for (size_t i = 0; i < step.size(); ++i) gain += gradient_[i] * step[i];
    return gain;
  }

  void Move(std::span<const double> step, double scale) {
    for (size_t i = 0; i < step.size(); ++i) theta_[free_[i]] += scale * step[i];
  }

 private:
  double Penalty(size_t i) const { return l2_.empty() ? 0 : l2_[i]; }

  bool Solve(double ridge, std::span<double> step) {
    for (size_t i = 0; i < free_.size(); ++i) {
      double* row = fisher_.Row(i);
      const double mean = means_[i];
      for (size_t j = i; j < free_.size(); ++j)
        row[j] = eta_[free_[i] | free_[j]] - mean * means_[j];
      row[i] += Penalty(i) + ridge;
    }
    return fisher_.Solve(kernels_, step);
  }

  Kernels kernels_;
  std::span<const uint32_t> free_;
  std::span<const double> target_;
  std::span<const double> l2_;
  std::span<double> theta_;
  AlignedVector<double> eta_;
  CholeskySolver fisher_;
  std::vector<double> means_;  // eta of the free sets.
  std::vector<double> gradient_;
};

}  // namespace

FitSummary MatchMoments(const Kernels& kernels, std::span<const uint32_t> free,
                        std::span<const double> target, const MatchOptions& options,
                        std::span<double> theta) {
  Require(target.size() == theta.size(), "MatchMoments: tables of {} and {} states", target.size(),
          theta.size());
  Require(options.l2.empty() || options.l2.size() == free.size(),
          "MatchMoments: {} penalties for {} free sets", options.l2.size(), free.size());
  for (const uint32_t set : free) {
    Require(set > 0 && set < theta.size(), "MatchMoments: set {} of {} states", set, theta.size());
  }
  Problem problem(kernels, free, target, options.l2, theta);
  double value = problem.Evaluate();
  std::vector<double> step;
  for (size_t iteration = 1; iteration <= options.max_iterations; ++iteration) {
    const double gain = problem.Direction(step);
    if (!std::isfinite(gain)) return {StopReason::kDiverged, iteration};
    double length = 0;
    for (const double move : step) length = std::max(length, std::abs(move));
    if (gain < options.tolerance) {
      if (length > kUnboundedStep) return {StopReason::kNoFiniteMaximum, iteration};
      problem.Move(step, 1);
      return {StopReason::kConverged, iteration};
    }
    // Backtrack until the objective rises, allowing for its rounding.
    const double before = value - 1e-13 * (1 + std::abs(value));
    double scale = std::min(1.0, kLongestStep / length);
    problem.Move(step, scale);
    value = problem.Evaluate();
    while (value < before + 1e-4 * scale * gain && scale * length > 1e-9) {
      scale /= 2;
      problem.Move(step, -scale);
      value = problem.Evaluate();
    }
  }
  return {StopReason::kIterationLimit, options.max_iterations};
}

}  // namespace boltzlab
