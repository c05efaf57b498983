#include "core/select/pair_scores.h"

#include <algorithm>
#include <cmath>

#include "core/data/row_weights.h"
#include "core/select/known_cells.h"
#include "core/select/strong_pairs.h"

namespace boltzlab {
namespace {

// The mean of the likelihood ratio in a small table of independent variables (Williams, 1976).
double WilliamsFactor(const PairCounts& counts) {
  const auto [n00, n01, n10, n11] = counts;
  const double n = counts.rows();
  return 1 + (n / (n00 + n01) + n / (n10 + n11) - 1) * (n / (n00 + n10) + n / (n01 + n11) - 1) /
                 (6 * n);
}

}  // namespace

EdgeScore ScorePair(const WeightedPairs& tables, Edge pair) {
  EdgeScore score = ScoreEdge(pair, tables[pair]);
  score.statistic /= tables.DesignEffect(pair);
  return score;
}

std::vector<EdgeScore> ScorePairs(const WeightedPairs& tables) {
  std::vector<EdgeScore> scores;
  for (const Edge pair : AllEdges(tables.columns())) scores.push_back(ScorePair(tables, pair));
  return scores;
}

std::vector<EdgeScore> ScoreKnownPairs(const Kernels& kernels, const Observations& data) {
  const WeightedPairs tables(kernels, data);
  std::vector<EdgeScore> scores = ScorePairs(tables);
  if (data.complete()) return scores;
  std::erase_if(scores, [&](const EdgeScore& score) { return !BothVary(tables[score.edge]); });
  const double rows = EffectiveRows(data);
  for (EdgeScore& score : scores) {
    const PairCounts counts = tables[score.edge];
    const double lesser =
        std::clamp(Dependence(counts) / WilliamsFactor(counts), 0.0, score.statistic);
    score.statistic =
        std::lerp(score.statistic, lesser, std::clamp(2 * (1 - counts.rows() / rows), 0.0, 1.0));
    score.confidence = score.statistic / rows;
  }
  return scores;
}

}  // namespace boltzlab
