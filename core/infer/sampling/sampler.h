// One annealing of a connected model, and what can be read from it: ln Z, samples and marginals.
//
// The chains, resampled by their weights, have the modes' shares. They then go on in the model, and
// are read as often as they forget where they were. Marginals are means over those readings of each
// unit's probability given the others, which vary less than its states do (Rao-Blackwellisation).
#ifndef BOLTZLAB_CORE_INFER_SAMPLING_SAMPLER_H_
#define BOLTZLAB_CORE_INFER_SAMPLING_SAMPLER_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/infer/exact/partial_elimination.h"
#include "core/infer/flips.h"
#include "core/infer/method.h"
#include "core/infer/sampling/annealer.h"
#include "core/kernels/context.h"

namespace boltzlab {

class Sampler {
 public:
  // Sums out the model's fringe, unless the options ask for annealing, and anneals the rest. If
  // it is only to give some `draws`, its ln Z may be less precise than the options say.
  Sampler(const Context& context, const CompiledModel& model, const InferOptions& options, Rng rng,
          size_t draws = 0);

  // ln Z, and states of all units, if any. Any first few are a sample too.
  Samples Draw(size_t count, bool weighted) const;
  // It aims at this `error` in each unit's mean, and in each flipped cell's probability.
  Marginals FindMarginals(const Flips& flips, double error) const;

 private:
  struct Readings {
    Samples samples;
    std::vector<uint32_t> families;  // Rows of different ones are nearly independent.
  };

  struct Thinning {
    size_t gap = 0;          // The sweeps between two readings of a chain,
    double persistence = 0;  // and the correlation that the slowest variable keeps over them.
  };
  class Gains;

  const LogZEstimate& log_z() const { return annealed_.log_z; }
  LogZEstimate LogZ() const;
  Thinning FindThinning(size_t longest, Rng rng, Stage& stage) const;
  Readings Read(size_t count, bool weighted, Rng rng) const;
  Marginals Average(const Readings& readings, const Gains& gains) const;
  // The flips that favour a mode which the readings seldom or never visit, and which no reweighting
  // would therefore see.
  std::vector<uint8_t> ModeSwitches(const Readings& readings, const Gains& gains,
                                    const Marginals& found) const;

  Context context_;
  CompiledModel model_;
  PartialElimination fringe_;
  Rng rng_;
  AnnealingOptions options_;
  Annealed annealed_;
};

// The known rows' cells of those `units` that are visible.
BitMatrix KnownRowsOf(const BitMatrix* known_rows, const Units& units);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_SAMPLING_SAMPLER_H_
