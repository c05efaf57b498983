// The Hamming score of rows that may lack cells.
#ifndef BOLTZLAB_CORE_INFER_QUERIES_HAMMING_H_
#define BOLTZLAB_CORE_INFER_QUERIES_HAMMING_H_

#include "core/data/bit_matrix.h"
#include "core/kernels/kernels.h"

namespace boltzlab {

// D_ham of Zhao et al., section V-B: the mean over `rows` of the Hamming distance to the nearest of
// `samples`. It rewards coverage only: samples that are like no row cost nothing. A `missing` cell
// differs from nothing.
double HammingScore(const Kernels& kernels, const BitMatrix& rows, const BitMatrix& samples,
                    const BitMatrix& missing = {});

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_QUERIES_HAMMING_H_
