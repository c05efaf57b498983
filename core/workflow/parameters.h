// The parameters of a machine with given edges, by any learner, from rows that may lack cells.
// The aim is the likelihood of what was observed, which is sound if whether a cell is missing
// depends only on cells that are known. The exact learners reach it by EM over all states. The
// others alternate between drawing the missing cells and refitting, and end on several draws.
#ifndef BOLTZLAB_CORE_WORKFLOW_PARAMETERS_H_
#define BOLTZLAB_CORE_WORKFLOW_PARAMETERS_H_

#include <span>

#include "core/base/fit_summary.h"
#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/kernels/kernels.h"
#include "core/model/machine.h"
#include "core/workflow/options.h"

namespace boltzlab {

struct Fitted {
  BoltzmannMachine machine;
  FitSummary summary;
  LearnerKind learner = LearnerKind::kAuto;  // Stays so if no learner ran.
  double l2 = 0;
  bool polished = false;
};

// With half a row added to both sides, so that it is finite.
double LogOddsOf(const ColumnCounts& counts);

// `edges` are those among the visible units. Where the choice of learner is left open and falls on
// pseudo-likelihood, Polish follows it.
Fitted FitParameters(const Kernels& kernels, const Observations& data, std::span<const Edge> edges,
                     const FitOptions& options, Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_PARAMETERS_H_
