// The Hamming score of rows that may lack cells.
#ifndef BOLTZLAB_CORE_INFER_QUERIES_HAMMING_H_
#define BOLTZLAB_CORE_INFER_QUERIES_HAMMING_H_

#include "core/data/data_table.h"
#include "core/kernels/kernels.h"

namespace boltzlab {

// As HammingScore, but a missing cell differs from nothing.
double HammingScoreOfKnownCells(const Kernels& kernels, const Observations& data,
                                const BitMatrix& samples);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_QUERIES_HAMMING_H_
