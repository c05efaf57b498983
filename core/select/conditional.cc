#include "core/select/conditional.h"

#include <algorithm>
#include <cmath>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/base/statistics.h"
#include "core/infer/budget.h"
#include "core/infer/exact.h"
#include "core/kernels/logistic.h"
#include "core/kernels/transform.h"
#include "core/learn/contrastive_divergence.h"
#include "core/select/evidence.h"
#include "core/select/l1_ebic.h"
#include "core/select/varying_columns.h"

namespace boltzlab {
namespace {

// Of the whole machine with the given edges, by enumeration.
FitEvidence JointEvidence(const Kernels& kernels, const BitMatrix& data,
                          std::span<const Edge> edges, double alpha) {
  const size_t n = data.columns();
  const std::vector<uint32_t> sets = ParameterSets(BoltzmannMachine(n, 0, edges));
  const StateTable observed = EtaFromP(kernels, EmpiricalDistribution(data.States(), n));
  // Returns ln Z, and leaves the model's moments in `eta`, which starts as zeros.
  const auto moments = [&](std::span<const double> point, StateTable& eta) {
    for (size_t i = 0; i < sets.size(); ++i) eta[sets[i]] = point[i];
    Apply(kernels, Transform::kSubsetSum, eta);
    const double log_z = Softmax(kernels, eta);
    Apply(kernels, Transform::kSupersetSum, eta);
    return log_z;
  };

  LogLinearModel model{.rows = data.rows(), .biases = n, .start = LogOdds(data)};
  model.start.resize(sets.size());
  model.loss = [&](std::span<const double> point, std::span<double> gradient) {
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
  return WeighEvidence(kernels, model, alpha);
}

// Of the regression of `target` on `inputs`, the first of which is the column of ones.
FitEvidence RegressionEvidence(const Kernels& kernels, const BitColumns& data, uint32_t target,
                               std::span<const uint32_t> inputs, double log_odds, double alpha) {
  LogLinearModel model{.rows = data.rows(), .biases = 1, .start = {log_odds}};
  model.start.resize(inputs.size());
  model.loss = [&](std::span<const double> point, std::span<double> gradient) {
    return LogisticLoss(kernels, data, target, {inputs, point}, gradient);
  };
  model.fisher = [&](std::span<const double> point) {
    SquareMatrix fisher(inputs.size());
    LogisticHessian(kernels, data, {inputs, point}, fisher.values());
    return fisher;
  };
  return WeighEvidence(kernels, model, alpha);
}

// The mean of two standard normal scores has a variance of at most 1, however they are correlated.
FitEvidence NodewiseEvidence(const Kernels& kernels, const BitMatrix& data,
                             std::span<const Edge> edges, double alpha) {
  const BitColumns columns(data.view());
  const std::vector<double> log_odds = LogOdds(data);
  std::vector<std::vector<uint32_t>> inputs(data.columns(), {columns.ones()});
  for (const auto [a, b] : edges) {
    inputs[a].push_back(b);
    inputs[b].push_back(a);
  }
  std::vector<FitEvidence> nodes(data.columns());
  kernels.ForEach(nodes.size(), [&](size_t i) {
    if (inputs[i].size() == 1) return;
    nodes[i] = RegressionEvidence(kernels.Serial(), columns, i, inputs[i], log_odds[i], alpha);
  });

  FitEvidence evidence{.converged = std::ranges::all_of(nodes, &FitEvidence::converged)};
  std::vector<size_t> taken(nodes.size());
  for (const auto [a, b] : edges) {
    const WeightEvidence& there = nodes[a].weights[taken[a]++];
    const WeightEvidence& back = nodes[b].weights[taken[b]++];
    evidence.weights.push_back({(there.weight + back.weight) / 2, (there.wald + back.wald) / 2,
                                (there.score + back.score) / 2});
  }
  return evidence;
}

std::vector<Edge> PairsAmong(std::span<const uint32_t> columns) {
  std::vector<Edge> pairs = AllEdges(columns.size());
  for (Edge& pair : pairs) pair = {columns[pair.a], columns[pair.b]};
  return pairs;
}

std::vector<ConditionalScore> Score(const BitMatrix& data, std::span<const Edge> pairs,
                                    const FitEvidence& evidence) {
  const auto rows = static_cast<double>(data.rows());
  std::vector<double> degrees(data.columns());
  for (const auto [a, b] : pairs) {
    ++degrees[a];
    ++degrees[b];
  }
  std::vector<ConditionalScore> scores;
  for (size_t e = 0; e < pairs.size(); ++e) {
    const auto [weight, wald, score] = evidence.weights[e];
    // The weights fitted beside an edge inflate its statistic, by about their number over the rows.
    // That is a percent or two, but far in the tail it would put the rate over its level.
    const double inflation = 1 + (degrees[pairs[e].a] + degrees[pairs[e].b]) / rows;
    scores.push_back(
        {pairs[e], weight, Square(wald) / rows, ChiSquareTail(Square(score) / inflation)});
  }
  return scores;
}

std::vector<Edge> Discoveries(std::span<const ConditionalScore> scores, size_t tests,
                              double alpha) {
  std::vector<double> p_values;
  for (const ConditionalScore& score : scores) p_values.push_back(score.p_value);
  const double cutoff = BenjaminiHochbergCutoff(std::move(p_values), tests, alpha);
  std::vector<Edge> edges;
  for (const ConditionalScore& score : scores) {
    if (score.p_value <= cutoff) edges.push_back(score.edge);
  }
  return edges;
}

}  // namespace

ConditionalSummary SelectByConditionalCif(const Context& context, const BitMatrix& data,
                                          const ConditionalOptions& options) {
  Require(data.rows() > 0 && data.columns() > 0, "SelectByConditionalCif: the data is {} x {}",
          data.rows(), data.columns());
  Require(options.alpha > 0 && options.alpha < 1, "alpha is {}, and must be between 0 and 1",
          options.alpha);
  const auto rows = static_cast<double>(data.rows());
  const std::vector<uint32_t> varying = VaryingColumns(data.ColumnMeans());
  ConditionalSummary summary;
  summary.exact = Affordable(StatesOf(data.columns()), options.passes);
  summary.screened = varying.size() > options.most_unscreened ||
                     rows < options.rows_per_variable * static_cast<double>(varying.size());

  std::vector<Edge> pairs = PairsAmong(varying);
  const size_t tests = pairs.size();
  bool converged = true;
  if (summary.screened) {
    const L1EbicSummary lasso = SelectByL1Ebic(context, data, {.gamma = 0, .rule = EdgeRule::kOr});
    pairs = lasso.machine.edges();
    converged = lasso.reason == StopReason::kConverged;
  }
  const FitEvidence evidence = summary.exact
                                   ? JointEvidence(context, data, pairs, options.alpha)
                                   : NodewiseEvidence(context, data, pairs, options.alpha);
  summary.scores = Score(data, pairs, evidence);

  summary.edges = Discoveries(summary.scores, tests, options.alpha);
  if (!converged || !evidence.converged) summary.reason = StopReason::kIterationLimit;
  return summary;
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
