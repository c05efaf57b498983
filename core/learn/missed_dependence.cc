#include "core/learn/missed_dependence.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/base/math.h"
#include "core/base/statistics.h"
#include "core/data/clusters.h"
#include "core/learn/state_sample.h"
#include "core/learn/vectors.h"
#include "core/model/machine.h"

namespace boltzlab {
namespace {

using VectorsByGroup = std::vector<std::vector<double>>;

// The second moments of a table about its own means. Each group of rows gives an estimate, and the
// mean of those is the value for the whole table.
struct GroupMoments {
  std::vector<double> means;  // Of the columns, over all rows.
  VectorsByGroup covariances;
  std::vector<double> row_sum_variances;
};

// `order` has the table's clusters, and a group is a run of it.
GroupMoments MomentsByGroup(const Context& context, const Observations& table,
                            std::span<const size_t> order, size_t groups,
                            std::span<const Edge> pairs) {
  const Clusters clusters(table);
  const size_t n = table.columns();
  const double total = table.weighted()
                           ? std::accumulate(table.weights.begin(), table.weights.end(), 0.0)
                           : static_cast<double>(table.rows());
  std::vector<Observations> parts(groups);
  std::vector<double> sizes(groups);  // The weight of each, 1 on average.
  VectorsByGroup raw(groups);
  context.ForEach(groups, [&](size_t g) {
    const size_t first = g * order.size() / groups;
    Observations& part = parts[g];
    part = clusters.Take(order.subspan(first, (g + 1) * order.size() / groups - first));
    raw[g] = StateSample(part.values, pairs).Means(context.Serial(), part.weights);
    part.weights.resize(part.rows(), 1);
    for (double& weight : part.weights) {
      weight *= static_cast<double>(groups) / total;
      sizes[g] += weight;
    }
  });
  GroupMoments moments{std::vector<double>(n), VectorsByGroup(groups), std::vector<double>(groups)};
  std::vector<double>& means = moments.means;
  for (size_t g = 0; g < groups; ++g) {
    if (sizes[g] == 0) std::ranges::fill(raw[g], 0);
    AddScaled(sizes[g] / static_cast<double>(groups), std::span(raw[g]).first(n), means);
  }
  const double mean_sum = std::accumulate(means.begin(), means.end(), 0.0);
  for (size_t g = 0; g < groups; ++g) {
    for (size_t k = n; const auto [a, b] : pairs) {
      moments.covariances[g].push_back(sizes[g] * (raw[g][k++] - means[a] * raw[g][b] -
                                                   means[b] * raw[g][a] + means[a] * means[b]));
    }
    for (size_t r = 0; r < parts[g].rows(); ++r) {
      moments.row_sum_variances[g] +=
          parts[g].weights[r] * Square(static_cast<double>(parts[g].values.RowSum(r)) - mean_sum);
    }
  }
  return moments;
}

// The products of the vectors of each two groups. Their noises are independent, so the mean of the
// products is the squared length of what the groups have in common, without bias.
Moments ProductsBetween(const VectorsByGroup& vectors) {
  std::vector<double> products;
  for (size_t g = 0; g < vectors.size(); ++g) {
    for (size_t h = 0; h < g; ++h) products.push_back(Dot(vectors[g], vectors[h]));
  }
  return MomentsOf(products);
}

// The standard error that the mean of those products would have if they had nothing in common.
double ErrorOfProducts(VectorsByGroup vectors) {
  std::vector<double> common(vectors[0].size());
  for (const std::vector<double>& vector : vectors)
    AddScaled(1 / static_cast<double>(vectors.size()), vector, common);
  for (std::vector<double>& vector : vectors) AddScaled(-1, common, vector);
  return ProductsBetween(vectors).se();
}

std::vector<Edge> SomePairs(size_t columns, size_t most, Rng rng) {
  if (columns * (columns - 1) / 2 <= most) return AllEdges(columns);
  std::vector<Edge> pairs;
  while (pairs.size() < most) {
    const auto a = static_cast<uint32_t>(rng.Below(columns));
    const auto b = static_cast<uint32_t>(rng.Below(columns));
    if (a < b) pairs.push_back({a, b});
  }
  return pairs;
}

}  // namespace

MissedDependence FindMissedDependence(const Context& context, const Observations& data,
                                      const Observations& samples, Rng rng,
                                      const MissedDependenceOptions& options) {
  const size_t n = data.columns();
  const Clusters clusters(data);
  const size_t groups = std::min<size_t>(options.groups, std::lround(clusters.EffectiveSize()));
  if (n < 2 || groups < kFewestClusters) return {};
  const std::vector<size_t> shuffled = Permutation(clusters.size(), rng);
  // An error from fewer groups is less sure, as in Student's distribution.
  constexpr double kTail = 0.001;
  const double caution = StudentCritical(kTail, static_cast<double>(groups - 1)) /
                         StudentCritical(kTail, static_cast<double>(options.groups - 1));
  const std::vector<Edge> pairs = SomePairs(n, options.most_pairs, rng.Fork("pairs"));
  // Samples that follow each other may be alike, so they stay in their order.
  std::vector<size_t> in_order(samples.rows());
  std::iota(in_order.begin(), in_order.end(), 0);
  GroupMoments of_data = MomentsByGroup(context, data, shuffled, groups, pairs);
  const GroupMoments of_model = MomentsByGroup(context, samples, in_order, groups, pairs);

  std::vector<double> variances;
  for (const double mean : of_data.means)
    variances.push_back(std::max(mean * (1 - mean), 1 / static_cast<double>(data.rows())));
  VectorsByGroup& correlations = of_data.covariances;
  VectorsByGroup differences(groups);
  for (size_t g = 0; g < groups; ++g) {
    for (size_t k = 0; k < pairs.size(); ++k) {
      const double scale = 1 / std::sqrt(variances[pairs[k].a] * variances[pairs[k].b]);
      correlations[g][k] *= scale;
      differences[g].push_back(correlations[g][k] - scale * of_model.covariances[g][k]);
    }
  }
  MissedDependence result;
  const double missed = ProductsBetween(differences).mean;
  if (missed > caution * options.pair_errors * ErrorOfProducts(differences) && missed > 0) {
    result.share = missed / std::max(missed, ProductsBetween(correlations).mean);
    const double for_each_variable =
        missed / static_cast<double>(pairs.size()) * static_cast<double>(n - 1) / 2;
    result.in_pairs = result.share > options.share && for_each_variable > options.for_each_variable;
  }

  const double in_data = MomentsOf(of_data.row_sum_variances).mean;
  const double in_model = MomentsOf(of_model.row_sum_variances).mean;
  const double if_independent = std::accumulate(variances.begin(), variances.end(), 0.0);
  AddScaled(-1, of_model.row_sum_variances, of_data.row_sum_variances);
  result.data_spread = std::sqrt(in_data);
  result.model_spread = std::sqrt(in_model);
  result.in_row_sums =
      std::abs(in_data - in_model) >
      std::max(caution * options.row_sum_errors * MomentsOf(of_data.row_sum_variances).se(),
               options.row_sum_share * std::max({in_data, in_model, if_independent}));
  return result;
}

}  // namespace boltzlab
