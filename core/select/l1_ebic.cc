#include "core/select/l1_ebic.h"

#include <cmath>
#include <vector>

#include "core/base/check.h"
#include "core/data/row_weights.h"
#include "core/select/ebic_path.h"
#include "core/select/incomplete.h"
#include "core/select/lane_paths.h"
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

// Returns those of the `varying` columns that are left to be fitted one at a time.
std::vector<uint32_t> FitInLanes(const Context& context, const Observations& data,
                                 const std::vector<uint32_t>& varying, double price,
                                 const L1EbicOptions& options, std::span<NodeFit> nodes) {
  if (context.is_reference() || data.weighted() || !SuitsLanes(data.rows(), varying.size()))
    return varying;
  BitMatrix part = data.values;
  part.KeepColumns(std::vector<size_t>(varying.begin(), varying.end()));
  std::vector<uint32_t> left;
  for (size_t i = 0; auto& fit : FollowPathsInLanes(context, part, price, options.patience)) {
    const uint32_t column = varying[i++];
    if (fit) {
      nodes[column] = std::move(*fit);
      for (uint32_t& input : nodes[column].inputs) input = varying[input];
    } else {
      left.push_back(column);
    }
  }
  return left;
}

std::vector<NodeFit> FollowPaths(const Context& context, const Observations& data,
                                 const L1EbicOptions& options) {
  const std::vector<ColumnWeights> weights = WeighColumns(data);
  std::vector<NodeFit> nodes;
  for (const double log_odds : LogOddsOfRows(data)) nodes.push_back({log_odds});
  const std::vector<uint32_t> varying =
      RegressedColumns(CountColumns(data), weights, options.fewest_of_a_value);
  if (varying.size() < 2) return nodes;
  const double price = PriceOfWeight(EffectiveRows(data), varying.size() - 1, options.gamma);
  Stage stage(context, kChoosingEdges, static_cast<double>(varying.size()));
  const std::vector<uint32_t> left = FitInLanes(context, data, varying, price, options, nodes);
  stage.Advance(static_cast<double>(varying.size() - left.size()));
  context.CheckInterrupt();
  if (left.empty()) return nodes;
  const BitColumns columns(data.values.view(), EffectiveWeights(data.weights));
  const std::vector<double> means = MeansOf(weights);
  context.ForEach(left.size(), [&](size_t i) {
    std::vector<uint32_t> others = varying;
    std::erase(others, left[i]);
    nodes[left[i]] =
        FollowPath({context, columns, means, left[i], others}, price, options.patience);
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
  return SelectByL1Ebic(context, Observations{data}, options);
}

L1EbicSummary SelectByL1Ebic(const Context& context, const Observations& data,
                             const L1EbicOptions& options) {
  CheckLassoTask(data.values, options);
  if (data.complete()) return Summarize(FollowPaths(context, data, options), options);
  return Summarize(IncompleteRegressions(context, data).Select(options), options);
}

}  // namespace boltzlab
