#include "core/learn/sample_pool.h"

#include <cmath>

#include "core/base/math.h"
#include "core/learn/vectors.h"

namespace boltzlab {

void SamplePool::Add(const Context& context, const BitMatrix& states,
                     std::span<const double> parameters, double log_z,
                     std::span<const double> weights) {
  const auto include = [&](const Source& source, const StateSample& sample,
                           std::vector<double>& densities) {
    context.CheckInterrupt();
    const std::vector<double> exponents = sample.Exponents(context, source.parameters);
    for (size_t i = 0; i < exponents.size(); ++i) {
      const double term = exponents[i] + source.offset;
      densities[i] = term + Softplus(densities[i] - term);
    }
  };
  const StateSample added(states.Rows(0, states.rows() / 64 * 64), edges_);
  sources_.push_back({{parameters.begin(), parameters.end()}, std::log(added.size()) - log_z});
  include(sources_.back(), states_, log_densities_);
  std::vector<double> densities(added.size(), -HUGE_VAL);
  for (const Source& source : sources_) include(source, added, densities);
  states_.Append(added);
  log_densities_.insert(log_densities_.end(), densities.begin(), densities.end());
  for (size_t i = 0; i < added.size(); ++i) {
    log_weights_.push_back(weights.empty() ? 0 : std::log(weights[i]));
  }
}

std::vector<double> SamplePool::LogWeights(const Context& context,
                                           std::span<const double> parameters) const {
  std::vector<double> log_weights = states_.Exponents(context, parameters);
  AddScaled(-1, log_densities_, log_weights);
  AddScaled(1, log_weights_, log_weights);
  return log_weights;
}

}  // namespace boltzlab
