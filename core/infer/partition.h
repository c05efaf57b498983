// ln Z of any machine. Each connected part is summed exactly if that is Affordable, and is annealed
// otherwise.
#ifndef BOLTZLAB_CORE_INFER_PARTITION_H_
#define BOLTZLAB_CORE_INFER_PARTITION_H_

#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/infer/method.h"
#include "core/infer/network.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"

namespace boltzlab {

LogZEstimate FindLogZ(const Context& context, const BoltzmannMachine& machine,
                      const InferOptions& options, Rng rng);

struct DrawnRows {
  BitMatrix rows;        // Of all visible units. They start as zeros.
  double effective = 0;  // The independent rows that they are worth. It starts as their number.
  std::vector<double> weights;  // Of the rows. It stays empty while they are equal.
};

// ln of the sum, over the states of `units`, of exp(their fields and the edges among them). It
// fills those units' columns of any `draws`.
LogZEstimate SumOut(const Context& context, const Network& network, const Units& units,
                    std::span<const double> fields, const InferOptions& options, Rng rng,
                    DrawnRows* draws = nullptr);

// Refuses a precision that is not positive, and known rows of another width.
void RequireUsable(const InferOptions& options, const BoltzmannMachine& machine);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_PARTITION_H_
