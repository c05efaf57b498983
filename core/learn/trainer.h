// The one loop of stochastic training, for any machine. Each epoch visits the rows in a new random
// order, or draws them by their weights. A step moves the parameters by the difference between the
// statistics of a batch of rows and those of as many Gibbs chains (Zhao et al., eq. 18).
//
// A sweep draws the summed units of split_machine.h, and then the sampled ones in index order. The
// summed units enter the statistics as probabilities. What else a row leaves unknown, be it a
// missing cell or a deeper layer, is a chain of its own that takes a sweep when the row comes up.
#ifndef BOLTZLAB_CORE_LEARN_TRAINER_H_
#define BOLTZLAB_CORE_LEARN_TRAINER_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/base/fit_summary.h"
#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/kernels/context.h"
#include "core/learn/fit_options.h"
#include "core/model/machine.h"

namespace boltzlab {

enum class ChainKind : uint8_t {
  kFromRows,    // CD-k: they start from the rows of each batch.
  kPersistent,  // They go on from the last step (Tieleman, 2008).
  // Those of weighted_chains.h. The steps are then those of centred_adam.h, and the result is the
  // last checkpoint.
  kWeighted,
};

// A point on the way of training with weighted chains.
struct Checkpoint {
  size_t step = 0;
  size_t steps = 0;                 // Of the whole schedule.
  const BoltzmannMachine& machine;  // The mean of the iterates since the last checkpoint.
  // From chains of their own, which follow the checkpoints and steer nothing. It has no check.
  double log_z = 0;
};

struct TrainingOptions {
  size_t epochs = 12;
  // Rows in a step, and chains. Unless the chains are weighted, no batch spans two epochs.
  size_t batch = 10;
  // These two are not read with weighted chains.
  double rate = 0.01;
  bool decay = false;  // Whether the rate follows DecayedRate.
  size_t sweeps = 1;   // Of the chains in each step: the k of CD-k.
  ChainKind chains = ChainKind::kFromRows;
  double l2 = 0;  // As in FitOptions.
  StepWatcher on_step;
  // The rest are read only with weighted chains.
  double step_scale = 1;  // Multiplies the length of the steps.
  std::optional<EdgePenalty> edge_penalty;
  double hidden_threshold = 0;  // As that of an EdgePenalty, for the edges to hidden units.
  // It sees the machine at the start, at growing intervals and at the end.
  // Training stops if it returns false after a step.
  std::function<bool(const Checkpoint&)> on_checkpoint;
};

// What stochastic training leaves for its check, and for select/grafting.h.
struct TrainedChains {
  BitMatrix samples;  // States of the variables, late in the schedule.
  size_t work = 0;    // Of the training, in sweeps of one chain. It is 0 if there was none.
  double hidden_threshold = 0;  // That of its options.
};

struct TrainingSummary : FitSummary, TrainedChains {};

// Training with weighted chains, for so many epochs or else for as many as suit the data.
TrainingOptions DefaultTraining(const Observations& data, double l2,
                                std::optional<size_t> epochs = {});

// Starts from the parameters that `machine` has, and leaves them alone if the fit diverges. If it
// is interrupted, it leaves the last checkpoint, or else the last iterate.
TrainingSummary Train(const Context& context, const Observations& data,
                      const TrainingOptions& options, Rng rng, BoltzmannMachine& machine);

// Each column's log odds, with half a row added on both sides so that all are finite.
std::vector<double> LogOdds(const Observations& data);

// Independent variables, with small random weights to hidden units that have this bias.
BoltzmannMachine UntrainedMachine(const Observations& data, std::span<const Edge> visible_edges,
                                  size_t hidden, double hidden_bias, Rng rng);
// With the steps of weighted chains, hidden units that start mostly off learn sooner.
inline constexpr double kMostlyOffBias = -2;

// For plain steps. One moves a unit's field through the edges of all the units that are on, so
// sparse rows can take longer ones. About half of the hidden units are on.
double UsualRate(const Observations& data, const BoltzmannMachine& machine);

// The rate at `step` of `steps`, when it holds for half of them and then falls linearly to 0.
double DecayedRate(double rate, size_t step, size_t steps);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_TRAINER_H_
