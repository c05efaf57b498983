// Sums of weights that are held as logarithms, and rows drawn by their weights.
#ifndef BOLTZLAB_CORE_INFER_WEIGHTS_H_
#define BOLTZLAB_CORE_INFER_WEIGHTS_H_

#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"

namespace boltzlab {

// 0, 1, ..., count - 1.
template <class Index = size_t>
std::vector<Index> Indices(size_t count) {
  std::vector<Index> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

double LogSumExp(std::span<const double> logs);

// exp(power * logs), scaled to sum to 1.
std::vector<double> SharesOf(std::span<const double> logs, double power = 1);

// How many equal shares these are worth.
double EffectiveSize(std::span<const double> shares);

// Systematic resampling: index r comes up count * shares[r] times, rounded up or down. The result
// is in random order.
std::vector<size_t> Resample(std::span<const double> shares, size_t count, Rng rng);
BitMatrix Resample(const BitMatrix& rows, std::span<const double> shares, size_t count, Rng rng);

// The indices of `values`, from the largest value down.
std::vector<size_t> Descending(std::span<const double> values);

// The first of each set of equal rows, rising.
std::vector<size_t> DistinctRows(const BitMatrix& rows);

// At most `count` of the rows, evenly spaced.
BitMatrix SpacedRows(const BitMatrix& rows, size_t count);

// The rows r for which keep(r) holds.
template <class Keep>
BitMatrix RowsWhere(const BitMatrix& rows, Keep keep) {
  std::vector<size_t> kept;
  for (size_t r = 0; r < rows.rows(); ++r) {
    if (keep(r)) kept.push_back(r);
  }
  return rows.Rows(kept);
}

// Independent units.
class ProductDistribution {
 public:
  // Each is strictly between 0 and 1.
  explicit ProductDistribution(std::span<const double> means);

  const std::vector<double>& logits() const { return logits_; }
  double log_of_zeros() const { return log_of_zeros_; }
  double LogProbability(std::span<const uint64_t> row) const;

 private:
  std::vector<double> logits_;
  double log_of_zeros_ = 0;
};

// The columns' means, with a quarter of a row added to each outcome.
std::vector<double> SmoothedMeans(const BitMatrix& rows);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_WEIGHTS_H_
