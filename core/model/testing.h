// Random models, and their distributions by the plainest possible enumeration, for tests only.
#ifndef BOLTZLAB_CORE_MODEL_TESTING_H_
#define BOLTZLAB_CORE_MODEL_TESTING_H_

#include <cmath>
#include <vector>

#include "core/base/random.h"
#include "core/model/machine.h"

namespace boltzlab {

inline BoltzmannMachine Randomized(BoltzmannMachine machine, double sd, Rng rng) {
  for (double& parameter : machine.parameters()) parameter = sd * rng.Normal();
  return machine;
}

// A VBM, an RBM, a vRBM and a general machine, each with 4 visible units.
inline std::vector<BoltzmannMachine> MachinesOfEveryKind(double sd, Rng rng) {
  const std::vector<Edge> some = {{0, 1}, {0, 3}, {1, 2}};
  return {Randomized({4, 0, some}, sd, rng.Fork(0)),
          Randomized(BoltzmannMachine::Layered(4, 3, {}), sd, rng.Fork(1)),
          Randomized(BoltzmannMachine::Layered(4, 2, some), sd, rng.Fork(2)),
          Randomized({4, 3, AllEdges(7)}, sd, rng.Fork(3))};
}

struct BruteForce {
  explicit BruteForce(const BoltzmannMachine& machine) : p(size_t{1} << machine.visible()) {
    double z = 0;
    for (size_t s = 0; s < size_t{1} << machine.units(); ++s) {
      double exponent = 0;
      for (size_t a = 0; a < machine.units(); ++a) {
        if ((s >> a & 1) == 0) continue;
        exponent += machine.biases()[a];
        for (size_t b = 0; b < a; ++b) exponent += (s >> b & 1) != 0 ? machine.Weight(a, b) : 0;
      }
      p[s % p.size()] += std::exp(exponent);
      z += std::exp(exponent);
    }
    for (double& value : p) value /= z;
    log_z = std::log(z);
  }

  std::vector<double> p;  // Of the visible states.
  double log_z = 0;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_MODEL_TESTING_H_
