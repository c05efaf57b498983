// The distribution of a distance, from chains that springs held at various lengths: the weighted
// histogram method of Ferrenberg and Swendsen (1989).
#ifndef BOLTZLAB_CORE_INFER_SAMPLING_WEIGHTED_HISTOGRAM_H_
#define BOLTZLAB_CORE_INFER_SAMPLING_WEIGHTED_HISTOGRAM_H_

#include <span>
#include <vector>

#include "core/kernels/tethered.h"

namespace boltzlab {

// `counts` has the readings at each distance, of which each of `springs` gave an equal share.
// Returns the probability, without any spring, that one reading at each distance stands for.
std::vector<double> ReadingWeights(std::span<const Spring> springs, std::span<const double> counts);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_SAMPLING_WEIGHTED_HISTOGRAM_H_
