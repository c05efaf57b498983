// The start of a deep Boltzmann machine (Salakhutdinov and Hinton, 2012): each layer is trained as
// an RBM on a draw of the one below, which is also when its edges can be chosen.
#ifndef BOLTZLAB_CORE_LEARN_PRETRAINING_H_
#define BOLTZLAB_CORE_LEARN_PRETRAINING_H_

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/kernels/context.h"
#include "core/learn/trainer.h"
#include "core/model/machine.h"

namespace boltzlab {

// The edges to keep of `rbm`, a dense one that has been pre-trained. The columns of `states` are
// its units: each row of its data, and a draw of the hidden units.
using EdgeChooser = std::function<std::vector<Edge>(
    const Context& context, const BoltzmannMachine& rbm, const Observations& states, Rng rng)>;

// `joint` is how the whole machine will be trained, and each layer gets a quarter of its epochs. If
// there is a chooser, half of them are with all edges and half with the chosen ones.
BoltzmannMachine Pretrain(const Context& context, const Observations& data,
                          std::span<const size_t> layers, const EdgeChooser& choose,
                          const TrainingOptions& joint, Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_PRETRAINING_H_
