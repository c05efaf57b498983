#include "core/select/density.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>
#include <utility>

#include "core/base/math.h"
#include "core/base/registry.h"
#include "core/base/statistics.h"
#include "core/data/clusters.h"
#include "core/data/folds.h"
#include "core/data/row_weights.h"
#include "core/learn/penalty.h"
#include "core/learn/pseudo_likelihood.h"
#include "core/learn/vectors.h"
#include "core/select/beliefs.h"
#include "core/select/known_cells.h"
#include "core/select/strong_pairs.h"

namespace boltzlab {
namespace {

// The models of one fold. Each gives a score for each held-out row.
class FoldModels {
 public:
  FoldModels(ObservedFold fold, const FitOptions& options, const DensityOptions& rules, Rng rng)
      : fold_(std::move(fold)), options_(options), rules_(rules), rng_(rng) {
    const std::vector<uint32_t> varying = VaryingColumns(CountColumns(fold_.training), 1);
    const std::vector<size_t> kept(varying.begin(), varying.end());
    fold_.training.KeepColumns(kept);
    fold_.held_out.KeepColumns(kept);
    fold_.training = fold_.training.WithoutBlankRows();
  }

  const Observations& training() const { return fold_.training; }
  const Observations& held_out() const { return fold_.held_out; }
  const BoltzmannMachine& dense() const { return dense_; }

  std::vector<double> ScoreIndependent(const Context& context) const {
    return Score(context, Start({}));
  }

  // It also makes the dense graph.
  std::vector<double> ScoreSparse(const Context& context) {
    const std::vector<Edge> edges = SparseGraph(context, training(), options_).machine.edges();
    dense_ = Start(DenseGraph(context, training(), edges, rules_));
    BoltzmannMachine sparse = Start(edges);
    const double l2 = options_.l2 ? *options_.l2 : DefaultPenalty(sparse, training());
    FitConditionals(context, {training(), options_, l2, rng_},
                    {.max_iterations = rules_.iterations}, sparse);
    return Score(context, sparse);
  }

  // With a normal prior of this precision on each weight.
  std::vector<double> ScoreDense(const Context& context, double precision) {
    FitConditionals(context, {training(), options_, precision / EffectiveRows(training()), rng_},
                    {.max_iterations = rules_.iterations, .imputations = rules_.imputations},
                    dense_);
    return Score(context, dense_);
  }

 private:
  BoltzmannMachine Start(std::span<const Edge> edges) const {
    BoltzmannMachine machine(training().columns(), 0, edges);
    std::ranges::transform(WeighColumns(training()), machine.biases().begin(),
                           &ColumnWeights::log_odds);
    return machine;
  }

  std::vector<double> Score(const Context& context, const BoltzmannMachine& machine) const {
    std::vector<double> scores =
        Beliefs(context, machine, held_out()).LogPseudoLikelihoods(context);
    for (double& score : scores) score /= 2;
    return scores;
  }

