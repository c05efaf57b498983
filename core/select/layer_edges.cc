#include "core/select/layer_edges.h"

#include <cmath>

#include "core/base/check.h"
#include "core/select/confidence.h"

namespace boltzlab {
namespace {

std::vector<EdgeScore> ScoreLayerEdges(const Context& context, const BoltzmannMachine& rbm,
                                       const Observations& states) {
  const PairTables tables(context, states);
  std::vector<EdgeScore> scores(rbm.edges().size());
  context.ForEach(rbm.visible(), [&](size_t i) {
    for (size_t e = i * rbm.hidden(); e < (i + 1) * rbm.hidden(); ++e) {
      scores[e] = ScoreEdge(rbm.edges()[e], tables[rbm.edges()[e]]);
    }
  });
  return scores;
}

}  // namespace

EdgeChooser SignificantLayerEdges(double alpha) {
  return [=](const Context& context, const BoltzmannMachine& rbm, const Observations& states,
             Rng /*rng*/) {
    std::vector<Edge> edges;
    for (const EdgeScore& score : ScoreLayerEdges(context, rbm, states)) {
      if (IsSignificant(score, alpha)) edges.push_back(score.edge);
    }
    return edges;
  };
}

EdgeChooser ConfidentLayerEdges(double share) {
  return [=](const Context& context, const BoltzmannMachine& rbm, const Observations& states,
             Rng /*rng*/) {
    return FirstShare(Ranking(ScoreLayerEdges(context, rbm, states)).edges(), share);
  };
}

std::vector<Edge> FirstShare(std::vector<Edge> edges, double share) {
  Require(share >= 0 && share <= 1, "FirstShare: the share is {}, not from 0 to 1", share);
  edges.resize(std::lround(share * static_cast<double>(edges.size())));
  return edges;
}

}  // namespace boltzlab
