// The tree of Chow and Liu (1968): the one whose pairs have the most mutual information. It can be
// fitted exactly at any size, also where near copies among the columns keep Gibbs chains from
// mixing. An edge that gains less than its price under the AIC is left out, which leaves a forest.
#include <algorithm>
#include <vector>

#include "core/data/pairs.h"
#include "core/select/selector.h"

namespace boltzlab {
namespace {

// By Prim's algorithm.
Selection KeepSpanningForest(const Context& context, const Observations& data,
                             const FitOptions& /*options*/, Rng /*rng*/) {
  constexpr double kLeastGain = 1;
  constexpr uint32_t kRoot = UINT32_MAX;
  const size_t n = data.columns();
  const PairTables pairs(context, data);
  std::vector<double> gains(n, kLeastGain);  // Negative once a column is in the forest.
  std::vector<uint32_t> parents(n, kRoot);
  std::vector<Edge> edges;
  for (size_t step = 0; step < n; ++step) {
    context.CheckInterrupt();
    const auto child = static_cast<uint32_t>(std::ranges::max_element(gains) - gains.begin());
    gains[child] = -1;
    if (const uint32_t parent = parents[child]; parent != kRoot)
      edges.push_back({std::min(parent, child), std::max(parent, child)});
    for (uint32_t other = 0; other < n; ++other) {
      if (gains[other] < 0) continue;
      const double gain = pairs[{child, other}].LikelihoodRatio() / 2;
      if (gain <= gains[other]) continue;
      gains[other] = gain;
      parents[other] = child;
    }
  }
  return {{n, 0, edges}};
}

}  // namespace

Selector ChowLiuSelector() { return {.name = "chow-liu", .select = KeepSpanningForest}; }

}  // namespace boltzlab
