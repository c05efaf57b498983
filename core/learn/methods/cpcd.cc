#include <algorithm>

#include "core/learn/centred_descent.h"
#include "core/learn/learner.h"

namespace boltzlab {
namespace {

// Each leg is half as long again as the one before, and two in a row that fail to raise the
// validation rows' pseudo-likelihood end the fit.
size_t DescendUntilWorse(const Context& context, const LearningTask& task, DescentLeg whole,
                         CentredDescent& descent) {
  constexpr size_t kPlateau = 10'000;  // Hidden units may take so long to learn anything.
  const auto score = [&](const TwoLayers& model) {
    return MeanPseudoLikelihood(context, model, *task.options.validation, task.rng.Fork("score"));
  };
  TwoLayers best = descent.model();
  double best_score = score(best);
  size_t best_steps = 0;
  DescentLeg leg = whole;
  leg.steps = 64;
  for (size_t done = 0, failures = 0; done < whole.steps && (failures < 2 || done < kPlateau);
       leg.steps += leg.steps / 2) {
    leg.steps = std::min(leg.steps, whole.steps - done);
    descent.Run(context, leg, task.rng.Fork(done));
    done += leg.steps;
    const double now = score(descent.model());
    failures = now > best_score ? 0 : failures + 1;
    if (failures > 0) continue;
    best = descent.model();
    best_score = now;
    best_steps = done;
  }
  descent.model() = best;
  return best_steps;
}

LearnSummary DescendCentred(const Context& context, const LearningTask& task,
                            BoltzmannMachine& machine) {
  if (!machine.layers().empty()) {
    return {TrainJointly(context, task.data, DeepScheduleFor(task.data, task.options, task.l2),
                         task.rng.Fork("joint"), machine)};
  }
  const FitOptions& options = task.options;
  const size_t usual = options.validation ? 50'000 : 10'000;
  const size_t steps =
      options.epochs ? DivideUp(*options.epochs * task.data.rows(), CentredDescent::kBatch) : usual;
  // Hidden units that start mostly off learn sparse rows sooner.
  if (!options.start) std::ranges::fill(machine.biases().last(machine.hidden()), -2);
  CentredDescent descent(task.data, TwoLayers(machine));
  const EdgePenalty edges = options.edge_penalty.value_or(EdgePenalty{task.l2});
  const DescentLeg leg{
      .steps = steps, .penalty = {task.l2, edges.l2, edges.threshold}, .last_pace = 0.02};
  LearnSummary summary{{StopReason::kScheduleFinished, steps}};
  if (options.validation) {
    summary.iterations = DescendUntilWorse(context, task, leg, descent);
  } else {
    descent.Run(context, leg, task.rng.Fork("learn"));
  }
  machine = descent.model().ToMachine();
  summary.samples = descent.visited();
  return summary;
}

}  // namespace

Learner CentredLearner() {
  return {.name = "cpcd",
          .title = "centred persistent contrastive divergence",
          .options = {"epochs"},
          .aims_at_moments = true,
          .stops_early = true,
          .fit = DescendCentred};
}

}  // namespace boltzlab
