#include <algorithm>
#include <cmath>
#include <utility>

#include "core/infer/queries/likelihood.h"
#include "core/learn/learner.h"
#include "core/learn/one_hot.h"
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
  const TrainingSummary whole =
      Train(context, task.data, training, task.rng.Fork("learn"), trained);
  summary.reason = whole.reason;
  summary.chains = whole;
  return summary;
}

// Each round ends with the check. The later ones take short steps, which settle the modes' shares.
LearnSummary TrainUntilChecked(const Context& context, const LearningTask& task,
                               TrainingOptions training, BoltzmannMachine& machine) {
  constexpr size_t kMostRounds = 5;
  constexpr double kLongRound = 3.2e11;  // In work times parameters, which is some ten seconds.
  constexpr double kShortSteps = 0.1;
  constexpr double kHopeless = 2;  // In root mean square, after a round of short steps.
  LearnSummary summary;
  for (size_t round = 0; round < kMostRounds; ++round) {
    const Rng rng = round == 0 ? task.rng : task.rng.Fork(round);
    const TrainingSummary last = Train(context, task.data, training, rng.Fork("learn"), machine);
    summary = {{last.reason, summary.iterations + last.iterations}, {}, last};
    if (last.reason == StopReason::kDiverged) break;
    if (round == 0) SharpenOneHotGroups(task.data, task.l2, machine);
    const MomentCheck& check = summary.check.emplace(
        CheckTraining(context, task.data, machine, task.l2, last, rng.Fork("check")));
    if (check.fitted() || (round > 0 && check.errors.rms > kHopeless)) break;
    if (round > 0 && static_cast<double>(last.work * machine.parameters().size()) > kLongRound)
      break;
    training.epochs = round == 0 ? DivideUp(training.epochs * 3, 4) : 2 * training.epochs;
    training.sweeps = 2;
    training.step_scale = kShortSteps;
  }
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
  training.hidden_threshold = task.hidden_threshold;
  if (options.validation) return TrainUntilWorse(context, task, training, stopping, machine);
  // The check knows nothing of a penalty on the edges, so no further round would satisfy it.
  if (!options.epochs && !options.edge_penalty)
    return TrainUntilChecked(context, task, training, machine);
  const TrainingSummary summary =
      Train(context, task.data, training, task.rng.Fork("learn"), machine);
  return {summary, {}, summary};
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
