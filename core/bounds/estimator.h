// Measures Rademacher complexity. The supremum over a class is found by projected gradient ascent
// from several starts. Every point it visits is in the class, so the result is a lower estimate: it
// can refute an upper bound, and cannot prove one.
#ifndef BOLTZLAB_CORE_BOUNDS_ESTIMATOR_H_
#define BOLTZLAB_CORE_BOUNDS_ESTIMATOR_H_

#include <cstddef>
#include <functional>
#include <span>

#include "core/base/random.h"
#include "core/bounds/formulas.h"
#include "core/bounds/objective.h"
#include "core/data/bit_matrix.h"
#include "core/kernels/kernels.h"

namespace boltzlab {

struct SearchOptions {
  // Of each kind: the best vertices with all columns tied, random vertices, and random directions.
  size_t starts = 4;
  size_t steps = 100;
};

// sup J over the family. Exact for the linear class.
double Supremum(const Kernels& kernels, FunctionClass function, const RbmFamily& family,
                const SignedSample& sample, const SearchOptions& options, Rng rng);

// The exact mean of `value` over all 2^n vectors of signs, for n up to 20.
double MeanOverAllSigns(const BitMatrix& data,
                        const std::function<double(const SignedSample&)>& value);

// The mean of the suprema for one random vector of signs and for its negation. Pairing cancels
// offsets such as ln Z times the mean sign, which average to zero but add much variance. Equal
// `rng` gives equal signs, so classes can be compared draw by draw.
double PairedSupremum(const Kernels& kernels, FunctionClass function, const RbmFamily& family,
                      const BitMatrix& data, const SearchOptions& options, Rng rng);

// Moves `v` to the nearest point with |v|_1 <= radius.
void ProjectOntoL1Ball(std::span<double> v, double radius);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_BOUNDS_ESTIMATOR_H_
