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

// By the values of the two columns, as in PairCounts.
struct WeightedPairs::Cells {
  std::array<WeightSums, 4> sums;
  double scale = 0;  // Of the weights, so that they sum to their effective number.

  PairCounts counts() const {
    return {scale * sums[0].weights, scale * sums[1].weights, scale * sums[2].weights,
            scale * sums[3].weights};
  }
};

// Each is a sum over the ordered pairs of two different rows of one cluster, of the product of the
// two rows' weighted values.
struct WeightedPairs::ClusterProducts {
  double weight = 0;
  double first = 0;  // The first column, less its mean.
  double second = 0;
  double score = 0;  // The product of those two, less its mean.
};

WeightedPairs::WeightedPairs(const Kernels& kernels, const Observations& data)
    : columns_(data.columns()), weights_(EffectiveWeights(data.weights)) {
  if (!data.weighted()) unweighted_.emplace(kernels, data);
  if (data.clustered()) {
    clusters_.emplace(data);
    weights_.resize(data.rows(), 1);
  }
  if (weights_.empty()) return;
  total_ = std::accumulate(weights_.begin(), weights_.end(), 0.0);
  lightest_ = std::ranges::min(weights_);
  ones_ = OnItsSide(data.values);
  if (!data.complete()) missing_ = OnItsSide(data.missing);
}

PairCounts WeightedPairs::operator[](Edge pair) const {
  return unweighted_ ? (*unweighted_)[pair] : CellsOf(pair).counts();
}

double WeightedPairs::DesignEffect(Edge pair) const {
  if (weights_.empty()) return 1;
  const Cells cells = CellsOf(pair);
  const PairCounts counts = cells.counts();
  const double rows = counts.rows();
  if (rows == 0) return 1;
  const double mean_a = (counts.n10 + counts.n11) / rows;
  const double mean_b = (counts.n01 + counts.n11) / rows;
  const double covariance = counts.n11 / rows - mean_a * mean_b;

  double plain = 0;
  double sandwich = 0;
  double spread_a = 0;
  double spread_b = 0;
  for (size_t k = 0; k < 4; ++k) {
    const double a = (k >= 2 ? 1 : 0) - mean_a;
    const double b = (k % 2 == 1 ? 1 : 0) - mean_b;
    const double squares = Square(cells.scale) * cells.sums[k].squares;
    plain += cells.scale * cells.sums[k].weights * Square(a * b - covariance);
    sandwich += squares * Square(a * b - covariance);
    spread_a += squares * Square(a);
    spread_b += squares * Square(b);
  }
  double if_independent = spread_a * spread_b / rows;
  const ClusterProducts within = ProductsWithinClusters(pair, mean_a, mean_b, covariance);
  if (within.weight > 0) {
    sandwich += Square(cells.scale) * within.score;
    if_independent +=
        Square(cells.scale) * std::max(0.0, within.first * within.second / within.weight);
  }
  const double plain_if_independent = rows * mean_a * (1 - mean_a) * mean_b * (1 - mean_b);
  if (plain_if_independent <= 0) return 1;
  // The score of two equal columns with as many ones as zeros does not vary at all.
  constexpr double kRounding = 1e-9;
  return std::max(sandwich / (plain + kRounding * plain_if_independent),
                  if_independent / plain_if_independent);
}

WeightedPairs::Cells WeightedPairs::CellsOf(Edge pair) const {
  const bool complete = missing_.rows() == 0;
  const size_t rows = weights_.size();
  Cells cells;
  auto& [neither, second, first, both] = cells.sums;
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
  const double squares = neither.squares + second.squares + first.squares + both.squares;
  if (!complete) {
    cells.scale = sum > 0 ? sum / squares : 0;
    return cells;
  }
  // The rows with neither are most of a sparse table, so they are not visited. Effective weights
  // and their squares have the same sum.
  cells.scale = 1;
  if (second.rows + first.rows + both.rows < rows) {
    neither.weights = std::max(total_ - sum, lightest_);
    neither.squares = std::max(total_ - squares, Square(lightest_));
  }
  return cells;
}

WeightedPairs::ClusterProducts WeightedPairs::ProductsWithinClusters(Edge pair, double mean_a,
                                                                     double mean_b,
                                                                     double covariance) const {
  ClusterProducts products;
  if (!clusters_) return products;
  for (size_t cluster = 0; cluster < clusters_->size(); ++cluster) {
    ClusterProducts earlier;  // Here the plain sums, over the cluster's rows so far.
    for (const size_t r : clusters_->RowsOf(cluster)) {
      if (missing_.rows() > 0 && (missing_.Get(pair.a, r) || missing_.Get(pair.b, r))) continue;
      const auto add = [&](double ClusterProducts::* sum, double value) {
        products.*sum += 2 * weights_[r] * value * earlier.*sum;
        earlier.*sum += weights_[r] * value;
      };
      const double a = (ones_.Get(pair.a, r) ? 1 : 0) - mean_a;
      const double b = (ones_.Get(pair.b, r) ? 1 : 0) - mean_b;
      add(&ClusterProducts::weight, 1);
      add(&ClusterProducts::first, a);
      add(&ClusterProducts::second, b);
      add(&ClusterProducts::score, a * b - covariance);
    }
  }
  return products;
}

}  // namespace boltzlab
