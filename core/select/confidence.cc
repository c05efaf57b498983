#include "core/select/confidence.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/check.h"
#include "core/base/statistics.h"

namespace boltzlab {

double EdgeScore::p_value() const { return ChiSquareTail(statistic); }

EdgeScore ScoreEdge(Edge edge, const PairCounts& counts) {
  auto [n00, n01, n10, n11] = counts;
  if (std::min({n00, n01, n10, n11}) == 0) {
    const double association = n00 * n11 - n01 * n10;  // Zero if a variable is constant.
    for (double* cell : {&n00, &n01, &n10, &n11}) *cell += 0.5;
    if (association * (n00 * n11 - n01 * n10) <= 0) return {edge};
  }
  const double theta = std::log(n00 * n11 / (n01 * n10));
  const double information =
      1 / ((n00 + n01 + n10 + n11) * (1 / n00 + 1 / n01 + 1 / n10 + 1 / n11));
  const double confidence = theta * information * theta;
  return {edge, theta, confidence, counts.rows() * confidence};
}

EdgeScore ScorePair(const PairTables& tables, Edge pair) {
  EdgeScore score = ScoreEdge(pair, tables[pair]);
  score.statistic /= tables.DesignEffect(pair);
  return score;
}

std::vector<EdgeScore> ScorePairs(const PairTables& tables) {
  std::vector<EdgeScore> scores;
  scores.reserve(tables.columns() * tables.columns() / 2);
  for (uint32_t a = 0; a < tables.columns(); ++a) {
    for (uint32_t b = a + 1; b < tables.columns(); ++b) scores.push_back(ScorePair(tables, {a, b}));
  }
  return scores;
}

std::vector<EdgeScore> ScoreEdges(const Kernels& kernels, const BitMatrix& data) {
  return ScorePairs(PairTables(kernels, {data}));
}

bool IsSignificant(const EdgeScore& score, double alpha) {
  Require(alpha > 0 && alpha < 1, "alpha is {}, and must be between 0 and 1", alpha);
  return 2 * score.p_value() < alpha;
}

Ranking::Ranking(std::vector<EdgeScore> scores) {
  std::ranges::stable_sort(scores, std::greater(), &EdgeScore::confidence);
  for (const EdgeScore& score : scores) {
    edges_.push_back(score.edge);
    statistics_.push_back(score.statistic);
  }
}

size_t Ranking::CountSignificant(double alpha) const {
  return std::ranges::count_if(
      statistics_, [&](double value) { return IsSignificant({.statistic = value}, alpha); });
}

size_t Ranking::CountForShare(double share) const {
  Require(share >= 0 && share <= 1, "CountForShare: the share is {}, not from 0 to 1", share);
  if (share == 1) return edges_.size();
  const double wanted = share * std::accumulate(statistics_.begin(), statistics_.end(), 0.0);
  size_t count = 0;
  for (double sum = 0; sum < wanted && count < edges_.size(); ++count) sum += statistics_[count];
  return count;
}

double Ranking::ShareOf(size_t count) const {
  const std::span<const double> first =
      std::span(statistics_).first(std::min(count, edges_.size()));
  const double total = std::accumulate(statistics_.begin(), statistics_.end(), 0.0);
  return total > 0 ? std::accumulate(first.begin(), first.end(), 0.0) / total : 0;
}

}  // namespace boltzlab
