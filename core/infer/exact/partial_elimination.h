// Partial elimination: the fringe of a machine is the units that can be summed out and leave a
// pairwise machine, its core. A unit with at most two neighbours only changes their biases and the
// weight between them, and they may then be such units themselves. So go trees, chains and stars of
// copies, which a Gibbs chain can flip only against all of their weights.
#ifndef BOLTZLAB_CORE_INFER_EXACT_PARTIAL_ELIMINATION_H_
#define BOLTZLAB_CORE_INFER_EXACT_PARTIAL_ELIMINATION_H_

#include <array>
#include <cstdint>
#include <vector>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/kernels/context.h"
#include "core/model/compiled_model.h"

namespace boltzlab {

class PartialElimination {
 public:
  // It sums out at most `most_units`, visible or hidden.
  explicit PartialElimination(const CompiledModel& model, size_t most_units = SIZE_MAX);

  // The distribution of the other units. It has at least one. If none is visible, all become so.
  const CompiledModel& core() const { return core_; }
  const Units& core_units() const { return core_units_; }
  // The machine's ln Z, less the core's.
  double log_factor() const { return log_factor_; }

  // States of the whole machine, with the fringe drawn given each state of the core.
  BitMatrix Complete(const Context& context, const BitMatrix& core_states, Rng rng) const;

 private:
  struct Summed {
    uint32_t unit = 0;
    // When its turn came. It stands in for any that it lacks.
    std::array<uint32_t, 2> neighbours{};
    std::array<double, 4> chances{};  // That it is on, for each state of those.
  };

  std::vector<Summed> summed_;
  Units core_units_;
  CompiledModel core_;
  double log_factor_ = 0;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_EXACT_PARTIAL_ELIMINATION_H_
