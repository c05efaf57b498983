#include "core/infer/sampling/weighted_histogram.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace boltzlab {
namespace {

// A spring, with all those that equal it.
struct Window {
  std::vector<double> factors;  // exp(-energy) at each distance.
  double copies = 1;
  double mass = 1;  // The mean of its factor.
};

std::vector<Window> WindowsOf(std::span<const Spring> springs, size_t distances) {
  constexpr double kMostEnergy = 200;  // So that no factor underflows.
  std::vector<Window> windows;
  for (size_t k = 0; k < springs.size(); ++k) {
    if (k > 0 && springs[k].length == springs[k - 1].length) {
      ++windows.back().copies;
      continue;
    }
    std::vector<double>& factors = windows.emplace_back().factors;
    for (size_t d = 0; d < distances; ++d) {
      factors.push_back(
          std::exp(-std::min(kMostEnergy, springs[k].Energy(static_cast<double>(d)))));
    }
  }
  return windows;
}

}  // namespace

std::vector<double> ReadingWeights(std::span<const Spring> springs,
                                   std::span<const double> counts) {
  constexpr size_t kMostIterations = 2000;
  constexpr double kSettled = 1e-4;
  std::vector<Window> windows = WindowsOf(springs, counts.size());
  std::vector<double> weights(counts.size());
  std::vector<double> shares(counts.size());
  double change = HUGE_VAL;
  for (size_t iteration = 0; iteration < kMostIterations && change > kSettled; ++iteration) {
    std::ranges::fill(weights, 0);
    for (const Window& window : windows) {
      const double scale = window.copies / window.mass;
      for (size_t d = 0; d < weights.size(); ++d) weights[d] += scale * window.factors[d];
    }
    std::ranges::transform(counts, weights, shares.begin(), std::divides());
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    for (double& weight : weights) weight = 1 / (weight * total);
    change = 0;
    for (Window& window : windows) {
      const double mass =
          std::inner_product(shares.begin(), shares.end(), window.factors.begin(), 0.0) / total;
      change = std::max(change, std::abs(mass / window.mass - 1));
      window.mass = mass;
    }
  }
  return weights;
}

}  // namespace boltzlab
