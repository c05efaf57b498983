#include "core/learn/state_sample.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "core/kernels/energy.h"
#include "core/kernels/pair_sums.h"

namespace boltzlab {

std::vector<double> StateSample::Exponents(const Kernels& kernels,
                                           std::span<const double> parameters) const {
  const size_t units = rows_.columns();
  std::vector<Couplings::Pair> pairs;
  for (size_t k = units; const auto [a, b] : edges_) pairs.push_back({a, b, parameters[k++]});
  const std::span<const double> biases = parameters.first(units);
  std::vector<float> energies(size());
  FreeEnergies(kernels, Couplings(units, pairs), std::vector<float>(biases.begin(), biases.end()),
               rows_.view(), energies);
  std::vector<double> exponents(size());
  std::ranges::transform(energies, exponents.begin(), std::negate());
  return exponents;
}

std::vector<double> StateSample::Means(const Kernels& kernels,
                                       std::span<const double> weights) const {
  std::vector<ColumnPair> pairs;
  for (uint32_t i = 0; i < rows_.columns(); ++i) pairs.emplace_back(i, i);
  for (const auto [a, b] : edges_) pairs.emplace_back(a, b);
  const double total = weights.empty() ? static_cast<double>(size())
                                       : std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<double> means = PairSums(kernels, rows_.view(), pairs, weights);
  for (double& mean : means) mean /= total;
  return means;
}

}  // namespace boltzlab
