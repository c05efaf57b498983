#include "core/infer/weights.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace boltzlab {

double LogSumExp(std::span<const double> logs) {
  const double peak = std::ranges::max(logs);
  double total = 0;
  for (const double value : logs) total += std::exp(value - peak);
  return peak + std::log(total);
}

std::vector<double> SharesOf(std::span<const double> logs, double power) {
  const double peak = std::ranges::max(logs);
  std::vector<double> shares(logs.size());
  double total = 0;
  for (size_t i = 0; i < logs.size(); ++i) total += shares[i] = std::exp(power * (logs[i] - peak));
  for (double& share : shares) share /= total;
  return shares;
}

double EffectiveSize(std::span<const double> shares) {
  return 1 / std::inner_product(shares.begin(), shares.end(), shares.begin(), 0.0);
}

std::vector<size_t> Resample(std::span<const double> shares, size_t count, Rng rng) {
  std::vector<size_t> picks(count);
  const double offset = rng.Uniform();
  size_t index = 0;
  double reached = shares[0];
  for (size_t pick = 0; pick < count; ++pick) {
    const double point = (static_cast<double>(pick) + offset) / static_cast<double>(count);
    while (reached <= point && index + 1 < shares.size()) reached += shares[++index];
    picks[pick] = index;
  }
  Shuffle(picks, rng);
  return picks;
}

BitMatrix Resample(const BitMatrix& rows, std::span<const double> shares, size_t count, Rng rng) {
  return rows.Rows(Resample(shares, count, rng));
}

std::vector<size_t> Descending(std::span<const double> values) {
  std::vector<size_t> order = Indices(values.size());
  std::ranges::stable_sort(order, [&](size_t a, size_t b) { return values[a] > values[b]; });
  return order;
}

std::vector<size_t> DistinctRows(const BitMatrix& rows) {
  const BitRows view = rows.view();
  std::vector<size_t> order = Indices(rows.rows());
  std::ranges::stable_sort(order, [&](size_t a, size_t b) {
    return std::ranges::lexicographical_compare(view.row(a), view.row(b));
  });
  const auto equal = [&](size_t a, size_t b) {
    return std::ranges::equal(view.row(a), view.row(b));
  };
  order.erase(std::ranges::unique(order, equal).begin(), order.end());
  std::ranges::sort(order);
  return order;
}

BitMatrix SpacedRows(const BitMatrix& rows, size_t count) {
  if (rows.rows() <= count) return rows;
  std::vector<size_t> picks(count);
  for (size_t k = 0; k < count; ++k) picks[k] = k * rows.rows() / count;
  return rows.Rows(picks);
}

ProductDistribution::ProductDistribution(std::span<const double> means) {
  for (const double mean : means) {
    const double log_off = std::log1p(-mean);
    logits_.push_back(std::log(mean) - log_off);
    log_of_zeros_ += log_off;
  }
}

double ProductDistribution::LogProbability(std::span<const uint64_t> row) const {
  double total = log_of_zeros_;
  ForEachOne(row, [&](size_t i) { total += logits_[i]; });
  return total;
}

std::vector<double> SmoothedMeans(const BitMatrix& rows) {
  const auto count = static_cast<double>(rows.rows());
  std::vector<double> means = rows.ColumnMeans();
  for (double& mean : means) mean = (mean * count + 0.25) / (count + 0.5);
  return means;
}

}  // namespace boltzlab
