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
  // It counts all pairs at once if their counts take less memory than the data, or little anyway.
  // A wider table is kept on its side, and each pair is counted when it is asked for.
  PairTables(const Kernels& kernels, const Observations& data);

  PairCounts operator[](Edge pair) const;
  size_t columns() const { return columns_; }

 private:
  // The rows in which both are 1, of the columns and, from `offset_` on, of their masks of missing
  // cells.
  double Both(size_t i, size_t j) const;

  size_t rows_;
  size_t columns_;
  size_t offset_ = 0;
  std::vector<uint32_t> counts_;
  BitMatrix transposed_;  // If there are no counts.
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_DATA_PAIRS_H_
