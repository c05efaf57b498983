#include "core/analyze/assess.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/analyze/centrality.h"
#include "core/analyze/uncertainty.h"
#include "core/base/math.h"
#include "core/data/clusters.h"
#include "core/data/folds.h"
#include "core/data/pairs.h"
#include "core/data/row_weights.h"
#include "core/infer/queries/likelihood.h"
#include "core/infer/queries/samples.h"
#include "core/workflow/fit.h"

namespace boltzlab {
namespace {

constexpr size_t kHeldOutFolds = 5;

double TotalWeight(const Observations& data) {
  if (!data.weighted()) return static_cast<double>(data.rows());
  return std::accumulate(data.weights.begin(), data.weights.end(), 0.0);
}

// `part` is of the last `share` of the rows so far.
void Pool(const Likelihood& part, double share, HeldOutMean& all) {
  all.mean = std::lerp(all.mean, part.mean, share);
  all.error = std::hypot((1 - share) * all.error, share * part.error);
  all.rows_se = std::hypot((1 - share) * all.rows_se, share * part.rows_se);
  all.exact = all.exact && part.exact;
  all.converged = all.converged && part.converged;
}

// The samples lose the cells that the data lacks, so that the two count over the same columns.
std::vector<Shares> RowSums(const Observations& data, const BitMatrix& samples) {
  std::vector<Shares> sums(data.columns() + 1);
  const std::vector<double> shares = RowShares(data);
  for (size_t r = 0; r < data.rows(); ++r) sums[data.values.RowSum(r)].data += shares[r];
  size_t row = 0;  // Each row lends its gaps to its share of the samples.
  double passed = shares[0];
  for (size_t s = 0; s < samples.rows(); ++s) {
    const double place = (static_cast<double>(s) + 0.5) / static_cast<double>(samples.rows());
    while (passed < place && row + 1 < data.rows()) passed += shares[++row];
    size_t sum = 0;
    ForEachOne(samples.view().row(s), [&](size_t c) { sum += data.IsMissing(row, c) ? 0 : 1; });
    sums[sum].model += 1 / static_cast<double>(samples.rows());
  }
  while (sums.back().data == 0 && sums.back().model == 0) sums.pop_back();
  return sums;
}

// The effective number of rows behind the `share` that have `sum` ones, less what clusters cost.
double RowsBehindShare(const Observations& data, size_t sum, double share) {
  const double rows = EffectiveRows(data);
  if (!data.clustered()) return rows;
  std::vector<double> hits(data.rows());
  for (size_t r = 0; r < data.rows(); ++r) hits[r] = data.values.RowSum(r) == sum ? 1 : 0;
  const double variance = Square(WeightedMeanError(data, hits));
  return variance > 0 ? std::max(1.0, std::min(rows, share * (1 - share) / variance)) : rows;
}

void CompareWithSamples(const Context& context, const Observations& data, const BitMatrix& samples,
                        Assessment& assessment) {
  const PairTables seen(context, data);
  const PairTables drawn(context, {samples});
  const std::vector<ColumnCounts> counts = CountColumns(data);
  const auto both_on = [&](Edge pair) -> Shares {
    return {seen[pair].n11 / seen[pair].rows(), drawn[pair].n11 / drawn[pair].rows()};
  };
  for (uint32_t i = 0; i < data.columns(); ++i) {
    assessment.known_cells.push_back(counts[i].zeros + counts[i].ones);
    assessment.means.push_back(both_on({i, i}));
  }
  constexpr size_t kMostPairs = 3000;
  const size_t n = data.columns();
  const size_t stride = DivideUp(n * (n - 1) / 2, kMostPairs);
  for (uint32_t a = 0, b = 1; a + 1 < n; ++a) {
    for (; b < n; b += stride) assessment.pairs.push_back(both_on({a, b}));
    b = b - n + a + 2;  // What is left of the stride carries into the next variable's pairs.
  }
  assessment.row_sums = RowSums(data, samples);
  for (const Shares& sum : assessment.row_sums) {
    const double rows = RowsBehindShare(data, assessment.row_sum_intervals.size(), sum.data);
    const Interval near = ShareInterval(std::lround(sum.data * rows), std::lround(rows));
    assessment.row_sum_intervals.push_back(
        {sum.data, std::min(near.low, sum.data), std::max(near.high, sum.data)});
  }
}

}  // namespace

Assessment Assess(const Context& context, const Observations& data, const FitOptions& options,
                  const BoltzmannMachine& machine) {
  const Rng rng = Rng(options.seed).Fork("report");
  Assessment assessment;
  const Observations rows = data.WithoutBlankRows();
  if (Clusters(rows).size() >= kHeldOutFolds)
    assessment.held_out = HeldOutLikelihood(context, rows, options, rng.Fork("held out"));
  assessment.samples = std::clamp<size_t>(5'000'000 / data.columns(), 4096, 200'000);
  const Samples samples = Sample(context, machine, assessment.samples, {.known_rows = &data.values},
                                 rng.Fork("samples"));
  assessment.exact = samples.exact;
  assessment.converged = samples.converged;
  CompareWithSamples(context, rows.rows() > 0 ? rows : data, samples.rows, assessment);
  return assessment;
}

FitAppraisal AppraiseFit(const Context& context, const Observations& data,
                         const FitOptions& options, const BootstrapResult& bootstrap,
                         const Communities& communities, AppraisalOptions wanted) {
  const BoltzmannMachine& machine = bootstrap.fit.model.machine;
  const size_t n = machine.visible();
  FitAppraisal appraisal{communities};
  if (machine.hidden() == 0) appraisal.centralities = CentralitiesOf(context, machine, communities);
  // A page has room for all pairs of 20 variables. The differences grow as the square of the edges.
  appraisal.uncertainty =
      UncertaintyOf(context, options, bootstrap,
                    n <= 20 ? WhichPairs::kAll : WhichPairs::kEverChosen, communities);
  if (wanted.differences_at_any_size || (n <= 100 && machine.edges().size() <= 300))
    appraisal.differences = TestDifferences(context, bootstrap, communities);
  if (wanted.assessment)
    appraisal.assessment = Assess(context, data, bootstrap.fit.options, machine);
  return appraisal;
}

HeldOut HeldOutLikelihood(const Context& context, const Observations& data,
                          const FitOptions& options, Rng rng) {
  HeldOut result;
  double weight_so_far = 0;
  for (; result.folds < kHeldOutFolds && result.model.exact; ++result.folds) {
    const WorkAhead later_folds(context, static_cast<double>(kHeldOutFolds - 1 - result.folds));
    const ObservedFold fold = HoldOut(data, result.folds, kHeldOutFolds, rng.Fork("folds"));
    result.rows += fold.held_out.rows();
    const double weight = TotalWeight(fold.held_out);
    weight_so_far += weight;
    const double share = weight / weight_so_far;
    const auto score = [&](const FitOptions& how) {
      const Learned fit = FitMachine(context, fold.training, how, rng.Fork(result.folds));
      return LogLikelihood(context, fit.machine, fold.held_out, {}, rng.Fork("score"));
    };
    Pool(score(options), share, result.model);
    Pool(score({.select = "none", .learner = "pl"}), share, result.independent);
  }
  return result;
}

}  // namespace boltzlab
