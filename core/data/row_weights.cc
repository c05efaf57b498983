#include "core/data/row_weights.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/check.h"
#include "core/base/math.h"
#include "core/data/clusters.h"

namespace boltzlab {

std::vector<double> EffectiveWeights(std::span<const double> weights) {
  if (weights.empty()) return {};
  constexpr double kLightest = 1e-12;  // So that no row vanishes from a sum in single precision.
  const double largest = std::ranges::max(weights);
  std::vector<double> scaled;
  scaled.reserve(weights.size());
  double sum = 0;
  double squares = 0;
  for (const double weight : weights) {
    Require(weight > 0 && std::isfinite(weight), "a row's weight is {}", weight);
    scaled.push_back(std::max(weight / largest, kLightest));
    sum += scaled.back();
    squares += Square(scaled.back());
  }
  for (double& weight : scaled) weight *= sum / squares;
  return scaled;
}

double EffectiveRows(const Observations& data) {
  if (!data.weighted()) return static_cast<double>(data.rows());
  const std::vector<double> weights = EffectiveWeights(data.weights);
  return std::accumulate(weights.begin(), weights.end(), 0.0);
}

std::vector<double> RowShares(const Observations& data) {
  std::vector<double> shares = EffectiveWeights(data.weights);
  shares.resize(data.rows(), 1);
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= total;
  return shares;
}

double WeightedMean(const Observations& data, std::span<const double> values) {
  Require(values.size() == data.rows(), "WeightedMean: {} values for {} rows", values.size(),
          data.rows());
  if (!data.weighted())
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(data.rows());
  return std::inner_product(values.begin(), values.end(), RowShares(data).begin(), 0.0);
}

double WeightedMeanError(const Observations& data, std::span<const double> values) {
  const Clusters clusters(data);
  if (clusters.size() < 2) return 0;
  const double mean = WeightedMean(data, values);
  const std::vector<double> shares = RowShares(data);
  double squares = 0;
  for (size_t cluster = 0; cluster < clusters.size(); ++cluster) {
    double sum = 0;
    for (const size_t r : clusters.RowsOf(cluster)) sum += shares[r] * (values[r] - mean);
    squares += Square(sum);
  }
  const auto count = static_cast<double>(clusters.size());
  return std::sqrt(squares * count / (count - 1));
}

double ColumnWeights::log_odds() const { return std::log((ones + 0.5) / (zeros + 0.5)); }

std::vector<ColumnWeights> WeighColumns(const Observations& data) {
  std::vector<ColumnWeights> columns;
  for (const auto [zeros, ones] : CountColumns(data))
    columns.push_back({static_cast<double>(zeros), static_cast<double>(ones)});
  if (!data.weighted()) return columns;

  const std::vector<double> weights = EffectiveWeights(data.weights);
  std::vector<double> of_ones(data.columns());
  std::vector<double> of_known(data.columns(),
                               std::accumulate(weights.begin(), weights.end(), 0.0));
  for (size_t r = 0; r < data.rows(); ++r) {
    ForEachOne(data.values.view().row(r), [&](size_t c) { of_ones[c] += weights[r]; });
    if (data.complete()) continue;
    ForEachOne(data.missing.view().row(r), [&](size_t c) { of_known[c] -= weights[r]; });
  }
  // Rounding must neither make up a value that no row has, nor lose one that a row has.
  const double lightest = std::ranges::min(weights);
  for (size_t c = 0; c < columns.size(); ++c) {
    columns[c] = {columns[c].zeros == 0 ? 0 : std::max(of_known[c] - of_ones[c], lightest),
                  of_ones[c]};
  }
  return columns;
}

std::vector<double> MeansOf(std::span<const ColumnWeights> columns) {
  std::vector<double> means(columns.size());
  std::ranges::transform(columns, means.begin(), &ColumnWeights::mean);
  return means;
}

}  // namespace boltzlab
