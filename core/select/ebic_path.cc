#include "core/select/ebic_path.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace boltzlab {
namespace {

size_t CountWeights(const Lasso& lasso) {
  return lasso.weights().size() - std::ranges::count(lasso.weights(), 0.0);
}

bool HasWeightOver(const Lasso& lasso, double most) {
  return std::ranges::any_of(lasso.weights(), [&](double w) { return std::abs(w) > most; });
}

NodeFit NodeOf(const Lasso& lasso, double lambda) {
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
  Lasso fit;
};

// Follows the path with one step for each lambda, where that is enough.
std::vector<Contender> Scout(Lasso lasso, PathWalk& walk, double most_weight) {
  std::vector<Contender> contenders;
  while (!walk.done()) {
    const double lambda = walk.lambda();
    if (walk.delicate()) {
      lasso.Fit(lambda);
    } else {
      lasso.Approach(lambda);
    }
    if (HasWeightOver(lasso, most_weight)) break;
    const double ebic = walk.Ebic(lasso.loss(), CountWeights(lasso));
    walk.Visit(lasso.loss(), CountWeights(lasso));
    std::erase_if(contenders, [&](const Contender& old) { return walk.IsBeaten(old.ebic); });
    if (!walk.IsBeaten(ebic)) contenders.push_back({ebic, lambda, lasso});
  }
  return contenders;
}

}  // namespace

double NodeFit::WeightOf(uint32_t input) const {
  const auto found = std::ranges::lower_bound(inputs, input);
  return found != inputs.end() && *found == input ? weights[found - inputs.begin()] : 0;
}

double PriceOfWeight(double rows, size_t inputs, double gamma) {
  return std::log(rows) + 2 * gamma * std::log(inputs);
}

PathWalk::PathWalk(const Problem& problem) : problem_(problem), least_(Ebic(problem.null_loss, 0)) {
  MoveOn();
}

double PathWalk::Ebic(double loss, size_t weights) const {
  return 2 * problem_.rows * loss + problem_.price * static_cast<double>(weights);
}

double PathWalk::SurelyExplained(double loss, size_t weights) const {
  constexpr double kBeyondChance = 30;  // A fall of the EBIC.
  return Ebic(problem_.null_loss, 0) - Ebic(loss, weights) > kBeyondChance ? Explained(loss) : 0;
}

void PathWalk::Visit(double loss, size_t weights) {
  const double price = problem_.price;
  const double ebic = Ebic(loss, weights);
  // It falls only after a rough fit that went too far, which is no sign that the path is flat.
  const double rise = std::abs(Explained(loss) - explained_);
  explained_ = Explained(loss);
  least_ = std::min(least_, ebic);
  ++fits_;
  const bool flat = explained_ > kMostExplained || rise < kLeastRise;
  // The deviance that shrinkage costs goes with the square of lambda, so the present weights can
  // still gain about five times what the last step did. With twice that in hand, a fifth of the
  // patience will do.
  constexpr double kGainLeftInSteps = 10;
  const double fall = 2 * problem_.rows * rise * problem_.null_loss;
  const double patience = problem_.patience * price;
  const double margin = std::min(patience, patience / 5 + kGainLeftInSteps * fall);
  if ((flat && fits_ >= kFewestLambdas) || ebic > least_ + margin) {
    step_ = kLambdas;
    return;
  }
  // The rows are all but separated, or a contender's path may end.
  delicate_ = explained_ > kSaturated || (!IsBeaten(ebic) && rise < 3 * kLeastRise);
  const bool spent = 2 * weights > problem_.inputs && fall < price / 2;
  stride_ = spent && !delicate_ && IsBeaten(ebic - price) ? 2 * stride_ : 1;
  // While lambda admits only weights that earn several times their price, the EBIC must go on
  // falling.
  constexpr double kSteepFall = 20;  // In prices.
  constexpr double kHighLambda = 3;
  constexpr size_t kStrideDownhill = 3;
  if (!delicate_ && fall > kSteepFall * price &&
      problem_.rows * lambda_ * lambda_ > kHighLambda * price * problem_.null_loss) {
    stride_ = kStrideDownhill;
  }
  MoveOn();
}

void PathWalk::MoveOn() {
  const double last_share = problem_.rows < static_cast<double>(problem_.inputs) ? 1e-2 : 1e-4;
  step_ += stride_;
  lambda_ =
      problem_.largest_lambda * std::pow(last_share, static_cast<double>(step_) / (kLambdas - 1));
}

NodeFit FollowPath(Lasso lasso, double price, double patience, double most_weight) {
  PathWalk walk({lasso.rows(), lasso.inputs().size(), lasso.null_loss(), lasso.largest_lambda(),
                 price, patience});
  NodeFit best{.intercept = lasso.intercept(), .lambda = lasso.largest_lambda()};
  double best_ebic = walk.Ebic(lasso.null_loss(), 0);
  std::vector<Contender> contenders = Scout(std::move(lasso), walk, most_weight);
  bool converged = true;
  std::ranges::stable_sort(contenders, {}, &Contender::ebic);
  for (auto& [rough_ebic, lambda, fit] : contenders) {
    if (rough_ebic > best_ebic + PathWalk::kRoughness * price) break;
    converged = fit.Fit(lambda) && converged;
    const double ebic = walk.Ebic(fit.loss(), CountWeights(fit));
    if (ebic >= best_ebic || HasWeightOver(fit, most_weight)) continue;
    best_ebic = ebic;
    best = NodeOf(fit, lambda);
    best.explained = walk.SurelyExplained(fit.loss(), CountWeights(fit));
  }
  best.fits = walk.fits();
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
