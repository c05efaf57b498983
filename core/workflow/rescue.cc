#include "core/workflow/rescue.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/data/row_weights.h"
#include "core/infer/queries/likelihood.h"
#include "core/select/selector.h"
#include "core/select/tractable.h"

namespace boltzlab {
namespace {

std::optional<Learned> WithFewerEdges(const Context& context, const Observations& data,
                                      const FitOptions& options, const std::vector<Edge>& edges,
                                      Rng rng) {
  if (SelectorFor(options).name != "auto" || options.learner != "auto" ||
      options.density.value_or(DensityChoice()).dense)
    return std::nullopt;
  const auto fewer = TractableEdges(context, data, edges, edges.size() / 10);
  if (!fewer || LearnerFor(options, {data.columns(), 0, *fewer}, data).name != "ml") {
    return std::nullopt;
  }
  Learned fit = Learn(context, data, *fewer, options, rng.Fork("fit"));
  fit.summary.check = CheckMoments(context, data, fit.machine, fit.l2, rng.Fork("check"));
  fit.edges_dropped = edges.size() - fewer->size();
  return fit.summary.check->fitted() ? std::optional(std::move(fit)) : std::nullopt;
}

}  // namespace

Learned Rescue(const Context& context, const Observations& data, const FitOptions& options,
               Learned failed, Rng rng) {
  if (auto exact = WithFewerEdges(context, data, options, failed.machine.edges(), rng)) {
    return std::move(*exact);
  }
  BoltzmannMachine independent = failed.machine;
  std::ranges::fill(independent.parameters(), 0);
  std::ranges::transform(WeighColumns(data), independent.biases().begin(),
                         &ColumnWeights::log_odds);
  const auto score = [&](const BoltzmannMachine& machine) {
    Likelihood likelihood = LogLikelihood(context, machine, data,
                                          {.precision = 0.05, .effort = 0.25}, rng.Fork("score"));
    if (data.weighted()) likelihood.mean = WeightedMean(data, likelihood.rows);
    return likelihood;
  };
  const Likelihood fitted = score(failed.machine);
  if (fitted.mean - 2 * fitted.error >= score(independent).mean) return failed;
  failed.machine = std::move(independent);
  failed.weights_dropped = true;
  failed.summary.check = CheckMoments(context, data, failed.machine, failed.l2, rng.Fork("check"));
  return failed;
}

}  // namespace boltzlab
