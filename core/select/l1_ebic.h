// Edges by node-wise L1 logistic regression and the extended BIC: the eLasso of van Borkulo et al.
// (Scientific Reports 4, 5918, 2014), with the conventions of R's IsingFit and glmnet.
//
// Each variable is regressed on the p others, standardised, at 100 values of lambda that fall
// geometrically from the one that admits no weight to 1e-4 of it (1e-2 with fewer rows than p).
// The path ends early once the share of deviance explained passes 0.999 or rises by under 1e-5.
// Of its fits, each with J weights that are not zero, the one kept has the least
//
//   EBIC = -2 ln likelihood + J (ln rows + 2 gamma ln p).
//
// The path is first followed roughly, and only the fits that could have the least are taken to
// convergence.
//
// An edge's weight is the mean of its two estimates, and a bias is its own regression's intercept.
// A column that has one of its values in under 2 rows gets no edges, a finite bias, and does not
// count in p. incomplete.h says what changes when cells are missing. With survey weights, the
// likelihood and the standardisation are weighted, and `rows` is the effective number.
#ifndef BOLTZLAB_CORE_SELECT_L1_EBIC_H_
#define BOLTZLAB_CORE_SELECT_L1_EBIC_H_

#include <cstddef>
#include <cstdint>

#include "core/base/fit_summary.h"
#include "core/data/data_table.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"

namespace boltzlab {

// Whether an edge needs a weight in both of its regressions, or in either.
enum class EdgeRule : uint8_t { kAnd, kOr };

struct L1EbicOptions {
  double gamma = 0.25;  // 0 is the ordinary BIC.
  EdgeRule rule = EdgeRule::kAnd;
  // A path is left once its EBIC is above its best by the price of this many weights, or of a fifth
  // as many if its loss has nearly stopped falling. The rest is its costliest part and all but
  // never wins. Infinity follows every path to its end.
  double patience = 20;
  size_t fewest_of_a_value = 2;  // In a column that takes part.
  // Under the AND rule, whether a variable that its own regression all but determines lets the
  // other end decide. It has nothing left to explain, so it would refuse even a true neighbour.
  bool saturated_abstain = false;
};

struct L1EbicSummary {
  BoltzmannMachine machine;  // With the selected edges only.
  // kConverged if every fit that could have been chosen did, or else kIterationLimit.
  StopReason reason = StopReason::kConverged;
  size_t fits = 0;  // The values of lambda visited, over all paths.
};

L1EbicSummary SelectByL1Ebic(const Context& context, const Observations& data,
                             const L1EbicOptions& options);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_L1_EBIC_H_
