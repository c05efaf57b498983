#include "core/workflow/selection.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/base/statistics.h"
#include "core/data/pairs.h"
#include "core/infer/likelihood.h"
#include "core/infer/sampling.h"
#include "core/select/conditional.h"
#include "core/select/confidence.h"
#include "core/select/cross_validation.h"
#include "core/workflow/parameters.h"

namespace boltzlab {
namespace {

std::vector<Edge> Significant(const Kernels& kernels, const Observations& data, double alpha) {
  std::vector<Edge> edges;
  for (const EdgeScore& score : ScoreEdges(PairTables(kernels, data))) {
    if (IsSignificant(score, alpha)) edges.push_back(score.edge);
  }
  return edges;
}

// The likelihood where that is cheap, and otherwise the pseudo-likelihood.
double HeldOutTotal(const Kernels& kernels, const BoltzmannMachine& machine,
                    const Observations& rows, Rng rng) {
  constexpr size_t kMostEnumerated = 20;
  if (machine.visible() <= kMostEnumerated) {
    return LogLikelihood(kernels, machine, rows, {}, rng).mean * static_cast<double>(rows.rows());
  }
  BitMatrix filled = rows.values;
  Impute(kernels, machine, rows, rng, filled);
  return LogPseudoLikelihood(machine, rows, filled);
}

std::vector<Edge> CrossValidated(const Kernels& kernels, const Observations& data,
                                 const FitOptions& options, Rng rng) {
  if (data.rows() < 2) throw InputError("cross-validation needs at least 2 rows");
  const auto order_on = [&](const Observations& rows) {
    return options.selector == Selector::kRandCv
               ? RandomEdgeOrder(data.columns(), rng.Fork("order"))
               : Ranking(ScoreEdges(PairTables(kernels, rows))).edges();
  };
  FitOptions unpolished = options;
  unpolished.learner = LearnerFor(options, data.columns());
  std::vector<Edge> edges = order_on(data);
  const std::vector<size_t> sizes = CandidateSizes(edges.size(), CvOptions().candidates);
  std::vector<std::vector<double>> scores(std::min(CvOptions().folds, data.rows()),
                                          std::vector<double>(sizes.size()));
  for (size_t f = 0; f < scores.size(); ++f) {
    const ObservedFold fold = HoldOut(data, f, scores.size(), rng.Fork("folds"));
    const std::vector<Edge> order = order_on(fold.training);
    kernels.ForEach(sizes.size(), [&](size_t i) {
      const Fitted fit = FitParameters(kernels, fold.training, std::span(order).first(sizes[i]),
                                       unpolished, rng.Fork(f));
      scores[f][i] = HeldOutTotal(kernels, fit.machine, fold.held_out, rng.Fork(f));
    });
  }
  edges.resize(sizes[BestCandidate(scores)]);
  return edges;
}

// 1, 3, 5 or 7: two more for each 2% of its cells that the emptiest column lacks.
size_t CopiesFor(const Observations& data) {
  size_t known = data.rows();
  for (const auto [zeros, ones] : CountColumns(data)) known = std::min(known, zeros + ones);
  return 1 + 2 * std::min<size_t>(3, 50 * (data.rows() - known) / data.rows());
}

std::vector<BitMatrix> Completions(const Kernels& kernels, const Observations& data, Rng rng) {
  const FitOptions unpolished{.learner = LearnerFor({}, data.columns())};
  const BoltzmannMachine full =
      FitParameters(kernels, data, AllEdges(data.columns()), unpolished, rng.Fork("model")).machine;
  std::vector<BitMatrix> copies(CopiesFor(data));
  BitMatrix filled = data.values;
  Impute(kernels, full, data, rng.Fork("settle"), filled);
  for (size_t copy = 0; copy < copies.size(); ++copy) {
    Impute(kernels, full, data, rng.Fork(copy), filled);
    copies[copy] = filled;
  }
  return copies;
}

// The standard normal score with this edge's sign and p-value, which is at most its Wald score.
double NormalScore(const ConditionalScore& score, size_t rows) {
  double low = 0;
  double high = std::sqrt(static_cast<double>(rows) * score.confidence);
  for (int halving = 0; halving < 30; ++halving) {
    const double middle = (low + high) / 2;
    (ChiSquareTail(Square(middle)) >= score.p_value ? low : high) = middle;
  }
  return std::copysign(low, score.theta);
}

Selection Conditional(const Kernels& kernels, const Observations& data, double alpha, Rng rng) {
  if (data.complete()) {
    ConditionalSummary summary = SelectByConditionalCif(kernels, data.values, {.alpha = alpha});
    return {std::move(summary.machine), summary.reason};
  }
  const std::vector<BitMatrix> copies = Completions(kernels, data, rng);
  std::map<Edge, double> mean_scores;
  for (const BitMatrix& copy : copies) {
    for (const ConditionalScore& score :
         SelectByConditionalCif(kernels, copy, {.alpha = alpha}).scores) {
      mean_scores[score.edge] +=
          NormalScore(score, data.rows()) / static_cast<double>(copies.size());
    }
  }
  // A drawn cell is no evidence, so a statistic counts only the rows that had both of its cells.
  const PairTables tables(kernels, data);
  std::vector<double> p_values;
  for (const auto& [edge, score] : mean_scores) {
    const double known = tables[edge].rows() / static_cast<double>(data.rows());
    p_values.push_back(ChiSquareTail(known * Square(score)));
  }
  const size_t pairs = data.columns() * (data.columns() - 1) / 2;
  const double cutoff = BenjaminiHochbergCutoff(p_values, pairs, alpha);
  std::vector<Edge> edges;
  for (size_t e = 0; const auto& [edge, score] : mean_scores) {
    if (p_values[e++] <= cutoff) edges.push_back(edge);
  }
  return {{data.columns(), 0, edges}};
}

// Keeps the edges that most copies have, with their mean weights.
Selection PooledLasso(const Kernels& kernels, const Observations& data,
                      const L1EbicOptions& options, Rng rng) {
  const std::vector<BitMatrix> copies = Completions(kernels, data, rng);
  const double share = 1 / static_cast<double>(copies.size());
  std::map<Edge, std::pair<double, double>> votes_and_weights;
  std::vector<double> biases(data.columns());
  StopReason reason = StopReason::kConverged;
  for (const BitMatrix& copy : copies) {
    const L1EbicSummary lasso = SelectByL1Ebic(kernels, copy, options);
    if (lasso.reason != StopReason::kConverged) reason = lasso.reason;
    for (size_t i = 0; i < biases.size(); ++i) biases[i] += share * lasso.machine.biases()[i];
    for (size_t e = 0; e < lasso.machine.edges().size(); ++e) {
      auto& [votes, weight] = votes_and_weights[lasso.machine.edges()[e]];
      votes += share;
      weight += share * lasso.machine.weights()[e];
    }
  }
  const std::vector<double> means = copies[0].ColumnMeans();
  std::vector<Edge> edges;
  for (const auto& [edge, entry] : votes_and_weights) {
    if (entry.first > 0.5) {
      edges.push_back(edge);
    } else {  // Its mean pull on each end stays in that end's bias.
      biases[edge.a] += entry.second * means[edge.b];
      biases[edge.b] += entry.second * means[edge.a];
    }
  }
  Selection pooled{{data.columns(), 0, edges}, reason};
  std::ranges::copy(biases, pooled.machine.biases().begin());
  for (size_t e = 0; e < edges.size(); ++e) {
    pooled.machine.weights()[e] = votes_and_weights[edges[e]].second;
  }
  return pooled;
}

}  // namespace

Selection SelectEdges(const Kernels& kernels, const Observations& data, const FitOptions& options,
                      Rng rng) {
  const size_t n = data.columns();
  switch (SelectorFor(options)) {
    case Selector::kFull:
      return {{n, 0, AllEdges(n)}};
    case Selector::kNone:
      return {{n, 0, {}}};
    case Selector::kCifHtest:
      return {{n, 0, Significant(kernels, data, options.alpha)}};
    case Selector::kCifCv:
    case Selector::kRandCv:
      return {{n, 0, CrossValidated(kernels, data, options, rng)}};
    case Selector::kCifConditional:
      return Conditional(kernels, data, options.alpha, rng);
    case Selector::kL1Ebic:
      break;
  }
  const L1EbicOptions lasso{.gamma = options.gamma, .rule = options.rule};
  if (!data.complete()) return PooledLasso(kernels, data, lasso, rng);
  L1EbicSummary summary = SelectByL1Ebic(kernels, data.values, lasso);
  return {std::move(summary.machine), summary.reason};
}

ObservedFold HoldOut(const Observations& data, size_t fold, size_t folds, Rng rng) {
  Require(folds >= 2 && fold < folds && folds <= data.rows(), "HoldOut: fold {} of {}, on {} rows",
          fold, folds, data.rows());
  std::vector<size_t> training;
  std::vector<size_t> held_out;
  for (size_t place = 0; const size_t row : Permutation(data.rows(), rng)) {
    (place++ % folds == fold ? held_out : training).push_back(row);
  }
  return {data.Rows(training), data.Rows(held_out)};
}

}  // namespace boltzlab
