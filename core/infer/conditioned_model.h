// A model given evidence, and the one planner behind every query. The units that the evidence
// leaves unknown are a machine of their own, whose biases are their fields. So it does not matter
// how rare the evidence is: nothing is rejected, and the search for modes finds those that it
// leaves.
//
// That machine falls into connected parts. Each is summed by the cheapest exact method, if the
// options allow one. Otherwise the units that are certain or on the fringe are taken out exactly,
// and the rest is annealed.
#ifndef BOLTZLAB_CORE_INFER_CONDITIONED_MODEL_H_
#define BOLTZLAB_CORE_INFER_CONDITIONED_MODEL_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/infer/method.h"
#include "core/infer/network.h"
#include "core/infer/quantity.h"
#include "core/kernels/context.h"

namespace boltzlab {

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

class ConditionedModel {
 public:
  // The distribution of the `unknown` units. `fields` has an entry for each unit of the network,
  // as Network::Fields gives for the evidence. Any known rows must outlive the model.
  ConditionedModel(const Network& network, const Units& unknown, std::span<const double> fields,
                   const InferOptions& options);
  // With no evidence.
  ConditionedModel(const Network& network, const InferOptions& options)
      : ConditionedModel(network, network.AllUnits(), network.biases(), options) {}

  bool exact() const;
  // Throws InputError if a part needs annealing, and has parameters that single precision blurs.
  void RequireModerateParameters() const;

  // ln of the sum, over the states of the unknown units, of exp(their fields and their edges).
  LogZEstimate LogZ(const Context& context, Rng rng) const;
  // States of the network's first `columns` units, with zeros for those that are not unknown.
  Samples Sample(const Context& context, size_t count, size_t columns, Rng rng) const;
  // At least `count` of those.
  Batches SampleInBatches(const Context& context, size_t count, size_t columns, Rng rng) const;

 private:
  // A unit with no unknown neighbour.
  struct Isolated {
    uint32_t unit = 0;
    double field = 0;
  };
  struct Part {
    Units units;
    BoltzmannMachine machine;
    std::optional<ExactPlan> plan;  // Nothing if it is annealed.
  };

  void AddParts(const Network& network, const Units& units, std::span<const double> fields);
  Units SettleCertainUnits(const Network& network, const Units& units, std::vector<double>& fields);

  InferOptions options_;
  std::vector<Isolated> isolated_;
  std::vector<Part> parts_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_CONDITIONED_MODEL_H_
