#include "core/learn/penalty.h"

#include <algorithm>
#include <cmath>

#include "core/base/math.h"
#include "core/data/row_weights.h"
#include "core/learn/learner.h"
#include "core/learn/one_hot.h"

namespace boltzlab {
namespace {

// The default prior narrows as the units get more neighbours.
double UsualPenalty(const BoltzmannMachine& machine, double rows) {
  // The prior variance of a unit's field, were all of its neighbours on.
  constexpr double kFieldVariance = 32;
  const double degree =
      2 * static_cast<double>(machine.edges().size()) / static_cast<double>(machine.units());
  return std::max(1 / Square(kWeightPriorSd), degree / kFieldVariance) / rows;
}

}  // namespace

// Each pair of a one-hot group pulls on its own, and the hundreds in a large one would together
// undo it. So they share about one weight's prior, unless many other edges need theirs.
double DefaultPenalty(const BoltzmannMachine& machine, const Observations& data) {
  constexpr double kGroupPrecision = 0.5;
  constexpr size_t kSparseEdges = 4;  // For each unit.
  const double rows = EffectiveRows(data);
  const double penalty = UsualPenalty(machine, rows);
  size_t others = machine.edges().size();
  size_t most_within = 0;
  for (const std::vector<uint32_t>& group : OneHotGroups(data)) {
    const size_t within = EdgesWithin(group, machine.edges()).size();
    others -= within;
    most_within = std::max(most_within, within);
  }
  if (most_within == 0 || others > kSparseEdges * machine.units()) return penalty;
  return std::min(penalty, kGroupPrecision / (static_cast<double>(most_within) * rows));
}

double PairError(double mean_a, double mean_b, double rows) {
  return std::sqrt(1 + rows * mean_a * (1 - mean_a) * mean_b * (1 - mean_b)) / rows;
}

}  // namespace boltzlab
