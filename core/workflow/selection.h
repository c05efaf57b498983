// Every selector, on rows that may lack cells. The tests on pairs count the rows that have both.
// The conditional test and the lasso need whole rows, so they run on several copies of the data,
// each completed by draws from a model with every edge, and their results are pooled.
#ifndef BOLTZLAB_CORE_WORKFLOW_SELECTION_H_
#define BOLTZLAB_CORE_WORKFLOW_SELECTION_H_

#include <cstddef>

#include "core/base/fit_summary.h"
#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/kernels/kernels.h"
#include "core/model/machine.h"
#include "core/workflow/options.h"

namespace boltzlab {

struct Selection {
  // Without hidden units. Only the lasso leaves estimates in it.
  BoltzmannMachine machine;
  StopReason reason = StopReason::kConverged;
};

Selection SelectEdges(const Kernels& kernels, const Observations& data, const FitOptions& options,
                      Rng rng);

struct ObservedFold {
  Observations training;
  Observations held_out;
};

// Holds out part `fold` of `folds`, of the rows in an order that depends on `rng` alone.
ObservedFold HoldOut(const Observations& data, size_t fold, size_t folds, Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_SELECTION_H_
