#include "experiments/studies/selection/methods.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/math.h"
#include "core/infer/exact.h"
#include "core/infer/partition.h"
#include "core/infer/score.h"
#include "core/kernels/logistic.h"
#include "core/learn/contrastive_divergence.h"
#include "core/select/conditional.h"
#include "core/select/confidence.h"
#include "core/select/cross_validation.h"
#include "core/select/l1_ebic.h"

namespace boltzlab::selection {
namespace {

bool Finished(StopReason reason) {
  return reason != StopReason::kIterationLimit && reason != StopReason::kDiverged;
}

double MeanLogPseudoLikelihood(const Kernels& kernels, const BoltzmannMachine& machine,
                               const BitMatrix& rows) {
  const BitColumns columns(rows.view());
  const size_t n = machine.units();
  std::vector<double> weights = machine.WeightMatrix();
  std::vector<uint32_t> inputs(n);
  std::vector<double> unused_gradient(n);
  double total = 0;
  for (uint32_t i = 0; i < n; ++i) {
    // The bias takes the place of the unit's weight on itself.
    std::iota(inputs.begin(), inputs.end(), 0);
    inputs[i] = columns.ones();
    weights[i * n + i] = machine.biases()[i];
    total -= LogisticLoss(kernels, columns, i, {inputs, {&weights[i * n], n}}, unused_gradient);
  }
  return total;
}

// Held-out rows judge a model by what it was fitted for: likelihood, or pseudo-likelihood.
std::vector<Edge> CrossValidatedEdges(const Kernels& kernels, const Recipe& recipe, EdgeOrder order,
                                      const BitMatrix& rows, Rng rng) {
  const auto score = [&](const Fold& fold, std::span<const Edge> edges) {
    BoltzmannMachine machine(rows.columns(), 0, edges);
    Refit(kernels, fold.training, machine, recipe.prior_sd);
    return static_cast<double>(fold.held_out.rows()) *
           (rows.columns() <= kMostRefittedExactly
                ? MeanLogLikelihood(kernels, machine, fold.held_out, LogPartition(kernels, machine))
                : MeanLogPseudoLikelihood(kernels, machine, fold.held_out));
  };
  return CrossValidate(kernels, rows, {order, recipe.folds, recipe.candidates}, rng, score).edges;
}

// Of the selectors in Zhao et al.
std::vector<Edge> PaperEdges(const Kernels& kernels, const Recipe& recipe, const BitMatrix& rows,
                             Rng rng) {
  if (recipe.method == kNone.key) return {};
  if (recipe.method == kFull.key) return AllEdges(rows.columns());
  const bool random = recipe.method == kRandCv.key;
  if (recipe.method != kCifHtest.key && recipe.folds > 0) {
    return CrossValidatedEdges(kernels, recipe,
                               random ? EdgeOrder::kRandom : EdgeOrder::kConfidence, rows, rng);
  }
  const Ranking ranking(ScoreEdges(kernels, rows));
  std::vector<Edge> edges = random ? RandomEdgeOrder(rows.columns(), rng) : ranking.edges();
  edges.resize(recipe.method == kCifHtest.key
                   ? ranking.CountSignificant(recipe.alpha)
                   : std::lround(recipe.share * static_cast<double>(edges.size())));
  return edges;
}

Selected WithHiddenUnits(const Kernels& kernels, const Recipe& recipe, const BitMatrix& rows,
                         Rng rng) {
  std::vector<Edge> edges;
  if (recipe.method == kVrbm.key) {
    edges = SelectByConditionalCif(kernels, rows, {.alpha = recipe.alpha}).machine.edges();
  }
  BoltzmannMachine machine = BoltzmannMachine::Layered(rows.columns(), recipe.hidden, edges);
  std::ranges::copy(LogOdds(rows), machine.biases().begin());
  machine.RandomizeHiddenWeights(0.05, rng.Fork("start"));
  constexpr size_t kBatch = 64;
  const CdOptions options{.epochs = DivideUp(recipe.steps * kBatch, rows.rows()),
                          .batch = kBatch,
                          .rate = recipe.rate,
                          .decay = true,
                          .persistent = true};
  const bool converged = Finished(FitByCd(kernels, rows, options, rng, machine).reason);
  return {machine, converged};
}

}  // namespace

std::vector<Recipe> SelectorRecipes(const Settings& settings) {
  std::vector<Recipe> recipes;
  for (const MethodStyle& method :
       {kNone, kFull, kRandCv, kCifCv, kCifHtest, kCifConditional, kL1Ebic, kL1Refitted}) {
    recipes.push_back({.method = std::string(method.key),
                       .alpha = settings.Number("selection.alpha"),
                       .gamma = settings.Number("selection.gamma"),
                       .folds = settings.Count("selection.folds"),
                       .candidates = settings.Count("selection.candidates")});
  }
  return recipes;
}

Selected FollowRecipe(TaskContext context, const Recipe& recipe, const BitMatrix& rows) {
  const Kernels kernels = context.kernels.Serial();
  if (recipe.hidden > 0) return WithHiddenUnits(kernels, recipe, rows, context.rng);
  if (recipe.method == kCifConditional.key) {
    const ConditionalSummary summary =
        SelectByConditionalCif(kernels, rows, {.alpha = recipe.alpha});
    return {summary.machine, Finished(summary.reason)};
  }
  if (recipe.method == kL1Ebic.key || recipe.method == kL1Refitted.key) {
    const L1EbicSummary summary = SelectByL1Ebic(
        kernels, rows, {.gamma = recipe.gamma, .refit = recipe.method == kL1Refitted.key});
    return {summary.machine, Finished(summary.reason)};
  }
  BoltzmannMachine machine(rows.columns(), 0, PaperEdges(kernels, recipe, rows, context.rng));
  const bool converged = Finished(Refit(kernels, rows, machine, recipe.prior_sd).reason);
  return {machine, converged};
}

double CostOf(const Recipe& recipe, size_t rows, size_t variables) {
  const auto n = static_cast<double>(variables);
  if (recipe.hidden > 0) return 1e-8 * n * static_cast<double>(recipe.hidden * recipe.steps);
  const double full_fit = 7e-10 * n * n * static_cast<double>(rows + 2000);
  const bool validated = recipe.method.ends_with("-cv") && recipe.folds > 0;
  return full_fit * (validated ? static_cast<double>(recipe.folds * recipe.candidates) / 2 : 2);
}

LogZ FindLogZ(const Kernels& kernels, const BoltzmannMachine& machine, size_t temperatures, Rng rng,
              const BitMatrix* known_rows) {
  constexpr size_t kChains = 1024;
  constexpr double kPasses = 64;  // Beyond this share of the budget, annealing is quicker.
  const LogZEstimate log_z = boltzlab::FindLogZ(
      kernels, machine,
      {.known_rows = known_rows, .most_sweeps = kChains * temperatures, .passes = kPasses}, rng);
  return {log_z.value, log_z.error, log_z.exact()};
}

}  // namespace boltzlab::selection
