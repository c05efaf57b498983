#include "core/select/tractable.h"

#include <algorithm>
#include <span>

#include "core/infer/exact/elimination.h"
#include "core/infer/weights.h"
#include "core/learn/exact_fit.h"
#include "core/select/known_cells.h"
#include "core/select/strong_pairs.h"

namespace boltzlab {

std::optional<std::vector<Edge>> TractableEdges(const Context& context, const Observations& data,
                                                std::vector<Edge> edges, size_t most_dropped) {
  const KnownCells cells(data);
  std::vector<double> dependences(edges.size());
  std::ranges::transform(edges, dependences.begin(),
                         [&](Edge edge) { return Dependence(cells.Pair(edge.a, edge.b)); });
  const std::vector<size_t> order = Descending(dependences);
  Stage stage(context, "thinning edges", static_cast<double>(edges.size()));
  std::vector<Edge> kept;
  // The edges are tried in batches, which grow while they fit and shrink when they do not.
  for (size_t next = 0, batch = edges.size(); next < edges.size();) {
    batch = std::min(batch, edges.size() - next);
    std::vector<Edge> tried = kept;
    for (const size_t e : std::span(order).subspan(next, batch)) tried.push_back(edges[e]);
    const bool fits = JunctionTree::Plan({data.columns(), 0, tried}, kPassesOfAFit).has_value();
    if (!fits && batch > 1) {
      batch /= 2;
      continue;
    }
    next += batch;
    stage.Advance(static_cast<double>(batch));
    if (fits) {
      kept = std::move(tried);
      batch *= 2;
    }
    if (next - kept.size() > most_dropped) return std::nullopt;
  }
  std::ranges::sort(kept);
  return kept;
}

}  // namespace boltzlab
