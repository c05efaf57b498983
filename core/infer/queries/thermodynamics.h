// A machine at temperature T gives each state the weight exp(-energy / T), with the energy of
// chains.h. Hidden units are spins like the others: the energy, the heat capacity and the entropy
// are those of all units together. A constant c that is added to the energy takes c / T from ln Z,
// and leaves the heat capacity and the entropy as they are.
#ifndef BOLTZLAB_CORE_INFER_QUERIES_THERMODYNAMICS_H_
#define BOLTZLAB_CORE_INFER_QUERIES_THERMODYNAMICS_H_

#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/infer/method.h"
#include "core/infer/quantity.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"

namespace boltzlab {

// The machine with its parameters divided by `temperature`. Throws InputError unless that is a
// positive number, and leaves them of a size that the kernels can add up.
BoltzmannMachine AtTemperature(BoltzmannMachine machine, double temperature);

// Of the whole machine, and not for each unit.
struct Thermodynamics {
  double temperature = 1;
  LogZEstimate log_z;  // Its method and its verdict are those of all four figures.
  Quantity energy;
  Quantity heat_capacity;  // The variance of the energy, over the square of the temperature.
  Quantity entropy;        // In nats.
};

// One for each of the `temperatures`, in their order. They are exact if the options allow it: the
// last three figures are then numerical derivatives of ln Z, good to about six digits, or else with
// their rounding as an error. Otherwise one population is cooled through them all. No cooling
// crosses a first-order transition, so a temperature whose checks fail gets an annealing of its
// own, from the modes that it has.
std::vector<Thermodynamics> FindThermodynamics(const Context& context,
                                               const BoltzmannMachine& machine,
                                               std::span<const double> temperatures,
                                               const InferOptions& options, Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_QUERIES_THERMODYNAMICS_H_
