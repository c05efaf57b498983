#include "core/bounds/extremes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/base/check.h"
#include "core/base/math.h"

namespace boltzlab {
namespace {

using WideVector = std::array<double, kWideFamily.k>;

// Hidden units that have the same weights.
struct EqualUnits {
  WideVector weights{};
  double count = 1;

  double Input(const WideVector& visible) const {
    return std::inner_product(weights.begin(), weights.end(), visible.begin(), 0.0);
  }
};

WideVector WideRow(size_t pattern) {
  WideVector x = {0, 1};
  for (size_t u = 2; u < x.size(); ++u) x[u] = static_cast<double>(pattern >> (u - 2) & 1);
  return x;
}

std::vector<EqualUnits> UnitsFollowing(std::span<const double> signs) {
  // A detector's input is half of this on its own row, and falls by it with each cell that differs.
  constexpr double kSharpness = 6;
  // What the other weights of a detector leave of its l1 radius, at the least.
  constexpr double kSpare = kWideFamily.W - 15.5 * kSharpness;
  std::vector<EqualUnits> units;
  for (size_t r = 0; r < kWideRows; ++r) {
    WideVector weights = WideRow(r);
    for (double& weight : weights) weight = kSharpness * (2 * weight - 1);
    weights[0] = -signs[r] * kSpare;
    weights[1] = kSharpness * (0.5 - std::popcount(r));
    units.push_back({weights});
  }
  // These cancel in the reconstruction of the first visible unit, and amplify it in CD.
  for (const double weight : {kWideFamily.W, -kWideFamily.W}) {
    units.push_back({{weight}, static_cast<double>(kWideFamily.m - kWideRows) / 2});
  }
  for (const EqualUnits& unit : units) {
    double norm = 0;
    for (const double weight : unit.weights) norm += std::abs(weight);
    Require(norm <= kWideFamily.W, "a column of norm {} is outside the wide family", norm);
  }
  return units;
}

double MeanFieldCd(const std::vector<EqualUnits>& units, const WideVector& x) {
  double value = 0;
  WideVector y{};
  for (const EqualUnits& unit : units) {
    const double input = unit.Input(x);
    const double active = unit.count * Sigmoid(input);
    value += unit.count * Softplus(input);
    for (size_t u = 0; u < y.size(); ++u) y[u] += active * unit.weights[u];
  }
  std::ranges::transform(y, y.begin(), Sigmoid);
  for (const EqualUnits& unit : units) value -= unit.count * Softplus(unit.Input(y));
  return value;
}

}  // namespace

double WideMachineObjective(std::span<const double> signs) {
  Require(signs.size() == kWideRows, "WideMachineObjective: {} signs", signs.size());
  const std::vector<EqualUnits> units = UnitsFollowing(signs);
  double sum = 0;
  for (size_t r = 0; r < kWideRows; ++r) sum += signs[r] * MeanFieldCd(units, WideRow(r));
  return sum / kWideRows;
}

Interval SmallestMachineComplexity(double radius) {
  // With one row, R is half the range of CD over the one weight. No weight is further than half a
  // step from the grid, and the slope of CD limits what it can do there.
  constexpr int kSteps = 2000;  // On each side of 0.
  const double step = radius / kSteps;
  const double steepest = 2 + radius / 4 * (1 + radius / 4);
  std::vector<double> values;
  for (int i = -kSteps; i <= kSteps; ++i) {
    const double w = i * step;
    values.push_back(Softplus(w) - Softplus(w * Sigmoid(w * Sigmoid(w))));
  }
  const auto [least, most] = std::ranges::minmax(values);
  const double on_grid = (most - least) / 2;
  return {on_grid, on_grid, on_grid + steepest * step / 2};
}

}  // namespace boltzlab
