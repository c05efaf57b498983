// A fit against its data. At the maximum of the likelihood, the mean of each unit and of each
// edge's product equals the data's, less the penalty's pull. The errors are measured in units of
// the data's own sampling error, and judged as in ACE (Barton, De Leonardis, Coucke and Cocco,
// 2016). The check also looks at what the model was not fitted to: see missed_dependence.h.
#ifndef BOLTZLAB_CORE_LEARN_MOMENT_CHECK_H_
#define BOLTZLAB_CORE_LEARN_MOMENT_CHECK_H_

#include <cstddef>
#include <span>
#include <string_view>

#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/infer/queries/samples.h"
#include "core/kernels/context.h"
#include "core/learn/missed_dependence.h"
#include "core/learn/trainer.h"
#include "core/model/machine.h"

namespace boltzlab {

struct MomentErrors {
  double rms = 0;
  double worst = 0;  // In size.
  double limit = 0;  // About the largest of as many standard normal numbers.
  // The edge with the worst error, or a unit paired with itself, and its two means.
  Edge place;
  double in_data = 0;
  double in_model = 0;

  bool small() const { return rms <= 1 && worst <= limit; }
};

// Both vectors are in the order of the machine's parameters. The threshold is as in
// TrainingOptions.
MomentErrors CompareMoments(const BoltzmannMachine& machine, double l2, double rows,
                            std::span<const double> of_data, std::span<const double> of_model,
                            double hidden_threshold = 0);

struct MomentCheck {
  MomentErrors errors;
  bool exact = true;     // Whether the model's moments are, or come from samples.
  bool reliable = true;  // False if the sampler did not converge.
  // The share of the model's rows that have more ones than any row of the data, or fewer. It is no
  // part of the verdict.
  double beyond_row_sums = 0;
  MissedDependence missed;
  // Whether the check ran out of work before it could say. It has then neither passed nor failed.
  bool undecided = false;

  // Whether the learner has found the right parameters for the machine's edges.
  bool fitted() const { return reliable && errors.small(); }
  bool passed() const { return fitted() && !missed.too_much(); }
};

// With samples drawn afresh, several for each row, where the moments cannot be had exactly. Their
// noise counts against the fit. `effort` is as in InferOptions. If `drawn` is given, it receives
// them.
MomentCheck CheckMoments(const Context& context, const Observations& data,
                         const BoltzmannMachine& machine, double l2, Rng rng, double effort = 1,
                         Samples* drawn = nullptr, double hidden_threshold = 0);

// The check after stochastic training, for at most half of that work. Training steers its chains
// towards the data, so they would pass even if the model were wrong. They therefore go on in the
// finished model, and must agree with chains that were annealed to it and never steered. Both are
// joined by newcomers from the data's rows, and from the modes that a search finds.
MomentCheck CheckTraining(const Context& context, const Observations& data,
                          const BoltzmannMachine& machine, double l2, const TrainedChains& trained,
                          Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_MOMENT_CHECK_H_
