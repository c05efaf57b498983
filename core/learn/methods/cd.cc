#include <algorithm>
#include <cmath>

#include "core/base/math.h"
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

template <bool kPersistent>
FitSummary DescendContrastively(const Context& context, const LearningTask& task,
                                BoltzmannMachine& machine) {
  const auto epochs = static_cast<double>(EpochsFor(task.options, task.data.rows()));
  // A step moves a unit's field through all of its edges at once.
  const double rate = std::min(0.1, 5 / static_cast<double>(machine.units()));
  return FitByImputation(
      context, task, machine, [&](const BitMatrix& rows, size_t copies, Effort effort, Rng rng) {
        const double share = (effort == Effort::kBrief ? 0.1 : 1) / static_cast<double>(copies);
        const CdOptions options{.epochs = static_cast<size_t>(std::ceil(share * epochs)),
                                .batch = task.options.batch,
                                .rate = task.options.rate.value_or(rate),
                                .decay = true,
                                .persistent = kPersistent,
                                .l2 = task.l2};
        return FitByCd(context, rows, options, rng, machine);
      });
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
          .fit = DescendContrastively<true>};
}

}  // namespace boltzlab
