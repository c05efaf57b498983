#include "core/select/l1_ebic.h"

#include <cmath>
#include <vector>

#include "core/base/check.h"
#include "core/data/pairs.h"
#include "core/kernels/cooccurrence.h"
#include "core/select/ebic_path.h"
#include "core/select/incomplete.h"

namespace boltzlab {
namespace {

std::vector<NodeFit> FollowPaths(const Context& context, const Observations& data,
                                 const L1EbicOptions& options) {
  std::vector<NodeFit> nodes;
  for (const ColumnWeights& column : WeighColumns(data)) nodes.push_back({column.log_odds()});
  const std::vector<uint32_t> varying = ColumnsThatVary(data, options.fewest_of_a_value);
  if (varying.size() < 2) return nodes;
  const double price = PriceOfWeight(EffectiveRows(data), varying.size() - 1, options.gamma);
  Stage stage(context, kChoosingEdges, static_cast<double>(varying.size()));
  const DesignMatrix columns(data.values.view(), EffectiveWeights(data.weights));
  constexpr size_t kMostCounted = 4096;  // The counts of so many columns take 64 MB.
  std::vector<uint32_t> counts;
  if (data.columns() <= kMostCounted) counts = Cooccurrences(context, data.values.view());
  context.ForEach(varying.size(), [&](size_t i) {
    std::vector<uint32_t> others = varying;
    std::erase(others, varying[i]);
    nodes[varying[i]] =
        FollowPath({context, {&columns, varying[i]}, others, {.cooccurrences = counts}}, price,
                   options.patience);
    stage.Advance();
  });
  return nodes;
}

}  // namespace

L1EbicSummary SelectByL1Ebic(const Context& context, const Observations& data,
                             const L1EbicOptions& options) {
  Require(data.rows() > 0 && data.columns() > 0, "SelectByL1Ebic: the data is {} x {}", data.rows(),
          data.columns());
  Require(options.gamma >= 0 && std::isfinite(options.gamma),
          "gamma is {}, and must be a number from 0 up", options.gamma);
  Require(options.patience > 0, "patience is {}, and must be positive", options.patience);
  const std::vector<NodeFit> nodes = data.complete()
                                         ? FollowPaths(context, data, options)
                                         : IncompleteRegressions(context, data).Select(options);
  L1EbicSummary summary{Symmetrize(nodes, options)};
  for (const NodeFit& node : nodes) {
    summary.fits += node.fits;
    if (!node.converged) summary.reason = StopReason::kIterationLimit;
  }
  return summary;
}

}  // namespace boltzlab
