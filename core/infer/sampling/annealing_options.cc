#include "core/infer/sampling/annealing_options.h"

#include <algorithm>
#include <cmath>

namespace boltzlab {

AnnealingOptions AnnealingOptions::For(const Target& target, const InferOptions& asked) {
  AnnealingOptions options{.precision = asked.precision};
  // A sweep of one chain, as measured with AVX2. The reference kernels take about 30 times as long.
  const double nanoseconds = (static_cast<double>(target.machine.edges().size()) / 16 +
                              4 * static_cast<double>(target.units())) *
                             (target.couplings.fits_tables() ? 1 : 30);
  const double usual = std::min(options.most_sweeps, 1e9 * options.most_seconds / nanoseconds);
  options.most_sweeps = asked.most_sweeps > 0 ? static_cast<double>(asked.most_sweeps)
                                              : std::floor(asked.effort * usual);
  if (options.precision >= 0.1 || options.most_sweeps < 0x1p19) {
    options.first_chains = 256;
    options.breadth = 32;
    options.most_modes = 36;
  } else if (options.most_sweeps < 0x1p23) {
    options.first_chains = 512;
  }
  return options;
}

}  // namespace boltzlab
