#include "core/select/grafting.h"

#include <algorithm>
#include <cmath>

#include "core/data/pairs.h"
#include "core/data/row_weights.h"
#include "core/learn/penalty.h"

namespace boltzlab {

std::vector<Edge> GraftedEdges(const Context& context, const Observations& data, const Learned& fit,
                               double threshold, size_t most) {
  constexpr double kIdleWeight = 0.1;  // In its standard errors.
  const auto covariance = [](const PairCounts& t) {
    return t.rows() > 0 ? (t.n00 * t.n11 - t.n01 * t.n10) / (t.rows() * t.rows()) : 0;
  };
  const double rows = EffectiveRows(data);
  const std::vector<double> means = MeansOf(WeighColumns(data));
  const PairTables of_data(context, data);
  std::optional<PairTables> of_model;
  if (fit.summary.chains.samples.rows() > 0)
    of_model.emplace(context, Observations{fit.summary.chains.samples});
  std::vector<Edge> edges;
  std::vector<std::pair<double, Edge>> wanted;
  for (Edge pair; pair.a < data.columns(); ++pair.a) {
    context.CheckInterrupt();
    for (pair.b = pair.a + 1; pair.b < data.columns(); ++pair.b) {
      const double error = PairError(means[pair.a], means[pair.b], rows);
      if (of_model && std::abs(fit.machine.Weight(pair.a, pair.b)) * error * rows > kIdleWeight) {
        edges.push_back(pair);
        continue;
      }
      const PairCounts seen = of_data[pair];
      const double off = covariance(seen) - (of_model ? covariance((*of_model)[pair]) : 0);
      const double z = std::abs(off) / error * std::sqrt(seen.rows() / rows);
      if (z > threshold) wanted.emplace_back(-z, pair);
    }
  }
  std::ranges::sort(wanted);
  for (size_t k = 0; k < std::min(most, wanted.size()); ++k) edges.push_back(wanted[k].second);
  std::ranges::sort(edges);
  return edges;
}

}  // namespace boltzlab
