#include "core/select/l1_ebic.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/base/check.h"
#include "core/learn/contrastive_divergence.h"
#include "core/select/lasso.h"
#include "core/select/varying_columns.h"

namespace boltzlab {
namespace {

// glmnet's defaults.
constexpr size_t kLambdas = 100;
constexpr size_t kFewestLambdas = 5;
constexpr double kMostExplained = 0.999;
constexpr double kLeastRise = 1e-5;

// The fit with the least EBIC on one variable's path.
struct Neighbourhood {
  double intercept = 0;
  std::vector<double> weights;  // One for each column.
  size_t fits = 1;
  bool converged = true;
};

Neighbourhood FollowPath(const Kernels& kernels, const BitColumns& data,
                         std::span<const double> means, uint32_t target,
                         std::span<const uint32_t> inputs, const L1EbicOptions& options) {
  LogisticLasso lasso(kernels, data, means, target, inputs);
  const auto rows = static_cast<double>(data.rows());
  const double price = std::log(rows) + 2 * options.gamma * std::log(inputs.size());
  const double last_share = data.rows() < inputs.size() ? 1e-2 : 1e-4;

  Neighbourhood best{lasso.intercept(), std::vector<double>(data.columns())};
  double best_ebic = 2 * rows * lasso.null_loss();
  double explained = 0;
  for (size_t step = 1; step < kLambdas; ++step) {
    const double share = std::pow(last_share, static_cast<double>(step) / (kLambdas - 1));
    best.converged = lasso.Fit(share * lasso.largest_lambda()) && best.converged;
    ++best.fits;
    const size_t size = inputs.size() - std::ranges::count(lasso.weights(), 0.0);
    const double ebic = 2 * rows * lasso.loss() + price * static_cast<double>(size);
    if (ebic < best_ebic) {
      best_ebic = ebic;
      best.intercept = lasso.intercept();
      for (size_t i = 0; i < inputs.size(); ++i) best.weights[inputs[i]] = lasso.weights()[i];
    }
    const double before = std::exchange(explained, 1 - lasso.loss() / lasso.null_loss());
    const bool flat = explained > kMostExplained || explained - before < kLeastRise;
    if ((flat && best.fits >= kFewestLambdas) || ebic > best_ebic + options.patience * price) break;
  }
  return best;
}

BoltzmannMachine Symmetrize(std::span<const Neighbourhood> nodes, EdgeRule rule) {
  std::vector<Edge> edges;
  std::vector<double> weights;
  for (const Edge edge : AllEdges(nodes.size())) {
    const double there = nodes[edge.a].weights[edge.b];
    const double back = nodes[edge.b].weights[edge.a];
    if (rule == EdgeRule::kAnd ? there == 0 || back == 0 : there == 0 && back == 0) continue;
    edges.push_back(edge);
    weights.push_back((there + back) / 2);
  }
  BoltzmannMachine machine(nodes.size(), 0, edges);
  std::ranges::copy(weights, machine.weights().begin());
  std::ranges::transform(nodes, machine.biases().begin(), &Neighbourhood::intercept);
  return machine;
}

}  // namespace

L1EbicSummary SelectByL1Ebic(const Context& context, const BitMatrix& data,
                             const L1EbicOptions& options) {
  Require(data.rows() > 0 && data.columns() > 0, "SelectByL1Ebic: the data is {} x {}", data.rows(),
          data.columns());
  Require(options.gamma >= 0 && std::isfinite(options.gamma),
          "gamma is {}, and must be a number from 0 up", options.gamma);
  Require(options.patience > 0, "patience is {}, and must be positive", options.patience);
  const BitColumns columns(data.view());
  const std::vector<double> means = data.ColumnMeans();
  const std::vector<uint32_t> varying = VaryingColumns(means);

  std::vector<Neighbourhood> nodes;
  for (const double log_odds : LogOdds(data)) {
    nodes.push_back({log_odds, std::vector<double>(data.columns()), 0});
  }
  Stage stage(context, "choosing edges", static_cast<double>(varying.size()));
  context.ForEach(varying.size() < 2 ? 0 : varying.size(), [&](size_t i) {
    std::vector<uint32_t> others = varying;
    std::erase(others, varying[i]);
    nodes[varying[i]] = FollowPath(context, columns, means, varying[i], others, options);
    stage.Advance();
  });

  L1EbicSummary summary{Symmetrize(nodes, options.rule)};
  for (const Neighbourhood& node : nodes) {
    summary.fits += node.fits;
    if (!node.converged) summary.reason = StopReason::kIterationLimit;
  }
  return summary;
}

}  // namespace boltzlab
