#include "core/data/pairs.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "core/base/math.h"
#include "core/kernels/cooccurrence.h"

namespace boltzlab {
namespace {

BitMatrix Transposed(const BitMatrix& matrix) {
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
struct PairTables::Cells {
  std::array<WeightSums, 4> sums;
  double scale = 0;  // Of the weights, so that they sum to their effective number.

  PairCounts counts() const {
    return {scale * sums[0].weights, scale * sums[1].weights, scale * sums[2].weights,
            scale * sums[3].weights};
  }
};

// Each is a sum over the ordered pairs of two different rows of one cluster, of the product of the
// two rows' weighted values.
struct PairTables::ClusterProducts {
  double weight = 0;
  double first = 0;  // The first column, less its mean.
  double second = 0;
  double score = 0;  // The product of those two, less its mean.
};

double Deviance(double zeros, double ones) {
  if (zeros == 0 || ones == 0) return 0;
  return 2 * (zeros * std::log1p(ones / zeros) + ones * std::log1p(zeros / ones));
}

double PairCounts::LikelihoodRatio() const {
  return Deviance(n00 + n10, n01 + n11) - Deviance(n00, n01) - Deviance(n10, n11);
}

PairTables::PairTables(const Kernels& kernels, const Observations& data)
    : effective_rows_(EffectiveRows(data)),
      weighted_(data.weighted()),
      counts_(CountColumns(data)),
      weights_by_column_(WeighColumns(data)),
      ones_(Transposed(data.values)),
      missing_(data.complete() ? BitMatrix() : Transposed(data.missing)),
      weights_(EffectiveWeights(data.weights)) {
  constexpr size_t kLittle = 4096;  // 64 MiB of counts.
  if (columns() <= std::max(kLittle, data.rows() / 32))
    both_ = Cooccurrences(kernels, data.values.view());
  if (data.clustered()) {
    clusters_.emplace(data);
    weights_.resize(data.rows(), 1);
  }
  if (!weights_.empty()) lightest_ = std::ranges::min(weights_);
}

double PairTables::MissingShare(size_t c) const {
  return std::max(0.0, effective_rows_ - column(c).zeros - column(c).ones) / effective_rows_;
}

PairCounts PairTables::operator[](Edge pair) const {
  return weighted_ ? CellsOf(pair).counts() : Unweighted(pair);
}

PairCounts PairTables::Unweighted(Edge pair) const {
  const auto common = [&](const BitMatrix& of_a, const BitMatrix& of_b) {
    return CommonOnes(of_a.view().row(pair.a), of_b.view().row(pair.b));
  };
  const ColumnCounts& a = counts_[pair.a];
  const ColumnCounts& b = counts_[pair.b];
  const size_t n11 = both_.empty() ? common(ones_, ones_) : both_[pair.a * columns() + pair.b];
  size_t n10 = a.ones - n11;
  size_t n01 = b.ones - n11;
  size_t known = ones_.columns();
  if (missing_.rows() > 0) {
    n10 -= common(ones_, missing_);
    n01 -= common(missing_, ones_);
    known = a.zeros + a.ones + b.zeros + b.ones + common(missing_, missing_) - known;
  }
  return {static_cast<double>(known - n01 - n10 - n11), static_cast<double>(n01),
          static_cast<double>(n10), static_cast<double>(n11)};
}

double PairTables::DesignEffect(Edge pair) const {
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

PairTables::Cells PairTables::CellsOf(Edge pair) const {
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
    neither.weights = std::max(effective_rows_ - sum, lightest_);
    neither.squares = std::max(effective_rows_ - squares, Square(lightest_));
  }
  return cells;
}

PairTables::ClusterProducts PairTables::ProductsWithinClusters(Edge pair, double mean_a,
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

std::vector<uint32_t> ColumnsThatVary(const Observations& data, size_t fewest) {
  constexpr double kLeastWeight = 0.01;  // In effective rows.
  const std::vector<ColumnCounts> counts = CountColumns(data);
  const std::vector<ColumnWeights> weights = WeighColumns(data);
  std::vector<uint32_t> varying;
  for (uint32_t c = 0; c < counts.size(); ++c) {
    if (std::min(counts[c].zeros, counts[c].ones) >= fewest &&
        std::min(weights[c].zeros, weights[c].ones) >= kLeastWeight) {
      varying.push_back(c);
    }
  }
  return varying;
}

}  // namespace boltzlab
