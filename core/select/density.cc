#include "core/select/density.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>
#include <utility>

#include "core/base/math.h"
#include "core/base/registry.h"
#include "core/base/statistics.h"
#include "core/data/folds.h"
#include "core/data/pairs.h"
#include "core/learn/exact_likelihood.h"
#include "core/learn/penalty.h"
#include "core/learn/pseudo_likelihood.h"
#include "core/learn/vectors.h"
#include "core/select/beliefs.h"

namespace boltzlab {
namespace {

Selection SparseGraph(const Context& context, const Observations& data, FitOptions options) {
  options.refit = true;
  return RowNamed(Selectors(), "l1-ebic").select(context, data, options, Rng(0));
}

Selection Forest(const Context& context, const Observations& data) {
  return RowNamed(Selectors(), "chow-liu").select(context, data, {}, Rng(0));
}

double SkewnessOfRowSums(const Observations& data) {
  std::vector<double> sums(data.rows());
  for (size_t r = 0; r < sums.size(); ++r) sums[r] = static_cast<double>(data.values.RowSum(r));
  const Moments moments = MomentsOf(sums);
  if (!(moments.sd > 0)) return 0;
  for (double& sum : sums) sum = std::pow((sum - moments.mean) / moments.sd, 3);
  return MomentsOf(sums).mean;
}

// The hidden units of the dense model, or 0 if it is pairwise.
size_t HiddenUnitsFor(const Context& context, const Observations& data, const FitOptions& options,
                      const DensityOptions& rules) {
  const bool names_learner =
      options.learner != "auto" || options.rate || options.epochs || options.validation;
  const bool as_network = options.hidden == 0U || options.bootstrap > 0;
  if (as_network || names_learner) return 0;
  // Each row that lacks cells takes an elimination of its own, which is slow for its size.
  const double passes = data.complete() ? 1 : 16;
  const std::vector<Edge> forest = Forest(context, data).machine.edges();
  for (size_t hidden = rules.most_hidden; hidden >= rules.fewest_hidden; --hidden) {
    const BoltzmannMachine machine = BoltzmannMachine::Layered(data.columns(), hidden, forest);
    if (ExactLikelihood::ByElimination(machine, data, passes)) return hidden;
  }
  return 0;
}

// The models of one fold, each with a score for each held-out row.
class FoldModels {
 public:
  FoldModels(ObservedFold fold, const FitOptions& options, const DensityOptions& rules, Rng rng)
      : fold_(std::move(fold)), options_(options), rules_(rules), rng_(rng) {
    const std::vector<uint32_t> varying = ColumnsThatVary(fold_.training, 1);
    const std::vector<size_t> kept(varying.begin(), varying.end());
    fold_.training.KeepColumns(kept);
    fold_.held_out.KeepColumns(kept);
    fold_.training = fold_.training.WithoutBlankRows();
  }

  const Observations& training() const { return fold_.training; }
  const Observations& held_out() const { return fold_.held_out; }

  // The models are independent columns, the sparse one, and then the dense one under each prior.
  static constexpr size_t kIndependent = 0;
  static constexpr size_t kSparse = 1;
  static constexpr size_t kFirstDense = 2;
  bool SparseIsExact() const { return ExactFit(sparse_, training()).affordable(); }
  const std::vector<std::vector<double>>& scores() const { return scores_; }

  // Scores the first two models, unless that was done, and starts a dense one afresh.
  void Begin(const Context& context, size_t hidden) {
    if (scores_.empty()) {
      sparse_ = Start(SparseGraph(context, training(), options_).machine.edges(), 0);
      FitPairwise(context, options_.l2 ? *options_.l2 : DefaultPenalty(sparse_, training()),
                  kUsualImputations, sparse_);
      Score(context, Start({}, 0));
      Score(context, sparse_);
    } else if (dense_.hidden() == hidden) {
      return;
    }
    scores_.resize(kFirstDense);
    dense_ = Start(hidden > 0 ? Forest(context, training()).machine.edges()
                              : DenseGraph(context, training(), sparse_.edges(), rules_),
                   hidden);
    exact_ = hidden > 0 ? ExactLikelihood::ByElimination(dense_, training(), 0.25) : std::nullopt;
  }

  // Scores that dense `model`, which has a normal prior of this precision, unless that was done.
  void ScoreDense(const Context& context, size_t model, double precision) {
    if (scores_.size() > model) return;
    const double l2 = precision / EffectiveRows(training());
    if (dense_.hidden() > 0) {
      exact_.value().Maximise(context, {l2, rules_.iterations}, dense_);
    } else {
      FitPairwise(context, l2, rules_.imputations, dense_);
    }
    Score(context, dense_);
  }

