// Population annealing (Hukushima and Iba, 2003; Wang, Machta and Katzgraber, 2015). Chains go from
// a base distribution to the model, and gather importance weights on the way. Whenever the weights
// have grown uneven, the chains are resampled by them, so that the work goes to those that matter.
// If that never happens, this is annealed importance sampling (Neal, 2001).
#ifndef BOLTZLAB_CORE_INFER_SAMPLING_POPULATION_H_
#define BOLTZLAB_CORE_INFER_SAMPLING_POPULATION_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/infer/sampling/annealing_options.h"
#include "core/kernels/anneal.h"
#include "core/kernels/context.h"
#include "core/model/compiled_model.h"

namespace boltzlab {

// A way from a base distribution to the model.
struct Schedule {
  // The steps of one call of the kernel. Progress is reported, and weights are looked at, between
  // two.
  static constexpr size_t kStretch = 32;

  std::vector<BlockMixture> base;
  size_t steps = 0;
  size_t jump_every = SIZE_MAX;  // The steps between jumps from mode to mode; by default, none.
  double resample_below = 0;     // As in AnnealingOptions; by default, never.
  // The places on the way, from 0 to 1, that it reaches after equal numbers of steps.
  std::vector<double> knots = {0, 1};
};

// Chains at the end of a schedule. They are kRuns independent runs, one after another.
struct Population {
  static constexpr size_t kRuns = 4;

  bool resampled() const;
  // Takes in further runs of the same schedule.
  void Append(const Population& more);
  // Keeps `count` chains, drawn with these chances. Their weights make up for that.
  void Redraw(std::span<const double> chances, size_t count, Rng rng);
  // States that are drawn by their weights, in random order.
  BitMatrix Draw(size_t count, Rng rng) const;

  BitMatrix states;
  std::vector<double> log_weights;  // The mean of their exponentials estimates Z without bias.
  std::vector<uint32_t> families;   // The chain of the base that each descends from.
  // For each stretch of the schedule: ln Z at its start, if any run was resampled there.
  std::vector<std::optional<double>> restarts;
  // For each stretch, the standard deviation of the work that the chains did in it.
  std::vector<double> lengths;
};

struct PopulationEstimate {
  explicit PopulationEstimate(const Population& population);

  double log_z = 0;
  double families = 0;  // How many equal ones the weights of the families are worth.
  double error = 0;     // The standard error that follows from that (Chan and Lai, 2013).
  double spread = 0;    // The standard deviation of ln Z over the runs.
};

// The knots that would have given each stretch of `population` about the same length, which makes
// the variance least (Salamon and Berry, 1983). The share `even` of the steps stays evenly spread.
std::vector<double> BalancedKnots(const Schedule& schedule, const Population& population,
                                  double even);

// `chains` is a multiple of kRuns. Each of these functions advances `stage` by its sweeps.
// `visit` gets the number of each stretch, and the chains at its end.
Population AnnealForward(const Context& context, const CompiledModel& model,
                         const Schedule& schedule, size_t chains, Rng rng, Stage& stage,
                         const std::function<void(size_t, Population&)>& visit = {});

// Runs each state back along the schedule, and returns its work: about ln of the weight that a
// forward chain would have if it ended there. A forward chain must also have survived the
// resampling at a population's `restarts`, so the work is counted from the one that makes it
// largest. `visit` gets the number of each stretch, and the work from its end back.
std::vector<double> AnnealBackward(
    const Context& context, const CompiledModel& model, const Schedule& schedule, BitMatrix states,
    Rng rng, Stage& stage, std::span<const std::optional<double>> restarts = {},
    const std::function<void(size_t, const std::vector<double>&)>& visit = {});

// Gibbs sweeps of the model itself, with jumps between the modes of the base.
void Equilibrate(const Context& context, const CompiledModel& model, const Schedule& schedule,
                 size_t sweeps, Rng rng, Stage& stage, BitMatrix& chains);

// The same for a weighted ensemble (Huber and Kim, 1996): chains are split as they stray from the
// mode with these `means`, and merged as they return. So a rare phase that is slow to enter, such
// as the crowded one of a model of documents, has many chains of little weight.
void EquilibrateAndSplit(const Context& context, const CompiledModel& model,
                         const Schedule& schedule, std::span<const double> means,
                         const AnnealingOptions& options, size_t sweeps, Rng rng, Stage& stage,
                         Population& population);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_SAMPLING_POPULATION_H_
