// The penalty of a fit whose options give none.
#ifndef BOLTZLAB_CORE_LEARN_PENALTY_H_
#define BOLTZLAB_CORE_LEARN_PENALTY_H_

#include <algorithm>
#include <cmath>

#include "core/data/data_table.h"
#include "core/model/machine.h"

namespace boltzlab {

// As FitOptions::l2. It depends on the machine's edges, and not on its parameters.
double DefaultPenalty(const BoltzmannMachine& machine, const Observations& data);

// The standard error of the share of rows in which two independent columns with these means are
// both 1, and no less than one row's share.
double PairError(double mean_a, double mean_b, double rows);
// About the same, as the product of a factor for each unit.
inline double Spread(double mean, double rows) {
  return std::sqrt(std::max(mean * (1 - mean) / std::sqrt(rows), 1 / rows));
}

// The usual threshold on so many edges to hidden units. It grows with their number for each row.
inline double DefaultThreshold(size_t edges, double rows) {
  constexpr double kForOneEdgeARow = 0.4;
  constexpr double kLargest = 1.4;
  return std::min(kLargest, kForOneEdgeARow * std::sqrt(static_cast<double>(edges) / rows));
}

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_PENALTY_H_
