// Learning a deep Boltzmann machine (Salakhutdinov and Hinton, 2012): each layer is pre-trained as
// an RBM on the states of the one below, and then all are trained together.
#ifndef BOLTZLAB_CORE_LEARN_DEEP_H_
#define BOLTZLAB_CORE_LEARN_DEEP_H_

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "core/base/fit_summary.h"
#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/kernels/context.h"
#include "core/learn/fit_options.h"
#include "core/learn/stack_training.h"
#include "core/model/machine.h"

namespace boltzlab {

// The edges to keep of `rbm`, a dense one that has been pre-trained. The columns of `states` are
// its units: each row of its data, and a draw of the hidden units.
using EdgeChooser = std::function<std::vector<Edge>(
    const Context& context, const BoltzmannMachine& rbm, const Observations& states, Rng rng)>;

// A step size that suits the data and the layers.
double DeepRate(const Observations& data, std::span<const size_t> layers);

// The schedule that the options ask for.
DeepSchedule DeepScheduleFor(const Observations& data, const FitOptions& options, double l2);

// Each layer gets an eighth of the schedule's steps with all of its edges, and as many again with
// the chosen ones. With no chooser it keeps them all.
BoltzmannMachine Pretrain(const Context& context, const Observations& data,
                          std::span<const size_t> layers, const EdgeChooser& choose,
                          const DeepSchedule& schedule, Rng rng);

// Starts from the parameters that `machine` has, and leaves them if it diverges.
FitSummary TrainJointly(const Context& context, const Observations& data,
                        const DeepSchedule& schedule, Rng rng, BoltzmannMachine& machine);

// Puts a layer of `units` on a trained RBM, with weights so small that it is still about that RBM,
// and trains both for about `seconds` of one core. The work is counted: no clock bears on it.
BoltzmannMachine Deepen(const Context& context, const Observations& data,
                        const BoltzmannMachine& rbm, size_t units, double l2, double seconds,
                        Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_DEEP_H_