  // The precisions to try, the strongest first.
  std::vector<double> Precisions() const {
    if (dense_.edges().empty()) return {};
    const double weakest = DefaultPenalty(dense_, training()) * EffectiveRows(training()) *
                           (exact_ ? rules_.weakest_for_forest : 1);
    const double neighbours =
        2 * static_cast<double>(dense_.edges().size()) / static_cast<double>(dense_.units());
    std::vector<double> precisions = {rules_.first_precision * neighbours};
    while (precisions.back() > weakest * rules_.precision_step)
      precisions.push_back(precisions.back() / rules_.precision_step);
    return precisions;
  }

 private:
  BoltzmannMachine Start(std::span<const Edge> edges, size_t hidden) const {
    BoltzmannMachine machine = BoltzmannMachine::Layered(training().columns(), hidden, edges);
    std::ranges::transform(WeighColumns(training()), machine.biases().begin(),
                           &ColumnWeights::log_odds);
    machine.RandomizeHiddenWeights(0.1, rng_.Fork("start"));
    return machine;
  }

  void FitPairwise(const Context& context, double l2, size_t imputations,
                   BoltzmannMachine& machine) const {
    FitConditionals(context, {training(), options_, l2, rng_},
                    {.max_iterations = rules_.iterations, .imputations = imputations}, machine);
  }

  void Score(const Context& context, const BoltzmannMachine& machine) {
    for (double& score : scores_.emplace_back(LogPseudoLikelihoods(context, machine, held_out())))
      score /= 2;
  }

