// One fit repeated on many sets of rows, with a tally of what went wrong in them.
#ifndef BOLTZLAB_CORE_ANALYZE_REFITS_H_
#define BOLTZLAB_CORE_ANALYZE_REFITS_H_

#include <atomic>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "core/base/statistics.h"
#include "core/workflow/fit.h"

namespace boltzlab {

class Refits {
 public:
  // The arguments must outlive this.
  Refits(std::span<const Variable> variables, const FitOptions& options)
      : variables_(variables), options_(options), ever_constant_(variables.size()) {}

  // Any thread may call it, and it starts no others.
  BoltzmannMachine Fit(const Context& context, const Observations& rows, Rng rng);

  size_t unconverged() const { return unconverged_; }
  // `repeats` is such as "200 resamples", and `results` such as "intervals".
  void Warn(std::string_view repeats, std::string_view results, Diagnostics& diagnostics) const;

 private:
  std::span<const Variable> variables_;
  const FitOptions& options_;
  std::vector<std::atomic<bool>> ever_constant_;
  std::atomic<size_t> fits_ = 0;
  std::atomic<size_t> unconverged_ = 0;
};

// Those of a fit that is read as a network, and neither scored nor sampled: the lasso's own weights
// are not meant to pass the check of their moments.
Diagnostics NetworkDiagnostics(const FitResult& fit, const FitOptions& options);

// `value`, between the 2.5% and 97.5% points of `draws`. The k-th of R draws stands for k / (R +
// 1), so that one more draw would fall inside 95% of the time.
Interval PercentileInterval(double value, std::vector<double> draws);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_ANALYZE_REFITS_H_
