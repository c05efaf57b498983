#include "core/infer/queries/model_statistics.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "core/base/math.h"
#include "core/base/statistics.h"
#include "core/data/pairs.h"
#include "core/infer/budget.h"
#include "core/infer/conditioned_model.h"
#include "core/infer/exact/enumeration.h"
#include "core/infer/queries/entropy.h"
#include "core/infer/queries/likelihood.h"
#include "core/infer/queries/samples.h"
#include "core/infer/weights.h"

namespace boltzlab {
namespace {

Information ExactInformation(double entropy, std::span<const double> means) {
  const double apart = IndependentEntropy(means);
  entropy = std::clamp(entropy, 0.0, apart);  // Only rounding can take it outside.
  return {{entropy}, {apart}, {apart - entropy}};
}

bool HasAffordableTable(const BoltzmannMachine& machine) {
  constexpr double kHiddenPerEntry = 16;
  if (machine.HasHiddenEdges()) return Affordable(StatesOf(machine.units()));
  return Affordable(StatesOf(machine.visible()),
                    std::max(1.0, static_cast<double>(machine.hidden()) / kHiddenPerEntry));
}

ModelStatistics StatisticsFromTable(const Context& context, const BoltzmannMachine& machine,
                                    std::span<const Edge> pairs,
                                    std::span<const Triplet> triplets) {
  ModelStatistics statistics{.row_sums = std::vector<Quantity>(machine.visible() + 1)};
  StateTable table = LogProbabilities(context, machine);
  context.CheckInterrupt();
  double entropy = 0;
  for (size_t s = 0; s < table.size(); ++s) {
    const double p = std::exp(table[s]);
    entropy -= p * std::exchange(table[s], p);
    statistics.row_sums[std::popcount(s)].value += p;
  }
  const StateTable eta = EtaFromP(context, std::move(table));
  std::vector<double> means;
  for (size_t i = 0; i < machine.visible(); ++i) means.push_back(eta[size_t{1} << i]);
  statistics.information = ExactInformation(entropy, means);
  for (const double mean : means) statistics.means.push_back({std::min(mean, 1.0)});
  for (const auto [a, b] : pairs)
    statistics.covariances.push_back({eta[1U << a | 1U << b] - means[a] * means[b]});
  for (const Triplet& triplet : triplets) {
    const auto [a, b, c] = std::array{1U << triplet[0], 1U << triplet[1], 1U << triplet[2]};
    statistics.triplets.push_back({eta[a | b | c] - eta[a] * eta[b | c] - eta[b] * eta[a | c] -
                                   eta[c] * eta[a | b] + 2 * eta[a] * eta[b] * eta[c]});
  }
  return statistics;
}

// If elimination is affordable, it makes the means and the covariances along edges exact. So it
// does the entropy of a model without hidden units, which is ln Z less the mean exponent.
bool RefineByElimination(const Context& context, const BoltzmannMachine& machine,
                         std::span<const Edge> pairs, const InferOptions& options,
                         ModelStatistics& statistics) {
  if (options.method == MethodChoice::kAnnealing) return false;
  const std::optional<JunctionTree> tree = JunctionTree::Plan(
      machine, options.method == MethodChoice::kExact ? kDemandedPasses : options.passes);
  if (!tree) return false;
  std::vector<double> moments(machine.parameters().size());
  const double log_z = tree->LogPartition(context, machine.parameters(), moments);
  statistics.information = ExactInformation(
      log_z - std::inner_product(moments.begin(), moments.end(), machine.parameters().begin(), 0.0),
      std::span(moments).first(machine.visible()));
  for (size_t i = 0; i < machine.visible(); ++i) statistics.means[i] = {std::min(moments[i], 1.0)};
  for (size_t e = machine.units(); const Edge edge : machine.edges()) {
    const double covariance = moments[e++] - moments[edge.a] * moments[edge.b];
    const auto pair = std::ranges::lower_bound(pairs, edge);
    if (pair != pairs.end() && *pair == edge)
      statistics.covariances[pair - pairs.begin()] = {covariance};
  }
  return true;
}

// In both, the error counts a few more rows of each kind, so that a rare one does not look sure.
Quantity SampledShare(double share, double effective) {
  const double smoothed = (share * effective + 2) / (effective + 4);
  return {share, std::sqrt(smoothed * (1 - smoothed) / effective)};
}

Quantity SampledCovariance(const PairCounts& counts, double effective) {
  const double a = (counts.n10 + counts.n11) / counts.rows();
  const double b = (counts.n01 + counts.n11) / counts.rows();
  const double covariance = counts.n11 / counts.rows() - a * b;
  double variance = 0;
  for (const auto& [count, product] : {std::pair{counts.n00, a * b},
                                       {counts.n01, a * (b - 1)},
                                       {counts.n10, (a - 1) * b},
                                       {counts.n11, (a - 1) * (b - 1)}})
    variance += (count / counts.rows() + 1 / effective) * Square(product - covariance);
  return {covariance, std::sqrt(variance / effective)};
}

// The entropy is the mean of -ln p over the rows, whose own ln p is known: so it has no bias.
void EstimateInformation(const Context& context, const BoltzmannMachine& machine,
                         const Observations& rows, double effective, const InferOptions& options,
                         Rng rng, ModelStatistics& statistics) {
  const Likelihood likelihood =
      LogLikelihood(context, machine, rows, statistics.log_z, options, rng);
  statistics.converged = likelihood.converged;
  const IndependentColumns apart(rows.values, rows.values.ColumnMeans(), effective);
  std::vector<double> gains = apart.surprises;
  for (size_t r = 0; r < rows.rows(); ++r) gains[r] += likelihood.rows[r];
  const auto error = [&](std::span<const double> values) {
    return MomentsOf(values).sd / std::sqrt(effective);
  };
  statistics.information = {
      {-likelihood.mean, std::hypot(error(likelihood.rows), likelihood.error)},
      {apart.entropy, std::hypot(error(apart.surprises), apart.least_error)},
      {apart.entropy + likelihood.mean,
       std::hypot(error(gains), likelihood.error, apart.least_error)}};
}

size_t RowsToDraw(const BoltzmannMachine& machine, double precision) {
  constexpr size_t kQuicklySummed = 12;
  // With many hidden units that are joined to each other, each row's ln p is a job of its own.
  const bool slow = machine.HasHiddenEdges() && machine.hidden() > kQuicklySummed;
  const double most = std::min(0x1p24, 0x1p29 / static_cast<double>(machine.visible()));
  return static_cast<size_t>(std::clamp((slow ? 1 : 40) / Square(precision), 1024.0, most));
}

}  // namespace

ModelStatistics StatisticsOf(const Context& context, const BoltzmannMachine& machine,
                             std::span<const Edge> pairs, std::span<const Triplet> triplets,
                             const InferOptions& options, Rng rng) {
  if (options.method != MethodChoice::kAnnealing && HasAffordableTable(machine)) {
    ModelStatistics statistics = StatisticsFromTable(context, machine, pairs, triplets);
    statistics.log_z = FindLogZ(context, machine, options, rng);
    return statistics;
  }
  Samples samples = [&] {
    const Stage stage(context, "sampling", 1);
    InferOptions strict = options;
    strict.refuse_large = true;
    return Sample(context, machine, RowsToDraw(machine, options.precision), strict,
                  rng.Fork("rows"));
  }();
  const Observations rows{std::move(samples.rows)};
  ModelStatistics statistics{
      .log_z = samples.log_z, .exact = false, .converged = samples.converged};
  // The rows are worth fewer independent ones.
  const double inflation = std::sqrt(static_cast<double>(rows.rows()) / samples.effective);
  for (const Quantity share : RowSumShares(rows))
    statistics.row_sums.push_back(SampledShare(share.value, samples.effective));
  for (const double mean : rows.values.ColumnMeans())
    statistics.means.push_back(SampledShare(mean, samples.effective));
  const PairTables tables(context, rows);
  for (const Edge pair : pairs)
    statistics.covariances.push_back(SampledCovariance(tables[pair], samples.effective));
  for (const std::optional<Quantity>& found : TripletCorrelations(context, rows, triplets)) {
    const auto [value, error] = found.value_or(Quantity());
    statistics.triplets.push_back({value, inflation * error});
  }
  const bool eliminated = RefineByElimination(context, machine, pairs, options, statistics);
  if (!eliminated && samples.exact) {
    const CompiledModel model(machine);
    statistics.means =
        ConditionedModel(model, model.AllUnits(), options, Indices<uint32_t>(machine.visible()))
            .Conditionals(context, rng.Fork("means"))
            .chances;
  }
  if (!eliminated || machine.hidden() > 0) {
    EstimateInformation(context, machine, rows, samples.effective, options, rng.Fork("sums"),
                        statistics);
  }
  return statistics;
}

}  // namespace boltzlab
