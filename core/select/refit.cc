#include "core/select/refit.h"

#include <algorithm>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/learn/contrastive_divergence.h"
#include "core/learn/exact_likelihood.h"
#include "core/learn/pseudo_likelihood.h"

namespace boltzlab {

std::vector<uint32_t> VaryingColumns(std::span<const double> means) {
  std::vector<uint32_t> varying;
  for (uint32_t i = 0; i < means.size(); ++i) {
    if (means[i] > 0 && means[i] < 1) varying.push_back(i);
  }
  return varying;
}

FitSummary Refit(const Kernels& kernels, const BitMatrix& data, BoltzmannMachine& machine,
                 double prior_sd) {
  Require(data.rows() > 0 && data.columns() == machine.units() && machine.hidden() == 0,
          "Refit: {} x {} data for {} visible and {} hidden units", data.rows(), data.columns(),
          machine.visible(), machine.hidden());
  Require(prior_sd > 0, "prior_sd is {}, and must be positive", prior_sd);
  const std::vector<double> log_odds = LogOdds(data);
  std::ranges::copy(log_odds, machine.biases().begin());
  std::ranges::fill(machine.weights(), 0);
  const double l2 = 1 / (Square(prior_sd) * static_cast<double>(data.rows()));
  // Pseudo-likelihood counts each edge at both of its ends, and so counts its prior twice too.
  const FitSummary summary =
      data.columns() <= kMostRefittedExactly
          ? FitExact(kernels, EmpiricalDistribution(data.States(), data.columns()), {l2}, machine)
          : FitByPseudoLikelihood(kernels, data, {2 * l2}, machine);
  // Left to the fit, one unseen value in a constant column would cost a later row 20 nats or more.
  const std::vector<double> means = data.ColumnMeans();
  for (size_t i = 0; i < means.size(); ++i) {
    if (means[i] == 0 || means[i] == 1) machine.biases()[i] = log_odds[i];
  }
  return summary;
}

}  // namespace boltzlab
