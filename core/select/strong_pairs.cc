#include "core/select/strong_pairs.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>

#include "core/base/math.h"

namespace boltzlab {
namespace {

// Twice Pearson's statistic, which takes no logarithms and is never under G^2.
double DependenceBound(const PairCounts& counts) {
  const auto [n00, n01, n10, n11] = counts;
  return 2 * counts.rows() * Square(n00 * n11 - n01 * n10) /
         std::max(1.0, (n00 + n01) * (n10 + n11) * (n00 + n10) * (n01 + n11));
}

}  // namespace

double Deviance(double zeros, double ones) {
  if (zeros == 0 || ones == 0) return 0;
  return 2 * (zeros * std::log1p(ones / zeros) + ones * std::log1p(zeros / ones));
}

double Dependence(const PairCounts& counts) {
  const auto [n00, n01, n10, n11] = counts;
  return Deviance(n00 + n10, n01 + n11) - Deviance(n00, n01) - Deviance(n10, n11);
}

bool Exceeds(double statistic, double other) { return statistic > other + 1e-10 * (1 + other); }

double LeastStrongDependence(size_t columns) { return 4 * std::log(columns) + 20; }

// Prim's algorithm, so that each pair is counted once and then forgotten.
std::vector<Edge> StrongForest(const Context& context, const KnownCells& cells) {
  struct Join {
    uint32_t column = 0;
    uint32_t parent = 0;
    double dependence = 0;
  };
  const double least = LeastStrongDependence(cells.columns());
  std::vector<Join> waiting;
  for (const uint32_t c : VaryingColumns(cells.counts(), 2)) waiting.push_back({c, c, least});
  std::vector<Join> joined;
  Stage stage(context, "comparing columns", Square(static_cast<double>(waiting.size())) / 2);
  for (size_t next = 0; !waiting.empty();) {
    const Join last = waiting[next];
    if (last.parent != last.column) joined.push_back(last);
    waiting.erase(waiting.begin() + static_cast<ptrdiff_t>(next));
    next = 0;
    for (size_t i = 0; i < waiting.size(); ++i) {
      Join& join = waiting[i];
      const PairCounts counts = cells.PairRows(last.column, join.column);
      if (DependenceBound(counts) > join.dependence) {
        // A few heavy rows can make a pair look strong, and so can a pattern in the light ones.
        const double dependence =
            std::min(Dependence(counts), Dependence(cells.Pair(last.column, join.column)) /
                                             cells.DesignEffect({last.column, join.column}));
        if (Exceeds(dependence, join.dependence)) join = {join.column, last.column, dependence};
      }
      if (Exceeds(join.dependence, waiting[next].dependence)) next = i;
    }
    stage.Advance(static_cast<double>(waiting.size()));
  }
  std::ranges::stable_sort(joined, std::greater(), &Join::dependence);
  std::vector<Edge> forest;
  for (const Join& join : joined) {
    forest.push_back({std::min(join.column, join.parent), std::max(join.column, join.parent)});
  }
  return forest;
}

}  // namespace boltzlab
