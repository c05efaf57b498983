#include "core/select/l1_ebic.h"

#include <algorithm>

#include "core/data/row_weights.h"
#include "core/select/conditional.h"
#include "core/select/duplicates.h"
#include "core/select/selector.h"

namespace boltzlab {
namespace {

// An edge that goes leaves the mean of its input in the biases of its ends.
BoltzmannMachine WithOnly(std::span<const Edge> edges, const BoltzmannMachine& machine,
                          const Observations& data) {
  if (edges.size() == machine.edges().size()) return machine;
  BoltzmannMachine fewer(machine.visible(), 0, edges);
  std::ranges::copy(machine.biases(), fewer.biases().begin());
  std::ranges::transform(edges, fewer.weights().begin(),
                         [&](Edge edge) { return machine.Weight(edge.a, edge.b); });
  const std::vector<ColumnWeights> columns = WeighColumns(data);
  for (const auto [a, b] : machine.edges()) {
    const double lost = machine.Weight(a, b) - fewer.Weight(a, b);
    fewer.biases()[a] += lost * columns[b].mean();
    fewer.biases()[b] += lost * columns[a].mean();
  }
  return fewer;
}

// The lasso's own estimates are those of IsingFit, but for exact duplicates. A graph that will be
// fitted afresh also gets the edges that the lasso loses beside a predictable column.
Selection KeepLassoEdges(const Context& context, const Observations& data,
                         const FitOptions& options, Rng /*rng*/) {
  const bool refitted = !KeepsSelectorEstimates(options);
  const WorkAhead learning(context, refitted ? 1 : 0);
  const L1EbicOptions lasso{.gamma = options.gamma,
                            .rule = options.rule == "or" ? EdgeRule::kOr : EdgeRule::kAnd,
                            .saturated_abstain = refitted};
  Selection selection;
  const auto choose = [&](const Observations& part) {
    L1EbicSummary summary = SelectByL1Ebic(context, part, lasso);
    if (summary.reason != StopReason::kConverged) selection.reason = summary.reason;
    return WithOnly(ConfirmedBySandwich(context, part, summary.machine.edges(), options.gamma),
                    summary.machine, part);
  };
  selection.machine =
      refitted ? BoltzmannMachine(data.columns(), 0, SelectForRefit(context, data, choose))
               : SelectWithoutDuplicates(context, data, choose);
  return selection;
}

}  // namespace

Selector L1EbicSelector() {
  return {
      .name = "l1-ebic", .options = {"gamma", "rule"}, .estimates = true, .select = KeepLassoEdges};
}

}  // namespace boltzlab
