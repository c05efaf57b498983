#include "core/base/random.h"

#include <algorithm>
#include <boost/random/binomial_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <numeric>

namespace boltzlab {

Rng Rng::Fork(std::string_view name) const {
  Rng child = Fork(name.size());
  for (const char letter : name) child = child.Fork(static_cast<unsigned char>(letter));
  return child;
}

double Rng::Normal() { return boost::random::normal_distribution<double>()(*this); }

std::vector<size_t> Permutation(size_t size, Rng& rng) {
  std::vector<size_t> order(size);
  std::iota(order.begin(), order.end(), 0);
  Shuffle(order, rng);
  return order;
}

std::vector<double> JeffreysDistribution(size_t size, Rng& rng) {
  // The square of a standard normal is Gamma(1/2), up to a scale that cancels.
  std::vector<double> p(size);
  for (double& value : p) {
    value = rng.Normal();
    value *= value;
  }
  const double total = std::accumulate(p.begin(), p.end(), 0.0);
  for (double& value : p) value /= total;
  return p;
}

std::vector<uint32_t> DrawIndices(std::span<const double> probabilities, size_t count, Rng& rng) {
  std::vector<double> cumulative(probabilities.size());
  std::partial_sum(probabilities.begin(), probabilities.end(), cumulative.begin());
  std::vector<uint32_t> draws(count);
  for (uint32_t& draw : draws) {
    const double point = rng.Uniform() * cumulative.back();
    draw = std::upper_bound(cumulative.begin(), cumulative.end() - 1, point) - cumulative.begin();
  }
  return draws;
}

std::vector<double> DrawCounts(std::span<const double> probabilities, size_t count, Rng& rng) {
  // Summed from the far end, so that tiny probabilities are not lost in a subtraction from 1.
  std::vector<double> tail(probabilities.size());
  std::partial_sum(probabilities.rbegin(), probabilities.rend(), tail.rbegin());
  std::vector<double> counts(probabilities.size());
  auto left = static_cast<int64_t>(count);
  for (size_t i = 0; i < counts.size() && left > 0; ++i) {
    const double share = probabilities[i] / tail[i];
    const int64_t drawn =
        share < 1 ? boost::random::binomial_distribution<int64_t>(left, share)(rng) : left;
    counts[i] = static_cast<double>(drawn);
    left -= drawn;
  }
  return counts;
}

}  // namespace boltzlab
