// Node-wise regressions on rows that lack cells, which count only what was observed.
//
// The regressions of beliefs.h need a model, and it is always the sparse one selected so far: none
// at first, and then a few rounds of selecting and refitting. With few cells missing, the lasso on
// a table in which they are drawn gives a model that is good enough for a single round. Selection
// is that of complete data, at the price for all rows, with two more rules. A pair is an input only
// if both of its variables vary in the rows that have both. And a weight that the lasso picks must
// pay a part of its price alone, by Wald's test: next to nothing where few cells are missing, and
// all of it once half of the rows lack one of its ends, or a quarter lack a neighbour of both. The
// lasso takes in a stand-in for a missing neighbour merely to shrink less, and this removes it.
#ifndef BOLTZLAB_CORE_SELECT_INCOMPLETE_H_
#define BOLTZLAB_CORE_SELECT_INCOMPLETE_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/data/data_table.h"
#include "core/data/pairs.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"
#include "core/select/ebic_path.h"
#include "core/select/evidence.h"
#include "core/select/l1_ebic.h"

namespace boltzlab {

class IncompleteRegressions {
 public:
  // `data` must outlive this. The model starts without edges.
  IncompleteRegressions(const Context& context, const Observations& data);

  const BoltzmannMachine& model() const { return model_; }

  // The lasso's choice for every column. The model is left as it was for the last round.
  std::vector<NodeFit> Select(const L1EbicOptions& options);

  // Gives the model these edges, and the parameters at which the regressions on them return the
  // model. Returns whether a few steps came close to those. The edges must be sorted, and the two
  // ends of each must be known in some row.
  bool Fit(std::span<const Edge> edges);

  // For each column, the evidence for its inputs in a regression on them.
  std::vector<FitEvidence> Weigh(std::span<const std::vector<uint32_t>> inputs, double alpha) const;

 private:
  // Of the weight of one input of one target.
  struct Doubt {
    // The share of the rows that lack an end, or twice that for a neighbour of both.
    double missing = 0;
    double inflation = 1;  // Its variance, over that which the regression states.
  };

  struct Estimate {
    BoltzmannMachine machine;
    std::vector<double> errors;  // Of its parameters.
  };

  void StartFromImputations(L1EbicOptions options);
  Estimate Regress(std::span<const Edge> edges) const;
  Doubt DoubtOf(uint32_t target, uint32_t input) const;
  NodeFit Choose(const DesignMatrix& design, uint32_t target, std::span<const uint32_t> inputs,
                 double price, double patience) const;
  FitEvidence Weigh(const DesignMatrix& design, uint32_t target, std::span<const uint32_t> inputs,
                    std::span<const uint32_t> slots, double alpha) const;

  Context context_;
  const Observations& data_;
  PairTables tables_;
  BoltzmannMachine model_;
  std::vector<std::vector<uint32_t>> neighbours_;  // In the model.
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_INCOMPLETE_H_
