#include "core/data/weighted_pairs.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "core/base/math.h"
#include "core/data/row_weights.h"
#include "core/kernels/cooccurrence.h"

namespace boltzlab {
namespace {

BitMatrix OnItsSide(const BitMatrix& matrix) {
  BitMatrix turned(matrix.columns(), matrix.rows());
  TransposeBits(matrix.view(), turned.mutable_view().data, turned.view().words());
  return turned;
}

// Over some of the rows.
struct WeightSums {
  size_t rows = 0;
  double weights = 0;
  double squares = 0;

  // Bit i of `word` picks first[i].
  void Add(uint64_t word, const double* first) {
    for (; word != 0; word &= word - 1) {
      const double weight = first[std::countr_zero(word)];
      ++rows;
      weights += weight;
      squares += Square(weight);
    }
  }
};

}  // namespace

WeightedPairs::WeightedPairs(const Kernels& kernels, const Observations& data)
    : columns_(data.columns()), weights_(EffectiveWeights(data.weights)) {
  if (!data.weighted()) {
    unweighted_.emplace(kernels, data);
    return;
  }
  total_ = std::accumulate(weights_.begin(), weights_.end(), 0.0);
  lightest_ = std::ranges::min(weights_);
  ones_ = OnItsSide(data.values);
  if (!data.complete()) missing_ = OnItsSide(data.missing);
}

PairCounts WeightedPairs::operator[](Edge pair) const {
  if (unweighted_) return (*unweighted_)[pair];
  const bool complete = missing_.rows() == 0;
  const size_t rows = weights_.size();
  std::array<WeightSums, 4> cells;
  auto& [neither, second, first, both] = cells;
  for (size_t w = 0; 64 * w < rows; ++w) {
    const uint64_t a = ones_.view().row(pair.a)[w];
    const uint64_t b = ones_.view().row(pair.b)[w];
    const double* weights = &weights_[64 * w];
    uint64_t known = ~uint64_t{0} >> (64 - std::min<size_t>(64, rows - 64 * w));
    if (!complete) {
      known &= ~(missing_.view().row(pair.a)[w] | missing_.view().row(pair.b)[w]);
      neither.Add(known & ~a & ~b, weights);
    }
    second.Add(known & ~a & b, weights);
    first.Add(known & a & ~b, weights);
    both.Add(a & b, weights);
  }
  const double sum = neither.weights + second.weights + first.weights + both.weights;
  if (complete) {
    // The rows with neither are most of a sparse table, so they are not visited.
    const bool some = second.rows + first.rows + both.rows < rows;
    return {some ? std::max(total_ - sum, lightest_) : 0, second.weights, first.weights,
            both.weights};
  }
  if (sum == 0) return {};
  const double scale = sum / (neither.squares + second.squares + first.squares + both.squares);
  return {scale * neither.weights, scale * second.weights, scale * first.weights,
          scale * both.weights};
}

}  // namespace boltzlab
