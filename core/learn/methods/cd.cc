#include <algorithm>

#include "core/base/math.h"
#include "core/learn/learner.h"
#include "core/learn/trainer.h"

namespace boltzlab {
namespace {

size_t EpochsFor(const FitOptions& options, size_t rows) {
  constexpr size_t kSteps = 50'000;
  constexpr size_t kFewestEpochs = 10;
  const size_t steps_in_epoch = DivideUp(rows, std::min<size_t>(rows, options.batch));
  return options.epochs.value_or(std::max(kFewestEpochs, DivideUp(kSteps, steps_in_epoch)));
}

template <ChainKind kChains>
LearnSummary DescendContrastively(const Context& context, const LearningTask& task,
                                  BoltzmannMachine& machine) {
  const TrainingOptions options{.epochs = EpochsFor(task.options, task.data.rows()),
                                .batch = task.options.batch,
                                .rate = task.options.rate.value_or(UsualRate(task.data, machine)),
                                .decay = true,
                                .chains = kChains,
                                .l2 = task.l2,
                                .on_step = task.options.on_step};
  const TrainingSummary summary =
      Train(context, task.data, options, task.rng.Fork("learn"), machine);
  return {summary, {}, summary};
}

}  // namespace

Learner CdLearner() {
  return {.name = "cd",
          .title = "contrastive divergence",
          .options = {"rate", "epochs", "batch"},
          .fit = DescendContrastively<ChainKind::kFromRows>};
}

Learner PersistentCdLearner() {
  return {.name = "pcd",
          .title = "persistent contrastive divergence",
          .options = {"rate", "epochs", "batch"},
          .aims_at_moments = true,
          .fit = DescendContrastively<ChainKind::kPersistent>};
}

}  // namespace boltzlab
