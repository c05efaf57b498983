// How well a model accounts for rows of data, at any size.
#ifndef BOLTZLAB_CORE_INFER_QUERIES_SCORE_H_
#define BOLTZLAB_CORE_INFER_QUERIES_SCORE_H_

#include "core/data/bit_matrix.h"
#include "core/kernels/kernels.h"
#include "core/model/machine.h"

namespace boltzlab {

// The mean of ln p(row), in nats, given the model's exact or estimated ln Z. Edges among hidden
// units are summed out by enumerating those units for each row.
double MeanLogLikelihood(const Kernels& kernels, const BoltzmannMachine& machine,
                         const BitMatrix& rows, double log_z);

// D_ham of Zhao et al., section V-B: the mean over `rows` of the Hamming distance to the nearest of
// `samples`. It rewards coverage only: samples that are like no row cost nothing.
double HammingScore(const Kernels& kernels, const BitMatrix& rows, const BitMatrix& samples);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_QUERIES_SCORE_H_
