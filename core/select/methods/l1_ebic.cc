#include <algorithm>
#include <map>

#include "core/select/completions.h"
#include "core/select/l1_ebic.h"
#include "core/select/selector.h"

namespace boltzlab {
namespace {

// Keeps the edges that most copies have, with their mean weights.
Selection PooledLasso(const Context& context, const Observations& data,
                      const L1EbicOptions& options, Rng rng) {
  const std::vector<BitMatrix> copies = Completions(context, data, rng);
  const double share = 1 / static_cast<double>(copies.size());
  std::map<Edge, std::pair<double, double>> votes_and_weights;
  std::vector<double> biases(data.columns());
  StopReason reason = StopReason::kConverged;
  for (const BitMatrix& copy : copies) {
    const L1EbicSummary lasso = SelectByL1Ebic(context, copy, options);
    if (lasso.reason != StopReason::kConverged) reason = lasso.reason;
    for (size_t i = 0; i < biases.size(); ++i) biases[i] += share * lasso.machine.biases()[i];
    for (size_t e = 0; e < lasso.machine.edges().size(); ++e) {
      auto& [votes, weight] = votes_and_weights[lasso.machine.edges()[e]];
      votes += share;
      weight += share * lasso.machine.weights()[e];
    }
  }
  const std::vector<double> means = copies[0].ColumnMeans();
  std::vector<Edge> edges;
  for (const auto& [edge, entry] : votes_and_weights) {
    if (entry.first > 0.5) {
      edges.push_back(edge);
    } else {  // Its mean pull on each end stays in that end's bias.
      biases[edge.a] += entry.second * means[edge.b];
      biases[edge.b] += entry.second * means[edge.a];
    }
  }
  Selection pooled{{data.columns(), 0, edges}, reason};
  std::ranges::copy(biases, pooled.machine.biases().begin());
  for (size_t e = 0; e < edges.size(); ++e) {
    pooled.machine.weights()[e] = votes_and_weights[edges[e]].second;
  }
  return pooled;
}

Selection KeepLassoEdges(const Context& context, const Observations& data,
                         const FitOptions& options, Rng rng) {
  const L1EbicOptions lasso{.gamma = options.gamma,
                            .rule = options.rule == "or" ? EdgeRule::kOr : EdgeRule::kAnd};
  if (!data.complete()) return PooledLasso(context, data, lasso, rng);
  L1EbicSummary summary = SelectByL1Ebic(context, data.values, lasso);
  return {std::move(summary.machine), summary.reason};
}

}  // namespace

Selector L1EbicSelector() {
  return {
      .name = "l1-ebic", .options = {"gamma", "rule"}, .estimates = true, .select = KeepLassoEdges};
}

}  // namespace boltzlab
