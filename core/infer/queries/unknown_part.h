// A connected part of a row's unknown units, with a plan that serves every row that lacks the same
// cells: a table of all states, another exact method or, where both cost too much, an estimate.
#ifndef BOLTZLAB_CORE_INFER_QUERIES_UNKNOWN_PART_H_
#define BOLTZLAB_CORE_INFER_QUERIES_UNKNOWN_PART_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/infer/exact/enumeration_table.h"
#include "core/infer/method.h"
#include "core/infer/network.h"
#include "core/kernels/context.h"

namespace boltzlab {

// What the parts have found for one row, by unit.
struct RowAnswer {
  // Of an unknown unit, its probability. Of a known one, ln of what flipping it does to the row's.
  std::vector<double> values;
  std::vector<double> variances;
  bool exact = true;
  bool converged = true;
};

class UnknownPart {
 public:
  // `units` are connected, or else have no edge among them at all. `neighbours` are the known ones
  // that are asked about, and `means` is whether any of `units` is. `network` and `options` must
  // outlive it.
  UnknownPart(const Network& network, Units units, Units neighbours, bool means,
              const InferOptions& options);

  // Sets its units' entries, and adds to its neighbours'. `ones` are the row's, with those Fields.
  void Answer(const Context& context, BitRows ones, const std::vector<double>& fields, Rng rng,
              RowAnswer& answer);

 private:
  void Plan();
  void SumExactly(const Context& context, const ExactPlan& plan, BitRows ones,
                  std::span<const double> fields, RowAnswer& answer);
  void Estimate(const Context& context, BitRows ones, const std::vector<double>& fields, Rng rng,
                RowAnswer& answer) const;

  const Network* network_;
  const InferOptions* options_;
  Units units_;
  Units neighbours_;
  bool means_;
  std::optional<EnumerationTable> table_;
  std::optional<ExactPlan> plan_;
  BoltzmannMachine machine_;  // Of the units alone. The plan reads its parameters.
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_QUERIES_UNKNOWN_PART_H_
