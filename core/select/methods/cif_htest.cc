// Algorithm 1 of Zhao et al. Each pair is tested on the rows that have both of its cells.
#include "core/select/confidence.h"
#include "core/select/selector.h"

namespace boltzlab {
namespace {

Selection KeepSignificantPairs(const Context& context, const Observations& data,
                               const FitOptions& options, Rng /*rng*/) {
  std::vector<Edge> edges;
  for (const EdgeScore& score : ScorePairs(PairTables(context, data))) {
    if (IsSignificant(score, options.alpha)) edges.push_back(score.edge);
  }
  return {{data.columns(), 0, edges}};
}

}  // namespace

Selector CifHtestSelector() {
  return {.name = "cif-htest", .options = {"alpha"}, .select = KeepSignificantPairs};
}

}  // namespace boltzlab
