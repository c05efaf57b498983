// How well a model tells each variable from the others, in rows that it was not fitted to.
#ifndef BOLTZLAB_CORE_ANALYZE_PREDICTABILITY_H_
#define BOLTZLAB_CORE_ANALYZE_PREDICTABILITY_H_

#include <vector>

#include "core/base/diagnostic.h"
#include "core/data/data_table.h"
#include "core/io/model_file.h"
#include "core/kernels/context.h"

namespace boltzlab {

// Of each variable, over the rows that have it; NaN if none has.
struct Predictability {
  std::vector<double> accuracy;  // Of the likelier value, given the row's other known cells.
  std::vector<double> gain;      // That, less the share of the commoner value.
};

// If the fit that the model records gives this model again on `rows`, they are its own, and each
// tenth is predicted by a fit to the rest. Other rows are predicted by the model itself. A
// diagnostic says which it was.
Predictability PredictabilityOf(const Context& context, const NamedModel& model,
                                const Observations& rows, Diagnostics& diagnostics);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_ANALYZE_PREDICTABILITY_H_
