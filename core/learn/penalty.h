// The penalty of a fit whose options give none.
#ifndef BOLTZLAB_CORE_LEARN_PENALTY_H_
#define BOLTZLAB_CORE_LEARN_PENALTY_H_

#include "core/data/data_table.h"
#include "core/model/machine.h"

namespace boltzlab {

// As FitOptions::l2. It depends on the machine's edges, and not on its parameters.
double DefaultPenalty(const BoltzmannMachine& machine, const Observations& data);

// The standard error of the share of rows in which two independent columns with these means are
// both 1, and no less than one row's share.
double PairError(double mean_a, double mean_b, double rows);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_PENALTY_H_
