#include "core/bounds/estimator.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/base/check.h"

namespace boltzlab {
namespace {

// A climb ends when no parameter would move by more than this. The starts need only show which hill
// is the highest.
constexpr double kScoutingStep = 5e-3;
constexpr double kFinalStep = 1e-6;

double LargestMagnitude(std::span<const double> v) {
  double largest = 0;
  for (const double value : v) largest = std::max(largest, std::abs(value));
  return largest;
}

// The family as a product of l1 balls; each c_j is a ball of one dimension.
struct Ball {
  size_t first;
  size_t size;
  double radius;

  std::span<double> Of(RbmVector& rbm) const { return std::span(rbm.values).subspan(first, size); }
  size_t vertices() const { return 2 * size; }
  void SetToVertex(size_t vertex, RbmVector& rbm) const {
    std::ranges::fill(Of(rbm), 0);
    Of(rbm)[vertex / 2] = vertex % 2 == 0 ? radius : -radius;
  }
};

// Those of positive radius. The other parameters stay at zero.
std::vector<Ball> BallsOf(FunctionClass function, const RbmFamily& family) {
  const auto [k, m, B, W, C] = family;
  std::vector<Ball> balls;
  for (size_t j = 0; j < m; ++j) balls.push_back({k + m + j * k, k, W});
  if (function != FunctionClass::kMeanFieldCd) {
    balls.push_back({0, k, B});
    for (size_t j = 0; j < m; ++j) balls.push_back({k + j, 1, C});
  }
  std::erase_if(balls, [](const Ball& ball) { return ball.radius == 0; });
  return balls;
}

class Search {
 public:
  Search(const Kernels& kernels, FunctionClass function, const RbmFamily& family,
         const SignedSample& sample)
      : objective_(kernels, function, sample, family.m),
        balls_(BallsOf(function, family)),
        family_(family),
        gradient_(family.k, family.m) {}

  // Floats are enough to find the best hill. Its top is then climbed, and measured, in doubles.
  double Best(const SearchOptions& options, Rng& rng) {
    std::vector<RbmVector> points = TiedVertices(options.starts);
    for (size_t start = 0; start < 2 * options.starts; ++start) {
      points.push_back(RandomPoint(start < options.starts, rng));
    }
    std::vector<double> heights;
    for (RbmVector& point : points)
      heights.push_back(Climb(point, options.steps, Precision::kSingle));
    return Climb(points[std::ranges::max_element(heights) - heights.begin()], options.steps,
                 Precision::kDouble);
  }

 private:
  bool IsHiddenBias(const Ball& ball) const {
    return ball.first >= family_.k && ball.first < family_.k + family_.m;
  }

  // The best of the points at which b and every w_j share a vertex, and every c_j a sign.
  std::vector<RbmVector> TiedVertices(size_t count) {
    std::vector<std::pair<double, RbmVector>> scored;
    for (size_t vertex = 0; vertex < 2 * family_.k; ++vertex) {
      for (size_t sign = 0; sign < (family_.C > 0 ? 2 : 1); ++sign) {
        RbmVector point(family_.k, family_.m);
        for (const Ball& ball : balls_) ball.SetToVertex(IsHiddenBias(ball) ? sign : vertex, point);
        const double value = objective_(point, gradient_, Precision::kSingle);
        scored.emplace_back(value, std::move(point));
      }
    }
    std::ranges::stable_sort(scored, std::greater(), [](const auto& entry) { return entry.first; });
    std::vector<RbmVector> best;
    for (size_t i = 0; i < std::min(count, scored.size()); ++i) best.push_back(scored[i].second);
    return best;
  }

  RbmVector RandomPoint(bool at_vertex, Rng& rng) const {
    RbmVector point(family_.k, family_.m);
    for (const Ball& ball : balls_) {
      if (IsHiddenBias(ball)) {
        ball.Of(point)[0] = ball.radius * (2 * rng.Uniform() - 1);
      } else if (at_vertex) {
        ball.SetToVertex(rng.Below(ball.vertices()), point);
      } else {
        double norm = 0;
        for (double& value : ball.Of(point)) norm += std::abs(value = rng.Normal());
        for (double& value : ball.Of(point)) value *= ball.radius / norm;
      }
    }
    return point;
  }

