// Stochastic gradient ascent on a stack of layers, as in Salakhutdinov and Hinton (2012). The
// data's side of the gradient comes from mean field over the hidden units and the missing cells,
// and the model's side from Gibbs chains.
//
// Two Gibbs sweeps follow the mean field. It takes the layers for independent given a row, so alone
// it pulls the weights between them to zero wherever the rows leave the lower one uncertain.
#ifndef BOLTZLAB_CORE_LEARN_STACK_TRAINING_H_
#define BOLTZLAB_CORE_LEARN_STACK_TRAINING_H_

#include <cstddef>

#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/kernels/context.h"
#include "core/learn/layer_stack.h"

namespace boltzlab {

struct DeepSchedule {
  size_t steps = 0;
  size_t batch = 64;  // Rows in a step, and chains.
  double rate = 0;    // It holds for half of the steps, and then falls linearly to 0.
  double l2 = 0;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(steps, batch, rate, l2);
  }
};

enum class ChainStart : uint8_t { kPersistent, kFromRows };

// Rows are drawn by their weights. `stage` advances by 1 for each step.
void TrainStack(const Context& context, const Observations& data, const DeepSchedule& schedule,
                ChainStart start, Rng rng, Stage& stage, LayerStack& stack);

// For each row, a draw of the top layer.
BitMatrix DrawTopLayer(const Context& context, const Observations& data, const LayerStack& stack,
                       Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_STACK_TRAINING_H_
