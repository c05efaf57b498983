// Confident-Information-First: how much each edge matters, judged from its two variables alone, and
// the test of Algorithm 1 (Zhao et al., section V-A).
#ifndef BOLTZLAB_CORE_SELECT_CONFIDENCE_H_
#define BOLTZLAB_CORE_SELECT_CONFIDENCE_H_

#include <cstddef>
#include <span>
#include <vector>

#include "core/data/bit_matrix.h"
#include "core/data/pairs.h"
#include "core/kernels/kernels.h"
#include "core/model/machine.h"

namespace boltzlab {

struct EdgeScore {
  Edge edge;
  double theta = 0;       // The log odds ratio.
  double confidence = 0;  // rho = theta^2 g, with g the Fisher information of theta.
  double statistic = 0;   // rows * confidence.

  // 1 - cdf of chi-square(1), which `statistic` tends to for independent variables.
  double p_value() const;
};

// The confidence of an edge is the squared Fisher distance lost by setting its log odds ratio to
// zero (eq. 21). A table with an empty cell gets 1/2 added to every cell, so the result is finite.
// If that reverses the association, or a variable is constant, the score is zero: otherwise two
// rare columns that never meet would look strongly linked.
EdgeScore ScoreEdge(Edge edge, const PairCounts& counts);

// Its statistic is divided by the design effect of the weights and the clusters.
EdgeScore ScorePair(const PairTables& tables, Edge pair);
// Every pair of columns, in the order of AllEdges.
std::vector<EdgeScore> ScorePairs(const PairTables& tables);
std::vector<EdgeScore> ScoreEdges(const Kernels& kernels, const BitMatrix& data);

// Algorithm 1 as printed keeps an edge when 2 (1 - cdf) < alpha. The chi-square test is two-sided
// already, so its real level is alpha / 2.
bool IsSignificant(const EdgeScore& score, double alpha);

// The edges, the most confident first, with what the ways of cutting that list need.
class Ranking {
 public:
  Ranking() = default;
  explicit Ranking(std::vector<EdgeScore> scores);

  const std::vector<Edge>& edges() const { return edges_; }
  // How many Algorithm 1 keeps, when every pair was counted over the same rows.
  size_t CountSignificant(double alpha) const;
  // The fewest whose confidences sum to `share` of the total. A share of 1 is every edge.
  size_t CountForShare(double share) const;
  // The share of the total confidence that the first `count` have.
  double ShareOf(size_t count) const;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(edges_, statistics_);
  }

 private:
  std::vector<Edge> edges_;
  std::vector<double> statistics_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_CONFIDENCE_H_