  ObservedFold fold_;
  const FitOptions& options_;
  const DensityOptions& rules_;
  Rng rng_;
  BoltzmannMachine dense_;
};

// The weights and clusters of the held-out rows, fold after fold.
Observations HeldOutDesign(std::span<const FoldModels> folds) {
  Observations all;
  for (const FoldModels& fold : folds) {
    const Observations& part = fold.held_out();
    const auto first = static_cast<uint32_t>(all.rows());
    all.values = BitMatrix(all.rows() + part.rows(), 1);
    all.weights.insert(all.weights.end(), part.weights.begin(), part.weights.end());
    for (const uint32_t cluster : part.clusters) all.clusters.push_back(first + cluster);
  }
  return all;
}

// In nats a row, of its known cells.
double IndependentEntropy(const Observations& data) {
  double deviance = 0;
  for (const auto [zeros, ones] : WeighColumns(data)) deviance += Deviance(zeros, ones);
  return deviance / (2 * EffectiveRows(data));
}

// The precisions of the prior to try, the strongest first. The last is about that of `full`.
std::vector<double> Precisions(const FoldModels& fold, const DensityOptions& rules) {
  const BoltzmannMachine& dense = fold.dense();
  if (dense.edges().empty()) return {};
  const double weakest = DefaultPenalty(dense, fold.training()) * EffectiveRows(fold.training());
  const double neighbours =
      2 * static_cast<double>(dense.edges().size()) / static_cast<double>(dense.units());
  std::vector<double> precisions = {rules.first_precision * neighbours};
  while (precisions.back() > weakest * rules.precision_step)
    precisions.push_back(precisions.back() / rules.precision_step);
  return precisions;
}

}  // namespace

DensityChoice ChooseDensity(const Context& context, std::span<const Observations> tables,
                            const FitOptions& options, Rng rng, const DensityOptions& rules) {
  const size_t columns = tables[0].columns();
  if (columns < 3) return {};
  const auto count = static_cast<double>(tables.size());
  std::vector<FoldModels> folds;
  double mean_rows = 0;
  double mean_clusters = 0;
  double mean_entropy = 0;
  for (size_t t = 0; t < tables.size(); ++t) {
    const Observations rows = tables[t].WithoutBlankRows();
    const double clusters = Clusters(rows).EffectiveSize();
    if (std::lround(clusters) < static_cast<int64_t>(rules.folds)) continue;
    mean_rows += EffectiveRows(rows) / count;
    mean_clusters += clusters / count;
    mean_entropy += IndependentEntropy(rows) / count;
    for (size_t f = 0, cells = 0; f < rules.folds && cells < rules.held_out_cells; ++f) {
      FoldModels fold(HoldOut(rows, f, rules.folds, rng.Fork(t).Fork("folds")), options, rules,
                      rng.Fork(t).Fork(f));
      cells += tables.size() * fold.held_out().rows() * columns;
      if (fold.training().columns() >= 2) folds.push_back(std::move(fold));
    }
  }
  const double pairs = static_cast<double>(columns * (columns - 1)) / 2;
  const double added = std::min(pairs, static_cast<double>(rules.most_added_edges));
  const double least_gain =
      rules.least_gain * std::sqrt(std::max(1.0, added / rules.usual_edges)) * mean_entropy;
  if (folds.empty() || rules.nats_of_a_pair * pairs < least_gain * mean_clusters) return {};

  const Observations held_out = HeldOutDesign(folds);
  const double least_errors =
      StudentCritical(rules.tail, std::max(1.0, Clusters(held_out).EffectiveSize() - 1));
  constexpr double kUsualModels = 6;
  Stage stage(context, "comparing a sparse and a dense model",
              kUsualModels * static_cast<double>(folds.size()));
  const auto score_folds = [&](const std::function<std::vector<double>(FoldModels&)>& score) {
    std::vector<std::vector<double>> parts(folds.size());
    context.ForEach(folds.size(), [&](size_t f) {
      parts[f] = score(folds[f]);
      stage.Advance();
    });
    std::vector<double> scores;
    for (const std::vector<double>& part : parts)
      scores.insert(scores.end(), part.begin(), part.end());
    return scores;
  };
  const std::vector<double> to_beat = std::ranges::max(
      {score_folds([&](FoldModels& fold) { return fold.ScoreSparse(context); }),
       score_folds([&](FoldModels& fold) { return fold.ScoreIndependent(context); })},
      {}, [&](const auto& scores) { return WeightedMean(held_out, scores); });

  DensityChoice best;
  for (const double precision :
       options.l2 ? std::vector{*options.l2 * mean_rows} : Precisions(folds[0], rules)) {
    std::vector<double> gains =
        score_folds([&](FoldModels& fold) { return fold.ScoreDense(context, precision); });
    AddScaled(-1, to_beat, gains);
    const double gain = WeightedMean(held_out, gains);
    if (best.gain && gain <= *best.gain) break;
    const double error = WeightedMeanError(held_out, gains);
    best = {gain > std::max(least_gain, least_errors * error),
            options.l2.value_or(precision / mean_rows), gain, error};
  }
  return best;
}

bool DenseIsNoWorse(const DensityChoice& choice) {
  return choice.gain && *choice.gain > -2 * choice.gain_error;
}

Selection SparseGraph(const Context& context, const Observations& data, FitOptions options) {
  options.refit = true;
  return RowNamed(Selectors(), "l1-ebic").select(context, data, options, Rng(0));
}

std::vector<Edge> DenseGraph(const Context& context, const Observations& data,
                             std::span<const Edge> sparse, const DensityOptions& rules) {
  const KnownCells cells(data);
  using Candidate = std::pair<double, Edge>;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> best;  // Weakest on top.
  for (uint32_t a = 0; a < data.columns(); ++a) {
    context.CheckInterrupt();
    for (uint32_t b = a + 1; b < data.columns(); ++b) {
      const PairCounts counts = cells.Pair(a, b);
      if (!BothVary(counts) || std::ranges::binary_search(sparse, Edge{a, b})) continue;
      best.emplace(Dependence(counts), Edge{a, b});
      if (best.size() > rules.most_added_edges) best.pop();
    }
  }
  std::vector<Edge> edges(sparse.begin(), sparse.end());
  for (; !best.empty(); best.pop()) edges.push_back(best.top().second);
  return edges;
}

bool DenseGraphIsFull(size_t variables, const DensityOptions& rules) {
  return variables * (variables - 1) / 2 <= rules.most_added_edges;
}

}  // namespace boltzlab
