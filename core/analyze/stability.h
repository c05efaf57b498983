// Whether the order of the centralities would survive with fewer rows: the case-dropping bootstrap
// and its CS coefficient (Epskamp, Borsboom and Fried, 2018).
#ifndef BOLTZLAB_CORE_ANALYZE_STABILITY_H_
#define BOLTZLAB_CORE_ANALYZE_STABILITY_H_

#include <cstdint>
#include <vector>

#include "core/base/option.h"
#include "core/model/centralities.h"
#include "core/model/stability.h"
#include "core/workflow/fit.h"

namespace boltzlab {

struct StabilityOptions {
  uint64_t subsamples = 1000;
};

// They point into `options`.
std::vector<Option> Declare(StabilityOptions& options);

struct StabilityResult {
  FitResult fit;  // Of all rows.
  Stability stability;
  Diagnostics diagnostics;  // Those of the fit included.
};

// Repeats the whole fit on subsamples, spread over ten shares of dropped rows from 0.05 to 0.75.
// Throws InputError for unusable options, hidden units, or too few rows.
StabilityResult MeasureStability(const Context& context, const DataTable& data,
                                 const FitOptions& fit, StabilityOptions options,
                                 const Communities& communities = {});

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_ANALYZE_STABILITY_H_
