#include "core/infer/sampling/annealing_options.h"

#include <algorithm>
#include <cmath>

#include "core/kernels/cholesky.h"

namespace boltzlab {
namespace {

// A sweep of one chain, as measured with AVX2. The reference kernels take about 30 times as long.
double SecondsPerSweep(const CompiledModel& model) {
  const Couplings& couplings = model.couplings();
  return (static_cast<double>(couplings.CountLinks()) / 32 +
          4 * static_cast<double>(model.units())) *
         (couplings.fits_tables() ? 1e-9 : 30e-9);
}

// Whether the mean-field free energy is convex, whatever the biases. It is if the weights have no
// eigenvalue above 4, the least curvature of a unit's entropy. A search then has no more to find.
bool HasOneMode(const CompiledModel& model) {
  constexpr size_t kMostUnits = 256;  // Beyond these, the test costs as much as a search.
  if (model.units() > kMostUnits) return false;
  CholeskySolver curvatures(model.units());
  for (size_t i = 0; i < model.units(); ++i) {
    for (const auto [j, weight] : model.links(i)) curvatures.Row(i)[j] = j > i ? -weight : 0;
    curvatures.Row(i)[i] = 4;
  }
  std::vector<double> zeros(model.units());
  return curvatures.Solve(Kernels::Reference(), zeros);
}

}  // namespace

AnnealingOptions AnnealingOptions::For(const CompiledModel& model, const InferOptions& asked) {
  AnnealingOptions options{.precision = asked.precision};
  const double usual = std::min(options.most_sweeps, options.most_seconds / SecondsPerSweep(model));
  // Few of many rows are hard, so each may take more than an equal share.
  options.most_sweeps = asked.most_sweeps > 0
                            ? static_cast<double>(asked.most_sweeps)
                            : std::floor(asked.effort * usual / std::sqrt(asked.rows));
  if (options.precision >= 0.1 || options.most_sweeps < 0x1p19) {
    options.first_chains = 256;
    options.breadth = 32;
    options.most_modes = 36;
    options.fruitless_tries = 12;
  } else if (options.most_sweeps < 0x1p23) {
    options.first_chains = 512;
  }
  return options;
}

AnnealingOptions AnnealingOptions::ForDraws(double draws) const {
  AnnealingOptions options = *this;
  const double families = std::max(least_families, families_for_draw * draws);
  // Their error is 1 over their root. A precision that was asked for keeps its ratio to the usual.
  const double looser = 1 / std::sqrt(families) / InferOptions().precision;
  if (draws == 0 || looser <= 1) return options;
  options.precision = std::max(precision, std::min(precision * looser, 1 / std::sqrt(families)));
  options.many_families = std::min(many_families, families);
  while (options.first_chains > fewest_chains &&
         static_cast<double>(options.first_chains) > 4 * families) {
    options.first_chains /= 2;
    options.most_typical /= 2;
    options.trial_steps *= 2;  // The broad base keeps the sweeps of its trial.
  }
  return options;
}

std::optional<AnnealingOptions> AnnealingOptions::Brief(const CompiledModel& model,
                                                        const InferOptions& asked) {
  AnnealingOptions options{.precision = asked.precision};
  const double sweep = asked.rows * SecondsPerSweep(model);  // Of one chain for every row.
  const auto first_round = static_cast<double>(options.first_steps * options.first_chains);
  if (asked.rows == 1 || (first_round * sweep < options.brief_seconds && !HasOneMode(model)))
    return std::nullopt;
  options.most_sweeps = asked.most_sweeps > 0
                            ? static_cast<double>(asked.most_sweeps)
                            : std::max(asked.effort * options.most_seconds / sweep, 0x1p14);
  options.repeat = true;
  options.first_steps = 16;
  options.first_chains = 128;
  options.breadth = 4;
  options.relaxing_sweeps = options.separating_sweeps = 6;
  options.exhaustive = false;
  options.most_modes = 8;
  options.fruitless_tries = 3;
  return options;
}

}  // namespace boltzlab
