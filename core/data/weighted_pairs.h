// The tables of pairs.h with survey weights. Each sums to the effective number of the rows that
// have both of its cells, and a cell is 0 only if no row falls in it.
#ifndef BOLTZLAB_CORE_DATA_WEIGHTED_PAIRS_H_
#define BOLTZLAB_CORE_DATA_WEIGHTED_PAIRS_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "core/data/bit_matrix.h"
#include "core/data/clusters.h"
#include "core/data/data_table.h"
#include "core/data/pairs.h"

namespace boltzlab {

class WeightedPairs {
 public:
  // Without weights this is PairTables. With them, each pair is summed when it is asked for.
  // `data` must outlive this.
  WeightedPairs(const Kernels& kernels, const Observations& data);

  // The columns may come in either order.
  PairCounts operator[](Edge pair) const;
  size_t columns() const { return columns_; }

  // What a chi-square statistic of the pair's table must be divided by (Rao and Scott, 1981). It is
  // the sandwich variance of the pair's score, summed by cluster and with the weights, over the
  // variance in as many independent rows as the table has. A rare pair may show next to none of
  // its variance, so the sandwich is at least what it would be on average for independent columns.
  // It is 1 for rows without weights or clusters.
  double DesignEffect(Edge pair) const;

 private:
  struct Cells;
  struct ClusterProducts;

  Cells CellsOf(Edge pair) const;
  ClusterProducts ProductsWithinClusters(Edge pair, double mean_a, double mean_b,
                                         double covariance) const;

  size_t columns_;
  std::optional<PairTables> unweighted_;
  std::optional<Clusters> clusters_;
  std::vector<double> weights_;  // Empty if the rows have neither weights nor clusters.
  double total_ = 0;
  double lightest_ = 0;
  // A row for each column of the data. The second is empty if every cell is known.
  BitMatrix ones_;
  BitMatrix missing_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_DATA_WEIGHTED_PAIRS_H_
