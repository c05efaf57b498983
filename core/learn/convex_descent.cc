#include "core/learn/convex_descent.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/learn/vectors.h"

namespace boltzlab {
namespace {

constexpr size_t kHistory = 12;
// Far from the minimum the quadratic model overshoots, so no coordinate moves further than this.
constexpr double kLongestMove = 4;
constexpr double kRounding = 1e-6;  // Of the loss, as a share of it.
constexpr size_t kMostTrials = 30;

}  // namespace

ConvexDescent::ConvexDescent(Objective objective, Preconditioner preconditioner,
                             std::span<double> point)
    : objective_(std::move(objective)),
      preconditioner_(std::move(preconditioner)),
      point_(point),
      gradient_(point.size()),
      value_(objective_(point_, gradient_)) {}

// The two-loop recursion of Nocedal and Wright, Numerical Optimization, algorithm 7.4.
double ConvexDescent::Plan() {
  step_ = gradient_;
  std::vector<double> shares;
  for (const Secant& secant : history_) {
    shares.push_back(Dot(secant.move, step_) / secant.curvature);
    AddScaled(-shares.back(), secant.change, step_);
  }
  preconditioner_(step_);
  if (!history_.empty()) {
    const Secant& newest = history_.front();
    std::vector<double> guess = newest.change;
    preconditioner_(guess);
    const double scale = newest.curvature / Dot(newest.change, guess);
    for (double& value : step_) value *= scale;
  }
  for (size_t i = history_.size(); i-- > 0;) {
    const Secant& secant = history_[i];
    AddScaled(shares[i] - Dot(secant.change, step_) / secant.curvature, secant.move, step_);
  }
  // The history can shrink a step that is far from done, so the preconditioner alone has a say.
  std::vector<double> plain = gradient_;
  preconditioner_(plain);
  return std::max(Dot(gradient_, step_), Dot(gradient_, plain)) / 2;
}

void ConvexDescent::Advance() {
  double longest = 0;
  for (const double move : step_) longest = std::max(longest, std::abs(move));
  double length = std::min(1.0, kLongestMove / longest);
  const double before = value_;
  const double descent = Dot(gradient_, step_);
  Secant secant{{point_.begin(), point_.end()}, gradient_};
  for (size_t trial = 0; trial < kMostTrials; ++trial) {
    std::ranges::copy(secant.move, point_.begin());
    AddScaled(-length, step_, point_);
    value_ = objective_(point_, gradient_);
    // A quadratic has fallen as long as it climbs less steeply than it first descended.
    const double climb = -Dot(gradient_, step_);
    if (climb <= 0.9 * descent && value_ <= before + kRounding * std::abs(before)) break;
    length *= std::clamp(descent / (descent + std::max(climb, 0.0)), 0.1, 0.5);
  }
  for (size_t i = 0; i < point_.size(); ++i) {
    secant.move[i] = point_[i] - secant.move[i];
    secant.change[i] = gradient_[i] - secant.change[i];
  }
  secant.curvature = Dot(secant.move, secant.change);
  if (secant.curvature <= 0) {  // Only rounding does this to a convex loss.
    history_.clear();
    return;
  }
  history_.push_front(std::move(secant));
  if (history_.size() > kHistory) history_.pop_back();
}

}  // namespace boltzlab
