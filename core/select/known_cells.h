// The counts of pairs.h for one pair at a time, in memory that follows the cells and not the pairs.
#ifndef BOLTZLAB_CORE_SELECT_KNOWN_CELLS_H_
#define BOLTZLAB_CORE_SELECT_KNOWN_CELLS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/data/data_table.h"
#include "core/data/pairs.h"
#include "core/data/row_weights.h"
#include "core/data/weighted_pairs.h"

namespace boltzlab {

class KnownCells {
 public:
  // `data` must outlive this.
  explicit KnownCells(const Observations& data);

  size_t rows() const { return rows_; }
  double effective_rows() const { return effective_rows_; }
  size_t columns() const { return counts_.size(); }
  const ColumnCounts& operator[](size_t column) const { return counts_[column]; }
  const std::vector<ColumnCounts>& counts() const { return counts_; }
  const std::vector<ColumnWeights>& weights() const { return weights_; }
  // By weight.
  double MissingShare(size_t column) const;

  // Over the rows that have both cells, as in WeightedPairs. The columns may come in either order.
  PairCounts Pair(size_t a, size_t b) const;
  // The same, with every row as one whatever its weight.
  PairCounts PairRows(size_t a, size_t b) const;
  // As in WeightedPairs.
  double DesignEffect(Edge pair) const { return weighted_ ? weighted_->DesignEffect(pair) : 1; }

 private:
  size_t rows_;
  double effective_rows_;
  size_t words_;  // Of a column.
  std::vector<ColumnCounts> counts_;
  std::vector<ColumnWeights> weights_;
  std::vector<uint64_t> ones_;
  std::vector<uint64_t> missing_;          // Empty if no cell is.
  std::optional<WeightedPairs> weighted_;  // If the rows have weights or clusters.
};

// Those that have each value in at least `fewest` rows.
std::vector<uint32_t> VaryingColumns(std::span<const ColumnCounts> counts, size_t fewest);
// The same, less those whose rarer value has all but no weight. A regression cannot resolve it.
std::vector<uint32_t> RegressedColumns(std::span<const ColumnCounts> counts,
                                       std::span<const ColumnWeights> weights, size_t fewest);

// Whether each of the two takes both values. If not, the table says nothing of their edge.
bool BothVary(const PairCounts& counts);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_KNOWN_CELLS_H_
