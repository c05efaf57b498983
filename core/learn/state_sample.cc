#include "core/learn/state_sample.h"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/kernels/cooccurrence.h"
#include "core/kernels/energy.h"
#include "core/learn/vectors.h"

namespace boltzlab {
namespace {

// A word is taken a byte at a time, and each byte has a table with an entry for each of its values
// (the method of the Four Russians). So a statistic costs 8 steps for 64 states, however dense.
using ByteTables = std::array<std::array<double, 256>, 8>;

// std::popcount is a library call where the build may not assume the instruction.
uint64_t OnesIn(uint64_t word) {
  word -= (word >> 1) & 0x5555555555555555;
  word = (word & 0x3333333333333333) + ((word >> 2) & 0x3333333333333333);
  return (((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101) >> 56;
}

}  // namespace

StateSample::StateSample(const BitMatrix& states, std::span<const Edge> edges)
    : rows_(states),
      units_(states.columns()),
      tiles_(DivideUp(size(), 64)),
      edges_(edges),
      words_(tiles_ * units_) {
  for (size_t tile = 0; tile < tiles_; ++tile)
    TransposeBits(states.view().Slice(64 * tile, 64), &words_[tile * units_], 1);
}

void StateSample::Append(const StateSample& more) {
  Require(size() % 64 == 0 && more.units_ == units_, "StateSample: cannot append to {} states",
          size());
  rows_.Append(more.rows_.view());
  tiles_ += more.tiles_;
  words_.insert(words_.end(), more.words_.begin(), more.words_.end());
}

template <class Visit>
void StateSample::ForEachStatistic(size_t tile, Visit visit) const {
  const uint64_t* words = &words_[tile * units_];
  for (size_t i = 0; i < units_; ++i) visit(i, words[i]);
  for (size_t k = units_; const auto [a, b] : edges_) visit(k++, words[a] & words[b]);
}

template <class Add>
std::vector<double> StateSample::SumOverTiles(const Kernels& kernels, Add add) const {
  constexpr size_t kMostParts = 8;
  std::vector<std::vector<double>> parts(std::clamp<size_t>(tiles_ / 8, 1, kMostParts));
  kernels.ForEach(parts.size(), [&](size_t part) {
    parts[part].resize(units_ + edges_.size());
    for (size_t tile = part; tile < tiles_; tile += parts.size()) add(tile, parts[part].data());
  });
  for (size_t part = 1; part < parts.size(); ++part) AddScaled(1, parts[part], parts[0]);
  return std::move(parts[0]);
}

std::vector<double> StateSample::Exponents(const Kernels& kernels,
                                           std::span<const double> parameters) const {
  std::vector<Couplings::Pair> pairs;
  for (size_t k = units_; const auto [a, b] : edges_) pairs.push_back({a, b, parameters[k++]});
  const std::span<const double> biases = parameters.first(units_);
  std::vector<float> energies(size());
  FreeEnergies(kernels, Couplings(units_, pairs), std::vector<float>(biases.begin(), biases.end()),
               rows_.view(), energies);
  std::vector<double> exponents(size());
  std::ranges::transform(energies, exponents.begin(), std::negate());
  return exponents;
}

std::vector<double> StateSample::WeightedSums(const Kernels& kernels,
                                              std::span<const double> weights) const {
  return SumOverTiles(kernels, [&](size_t tile, double* sums) {
    ByteTables tables;
    for (size_t byte = 0; byte < 8; ++byte) {
      tables[byte][0] = 0;
      for (size_t bit = 0; bit < 8; ++bit) {
        const size_t state = 64 * tile + 8 * byte + bit;
        const double weight = state < size() ? weights[state] : 0;
        const size_t half = size_t{1} << bit;
        for (size_t value = 0; value < half; ++value)
          tables[byte][half + value] = tables[byte][value] + weight;
      }
    }
    ForEachStatistic(tile, [&](size_t k, uint64_t word) {
      if (word == 0) return;
      double sum = 0;
      for (size_t byte = 0; byte < 8; ++byte) sum += tables[byte][(word >> (8 * byte)) & 255];
      sums[k] += sum;
    });
  });
}

std::vector<double> StateSample::Means(const Kernels& kernels) const {
  std::vector<double> means = SumOverTiles(kernels, [&](size_t tile, double* sums) {
    ForEachStatistic(tile,
                     [&](size_t k, uint64_t word) { sums[k] += static_cast<int>(OnesIn(word)); });
  });
  for (double& mean : means) mean /= static_cast<double>(size());
  return means;
}

std::vector<double> StateSample::Means(const Kernels& kernels,
                                       std::span<const double> weights) const {
  if (weights.empty()) return Means(kernels);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<double> means = WeightedSums(kernels, weights);
  for (double& mean : means) mean /= total;
  return means;
}

}  // namespace boltzlab
