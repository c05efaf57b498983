#include "core/select/l1_ebic.h"

#include "core/learn/one_hot.h"
#include "core/select/selector.h"
#include "core/select/twins.h"

namespace boltzlab {
namespace {

// The lasso's own estimates are those of IsingFit, but for exact twins. A graph that will be fitted
// afresh also gets the edges that the lasso loses beside a predictable column.
Selection KeepLassoEdges(const Context& context, const Observations& data,
                         const FitOptions& options, Rng /*rng*/) {
  constexpr double kPredictable = 0.5;
  const bool refitted = !KeepsSelectorEstimates(options);
  const L1EbicOptions lasso{.gamma = options.gamma,
                            .rule = options.rule == "or" ? EdgeRule::kOr : EdgeRule::kAnd,
                            .saturated_abstain = refitted};
  Selection selection;
  const auto choose = [&](const Observations& part) {
    L1EbicSummary summary = SelectByL1Ebic(context, part, lasso);
    if (summary.reason != StopReason::kConverged) selection.reason = summary.reason;
    return std::move(summary.machine);
  };
  selection.machine =
      refitted ? BoltzmannMachine(
                     data.columns(), 0,
                     WithOneHotEdges(data, SelectAmongTwins(context, data, kPredictable, choose)))
               : SelectOncePerTwin(context, data, choose);
  return selection;
}

}  // namespace

Selector L1EbicSelector() {
  return {
      .name = "l1-ebic", .options = {"gamma", "rule"}, .estimates = true, .select = KeepLassoEdges};
}

}  // namespace boltzlab
