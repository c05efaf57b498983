// The independent parts of a table, which resamples, folds and permutations move whole. In a table
// without clusters, each row is one.
#ifndef BOLTZLAB_CORE_DATA_CLUSTERS_H_
#define BOLTZLAB_CORE_DATA_CLUSTERS_H_

#include <cstddef>
#include <span>
#include <vector>

#include "core/data/data_table.h"

namespace boltzlab {

// With fewer, there is no cluster for each fold, and no spread to take a standard error from.
inline constexpr size_t kFewestClusters = 5;

// The clusters are numbered from 0, in the order of their first rows.
class Clusters {
 public:
  // `data` must outlive this.
  explicit Clusters(const Observations& data);

  size_t size() const { return starts_.size() - 1; }
  std::span<const size_t> RowsOf(size_t cluster) const {
    return std::span(rows_).subspan(starts_[cluster], starts_[cluster + 1] - starts_[cluster]);
  }

  // Kish's effective number, by the clusters' total weights. It is far below size() if one of them
  // holds much of the table, and a spread between clusters then says little.
  double EffectiveSize() const;

  // The rows of these clusters. One that is named twice becomes two clusters.
  Observations Take(std::span<const size_t> clusters) const;

 private:
  const Observations& data_;
  std::vector<size_t> rows_;    // Cluster after cluster.
  std::vector<size_t> starts_;  // Of each cluster in `rows_`, and then the end of the last.
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_DATA_CLUSTERS_H_
