#include <algorithm>
#include <cmath>
#include <utility>

#include "core/infer/queries/likelihood.h"
#include "core/learn/learner.h"
#include "core/learn/trainer.h"

namespace boltzlab {
namespace {

struct EarlyStoppingOptions {
  size_t schedule_factor = 3;  // Unless epochs are given, there are so many times the usual ones.
  size_t patience = 3;         // So many checkpoints in a row that are no better end the fit,
  double plateau_share = 0.2;  // but hidden units may need this share of the steps to learn at all.
  // For the rows whose unknown units cannot be summed exactly.
  InferOptions inference{.precision = 0.1, .effort = 0.01, .passes = 20};
};

// Leaves the checkpoint under which the validation rows were most likely, and reports its step.
LearnSummary TrainUntilWorse(const Context& context, const LearningTask& task,
                             TrainingOptions training, const EarlyStoppingOptions& options,
                             BoltzmannMachine& machine) {
  BoltzmannMachine trained = machine;
  LearnSummary summary;
  double best = -HUGE_VAL;
  size_t failures = 0;
  training.on_checkpoint = [&](const Checkpoint& now) {
    const double score =
        LogLikelihood(context, now.machine, *task.options.validation, {.value = now.log_z},
                      options.inference, task.rng.Fork("validation"))
            .mean;
    failures = score > best ? 0 : failures + 1;
    if (failures == 0) {
      machine = now.machine;
      best = score;
      summary.iterations = now.step;
    }
    return failures < options.patience ||
           static_cast<double>(now.step) < options.plateau_share * static_cast<double>(now.steps);
  };
  summary.reason = Train(context, task.data, training, task.rng.Fork("learn"), trained).reason;
  return summary;
}

LearnSummary TrainWithWeightedChains(const Context& context, const LearningTask& task,
                                     BoltzmannMachine& machine) {
  const FitOptions& options = task.options;
  if (machine.layers().empty() && !options.start)
    std::ranges::fill(machine.biases().last(machine.hidden()), kMostlyOffBias);
  const EarlyStoppingOptions stopping;
  TrainingOptions training = DefaultTraining(task.data, task.l2, options.epochs);
  if (options.validation && !options.epochs)
    training = DefaultTraining(task.data, task.l2, stopping.schedule_factor * training.epochs);
  training.edge_penalty = options.edge_penalty;
  training.on_step = options.on_step;
  if (options.validation) return TrainUntilWorse(context, task, training, stopping, machine);
  TrainingSummary summary = Train(context, task.data, training, task.rng.Fork("learn"), machine);
  return {{summary.reason, summary.iterations}, {}, std::move(summary.samples)};
}

}  // namespace

Learner CentredLearner() {
  return {.name = "cpcd",
          .title = "centred persistent contrastive divergence",
          .options = {"epochs"},
          .aims_at_moments = true,
          .stops_early = true,
          .fit = TrainWithWeightedChains};
}

}  // namespace boltzlab
