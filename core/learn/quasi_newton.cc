#include "core/learn/quasi_newton.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/learn/vectors.h"

namespace boltzlab {
namespace {

// Far from the minimum the quadratic model overshoots, so no coordinate moves further than this.
constexpr double kLongestMove = 4;
constexpr double kRounding = 1e-6;  // Of the loss, as a share of it.
// A step ends where the slope, in size, is at most this share of the first (Wolfe's condition).
constexpr double kFlatEnough = 0.9;
constexpr double kLengthening = 4;
constexpr size_t kMostTrials = 30;

}  // namespace

Lbfgs::Lbfgs(Objective objective, Preconditioner preconditioner, std::span<double> point,
             size_t memory)
    : objective_(std::move(objective)),
      preconditioner_(std::move(preconditioner)),
      point_(point),
      memory_(memory),
      gradient_(point.size()),
      value_(objective_(point_, gradient_)) {}

// The two-loop recursion of Nocedal and Wright, Numerical Optimization, algorithm 7.4.
double Lbfgs::Plan() {
  const auto preconditioned_square = [&](const std::vector<double>& v) {
    if (!preconditioner_) return Dot(v, v);
    std::vector<double> product = v;
    preconditioner_(product);
    return Dot(v, product);
  };
  step_ = gradient_;
  std::vector<double> shares(history_.size());
  for (size_t i = 0; i < history_.size(); ++i) {
    shares[i] = Dot(history_[i].move, step_) / history_[i].curvature;
    AddScaled(-shares[i], history_[i].change, step_);
  }
  if (preconditioner_) preconditioner_(step_);
  if (!history_.empty()) {
    const double scale = history_[0].curvature / preconditioned_square(history_[0].change);
    for (double& value : step_) value *= scale;
  }
  for (size_t i = history_.size(); i-- > 0;) {
    const Secant& secant = history_[i];
    AddScaled(shares[i] - Dot(secant.change, step_) / secant.curvature, secant.move, step_);
  }
  search_ = {value_, Dot(gradient_, step_)};
  // The history can shrink a step that is far from done, so the preconditioner alone has a say.
  return std::max(search_.descent, preconditioned_square(gradient_)) / 2;
}

void Lbfgs::Advance() {
  BeginSearch();
  try {
    while (!TryLength()) continue;
  } catch (...) {
    std::ranges::copy(start_.move, point_.begin());  // A trial may be far worse.
    throw;
  }
}

void Lbfgs::BeginSearch() {
  double largest = 0;
#pragma omp simd reduction(max : largest)
  for (size_t i = 0; i < point_.size(); ++i) largest = std::max(largest, std::abs(step_[i]));
  search_.longest = kLongestMove / largest;
  start_.move.assign(point_.begin(), point_.end());
  start_.change = gradient_;
  MoveTo(std::min(1.0, search_.longest));
}

bool Lbfgs::TryLength() {
  value_ = objective_(point_, gradient_);
  const auto [before, descent, length, longest, trials] = search_;
  const double climb = -Dot(gradient_, step_);
  // A quadratic has fallen as long as it climbs less steeply than it first descended.
  const bool fallen =
      climb <= kFlatEnough * descent && value_ <= before + kRounding * std::abs(before);
  const bool still_steep = climb < -kFlatEnough * descent && length < longest;
  if ((fallen && !still_steep) || trials == kMostTrials) {
    Remember();
    return true;
  }
  if (fallen) {
    MoveTo(std::min(kLengthening * length, longest));
  } else {
    const double share = descent / (descent + std::max(climb, 0.0));
    search_.longest = length * (share > 0.1 ? std::min(share, 0.5) : 0.1);
    MoveTo(search_.longest);
  }
  return false;
}

void Lbfgs::MoveTo(double length) {
  search_.length = length;
  ++search_.trials;
  std::ranges::copy(start_.move, point_.begin());
  AddScaled(-length, step_, point_);
}

void Lbfgs::Remember() {
  for (size_t i = 0; i < point_.size(); ++i) {
    start_.move[i] = point_[i] - start_.move[i];
    start_.change[i] = gradient_[i] - start_.change[i];
  }
  start_.curvature = Dot(start_.move, start_.change);
  if (!(start_.curvature > 0)) {
    history_.clear();
    return;
  }
  if (history_.size() < memory_) history_.emplace_back();
  std::swap(history_.back(), start_);  // The oldest one's storage serves the next search.
  std::rotate(history_.begin(), history_.end() - 1, history_.end());
}

FitSummary Minimize(const Objective& objective, const MinimizeOptions& options,
                    std::span<double> point) {
  Lbfgs descent(objective, {}, point);
  for (size_t step = 0;; ++step) {
    const double slope = std::sqrt(Dot(descent.gradient(), descent.gradient()));
    if (!std::isfinite(descent.value() + slope)) return {StopReason::kDiverged, step};
    if (slope < options.tolerance * std::max(1.0, std::sqrt(Dot(point, point))))
      return {StopReason::kConverged, step};
    if (step == options.max_iterations) return {StopReason::kIterationLimit, step};
    descent.Plan();
    descent.Advance();
  }
}

}  // namespace boltzlab
