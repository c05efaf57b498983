// A mode is a region that Gibbs chains stay in for some dozens of sweeps. It is described by the
// units' means there.
#ifndef BOLTZLAB_CORE_INFER_SAMPLING_MODES_H_
#define BOLTZLAB_CORE_INFER_SAMPLING_MODES_H_

#include <cstddef>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/infer/sampling/annealing_options.h"
#include "core/kernels/context.h"
#include "core/model/compiled_model.h"

namespace boltzlab {

struct Mode {
  std::vector<double> means;
  BitMatrix states;  // Some typical ones.
  // Of ln weight - ln q, where q has independent units with those means. Its mean under q is a
  // lower bound on ln Z. Its mean over the states is, in expectation, above ln of the mode's mass.
  double lower = 0;
  double upper = 0;

  // Whether independent units describe this share of it well enough to propose its states.
  bool Sharp(double share = 1) const { return share * (upper - lower) < 30; }
};

// The mode that the state in row `r` lies in, or falls into.
Mode ModeAround(const Kernels& kernels, const CompiledModel& model, const BitMatrix& states,
                size_t r, Rng rng);

struct ModeList {
  std::vector<Mode> modes;
  bool complete = false;  // Whether the states ran out of new ones before the limit was reached.
};

// Distinct modes of `states`, the heaviest first as far as their bounds tell.
ModeList FindModes(const Context& context, const CompiledModel& model, const BitMatrix& states,
                   const AnnealingOptions& options, Rng rng);

// The mean over the modes of each unit's mean.
std::vector<double> CentreOf(std::span<const Mode> modes);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_SAMPLING_MODES_H_
