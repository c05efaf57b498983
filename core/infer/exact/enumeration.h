// Exact inference, by enumerating states. Hidden units are summed out in closed form when there are
// no edges among them, so only the visible units count towards kMaxEnumeratedVariables; otherwise
// all units do.
#ifndef BOLTZLAB_CORE_INFER_EXACT_ENUMERATION_H_
#define BOLTZLAB_CORE_INFER_EXACT_ENUMERATION_H_

#include <cstdint>
#include <span>
#include <vector>

#include "core/geometry/coordinates.h"
#include "core/kernels/kernels.h"
#include "core/model/machine.h"

namespace boltzlab {

// The set of units that each of machine.parameters() multiplies.
std::vector<uint32_t> ParameterSets(const BoltzmannMachine& machine);

// The machine as theta coordinates over all of its units.
StateTable ThetaOf(const BoltzmannMachine& machine);

// ln p of every visible state.
StateTable LogProbabilities(const Kernels& kernels, const BoltzmannMachine& machine);

// visible(x) p(h | x), over the states of all units.
StateTable JointWith(const Kernels& kernels, const BoltzmannMachine& machine,
                     const StateTable& visible);

// The mean of what each parameter multiplies, under visible(x) p(h | x). The gradient of the
// log-likelihood is this under the data less this under the model.
std::vector<double> ExpectedStatistics(const Kernels& kernels, const BoltzmannMachine& machine,
                                       const StateTable& visible);

StateTable Exponentials(StateTable logs);
StateTable Logarithms(StateTable values);

// sum_x q(x) ln p(x), where a state with q = 0 adds nothing.
double ExpectedLog(std::span<const double> q, std::span<const double> log_p);

double Entropy(const StateTable& q);

// KL(q || p) in nats.
double KlDivergence(const StateTable& q, std::span<const double> log_p);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_EXACT_ENUMERATION_H_