  ObservedFold fold_;
  const FitOptions& options_;
  const DensityOptions& rules_;
  Rng rng_;
  BoltzmannMachine sparse_;
  BoltzmannMachine dense_;
  std::optional<ExactLikelihood> exact_;  // If it has hidden units.
  std::vector<std::vector<double>> scores_;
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

// What a comparison knows of the whole tables, as means over them.
struct TableSummary {
  double rows = 0;
  double clusters = 0;
  double least_pairwise_gain = 0;
};

// Of the dense model with so many hidden units, on these folds. `decided` is set if its gain is so
// small that no more folds are needed.
DensityChoice CompareOnFolds(const Context& context, std::span<FoldModels> folds, size_t hidden,
                             const TableSummary& tables, std::optional<double> l2,
                             const DensityOptions& rules, bool& decided) {
  constexpr double kUsualModels = 6;
  Stage stage(context, "comparing a sparse and a dense model",
              kUsualModels * static_cast<double>(folds.size()));
  const auto for_each_fold = [&](const std::function<void(FoldModels&)>& work) {
    context.ForEach(folds.size(), [&](size_t f) {
      work(folds[f]);
      stage.Advance();
    });
  };
  const auto scores_of = [&](size_t model) {
    std::vector<double> scores;
    for (const FoldModels& fold : folds)
      scores.insert(scores.end(), fold.scores()[model].begin(), fold.scores()[model].end());
    return scores;
  };
  const Observations held_out = HeldOutDesign(folds);
  for_each_fold([&](FoldModels& fold) { fold.Begin(context, hidden); });
  const std::vector<double> to_beat =
      std::ranges::max({scores_of(FoldModels::kSparse), scores_of(FoldModels::kIndependent)}, {},
                       [&](const auto& scores) { return WeightedMean(held_out, scores); });
  const double least_gain = hidden > 0 ? -2 * rules.least_gain * WeightedMean(held_out, to_beat)
                                       : tables.least_pairwise_gain;
  const double least_errors =
      StudentCritical(rules.tail, std::max(1.0, Clusters(held_out).EffectiveSize() - 1));
  DensityChoice best;
  size_t model = FoldModels::kFirstDense;
  for (const double precision : l2 ? std::vector{*l2 * tables.rows} : folds[0].Precisions()) {
    for_each_fold([&](FoldModels& fold) { fold.ScoreDense(context, model, precision); });
    std::vector<double> gains = scores_of(model++);
    AddScaled(-1, to_beat, gains);
    const double gain = WeightedMean(held_out, gains);
    if (best.gain && gain <= *best.gain) break;
    const double error = WeightedMeanError(held_out, gains);
    best = {gain > std::max(least_gain, least_errors * error), l2.value_or(precision / tables.rows),
            gain, error, hidden};
    decided = error > 0 && gain + least_errors * error < least_gain;
  }
  return best;
}

}  // namespace

DensityChoice ChooseDensity(const Context& context, std::span<const Observations> tables,
                            const FitOptions& options, Rng rng, const DensityOptions& rules) {
  const size_t columns = tables[0].columns();
  if (columns < 3) return {};
  const WorkAhead the_fit(context, 2);
  const auto count = static_cast<double>(tables.size());
  std::vector<FoldModels> folds;
  TableSummary summary;
  double mean_entropy = 0;
  for (size_t t = 0; t < tables.size(); ++t) {
    const Observations rows = tables[t].WithoutBlankRows();
    const double clusters = Clusters(rows).EffectiveSize();
    if (std::lround(clusters) < static_cast<int64_t>(rules.folds)) continue;
    summary.rows += EffectiveRows(rows) / count;
    summary.clusters += clusters / count;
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
  summary.least_pairwise_gain =
      rules.least_gain * std::sqrt(std::max(1.0, added / rules.usual_edges)) * mean_entropy;
  if (folds.empty() ||
      rules.nats_of_a_pair * pairs < summary.least_pairwise_gain * summary.clusters)
    return {};

  const auto compare = [&](size_t hidden) {
    bool decided = false;
    const DensityChoice first =
        CompareOnFolds(context, std::span(folds).first(count == 1 ? 1 : folds.size()), hidden,
                       summary, options.l2, rules, decided);
    return decided ? first
                   : CompareOnFolds(context, folds, hidden, summary, options.l2, rules, decided);
  };
  const bool long_tailed =
      added < pairs && std::abs(SkewnessOfRowSums(tables[0])) > rules.long_tail;
  const bool may_hide = count == 1 && (long_tailed || columns > rules.most_pairwise_columns);
  const size_t hidden = may_hide ? HiddenUnitsFor(context, tables[0], options, rules) : 0;
  DensityChoice choice = compare(hidden);
  if (hidden == 0) return choice;
  if (!DenseIsNoWorse(choice)) return compare(0);
  choice.dense = choice.dense || (long_tailed && !folds[0].SparseIsExact());
  return choice;
}

bool DenseIsNoWorse(const DensityChoice& choice) {
  return choice.gain && *choice.gain > -2 * choice.gain_error;
}

FitOptions WithChosenDensity(FitOptions options) {
  if (!options.density || !options.density->dense) return options;
  options.l2 = options.density->l2;
  options.hidden = options.density->hidden;
  if (options.hidden > 0) options.learner = "ml";
  return options;
}

Selection SelectAsChosen(const Context& context, const Observations& data,
                         const FitOptions& options, const DensityChoice& choice,
                         const DensityOptions& rules) {
  const size_t n = data.columns();
  if (!choice.dense) return SparseGraph(context, data, options);
  if (choice.hidden > 0) return Forest(context, data);
  const bool has_all_pairs = n * (n - 1) / 2 <= rules.most_added_edges;
  const Selection sparse = has_all_pairs ? Selection() : SparseGraph(context, data, options);
  return {{n, 0, DenseGraph(context, data, sparse.machine.edges(), rules)}, sparse.reason};
}

std::vector<Edge> DenseGraph(const Context& context, const Observations& data,
                             std::span<const Edge> sparse, const DensityOptions& rules) {
  const PairTables tables(context, data);
  using Candidate = std::pair<double, Edge>;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> best;  // Weakest on top.
  const double random_edges = rules.random_share * static_cast<double>(rules.most_added_edges);
  const double chance = 2 * random_edges / Square(static_cast<double>(data.columns()));
  Rng rng(0);
  for (uint32_t a = 0; a < data.columns(); ++a) {
    context.CheckInterrupt();
    for (uint32_t b = a + 1; b < data.columns(); ++b) {
      const bool drawn = rng.Uniform() < chance;
      const PairCounts counts = tables[{a, b}];
      if (!counts.BothVary() || std::ranges::binary_search(sparse, Edge{a, b})) continue;
      best.emplace(drawn ? HUGE_VAL : counts.LikelihoodRatio(), Edge{a, b});
      if (best.size() > rules.most_added_edges) best.pop();
    }
  }
  std::vector<Edge> edges(sparse.begin(), sparse.end());
  for (; !best.empty(); best.pop()) edges.push_back(best.top().second);
  return edges;
}

}  // namespace boltzlab
