#include "core/select/ebic_path.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace boltzlab {
namespace {

// glmnet's defaults.
constexpr size_t kLambdas = 100;
constexpr size_t kFewestLambdas = 5;
constexpr double kMostExplained = 0.999;
constexpr double kLeastRise = 1e-5;

constexpr double kBeyondChance = 30;  // A fall of the EBIC.

}  // namespace

double NodeFit::WeightOf(uint32_t input) const {
  const auto found = std::ranges::lower_bound(inputs, input);
  return found != inputs.end() && *found == input ? weights[found - inputs.begin()] : 0;
}

double PriceOfWeight(size_t rows, size_t inputs, double gamma) {
  return std::log(rows) + 2 * gamma * std::log(inputs);
}

NodeFit FollowPath(LogisticLasso lasso, double price, double patience, double most_weight) {
  const std::span<const uint32_t> inputs = lasso.inputs();
  const auto rows = static_cast<double>(lasso.rows());
  const double last_share = lasso.rows() < inputs.size() ? 1e-2 : 1e-4;
  const double null_ebic = 2 * rows * lasso.null_loss();

  NodeFit best{.intercept = lasso.intercept(), .lambda = lasso.largest_lambda(), .fits = 1};
  double best_ebic = null_ebic;
  double explained = 0;
  for (size_t step = 1; step < kLambdas; ++step) {
    const double share = std::pow(last_share, static_cast<double>(step) / (kLambdas - 1));
    best.converged = lasso.Fit(share * lasso.largest_lambda()) && best.converged;
    ++best.fits;
    if (std::ranges::any_of(lasso.weights(), [&](double w) { return std::abs(w) > most_weight; }))
      break;
    const size_t size = inputs.size() - std::ranges::count(lasso.weights(), 0.0);
    const double ebic = 2 * rows * lasso.loss() + price * static_cast<double>(size);
    const double before = std::exchange(explained, 1 - lasso.loss() / lasso.null_loss());
    if (ebic < best_ebic) {
      best_ebic = ebic;
      best.intercept = lasso.intercept();
      best.lambda = share * lasso.largest_lambda();
      best.explained = null_ebic - ebic > kBeyondChance ? explained : 0;
      best.inputs.clear();
      best.weights.clear();
      for (size_t i = 0; i < inputs.size(); ++i) {
        if (lasso.weights()[i] == 0) continue;
        best.inputs.push_back(inputs[i]);
        best.weights.push_back(lasso.weights()[i]);
      }
    }
    const bool flat = explained > kMostExplained || explained - before < kLeastRise;
    if ((flat && best.fits >= kFewestLambdas) || ebic > best_ebic + patience * price) break;
  }
  return best;
}

BoltzmannMachine Symmetrize(std::span<const NodeFit> nodes, const L1EbicOptions& options) {
  std::vector<Edge> edges;
  for (uint32_t a = 0; a < nodes.size(); ++a) {
    for (const uint32_t b : nodes[a].inputs) {
      const bool one_is_enough = options.rule == EdgeRule::kOr ||
                                 (options.saturated_abstain && nodes[b].explained >= kSaturated);
      if (nodes[b].WeightOf(a) != 0 ? a < b : one_is_enough) {
        edges.push_back({std::min(a, b), std::max(a, b)});
      }
    }
  }
  BoltzmannMachine machine(nodes.size(), 0, edges);
  std::ranges::transform(machine.edges(), machine.weights().begin(), [&](Edge edge) {
    return (nodes[edge.a].WeightOf(edge.b) + nodes[edge.b].WeightOf(edge.a)) / 2;
  });
  std::ranges::transform(nodes, machine.biases().begin(), &NodeFit::intercept);
  return machine;
}

}  // namespace boltzlab
