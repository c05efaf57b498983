// How a centred descent changes its edges between legs.
#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/data/row_weights.h"
#include "core/infer/weights.h"
#include "core/kernels/cooccurrence.h"
#include "core/learn/centred_descent.h"

namespace boltzlab {

void CentredDescent::Rewire(const Context& context, double edge_threshold, size_t most, Rng rng) {
  constexpr double kIdle = 0.1;  // In standard errors of the weight.
  const size_t n = model_.visible();
  std::map<Edge, float> kept;
  for (size_t e = 0; const Edge edge : model_.edges) {
    const float weight = model_.edge_weights[e++];
    if (std::abs(weight) * PairError(edge) * rows_ > kIdle) {
      kept.emplace_hint(kept.end(), edge, weight);
    } else {
      model_.visible_bias[0][edge.a] += weight * static_cast<float>(means_[edge.b]);
      model_.visible_bias[0][edge.b] += weight * static_cast<float>(means_[edge.a]);
    }
  }
  std::vector<std::pair<double, Edge>> wanting;
  if (most > 0 && visited_.rows() > 0) {
    const BitMatrix& whole = this->rows();
    const BitMatrix drawn =
        data_->weighted() ? Resample(whole, RowShares(*data_), 4 * whole.rows(), rng) : BitMatrix();
    const BitMatrix& rows = data_->weighted() ? drawn : whole;
    const std::vector<uint32_t> of_data = Cooccurrences(context, rows.view());
    const std::vector<uint32_t> of_model = Cooccurrences(context, visited_.view());
    const auto covariance = [n](const std::vector<uint32_t>& counts, size_t total, Edge pair) {
      const double share = 1 / static_cast<double>(total);
      return share * (counts[pair.a * n + pair.b] -
                      share * counts[pair.a * (n + 1)] * counts[pair.b * (n + 1)]);
    };
    for (Edge pair; pair.a < n; ++pair.a) {
      for (pair.b = pair.a + 1; pair.b < n; ++pair.b) {
        const double off = std::abs(covariance(of_data, rows.rows(), pair) -
                                    covariance(of_model, visited_.rows(), pair)) /
                           PairError(pair);
        if (off > edge_threshold && !kept.contains(pair)) wanting.emplace_back(-off, pair);
      }
    }
  }
  std::ranges::sort(wanting);
  wanting.resize(std::min(wanting.size(), most));
  for (const auto& entry : wanting) kept[entry.second] = 0;
  std::vector<Edge> edges;
  std::vector<float> weights;
  for (const auto& [edge, weight] : kept) {
    edges.push_back(edge);
    weights.push_back(weight);
  }
  model_.SetEdges(std::move(edges), std::move(weights));
}

}  // namespace boltzlab