  // Projected ascent: the step doubles after a success and is quartered after a failure.
  double Climb(RbmVector& point, size_t steps, Precision precision) {
    double value = objective_(point, gradient_, precision);
    double squares = 0;
    double radius = 0;
    for (const Ball& ball : balls_) {
      for (const double slope : ball.Of(gradient_)) squares += slope * slope;
      radius = std::max(radius, ball.radius);
    }
    double step_size = radius / std::max(std::sqrt(squares), 1e-12);
    RbmVector trial = point;
    RbmVector trial_gradient = gradient_;
    for (size_t step = 0; step < steps; ++step) {
      double moved = 0;
      for (const Ball& ball : balls_) {
        for (size_t i = ball.first; i < ball.first + ball.size; ++i) {
          trial.values[i] = point.values[i] + step_size * gradient_.values[i];
        }
        ProjectOntoL1Ball(ball.Of(trial), ball.radius);
        for (size_t i = ball.first; i < ball.first + ball.size; ++i) {
          moved = std::max(moved, std::abs(trial.values[i] - point.values[i]));
        }
      }
      if (moved <= (precision == Precision::kSingle ? kScoutingStep : kFinalStep)) break;
      if (const double reached = objective_(trial, trial_gradient, precision); reached > value) {
        value = reached;
        std::swap(point, trial);
        std::swap(gradient_, trial_gradient);
        step_size *= 2;
      } else {
        step_size /= 4;
      }
    }
    return value;
  }

  SignedObjective objective_;
  std::vector<Ball> balls_;
  RbmFamily family_;
  RbmVector gradient_;
};

}  // namespace

double Supremum(const Kernels& kernels, FunctionClass function, const RbmFamily& family,
                const SignedSample& sample, const SearchOptions& options, Rng rng) {
  Require(family.k == sample.signed_mean().size() && family.m > 0 && options.starts > 0,
          "Supremum: k = {} for rows of {}, m = {}, {} starts", family.k,
          sample.signed_mean().size(), family.m, options.starts);
  const double linear = family.B * LargestMagnitude(sample.signed_mean());
  if (function == FunctionClass::kLinear) return linear + family.C * std::abs(sample.mean_sign());
  if (function != FunctionClass::kFreeEnergy) {
    return Search(kernels, function, family, sample).Best(options, rng);
  }
  // The free energy's terms have separate parameters, so one hidden unit stands for all.
  const RbmFamily unit{.k = family.k, .m = 1, .W = family.W, .C = family.C};
  return linear +
         static_cast<double>(family.m) * Search(kernels, function, unit, sample).Best(options, rng);
}

double MeanOverAllSigns(const BitMatrix& data,
                        const std::function<double(const SignedSample&)>& value) {
  Require(data.rows() <= 20, "MeanOverAllSigns: {} rows are too many to enumerate", data.rows());
  const size_t count = size_t{1} << data.rows();
  std::vector<double> signs(data.rows());
  double total = 0;
  for (size_t pattern = 0; pattern < count; ++pattern) {
    for (size_t r = 0; r < signs.size(); ++r) signs[r] = ((pattern >> r) & 1) != 0 ? 1 : -1;
    total += value(SignedSample(data, signs));
  }
  return total / static_cast<double>(count);
}

double PairedSupremum(const Kernels& kernels, FunctionClass function, const RbmFamily& family,
                      const BitMatrix& data, const SearchOptions& options, Rng rng) {
  std::vector<double> signs(data.rows());
  for (double& sign : signs) sign = rng.Uniform() < 0.5 ? 1 : -1;
  const SignedSample sample(data, signs);
  return (Supremum(kernels, function, family, sample, options, rng.Fork("plus")) +
          Supremum(kernels, function, family, sample.Negated(), options, rng.Fork("minus"))) /
         2;
}

void ProjectOntoL1Ball(std::span<double> v, double radius) {
  // Michelot's iteration: the threshold that would be right if every entry above the last threshold
  // survived. It only rises, and ends at the exact one.
  double threshold = 0;
  while (true) {
    double sum = 0;
    double count = 0;
    for (const double value : v) {
      sum += std::abs(value) > threshold ? std::abs(value) : 0;
      count += std::abs(value) > threshold ? 1 : 0;
    }
    if (count == 0 || (sum - radius) / count <= threshold) break;
    threshold = (sum - radius) / count;
  }
  for (double& value : v) value = std::copysign(std::max(std::abs(value) - threshold, 0.0), value);
}

}  // namespace boltzlab
