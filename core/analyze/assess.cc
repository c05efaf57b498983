#include "core/analyze/assess.h"

#include <algorithm>
#include <cmath>

#include "core/base/math.h"
#include "core/data/folds.h"
#include "core/data/pairs.h"
#include "core/infer/likelihood.h"
#include "core/infer/sampling.h"
#include "core/workflow/fit.h"

namespace boltzlab {
namespace {

constexpr size_t kHeldOutFolds = 5;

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
  for (size_t r = 0; r < data.rows(); ++r)
    sums[data.values.RowSum(r)].data += 1 / static_cast<double>(data.rows());
  for (size_t s = 0; s < samples.rows(); ++s) {
    size_t sum = 0;
    const size_t twin = s * data.rows() / samples.rows();
    ForEachOne(samples.view().row(s), [&](size_t c) { sum += data.IsMissing(twin, c) ? 0 : 1; });
    sums[sum].model += 1 / static_cast<double>(samples.rows());
  }
  while (sums.back().data == 0 && sums.back().model == 0) sums.pop_back();
  return sums;
}

void CompareWithSamples(const Context& context, const Observations& data, const BitMatrix& samples,
                        Assessment& assessment) {
  const PairTables seen(context, data);
  const PairTables drawn(context, {samples});
  const auto both_on = [&](Edge pair) -> Shares {
    return {seen[pair].n11 / seen[pair].rows(), drawn[pair].n11 / drawn[pair].rows()};
  };
  for (uint32_t i = 0; i < data.columns(); ++i) {
    assessment.known_cells.push_back(static_cast<size_t>(seen[{i, i}].rows()));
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
  const auto rows = static_cast<double>(data.rows());
  for (const Shares& sum : assessment.row_sums) {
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
  if (const Observations rows = data.WithoutBlankRows(); rows.rows() >= kHeldOutFolds)
    assessment.held_out = HeldOutLikelihood(context, rows, options, rng.Fork("held out"));
  assessment.samples = std::clamp<size_t>(5'000'000 / data.columns(), 4096, 200'000);
  const Samples samples = Sample(context, machine, assessment.samples, {.known_rows = &data.values},
                                 rng.Fork("samples"));
  assessment.exact = samples.exact;
  assessment.converged = samples.converged;
  CompareWithSamples(context, data, samples.rows, assessment);
  return assessment;
}

HeldOut HeldOutLikelihood(const Context& context, const Observations& data,
                          const FitOptions& options, Rng rng) {
  HeldOut result;
  for (; result.folds < kHeldOutFolds && result.model.exact; ++result.folds) {
    const ObservedFold fold = HoldOut(data, result.folds, kHeldOutFolds, rng.Fork("folds"));
    result.rows += fold.held_out.rows();
    const double share =
        static_cast<double>(fold.held_out.rows()) / static_cast<double>(result.rows);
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
