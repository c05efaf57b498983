#include "core/learn/pretraining.h"

#include <algorithm>
#include <numeric>

#include "core/base/math.h"
#include "core/learn/completion.h"
#include "core/learn/learner.h"

namespace boltzlab {
namespace {

// Each row, followed by a draw of the hidden units.
Observations DrawStates(const Context& context, const Observations& data,
                        const BoltzmannMachine& rbm, Rng rng) {
  Completion completion(data);
  completion.Redraw(context, rbm, rng.Fork("cells"));
  Observations states{WithHiddenStates(context, rbm, completion.rows(), rng.Fork("hidden")),
                      BitMatrix(data.missing.rows(), rbm.units()), data.weights};
  for (size_t r = 0; r < data.missing.rows(); ++r) {
    ForEachOne(data.missing.view().row(r), [&](size_t i) {
      states.values.Set(r, i, false);
      states.missing.Set(r, i, true);
    });
  }
  return states;
}

// What each unit gets through its edges when all units are at their means in `states`.
std::vector<double> MeanInputs(const BoltzmannMachine& rbm, const Observations& states) {
  std::vector<double> means = LogOdds(states);
  std::ranges::transform(means, means.begin(), Sigmoid);
  std::vector<double> inputs(rbm.units());
  for (size_t e = 0; const auto [a, b] : rbm.edges()) {
    inputs[a] += rbm.weights()[e] * means[b];
    inputs[b] += rbm.weights()[e++] * means[a];
  }
  return inputs;
}

// The biases make up for the mean input of the edges that are left out.
BoltzmannMachine Thinned(const BoltzmannMachine& rbm, std::span<const Edge> kept,
                         const Observations& states) {
  BoltzmannMachine thinned(rbm.visible(), rbm.hidden(), kept);
  for (size_t e = 0; const auto [a, b] : thinned.edges()) thinned.weights()[e++] = rbm.Weight(a, b);
  const std::vector<double> before = MeanInputs(rbm, states);
  const std::vector<double> after = MeanInputs(thinned, states);
  for (size_t i = 0; i < rbm.units(); ++i)
    thinned.biases()[i] = rbm.biases()[i] + before[i] - after[i];
  return thinned;
}

// Puts the hidden units of `rbm` on the top layer of `stack`, which its visible units stand for.
// That layer already has its dependence from below, so the new weights are halved. The biases keep
// every unit's mean field as it was.
BoltzmannMachine Stacked(const BoltzmannMachine& stack, const BoltzmannMachine& rbm,
                         const Observations& states, std::span<const size_t> layers) {
  const auto first = static_cast<uint32_t>(stack.units() - rbm.visible());
  std::vector<Edge> edges = stack.edges();
  for (const auto [a, b] : rbm.edges()) edges.push_back({first + a, first + b});
  BoltzmannMachine deep =
      BoltzmannMachine::Deep(stack.visible(), {layers.begin(), layers.end()}, edges);
  std::ranges::copy(stack.biases(), deep.biases().begin());
  std::ranges::transform(rbm.weights(),
                         std::ranges::copy(stack.weights(), deep.weights().begin()).out,
                         [](double weight) { return weight / 2; });
  for (size_t i = 0; const double input : MeanInputs(rbm, states)) {
    deep.biases()[first + i] += i < rbm.visible() ? -input / 2 : rbm.biases()[i] + input / 2;
    ++i;
  }
  return deep;
}

}  // namespace

BoltzmannMachine Pretrain(const Context& context, const Observations& data,
                          std::span<const size_t> layers, const EdgeChooser& choose,
                          const TrainingOptions& joint, Rng rng) {
  const TrainingOptions brief =
      DefaultTraining(data, joint.l2, DivideUp(joint.epochs, choose ? 8 : 4));
  Stage stage(context, "pre-training", static_cast<double>(layers.size()));
  BoltzmannMachine stack;
  Observations rows = data;
  for (size_t l = 0; l < layers.size(); ++l) {
    const Rng own = rng.Fork(l);
    BoltzmannMachine rbm = UntrainedMachine(rows, {}, layers[l], kMostlyOffBias, own.Fork("start"));
    try {
      Train(context, rows, brief, own.Fork("dense"), rbm);
      if (choose) {
        const Observations states = DrawStates(context, rows, rbm, own.Fork("states"));
        rbm = Thinned(rbm, choose(context, rbm, states, own.Fork("choice")), states);
        Train(context, rows, brief, own.Fork("chosen"), rbm);
      }
      rows = DrawStates(context, rows, rbm, own.Fork("upwards"));
      stage.Advance();
    } catch (const Interrupted&) {
      throw InterruptedFit({l == 0 ? rbm : stack});
    }
    if (l == 0) {
      stack = BoltzmannMachine::Deep(data.columns(), {layers[0]}, rbm.edges());
      std::ranges::copy(rbm.parameters(), stack.parameters().begin());
    } else {
      stack = Stacked(stack, rbm, rows, layers.first(l + 1));
    }
    std::vector<size_t> hidden(layers[l]);
    std::iota(hidden.begin(), hidden.end(), rbm.visible());
    rows.missing = {};
    rows.KeepColumns(hidden);
  }
  return stack;
}

}  // namespace boltzlab
