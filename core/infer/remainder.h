// The units that evidence leaves unknown. They are a machine of their own, whose biases are their
// fields, so it does not matter how rare the evidence is: nothing is rejected, and the modes that
// are searched for are those that the evidence leaves.
#ifndef BOLTZLAB_CORE_INFER_REMAINDER_H_
#define BOLTZLAB_CORE_INFER_REMAINDER_H_

#include <cstddef>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/infer/method.h"
#include "core/infer/network.h"
#include "core/infer/quantity.h"
#include "core/infer/sampling.h"
#include "core/kernels/context.h"

namespace boltzlab {

// A query about a row gets this share of the budget for exact work, however many rows there are:
// annealing it would take about as long.
inline constexpr double kRowPasses = 8;

// Samples from runs that share nothing, not even their search for modes. Their spread shows an
// error that the draws of one run would all have in common.
struct Batches {
  std::vector<BitMatrix> rows;  // Equally many in each.
  LogZEstimate log_z;           // It has converged if each run has, and they agree on it.
  double effective = 0;         // The independent rows that they are all worth.

  // From a mean in each batch, and the variance of a single row.
  Quantity Mean(std::span<const double> means, double variance) const;
  // The same for a probability. Its error is never 0, even if no row had the event.
  Quantity Share(std::span<const double> shares) const;
};

class Remainder {
 public:
  // `network` must outlive it, as must any known rows. `fields` has an entry for each of its units.
  // Throws InputError if a part needs annealing, and has parameters too large for that.
  Remainder(const Network& network, const Units& units, std::vector<double> fields,
            const InferOptions& options);

  // As SumOut.
  LogZEstimate LogSum(const Context& context, Rng rng) const;
  // Rows of all visible units, with zeros outside the remainder.
  Samples Draw(const Context& context, size_t count, Rng rng) const;
  // At least `count` of those.
  Batches DrawApart(const Context& context, size_t count, Rng rng) const;

 private:
  std::vector<double> Pin(const Units& units);
  void RequireSummable(std::span<const double> sizes);

  const Network* network_;
  std::vector<double> fields_;  // With the weights to the units that are certainly on.
  InferOptions options_;
  Units free_;
  Units on_;
  double log_factor_ = 0;  // The exponent of `on_`.
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_REMAINDER_H_
