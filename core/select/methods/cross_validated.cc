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
#include "core/select/confidence.h"
#include "core/select/cross_validation.h"
#include "core/select/selector.h"

namespace boltzlab {
namespace {

// The mean of the likelihood ratio in a small table of independent variables (Williams, 1976).
double WilliamsFactor(const PairCounts& counts) {
  const auto [n00, n01, n10, n11] = counts;
  const double n = counts.rows();
  return 1 + (n / (n00 + n01) + n / (n10 + n11) - 1) * (n / (n00 + n10) + n / (n01 + n11) - 1) /
                 (6 * n);
}

// With missing cells, a pair's confidence is its statistic over all rows, so that a pair seen a few
// times does not outrank one seen often. As its share of those rows falls to a half, its statistic
// falls to the likelihood ratio, if that is less: in a small table Wald's statistic takes one
// meeting of two rare values for proof.
void DiscountSeldomSeen(const PairTables& tables, EdgeScore& score) {
  const PairCounts counts = tables[score.edge];
  if (!counts.BothVary()) return;
  const double lesser =
      std::clamp(counts.LikelihoodRatio() / WilliamsFactor(counts), 0.0, score.statistic);
  const double doubt = std::clamp(2 * (1 - counts.rows() / tables.effective_rows()), 0.0, 1.0);
  score.confidence = std::lerp(score.statistic, lesser, doubt) / tables.effective_rows();
}

// The edges that these rows can speak for, in the order in which they are tried.
std::vector<Edge> OrderOfEdges(const Context& context, const Observations& data, EdgeOrder order,
                               Rng rng) {
  const PairTables tables(context, data);
  std::vector<Edge> edges;
  if (order == EdgeOrder::kRandom) {
    edges = RandomEdgeOrder(data.columns(), rng.Fork("order"));
  } else {
    std::vector<EdgeScore> scores = ScorePairs(tables);
    for (size_t i = 0; i < scores.size() && !data.complete(); ++i)
      DiscountSeldomSeen(tables, scores[i]);
    edges = Ranking(std::move(scores)).edges();
  }
  if (!data.complete()) std::erase_if(edges, [&](Edge edge) { return !tables[edge].BothVary(); });
  return edges;
}

struct OrderedFold {
  // Fits the first `size` edges. Each held-out row gets its weight times its log-likelihood if
  // `exact`, and otherwise times its log pseudo-likelihood.
  std::vector<double> Score(const Context& context, size_t size, const FitOptions& options,
                            bool exact, Rng rng) const {
    const std::span<const Edge> first = std::span(edges).first(std::min(size, edges.size()));
    const BoltzmannMachine machine = Learn(context, rows.training, first, options, rng).machine;
    std::vector<double> scores = exact
                                     ? LogLikelihood(context, machine, rows.held_out, {}, rng).rows
                                     : LogPseudoLikelihoods(context, machine, rows.held_out);
    for (size_t r = 0; const double weight : rows.held_out.weights) scores[r++] *= weight;
    return scores;
  }

  ObservedFold rows;
  std::vector<Edge> edges;
};

// Twice the root of the share of pairs that lack a cell: 0 on complete data, and at most 2.
double ErrorsOfDoubt(const Observations& data) {
  double known = 0;
  for (const auto [zeros, ones] : WeighColumns(data)) known += zeros + ones;
  const double cells = EffectiveRows(data) * static_cast<double>(data.columns());
  return 2 * std::sqrt(std::max(0.0, 1 - Square(known / cells)));
}

// The fewer cells a held-out row has, the less a needless edge costs, until chance picks the best
// size. So the choice is the least size that is within ErrorsOfDoubt standard errors of the best.
size_t BestSize(const Context& context, const Observations& data,
                std::span<const OrderedFold> folds, std::span<const size_t> sizes,
                const FitOptions& options, Rng rng) {
  constexpr double kModelsScored = 32;
  const bool exact = data.complete() && Affordable(StatesOf(data.columns()), kModelsScored);
  // Fits with missing cells are slow, so their search ends after two models in a row that are no
  // better and have more edges than this.
  const size_t always_tried = data.complete() ? SIZE_MAX : 100;
  Stage stage(context, "cross-validating", static_cast<double>(folds.size() * sizes.size()));
  std::vector<std::vector<double>> scores;  // By size, for each row.
  std::vector<double> means;
  size_t best = 0;
  for (size_t i = 0; i < sizes.size() && (i <= best + 2 || sizes[i] <= always_tried); ++i) {
    std::vector<std::vector<double>> parts(folds.size());
    context.ForEach(folds.size(), [&](size_t f) {
      parts[f] = folds[f].Score(context, sizes[i], options, exact, rng.Fork(f));
      stage.Advance();
    });
    std::vector<double>& rows = scores.emplace_back();
    for (const std::vector<double>& part : parts) rows.insert(rows.end(), part.begin(), part.end());
    means.push_back(MomentsOf(rows).mean);
    if (means[i] > means[best]) best = i;
  }
  const double errors = data.complete() ? 0 : ErrorsOfDoubt(data);
  for (size_t i = 0; i < best; ++i) {
    AddScaled(-1, scores[best], scores[i]);
    if (means[best] - means[i] <= errors * MomentsOf(scores[i]).se()) return sizes[i];
  }
  return sizes[best];
}

template <EdgeOrder kOrder>
Selection KeepBestPrefix(const Context& context, const Observations& data,
                         const FitOptions& options, Rng rng) {
  const size_t clusters = Clusters(data).size();
  if (clusters < 2) throw InputError("cross-validation needs at least 2 rows");
  std::vector<Edge> edges = OrderOfEdges(context, data, kOrder, rng);
  const std::vector<size_t> sizes = CandidateSizes(edges.size(), options.candidates);
  const size_t count = std::min<size_t>(options.folds, clusters);
  std::vector<OrderedFold> folds(count);
  for (size_t f = 0; f < count; ++f) {
    folds[f].rows = HoldOut(data, f, count, rng.Fork("folds"));
    folds[f].edges = OrderOfEdges(context, folds[f].rows.training, kOrder, rng);
  }
  FitOptions quick = WithQuickLearner(
      options, BoltzmannMachine::Layered(data.columns(), options.hidden.value_or(0), edges));
  // The exact learner would sum over all states at each of very many steps of EM.
  if (!data.complete() && options.learner == "auto" && options.hidden.value_or(0) == 0)
    quick.learner = "pl";
  edges.resize(BestSize(context, data, folds, sizes, quick, rng));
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
