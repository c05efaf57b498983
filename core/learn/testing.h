// What several tests of the learners share.
#ifndef BOLTZLAB_CORE_LEARN_TESTING_H_
#define BOLTZLAB_CORE_LEARN_TESTING_H_

#include <vector>

#include "core/infer/testing.h"

namespace boltzlab {

// Three hidden layers, without every third edge.
inline BoltzmannMachine SparseDeepMachine(double sd) {
  std::vector<Edge> edges;
  for (size_t e = 0; const Edge edge : std::vector(BoltzmannMachine::Deep(4, {3, 2, 2}).edges())) {
    if (++e % 3 != 0) edges.push_back(edge);
  }
  return Randomized(BoltzmannMachine::Deep(4, {3, 2, 2}, edges), sd, Rng(1));
}

inline std::vector<double> GradientByDifferences(BoltzmannMachine machine,
                                                 const Observations& data) {
  constexpr double kStep = 1e-6;
  const double here = PlainLogLikelihood(machine, data);
  std::vector<double> gradient;
  for (double& parameter : machine.parameters()) {
    parameter += kStep;
    gradient.push_back((PlainLogLikelihood(machine, data) - here) / kStep);
    parameter -= kStep;
  }
  return gradient;
}

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_TESTING_H_
