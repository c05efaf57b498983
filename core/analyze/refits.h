// One fit repeated on many sets of rows. The bootstrap, the subsamples of stability, the
// permutations of a comparison and the folds of predictability all run through this loop.
#ifndef BOLTZLAB_CORE_ANALYZE_REFITS_H_
#define BOLTZLAB_CORE_ANALYZE_REFITS_H_

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "core/base/statistics.h"
#include "core/workflow/fit.h"

namespace boltzlab {

// The two functions are called from any thread, with the number of a repeat.
struct Refits {
  std::string_view stage;  // For reports of progress.
  size_t count = 0;
  std::string_view repeat;   // What warnings call one, such as "resample",
  std::string_view results;  // and what depends on them, such as "intervals".
  std::function<std::vector<Observations>(size_t)> tables;
  std::function<void(size_t, std::span<const BoltzmannMachine>)> use;  // Gets a fit of each table.
};

// About so many refits take as long as the fit of all rows, which also chooses a density and is
// checked. It serves the estimates of the time left.
inline constexpr double kRefitsOfAFit = 8;

// The options of `fit`, for refits of which only the weights are read. Unless a learner is named,
// all of them take pseudo-likelihood if exact likelihood is slow on one of the `typical` tables.
// What they are compared with must then come from these options too.
FitOptions RefitOptions(const Context& context, const FitResult& fit,
                        std::span<const Observations> typical, Diagnostics& diagnostics);

// Warns of fits that did not converge and of columns that turned constant. Returns the number of
// such fits.
size_t Refit(const Context& context, std::span<const Variable> variables, const FitOptions& options,
             const Refits& refits, Rng rng, Diagnostics& diagnostics);

// Those of a fit that is read as a network, and neither scored nor sampled: the lasso's own weights
// are not meant to pass the check of their moments.
Diagnostics NetworkDiagnostics(const FitResult& fit);

// `value`, between the 2.5% and 97.5% points of `draws`. The k-th of R draws stands for k / (R +
// 1), so that one more draw would fall inside 95% of the time.
Interval PercentileInterval(double value, std::vector<double> draws);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_ANALYZE_REFITS_H_
