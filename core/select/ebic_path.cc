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
// How far the EBIC after a single step may be from that of the converged fit, in prices of a
// weight.
constexpr double kRoughness = 1.5;

size_t CountWeights(const LogisticLasso& lasso) {
  return lasso.weights().size() - std::ranges::count(lasso.weights(), 0.0);
}

double EbicOf(const LogisticLasso& lasso, double price) {
  return 2 * static_cast<double>(lasso.rows()) * lasso.loss() +
         price * static_cast<double>(CountWeights(lasso));
}

double Explained(const LogisticLasso& lasso) { return 1 - lasso.loss() / lasso.null_loss(); }

bool HasWeightOver(const LogisticLasso& lasso, double most) {
  return std::ranges::any_of(lasso.weights(), [&](double w) { return std::abs(w) > most; });
}

NodeFit NodeOf(const LogisticLasso& lasso, double lambda) {
  NodeFit node{.intercept = lasso.intercept(), .lambda = lambda};
  for (size_t i = 0; i < lasso.inputs().size(); ++i) {
    if (lasso.weights()[i] == 0) continue;
    node.inputs.push_back(lasso.inputs()[i]);
    node.weights.push_back(lasso.weights()[i]);
  }
  return node;
}

// A rough fit that could have the least EBIC once it has converged.
struct Contender {
  double ebic;
  double lambda;
  LogisticLasso fit;
};

struct Survey {
  std::vector<Contender> contenders;
  size_t fits = 1;
};

// Follows the path with one step for each lambda, and strides over its end, where most inputs have
// a weight, the loss hardly falls, and the EBIC is well beaten.
Survey Scout(LogisticLasso lasso, double price, double patience, double most_weight) {
  const double last_share = lasso.rows() < lasso.inputs().size() ? 1e-2 : 1e-4;
  const auto rows = static_cast<double>(lasso.rows());
  Survey survey;
  bool delicate = false;
  double least = EbicOf(lasso, price);
  const auto is_beaten = [&](double ebic) { return ebic > least + kRoughness * price; };
  for (size_t step = 1, stride = 1; step < kLambdas; step += stride) {
    const double lambda =
        lasso.largest_lambda() * std::pow(last_share, static_cast<double>(step) / (kLambdas - 1));
    const double before = Explained(lasso);
    if (delicate) {
      lasso.Fit(lambda);
    } else {
      lasso.Approach(lambda);
    }
    ++survey.fits;
    if (HasWeightOver(lasso, most_weight)) break;
    const double ebic = EbicOf(lasso, price);
    least = std::min(least, ebic);
    std::erase_if(survey.contenders, [&](const Contender& old) { return is_beaten(old.ebic); });
    if (!is_beaten(ebic)) survey.contenders.push_back({ebic, lambda, lasso});
    const double rise = Explained(lasso) - before;
    const bool flat = Explained(lasso) > kMostExplained || rise < kLeastRise;
    if ((flat && survey.fits >= kFewestLambdas) || ebic > least + patience * price) break;
    // One step is too few where the rows are all but separated, or a contender's path may end.
    delicate = Explained(lasso) > kSaturated || (!is_beaten(ebic) && rise < 3 * kLeastRise);
    const double fall = 2 * rows * rise * lasso.null_loss();
    const bool spent = 2 * CountWeights(lasso) > lasso.inputs().size() && fall < price / 2;
    stride = spent && !delicate && is_beaten(ebic - price) ? 2 * stride : 1;
  }
  return survey;
}

}  // namespace

double NodeFit::WeightOf(uint32_t input) const {
  const auto found = std::ranges::lower_bound(inputs, input);
  return found != inputs.end() && *found == input ? weights[found - inputs.begin()] : 0;
}

double PriceOfWeight(size_t rows, size_t inputs, double gamma) {
  return std::log(rows) + 2 * gamma * std::log(inputs);
}

NodeFit FollowPath(LogisticLasso lasso, double price, double patience, double most_weight) {
  const double null_ebic = EbicOf(lasso, price);
  NodeFit best{.intercept = lasso.intercept(), .lambda = lasso.largest_lambda()};
  Survey survey = Scout(std::move(lasso), price, patience, most_weight);
  double best_ebic = null_ebic;
  bool converged = true;
  std::ranges::stable_sort(survey.contenders, {}, &Contender::ebic);
  for (auto& [rough_ebic, lambda, fit] : survey.contenders) {
    if (rough_ebic > best_ebic + kRoughness * price) break;
    converged = fit.Fit(lambda) && converged;
    const double ebic = EbicOf(fit, price);
    if (ebic >= best_ebic || HasWeightOver(fit, most_weight)) continue;
    best_ebic = ebic;
    best = NodeOf(fit, lambda);
    if (null_ebic - ebic > kBeyondChance) best.explained = Explained(fit);
  }
  best.fits = survey.fits;
  best.converged = converged;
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
