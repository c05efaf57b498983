// How far to trust the edges: all of the fit, the selection included, is repeated on resampled
// rows.
#ifndef BOLTZLAB_CORE_ANALYZE_BOOTSTRAP_H_
#define BOLTZLAB_CORE_ANALYZE_BOOTSTRAP_H_

#include "core/workflow/fit.h"

namespace boltzlab {

// Fit, and then `options.bootstrap` resamples, which give each edge between variables a 95%
// percentile interval. An edge that a resample does not select counts as 0 there. Hidden units can
// swap roles from one resample to the next, so their weights get no interval.
FitResult FitWithIntervals(const Context& context, const DataTable& data,
                           const FitOptions& options);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_ANALYZE_BOOTSTRAP_H_
