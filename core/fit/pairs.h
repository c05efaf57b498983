// The 2 x 2 table of every pair of columns, each over the rows in which both cells are known.
#ifndef BOLTZLAB_CORE_FIT_PAIRS_H_
#define BOLTZLAB_CORE_FIT_PAIRS_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/data/data_table.h"
#include "core/kernels/kernels.h"
#include "core/select/confidence.h"

namespace boltzlab {

class PairTables {
 public:
  // Beyond the counts it needs memory for only a block of rows at a time.
  PairTables(const Kernels& kernels, const Observations& data);

  PairCounts operator[](Edge pair) const;
  // In the order of AllEdges.
  std::vector<EdgeScore> Scores() const;

 private:
  size_t rows_;
  size_t columns_;
  // Co-occurrences of the columns and, from `offset_` on, of their masks of missing cells.
  std::vector<uint32_t> counts_;
  size_t offset_ = 0;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_FIT_PAIRS_H_
