// The 2 x 2 table of every pair of columns, each over the rows in which both cells are known.
#ifndef BOLTZLAB_CORE_DATA_PAIRS_H_
#define BOLTZLAB_CORE_DATA_PAIRS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/data/clusters.h"
#include "core/data/data_table.h"
#include "core/data/edge.h"
#include "core/data/row_weights.h"
#include "core/kernels/kernels.h"

namespace boltzlab {

// -2 ln likelihood of a column with these counts, at its own mean.
double Deviance(double zeros, double ones);

// Rows by the values of the first and the second variable.
struct PairCounts {
  double n00 = 0;
  double n01 = 0;
  double n10 = 0;
  double n11 = 0;

  double rows() const { return n00 + n01 + n10 + n11; }
  // Whether each variable takes both values. If not, the table says nothing of their edge.
  bool BothVary() const { return n00 + n01 > 0 && n10 + n11 > 0 && n00 + n10 > 0 && n01 + n11 > 0; }
  // The statistic G^2 of the test of independence: twice the rows times the mutual information.
  double LikelihoodRatio() const;
};

class PairTables {
 public:
  // `data` must outlive this if it has clusters.
  PairTables(const Kernels& kernels, const Observations& data);

  size_t columns() const { return counts_.size(); }
  double effective_rows() const { return effective_rows_; }
  const ColumnWeights& column(size_t c) const { return weights_by_column_[c]; }
  // By weight.
  double MissingShare(size_t c) const;

  // With survey weights, a table sums to the effective number of its rows, and a cell is 0 only if
  // no row falls in it. The columns may come in either order.
  PairCounts operator[](Edge pair) const;
  // With every row as one, whatever its weight.
  PairCounts Unweighted(Edge pair) const;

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

  double effective_rows_;
  bool weighted_;
  std::vector<ColumnCounts> counts_;
  std::vector<ColumnWeights> weights_by_column_;
  // A row for each column of the data. The second is empty if every cell is known.
  BitMatrix ones_;
  BitMatrix missing_;
  // The n11 of all pairs, if they take less memory than the data, or little anyway. Everything
  // else is counted when it is asked for.
  std::vector<uint32_t> both_;
  std::optional<Clusters> clusters_;
  std::vector<double> weights_;  // Empty if the rows have neither weights nor clusters.
  double lightest_ = 0;
};

// The columns that have each value in at least `fewest` rows, less those whose rarer value has all
// but no weight, which a regression cannot resolve.
std::vector<uint32_t> ColumnsThatVary(const Observations& data, size_t fewest);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_DATA_PAIRS_H_
