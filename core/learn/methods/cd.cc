#include <algorithm>
#include <cmath>

#include "core/base/math.h"
#include "core/data/row_weights.h"
#include "core/kernels/memory.h"
#include "core/learn/contrastive_divergence.h"
#include "core/learn/learner.h"
#include "core/learn/missing_cells.h"

namespace boltzlab {
namespace {

size_t EpochsFor(const FitOptions& options, size_t rows) {
  constexpr size_t kSteps = 50'000;
  constexpr size_t kFewestEpochs = 10;
  const size_t steps_in_epoch = DivideUp(rows, std::min<size_t>(rows, options.batch));
  return options.epochs.value_or(std::max(kFewestEpochs, DivideUp(kSteps, steps_in_epoch)));
}

// A step moves a unit's field through the edges of all the units that are on, so sparse rows can
// take longer ones. About half of the hidden units are on.
double RateFor(const Observations& data, const BoltzmannMachine& machine) {
  double on = static_cast<double>(machine.hidden()) / 2;
  for (const ColumnWeights& counts : WeighColumns(data)) on += Sigmoid(counts.log_odds());
  return std::min(0.2, 2.5 / on);
}

template <bool kPersistent>
LearnSummary DescendContrastively(const Context& context, const LearningTask& task,
                                  BoltzmannMachine& machine) {
  if (kPersistent && !machine.layers().empty()) {
    return {TrainJointly(context, task.data, DeepScheduleFor(task.data, task.options, task.l2),
                         task.rng.Fork("joint"), machine)};
  }
  if (machine.HasVisibleEdges()) {
    RequireMemory(8 * Square(static_cast<double>(machine.visible())),
                  "contrastive divergence, with its dense weights,", {{"learner", "auto"}});
  }
  const auto epochs = static_cast<double>(EpochsFor(task.options, task.data.rows()));
  const double rate = task.options.rate.value_or(RateFor(task.data, machine));
  return {FitByImputation(
      context, task, machine,
      [&](const BitMatrix& rows, std::span<const double> weights, size_t copies, Effort effort,
          Rng rng) {
        const double share = (effort == Effort::kBrief ? 0.1 : 1) / static_cast<double>(copies);
        const CdOptions options{.epochs = static_cast<size_t>(std::ceil(share * epochs)),
                                .batch = task.options.batch,
                                .rate = rate,
                                .decay = true,
                                .persistent = kPersistent,
                                .l2 = task.l2};
        return FitByCd(context, rows, options, rng, machine, weights);
      })};
}

}  // namespace

Learner CdLearner() {
  return {.name = "cd",
          .title = "contrastive divergence",
          .options = {"rate", "epochs", "batch"},
          .fit = DescendContrastively<false>};
}

Learner PersistentCdLearner() {
  return {.name = "pcd",
          .title = "persistent contrastive divergence",
          .options = {"rate", "epochs", "batch"},
          .aims_at_moments = true,
          .fit = DescendContrastively<true>};
}

}  // namespace boltzlab
