#include "core/select/cross_validation.h"

#include <algorithm>

#include "core/base/check.h"

namespace boltzlab {

Fold MakeFold(const BitMatrix& data, size_t fold, size_t folds) {
  Require(folds >= 2 && fold < folds && folds <= data.rows(), "MakeFold: fold {} of {}, on {} rows",
          fold, folds, data.rows());
  const size_t first = data.rows() * fold / folds;
  const size_t end = data.rows() * (fold + 1) / folds;
  Fold split{data.Rows(0, first), data.Rows(first, end)};
  split.training.Append(data.view().Slice(end, data.rows()));
  return split;
}

std::vector<Edge> RandomEdgeOrder(size_t variables, Rng rng) {
  std::vector<Edge> edges = AllEdges(variables);
  Shuffle(edges, rng);
  return edges;
}

std::vector<size_t> CandidateSizes(size_t edges, size_t count) {
  Require(count >= 2, "CandidateSizes: {} candidates; none and all make 2", count);
  std::vector<size_t> sizes;
  for (size_t i = 0; i < count; ++i) {
    const size_t size = (2 * edges * i + count - 1) / (2 * (count - 1));  // To the nearest.
    if (sizes.empty() || size > sizes.back()) sizes.push_back(size);
  }
  return sizes;
}

size_t BestCandidate(std::span<const std::vector<double>> scores_by_fold) {
  Require(!scores_by_fold.empty(), "BestCandidate: there are no folds");
  std::vector<double> totals(scores_by_fold[0].size());
  for (const std::vector<double>& scores : scores_by_fold) {
    for (size_t i = 0; i < totals.size(); ++i) totals[i] += scores.at(i);
  }
  return std::ranges::max_element(totals) - totals.begin();
}

}  // namespace boltzlab
