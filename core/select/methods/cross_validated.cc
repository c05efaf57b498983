// CIF-CV and Rand-CV: the edges are put in an order, and held-out rows say how many to keep.
#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/base/statistics.h"
#include "core/data/clusters.h"
#include "core/data/folds.h"
#include "core/data/row_weights.h"
#include "core/infer/budget.h"
#include "core/infer/queries/likelihood.h"
#include "core/learn/learner.h"
#include "core/learn/vectors.h"
#include "core/select/beliefs.h"
#include "core/select/cross_validation.h"
#include "core/select/known_cells.h"
#include "core/select/pair_scores.h"
#include "core/select/selector.h"

namespace boltzlab {
namespace {

// The edges that these rows can speak for, in the order in which they are tried.
std::vector<Edge> OrderOfEdges(const Context& context, const Observations& data, EdgeOrder order,
                               Rng rng) {
  if (order == EdgeOrder::kConfidence) return Ranking(ScoreKnownPairs(context, data)).edges();
  std::vector<Edge> edges = RandomEdgeOrder(data.columns(), rng.Fork("order"));
  if (data.complete()) return edges;
  const PairTables tables(context, data);
  std::erase_if(edges, [&](Edge edge) { return !BothVary(tables[edge]); });
  return edges;
}

// Fits to the training rows of one fold.
class FoldFits {
 public:
  FoldFits(const Context& context, ObservedFold fold, EdgeOrder order, Rng rng)
      : fold_(std::move(fold)), edges_(OrderOfEdges(context, fold_.training, order, rng)) {}

  const Observations& held_out() const { return fold_.held_out; }

  BoltzmannMachine Fit(const Context& context, size_t size, const FitOptions& options,
                       Rng rng) const {
    const std::span<const Edge> edges = std::span(edges_).first(std::min(size, edges_.size()));
    return Learn(context, fold_.training, edges, options, rng).machine;
  }

 private:
  ObservedFold fold_;
  std::vector<Edge> edges_;
};

// The likelihood where that is cheap, and otherwise the pseudo-likelihood.
double HeldOutTotal(const Context& context, const BoltzmannMachine& machine,
                    const Observations& rows, Rng rng) {
  constexpr double kModelsScored = 32;
  if (Affordable(StatesOf(machine.visible()), kModelsScored)) {
    const Likelihood likelihood = LogLikelihood(context, machine, rows, {}, rng);
    return rows.weighted() ? Dot(rows.weights, likelihood.rows)
                           : likelihood.mean * static_cast<double>(rows.rows());
  }
  if (rows.weighted())
    return Dot(rows.weights, Beliefs(context, machine, rows).LogPseudoLikelihoods(context));
  return LogPseudoLikelihood(machine, rows, rows.values);
}

size_t BestOnCompleteRows(const Context& context, std::span<const FoldFits> folds,
                          std::span<const size_t> sizes, const FitOptions& options, Rng rng,
                          Stage& stage) {
  std::vector<std::vector<double>> scores(folds.size(), std::vector<double>(sizes.size()));
  context.ForEach(folds.size() * sizes.size(), [&](size_t job) {
    const size_t f = job / sizes.size();
    const size_t i = job % sizes.size();
    const BoltzmannMachine machine = folds[f].Fit(context, sizes[i], options, rng.Fork(f));
    scores[f][i] = HeldOutTotal(context, machine, folds[f].held_out(), rng.Fork(f));
    stage.Advance();
  });
  return BestCandidate(scores);
}

// A held-out cell is predicted from the known cells of its row alone. The fewer there are, the less
// a needless edge costs, until chance picks the best size. So the choice is the least size that is
// within `errors` standard errors of the best.
size_t BestOnKnownCells(const Context& context, std::span<const FoldFits> folds,
                        std::span<const size_t> sizes, const FitOptions& options, double errors,
                        Rng rng, Stage& stage) {
  // These fits are slow, so the search ends after two large models in a row that are no better.
  constexpr size_t kManyEdges = 100;
  std::vector<std::vector<double>> scores;  // By size, for each row, times its weight.
  std::vector<double> means;
  size_t best = 0;
  for (size_t i = 0; i < sizes.size() && (i <= best + 2 || sizes[i] <= kManyEdges); ++i) {
    std::vector<std::vector<double>> parts(folds.size());
    context.ForEach(folds.size(), [&](size_t f) {
      const BoltzmannMachine machine = folds[f].Fit(context, sizes[i], options, rng.Fork(f));
      parts[f] = Beliefs(context, machine, folds[f].held_out()).LogPseudoLikelihoods(context);
      for (size_t r = 0; const double weight : folds[f].held_out().weights) parts[f][r++] *= weight;
      stage.Advance();
    });
    std::vector<double>& rows = scores.emplace_back();
    for (const std::vector<double>& part : parts) rows.insert(rows.end(), part.begin(), part.end());
    means.push_back(MomentsOf(rows).mean);
    if (means[i] > means[best]) best = i;
  }
  for (size_t i = 0; i < best; ++i) {
    AddScaled(-1, scores[best], scores[i]);
    if (means[best] - means[i] <= errors * MomentsOf(scores[i]).se()) return i;
  }
  return best;
}

// Twice the root of the share of pairs that lack a cell: 0 on complete data, and at most 2.
double ErrorsOfDoubt(const Observations& data) {
  double known = 0;
  for (const auto [zeros, ones] : WeighColumns(data)) known += zeros + ones;
  const double cells = EffectiveRows(data) * static_cast<double>(data.columns());
  return 2 * std::sqrt(std::max(0.0, 1 - Square(known / cells)));
}

template <EdgeOrder kOrder>
Selection KeepBestPrefix(const Context& context, const Observations& data,
                         const FitOptions& options, Rng rng) {
  const size_t clusters = Clusters(data).size();
  if (clusters < 2) throw InputError("cross-validation needs at least 2 rows");
  std::vector<Edge> edges = OrderOfEdges(context, data, kOrder, rng);
  const std::vector<size_t> sizes = CandidateSizes(edges.size(), options.candidates);
  const size_t count = std::min<size_t>(options.folds, clusters);
  Stage stage(context, "cross-validating", static_cast<double>(count * sizes.size()));
  std::vector<FoldFits> folds;
  for (size_t f = 0; f < count; ++f) {
    folds.emplace_back(context, HoldOut(data, f, count, rng.Fork("folds")), kOrder, rng);
  }
  FitOptions quick =
      WithQuickLearner(options, BoltzmannMachine::Layered(data.columns(), options.hidden, edges));
  // The exact learner would sum over all states at each of very many steps of EM.
  if (!data.complete() && options.learner == "auto" && options.hidden == 0) quick.learner = "pl";
  const size_t best = data.complete() ? BestOnCompleteRows(context, folds, sizes, quick, rng, stage)
                                      : BestOnKnownCells(context, folds, sizes, quick,
                                                         ErrorsOfDoubt(data), rng, stage);
  edges.resize(sizes[best]);
  return {{data.columns(), 0, edges}};
}

}  // namespace

Selector CifCvSelector() {
  return {.name = "cif-cv",
          .options = {"folds", "candidates"},
          .select = KeepBestPrefix<EdgeOrder::kConfidence>};
}

Selector RandCvSelector() {
  return {.name = "rand-cv",
          .options = {"folds", "candidates"},
          .select = KeepBestPrefix<EdgeOrder::kRandom>};
}

}  // namespace boltzlab
