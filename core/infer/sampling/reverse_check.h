// Forward runs miss what they cannot reach, and agree in missing it. Reverse runs (Burda, Grosse
// and Salakhutdinov, 2015) start in the model instead. The work of one is about ln of its first
// state's weight over the chance that a forward chain ends there. Those from typical states test
// that the schedule is slow enough. Those from probes, which are known rows and the modes that the
// search found, test that the forward chains get there.
#ifndef BOLTZLAB_CORE_INFER_SAMPLING_REVERSE_CHECK_H_
#define BOLTZLAB_CORE_INFER_SAMPLING_REVERSE_CHECK_H_

#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/infer/sampling/annealing_options.h"
#include "core/infer/sampling/modes.h"
#include "core/kernels/context.h"
#include "core/model/compiled_model.h"

namespace boltzlab {

// What reverse runs from typical states say of a forward estimate from so many `chains`.
struct ReverseEstimate {
  ReverseEstimate(std::vector<double> work, double forward_log_z, size_t chains);

  // By how much ln Z would rise, on average, if one of these runs took the place of a forward one.
  // From exact samples that would give a stochastic upper bound (Grosse et al., 2015).
  double gap = 0;
  // The error of the forward estimate, with the part that comes from weights too rare to have been
  // seen. It takes no account of resampling.
  double error = 0;
};

class Probes {
 public:
  // Where forward chains end far too seldom.
  struct Miss {
    double work = 0;              // The largest of any probe.
    double log_mass = -HUGE_VAL;  // Of the heaviest mode there, on the high side.
    bool decisive = false;  // Whether that is a sharp mode, or one that far outweighs the estimate.
  };

  struct Findings {
    std::optional<Miss> miss;
    std::vector<Mode> modes;   // Those that deserve a component of the base.
    double bound = -HUGE_VAL;  // ln Z is at least this.
    double sweeps = 0;         // Spent on weighing modes.
  };

  // `model` and `options` must outlive it.
  Probes(const CompiledModel& model, const AnnealingOptions& options)
      : model_(model), options_(options), states_(0, model.units()) {}

  BitMatrix& states() { return states_; }
  const BitMatrix& states() const { return states_; }

  // Compares the `work` of each probe with the `typical`, on a schedule of so many `steps`. A probe
  // whose mode is too light to matter is dropped.
  Findings Examine(const Context& context, std::span<const double> work,
                   std::vector<double> typical, double log_z, size_t steps, Rng rng, Stage& stage);

 private:
  double LogMassOf(const Context& context, const Mode& mode, Rng rng, Stage& stage) const;

  const CompiledModel& model_;
  const AnnealingOptions& options_;
  BitMatrix states_;
  size_t doubts_ = 0;
  size_t diffuse_ = 0;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_SAMPLING_REVERSE_CHECK_H_
