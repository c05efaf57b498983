// A balanced fraction of a grid of settings.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_ROBUSTNESS_FRACTION_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_ROBUSTNESS_FRACTION_H_

#include <cstddef>
#include <vector>

namespace boltzlab::robustness {

// Up to `count` distinct points, each with one level of every factor; factor f has levels[f]. Each
// point in turn repeats as few earlier levels as it can, and then as few pairs of them. So a
// factor's levels occur equally often, within one, and a larger count only adds points.
std::vector<std::vector<size_t>> BalancedFraction(const std::vector<size_t>& levels, size_t count);

}  // namespace boltzlab::robustness

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_ROBUSTNESS_FRACTION_H_
