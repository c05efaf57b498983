// The data's side of the log-likelihood, exactly: for each row, ln of the sum over its missing
// cells and the hidden units, with its known cells held. Rows that lack the same cells share a
// plan.
#ifndef BOLTZLAB_CORE_LEARN_CLAMPED_SUMS_H_
#define BOLTZLAB_CORE_LEARN_CLAMPED_SUMS_H_

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "core/data/data_table.h"
#include "core/infer/exact/elimination.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"

namespace boltzlab {

class ClampedSums {
 public:
  // Nothing if `passes` evaluations are not Affordable.
  static std::optional<ClampedSums> Plan(const BoltzmannMachine& machine, const Observations& data,
                                         double passes);

  // The mean over the rows. `moments` gets its gradient by the parameters.
  double Evaluate(const Context& context, std::span<const double> parameters,
                  std::span<double> moments) const;

 private:
  // Edges from a known cell that is 1 to unknown units, whose fields they raise. The parameters
  // follow each other from the first on, and so do the units.
  struct Input {
    uint32_t parameter = 0;
    uint32_t unit = 0;  // Among the pattern's.
    uint32_t count = 1;
  };
  struct Row {
    double share = 0;  // Of the data.
    std::vector<Input> inputs;
  };
  // The rows that lack the same cells.
  struct Pattern {
    std::vector<uint32_t>
        parameters;  // The machine's, of the unknown units and the edges among them.
    std::optional<JunctionTree> tree;  // None if there are no such edges.
    std::vector<Row> rows;
  };
  class Planner;

  static double AddRow(const Kernels& kernels, const Pattern& pattern, const Row& row,
                       std::span<const double> parameters, std::span<double> moments);

  std::vector<double> known_;  // The moments among known cells, which no parameter changes.
  std::vector<Pattern> patterns_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_CLAMPED_SUMS_H_
