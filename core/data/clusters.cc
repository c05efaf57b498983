#include "core/data/clusters.h"

#include <cstdint>
#include <numeric>
#include <unordered_map>

#include "core/data/row_weights.h"

namespace boltzlab {

Clusters::Clusters(const Observations& data) : data_(data), rows_(data.rows()) {
  std::vector<size_t> cluster_of(data.rows());
  std::unordered_map<uint32_t, size_t> numbers;
  for (size_t r = 0; r < data.rows(); ++r) {
    cluster_of[r] =
        data.clustered() ? numbers.try_emplace(data.clusters[r], numbers.size()).first->second : r;
  }
  starts_.resize(1 + (data.clustered() ? numbers.size() : data.rows()));
  for (const size_t cluster : cluster_of) ++starts_[cluster + 1];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  std::vector<size_t> next = starts_;
  for (size_t r = 0; r < data.rows(); ++r) rows_[next[cluster_of[r]]++] = r;
}

double Clusters::EffectiveSize() const {
  if (size() == 0) return 0;
  const std::vector<double> shares = RowShares(data_);
  double squares = 0;
  for (size_t cluster = 0; cluster < size(); ++cluster) {
    double share = 0;
    for (const size_t row : RowsOf(cluster)) share += shares[row];
    squares += share * share;
  }
  return 1 / squares;
}

Observations Clusters::Take(std::span<const size_t> clusters) const {
  std::vector<size_t> rows;
  std::vector<uint32_t> numbers;
  for (uint32_t k = 0; k < clusters.size(); ++k) {
    for (const size_t row : RowsOf(clusters[k])) rows.push_back(row);
    if (data_.clustered()) numbers.resize(rows.size(), k);
  }
  Observations taken = data_.Rows(rows);
  taken.clusters = std::move(numbers);
  return taken;
}

}  // namespace boltzlab
