#include "core/analyze/resampling.h"

#include <algorithm>
#include <cmath>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/workflow/fit.h"
#include "core/workflow/selection.h"

namespace boltzlab {
namespace {

// Between the two nearest of `sorted`.
double Quantile(std::span<const double> sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   place - static_cast<double>(below));
}

// `part` is of the last `share` of the rows so far.
void Pool(const Likelihood& part, double share, Likelihood& all) {
  all.mean = std::lerp(all.mean, part.mean, share);
  all.error = std::hypot((1 - share) * all.error, share * part.error);
  all.rows_se = std::hypot((1 - share) * all.rows_se, share * part.rows_se);
  all.exact = all.exact && part.exact;
  all.converged = all.converged && part.converged;
}

}  // namespace

BootstrapSummary Bootstrap(const Kernels& kernels, const Observations& data,
                           const FitOptions& options, const BoltzmannMachine& machine,
                           size_t resamples, Rng rng) {
  Require(resamples > 0 && resamples <= kMaxResamples, "Bootstrap: {} resamples", resamples);
  std::vector<Edge> edges = machine.edges();
  std::erase_if(edges, [&](Edge edge) { return edge.b >= machine.visible(); });
  std::vector<std::vector<double>> weights(edges.size(), std::vector<double>(resamples));
  std::vector<std::vector<ColumnCounts>> counts(resamples);
  kernels.ForEach(resamples, [&](size_t r) {
    Rng draws = rng.Fork("rows").Fork(r);
    std::vector<size_t> rows(data.rows());
    for (size_t& row : rows) row = draws.Below(rows.size());
    const Observations resample = data.Rows(rows);
    counts[r] = CountColumns(resample);
    const BoltzmannMachine refit =
        FitModel(kernels.Serial(), resample, options, rng.Fork(r)).machine;
    for (size_t e = 0; e < edges.size(); ++e) weights[e][r] = refit.Weight(edges[e].a, edges[e].b);
  });

  BootstrapSummary summary{.constant_in = std::vector<size_t>(data.columns())};
  for (size_t e = 0; e < edges.size(); ++e) {
    std::ranges::sort(weights[e]);
    const size_t kept = resamples - std::ranges::count(weights[e], 0.0);
    summary.intervals[edges[e]] = {Quantile(weights[e], 0.025), Quantile(weights[e], 0.975),
                                   static_cast<double>(kept) / static_cast<double>(resamples)};
  }
  for (const std::vector<ColumnCounts>& columns : counts) {
    for (size_t c = 0; c < columns.size(); ++c)
      summary.constant_in[c] += columns[c].constant() ? 1 : 0;
  }
  return summary;
}

HeldOut HeldOutLikelihood(const Kernels& kernels, const Observations& data,
                          const FitOptions& options, Rng rng) {
  HeldOut result;
  for (; result.folds < kHeldOutFolds && result.model.exact; ++result.folds) {
    const ObservedFold fold = HoldOut(data, result.folds, kHeldOutFolds, rng.Fork("folds"));
    result.rows += fold.held_out.rows();
    const double share =
        static_cast<double>(fold.held_out.rows()) / static_cast<double>(result.rows);
    const auto score = [&](const FitOptions& how) {
      const Fitted fit = FitModel(kernels, fold.training, how, rng.Fork(result.folds));
      return LogLikelihood(kernels, fit.machine, fold.held_out, {}, rng.Fork("score"));
    };
    Pool(score(options), share, result.model);
    Pool(score({.selector = Selector::kNone, .learner = LearnerKind::kPseudoLikelihood}), share,
         result.independent);
  }
  return result;
}

}  // namespace boltzlab
