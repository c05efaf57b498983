// What the selectors share: the columns that can have edges, and the fit of the edges chosen.
#ifndef BOLTZLAB_CORE_SELECT_REFIT_H_
#define BOLTZLAB_CORE_SELECT_REFIT_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/fit_summary.h"
#include "core/data/bit_matrix.h"
#include "core/kernels/kernels.h"
#include "core/learn/learner.h"
#include "core/model/machine.h"

namespace boltzlab {

// The most variables that Refit fits by exact likelihood.
inline constexpr size_t kMostRefittedExactly = 16;

// Those whose mean is neither 0 nor 1.
std::vector<uint32_t> VaryingColumns(std::span<const double> means);

// Fits the parameters of a machine without hidden units afresh, under a normal prior: by exact
// likelihood if it is small, and otherwise by pseudo-likelihood. A constant column gets
// the bias of LogOdds, and the reason kNoFiniteMaximum.
FitSummary Refit(const Kernels& kernels, const BitMatrix& data, BoltzmannMachine& machine,
                 double prior_sd = kWeightPriorSd);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_REFIT_H_
