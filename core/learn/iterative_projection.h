// Iterative projection (Zhao et al., section IV-C; Amari, Kurata and Nagaoka, 1992) for any machine
// whose units can all be enumerated. It alternates two exact projections:
//
//   q_{i+1}(x, h) = data(x) p_i(h | x)                       onto the data's manifold
//   p_{i+1}       = the machine with the moments of q_{i+1}  onto the machines
#ifndef BOLTZLAB_CORE_LEARN_ITERATIVE_PROJECTION_H_
#define BOLTZLAB_CORE_LEARN_ITERATIVE_PROJECTION_H_

#include <cstddef>
#include <vector>

#include "core/base/fit_summary.h"
#include "core/geometry/coordinates.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"

namespace boltzlab {

struct ProjectionOptions {
  size_t max_iterations = 500;
  // Stops when an iteration lowers the divergence by fewer nats than this.
  double tolerance = 1e-9;
  double l2 = 0;  // As in ExactOptions. With a penalty the divergences alone need not fall.
};

struct ProjectionSummary : FitSummary {
  // KL(q_1 || p_0), KL(q_1 || p_1), KL(q_2 || p_1), ...: the chain of Proposition 4.3.
  std::vector<double> divergences;
};

ProjectionSummary FitByProjection(const Context& context, const StateTable& data,
                                  const ProjectionOptions& options, BoltzmannMachine& machine);

// ln p of every joint state of the visible and hidden units.
StateTable JointLogProbabilities(const Kernels& kernels, const BoltzmannMachine& machine);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_ITERATIVE_PROJECTION_H_
