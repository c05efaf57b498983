#include "core/select/conditional.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/base/statistics.h"
#include "core/data/row_weights.h"
#include "core/infer/budget.h"
#include "core/infer/exact/enumeration.h"
#include "core/kernels/transform.h"
#include "core/learn/missing_cells.h"
#include "core/learn/pseudo_likelihood.h"
#include "core/select/evidence.h"
#include "core/select/incomplete.h"
#include "core/select/l1_ebic.h"

namespace boltzlab {
namespace {

// Of the whole machine with the given edges, by enumeration.
FitEvidence JointEvidence(const Context& context, const Observations& data,
                          std::span<const Edge> edges, double alpha) {
  const size_t n = data.columns();
  const std::vector<uint32_t> sets = ParameterSets(BoltzmannMachine(n, 0, edges));
  const StateTable observed = EtaFromP(context, DistributionOfRows(data));
  // Returns ln Z, and leaves the model's moments in `eta`, which starts as zeros.
  const auto moments = [&](std::span<const double> point, StateTable& eta) {
    for (size_t i = 0; i < sets.size(); ++i) eta[sets[i]] = point[i];
    Apply(context, Transform::kSubsetSum, eta);
    const double log_z = Softmax(context, eta);
    Apply(context, Transform::kSupersetSum, eta);
    return log_z;
  };

  LogLinearModel model{.rows = EffectiveRows(data), .biases = n};
  for (const ColumnWeights& column : WeighColumns(data)) model.start.push_back(column.log_odds());
  model.start.resize(sets.size());
  model.loss = [&](std::span<const double> point, std::span<double> gradient) {
    context.CheckInterrupt();
    StateTable eta = MakeStateTable(n);
    double loss = moments(point, eta);
    for (size_t i = 0; i < sets.size(); ++i) {
      loss -= point[i] * observed[sets[i]];
      gradient[i] = eta[sets[i]] - observed[sets[i]];
    }
    return loss;
  };
  model.fisher = [&](std::span<const double> point) {
    StateTable eta = MakeStateTable(n);
    moments(point, eta);
    SquareMatrix fisher(sets.size());
    for (size_t i = 0; i < sets.size(); ++i) {
      for (size_t j = 0; j < sets.size(); ++j) {
        fisher(i, j) = eta[sets[i] | sets[j]] - eta[sets[i]] * eta[sets[j]];
      }
    }
    return fisher;
  };
  return WeighEvidence(context, model, alpha);
}

// For each column, of its regression on `inputs`.
std::vector<FitEvidence> NodewiseEvidence(const Context& context, const Observations& data,
                                          std::span<const std::vector<uint32_t>> inputs,
                                          double alpha) {
  const DesignMatrix columns(data.values.view(), EffectiveWeights(data.weights));
  const std::vector<ColumnWeights> weights = WeighColumns(data);
  std::vector<FitEvidence> nodes(data.columns());
  Stage stage(context, kTestingEdges, static_cast<double>(nodes.size()));
  context.ForEach(nodes.size(), [&](uint32_t i) {
    if (!inputs[i].empty()) {
      nodes[i] = WeighInputs(context, {&columns, i}, inputs[i], {weights[i].log_odds()}, alpha);
    }
    stage.Advance();
  });
  return nodes;
}

// The mean of two standard normal scores has a variance of at most 1, however they are correlated.
FitEvidence MeanOfEnds(std::span<const FitEvidence> nodes, std::span<const Edge> edges) {
  FitEvidence evidence{.converged = std::ranges::all_of(nodes, &FitEvidence::converged)};
  std::vector<size_t> taken(nodes.size());
  for (const auto [a, b] : edges) {
    const WeightEvidence& there = nodes[a].weights[taken[a]++];
    const WeightEvidence& back = nodes[b].weights[taken[b]++];
    evidence.weights.push_back({(there.weight + back.weight) / 2, (there.error + back.error) / 2,
                                (there.wald + back.wald) / 2, (there.score + back.score) / 2});
  }
  return evidence;
}

std::vector<Edge> PairsAmong(const PairTables& tables, std::span<const uint32_t> columns) {
  std::vector<Edge> pairs = AllEdges(columns.size());
  for (Edge& pair : pairs) pair = {columns[pair.a], columns[pair.b]};
  std::erase_if(pairs, [&](Edge pair) { return !tables[pair].BothVary(); });
  return pairs;
}

// How many have both cells of two columns that lack the mean share of theirs.
double RowsOfAPair(const PairTables& tables, std::span<const uint32_t> columns) {
  double missing = 0;
  for (const uint32_t c : columns)
    missing += tables.MissingShare(c) / static_cast<double>(columns.size());
  return tables.effective_rows() * Square(1 - missing);
}

std::vector<ConditionalScore> Score(const PairTables& tables, std::span<const Edge> pairs,
                                    const FitEvidence& evidence) {
  std::vector<double> degrees(tables.columns());
  for (const auto [a, b] : pairs) {
    ++degrees[a];
    ++degrees[b];
  }
  std::vector<ConditionalScore> scores;
  for (size_t e = 0; e < pairs.size(); ++e) {
    const auto [weight, error, wald, score] = evidence.weights[e];
    const double rows = tables[pairs[e]].rows();
    // The weights fitted beside an edge inflate its statistic, by about their number over the rows.
    // That is a percent or two, but far in the tail it would put the rate over its level.
    const double design = tables.DesignEffect(pairs[e]);
    const double inflation = 1 + design * (degrees[pairs[e].a] + degrees[pairs[e].b]) / rows;
    scores.push_back({pairs[e], weight, Square(wald) / rows,
                      ChiSquareTail(Square(score) / (design * inflation))});
  }
  return scores;
}

// The largest p-value that is kept, among all pairs of so many variables.
double CutoffOf(std::span<const ConditionalScore> scores, size_t variables, double alpha) {
  std::vector<double> p_values;
  for (const ConditionalScore& score : scores) p_values.push_back(score.p_value);
  return BenjaminiHochbergCutoff(std::move(p_values), (variables * variables - variables) / 2,
                                 alpha);
}

// Of each edge, with all of them in the model.
FitEvidence EvidenceInGraph(const Context& context, const Observations& data,
                            std::span<const Edge> edges, double alpha) {
  const std::vector<std::vector<uint32_t>> inputs = NeighbourLists(data.columns(), edges);
  if (data.complete()) return MeanOfEnds(NodewiseEvidence(context, data, inputs, alpha), edges);
  IncompleteRegressions regressions(context, data);
  regressions.Fit(edges);
  return MeanOfEnds(regressions.Weigh(inputs, alpha), edges);
}

}  // namespace

ConditionalSummary SelectByConditionalCif(const Context& context, const Observations& data,
                                          const ConditionalOptions& options) {
  Require(data.rows() > 0 && data.columns() > 0, "SelectByConditionalCif: the data is {} x {}",
          data.rows(), data.columns());
  Require(options.alpha > 0 && options.alpha < 1, "alpha is {}, and must be between 0 and 1",
          options.alpha);
  const PairTables tables(context, data);
  const std::vector<uint32_t> varying = ColumnsThatVary(data, 1);
  ConditionalSummary summary;
  summary.exact = data.complete() && Affordable(StatesOf(data.columns()), options.passes);
  summary.screened = varying.size() > options.most_unscreened ||
                     RowsOfAPair(tables, varying) <
                         options.rows_per_variable * static_cast<double>(varying.size());

  const L1EbicOptions screen{.gamma = 0, .rule = EdgeRule::kOr, .fewest_of_a_value = 1};
  std::vector<Edge> pairs;
  if (!summary.screened) pairs = PairsAmong(tables, varying);
  bool converged = true;
  FitEvidence evidence;
  if (data.complete()) {
    if (summary.screened) {
      const L1EbicSummary lasso = SelectByL1Ebic(context, data, screen);
      pairs = lasso.machine.edges();
      converged = lasso.reason == StopReason::kConverged;
    }
    evidence =
        (summary.exact ? JointEvidence : EvidenceInGraph)(context, data, pairs, options.alpha);
  } else {
    IncompleteRegressions regressions(context, data);
    const std::vector<NodeFit> nodes = regressions.Select(screen);
    converged = std::ranges::all_of(nodes, &NodeFit::converged);
    regressions.Fit(Symmetrize(nodes, screen).edges());
    if (summary.screened) pairs = regressions.model().edges();
    evidence =
        MeanOfEnds(regressions.Weigh(NeighbourLists(data.columns(), pairs), options.alpha), pairs);
  }
  summary.scores = Score(tables, pairs, evidence);
  const double cutoff = CutoffOf(summary.scores, varying.size(), options.alpha);
  for (const ConditionalScore& score : summary.scores) {
    if (score.p_value <= cutoff) summary.edges.push_back(score.edge);
  }
  if (!converged || !evidence.converged) summary.reason = StopReason::kIterationLimit;
  return summary;
}

std::vector<Edge> ConfirmedBySandwich(const Context& context, const Observations& data,
                                      std::vector<Edge> edges, double gamma) {
  if (!data.weighted() && !data.clustered()) return edges;
  // Up to this design effect, the lasso's own choice is still rarely false.
  constexpr double kHarmlessDesignEffect = 1.1;
  const double alpha = ConditionalOptions().alpha;
  const PairTables tables(context, data);
  const auto is_in_doubt = [&](Edge edge) {
    return tables.DesignEffect(edge) > kHarmlessDesignEffect;
  };
  while (std::ranges::any_of(edges, is_in_doubt)) {
    std::vector<ConditionalScore> failed =
        Score(tables, edges, EvidenceInGraph(context, data, edges, alpha));
    const double cutoff = CutoffOf(failed, data.columns(), alpha);
    std::erase_if(failed, [&](const ConditionalScore& score) {
      const double rows = std::max(1.0, tables.effective_rows() / tables.DesignEffect(score.edge));
      const double price = PriceOfWeight(rows, data.columns() - 1, gamma);
      return score.p_value <= std::min(cutoff, ChiSquareTail(price)) || !is_in_doubt(score.edge);
    });
    if (failed.empty()) break;
    // Only the weaker half goes at once, since false edges can hide the evidence for a true one.
    std::ranges::stable_sort(failed, std::greater(), &ConditionalScore::p_value);
    failed.resize(DivideUp(failed.size(), 2));
    std::ranges::sort(failed, {}, &ConditionalScore::edge);
    std::erase_if(edges, [&](Edge edge) {
      return std::ranges::binary_search(failed, edge, {}, &ConditionalScore::edge);
    });
  }
  return edges;
}

double BenjaminiHochbergCutoff(std::vector<double> p_values, size_t tests, double alpha) {
  Require(p_values.size() <= tests, "BenjaminiHochbergCutoff: {} p-values of {} tests",
          p_values.size(), tests);
  std::ranges::sort(p_values);
  for (size_t rank = p_values.size(); rank > 0; --rank) {
    const double p = p_values[rank - 1];
    if (p * static_cast<double>(tests) <= alpha * static_cast<double>(rank)) return p;
  }
  return -1;
}

}  // namespace boltzlab
