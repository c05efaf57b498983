// Plain Gibbs chains, which claim no convergence, and the energies of states. The energy of a state
// of all units is minus its exponent: -sum_i bias_i s_i - sum_ab weight_ab s_a s_b, with 0/1 units.
#ifndef BOLTZLAB_CORE_INFER_QUERIES_CHAINS_H_
#define BOLTZLAB_CORE_INFER_QUERIES_CHAINS_H_

#include <cstddef>
#include <vector>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"

namespace boltzlab {

// The states of all units, the visible ones first, in which `count` chains end. Chain r starts from
// row r of `start`, whose rows are used again if they are too few, or at random if it has none.
// The rows are of all units, or of the visible ones: hidden units are then first drawn given them.
BitMatrix RunChains(const Context& context, const BoltzmannMachine& machine, const BitMatrix& start,
                    size_t count, size_t sweeps, Rng rng);

// Of states of all units, in double precision.
std::vector<double> Energies(const Context& context, const BoltzmannMachine& machine,
                             const BitMatrix& rows);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_QUERIES_CHAINS_H_
