// Exact maximum likelihood for machines of any size whose graph has a small treewidth, by L-BFGS on
// the gradients of a junction tree. With hidden units or missing cells the maximum is a local one.
#ifndef BOLTZLAB_CORE_LEARN_ELIMINATION_LIKELIHOOD_H_
#define BOLTZLAB_CORE_LEARN_ELIMINATION_LIKELIHOOD_H_

#include <optional>

#include "core/base/fit_summary.h"
#include "core/data/data_table.h"
#include "core/infer/exact/elimination.h"
#include "core/kernels/context.h"
#include "core/learn/clamped_sums.h"
#include "core/model/machine.h"

namespace boltzlab {

class EliminationLikelihood {
 public:
  // Nothing if `passes` evaluations are not Affordable.
  static std::optional<EliminationLikelihood> Plan(const BoltzmannMachine& machine,
                                                   const Observations& data, double passes);

  // Starts from the parameters that `machine` has. `l2` is as in ExactOptions.
  FitSummary Maximise(const Context& context, double l2, BoltzmannMachine& machine,
                      size_t most_steps = 2000) const;

 private:
  EliminationLikelihood(JunctionTree tree, ClampedSums clamped, double rows)
      : tree_(std::move(tree)), clamped_(std::move(clamped)), rows_(rows) {}

  JunctionTree tree_;
  ClampedSums clamped_;
  double rows_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_ELIMINATION_LIKELIHOOD_H_
