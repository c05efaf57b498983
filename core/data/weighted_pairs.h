// The tables of pairs.h with survey weights. Each sums to the effective number of the rows that
// have both of its cells, and a cell is 0 only if no row falls in it.
#ifndef BOLTZLAB_CORE_DATA_WEIGHTED_PAIRS_H_
#define BOLTZLAB_CORE_DATA_WEIGHTED_PAIRS_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "core/data/bit_matrix.h"
#include "core/data/data_table.h"
#include "core/data/pairs.h"

namespace boltzlab {

class WeightedPairs {
 public:
  // Without weights this is PairTables. With them, each pair is summed when it is asked for.
  WeightedPairs(const Kernels& kernels, const Observations& data);

  // The columns may come in either order.
  PairCounts operator[](Edge pair) const;
  size_t columns() const { return columns_; }

 private:
  size_t columns_;
  std::optional<PairTables> unweighted_;
  std::vector<double> weights_;
  double total_ = 0;
  double lightest_ = 0;
  // A row for each column of the data. The second is empty if every cell is known.
  BitMatrix ones_;
  BitMatrix missing_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_DATA_WEIGHTED_PAIRS_H_
