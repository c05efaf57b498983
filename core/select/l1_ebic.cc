#include "core/select/l1_ebic.h"

#include <cmath>
#include <vector>

#include "core/base/check.h"
#include "core/learn/contrastive_divergence.h"
#include "core/select/ebic_path.h"
#include "core/select/incomplete.h"
#include "core/select/lasso.h"

namespace boltzlab {
namespace {

void CheckLassoTask(const BitMatrix& data, const L1EbicOptions& options) {
  Require(data.rows() > 0 && data.columns() > 0, "SelectByL1Ebic: the data is {} x {}", data.rows(),
          data.columns());
  Require(options.gamma >= 0 && std::isfinite(options.gamma),
          "gamma is {}, and must be a number from 0 up", options.gamma);
  Require(options.patience > 0, "patience is {}, and must be positive", options.patience);
}

std::vector<NodeFit> FollowPaths(const Context& context, const BitMatrix& data,
                                 const L1EbicOptions& options) {
  std::vector<NodeFit> nodes;
  for (const double log_odds : LogOdds(data)) nodes.push_back({log_odds});
  const std::vector<uint32_t> varying =
      VaryingColumns(CountColumns({data}), options.fewest_of_a_value);
  if (varying.size() < 2) return nodes;
  const BitColumns columns(data.view());
  const std::vector<double> means = data.ColumnMeans();
  const double price = PriceOfWeight(data.rows(), varying.size() - 1, options.gamma);
  Stage stage(context, kChoosingEdges, static_cast<double>(varying.size()));
  context.ForEach(varying.size(), [&](size_t i) {
    std::vector<uint32_t> others = varying;
    std::erase(others, varying[i]);
    nodes[varying[i]] =
        FollowPath({context, columns, means, varying[i], others}, price, options.patience);
    stage.Advance();
  });
  return nodes;
}

L1EbicSummary Summarize(std::span<const NodeFit> nodes, const L1EbicOptions& options) {
  L1EbicSummary summary{Symmetrize(nodes, options)};
  for (const NodeFit& node : nodes) {
    summary.fits += node.fits;
    if (!node.converged) summary.reason = StopReason::kIterationLimit;
  }
  return summary;
}

}  // namespace

L1EbicSummary SelectByL1Ebic(const Context& context, const BitMatrix& data,
                             const L1EbicOptions& options) {
  CheckLassoTask(data, options);
  return Summarize(FollowPaths(context, data, options), options);
}

L1EbicSummary SelectByL1Ebic(const Context& context, const Observations& data,
                             const L1EbicOptions& options) {
  if (data.complete()) return SelectByL1Ebic(context, data.values, options);
  CheckLassoTask(data.values, options);
  return Summarize(IncompleteRegressions(context, data).Select(options), options);
}

}  // namespace boltzlab
