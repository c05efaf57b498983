// The 2 x 2 table of every pair of columns, each over the rows in which both cells are known.
#ifndef BOLTZLAB_CORE_DATA_PAIRS_H_
#define BOLTZLAB_CORE_DATA_PAIRS_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/data/data_table.h"
#include "core/data/edge.h"
#include "core/kernels/kernels.h"

namespace boltzlab {

// Rows by the values of the first and the second variable.
struct PairCounts {
  double n00 = 0;
  double n01 = 0;
  double n10 = 0;
  double n11 = 0;

  double rows() const { return n00 + n01 + n10 + n11; }
};

class PairTables {
 public:
  // Beyond the counts it needs memory for only a block of rows at a time.
  PairTables(const Kernels& kernels, const Observations& data);

  PairCounts operator[](Edge pair) const;
  size_t columns() const { return columns_; }

 private:
  size_t rows_;
  size_t columns_;
  // Co-occurrences of the columns and, from `offset_` on, of their masks of missing cells.
  std::vector<uint32_t> counts_;
  size_t offset_ = 0;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_DATA_PAIRS_H_
