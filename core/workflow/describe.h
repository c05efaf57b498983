// A model as a maximum-entropy account of its data (Schneidman et al., 2006): how much order it
// holds, what share that is of the data's, and whether it predicts what it was not fitted to.
// And the model as a physical system: at other temperatures, and in its lowest states.
#ifndef BOLTZLAB_CORE_WORKFLOW_DESCRIBE_H_
#define BOLTZLAB_CORE_WORKFLOW_DESCRIBE_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "core/base/diagnostic.h"
#include "core/data/data_table.h"
#include "core/infer/quantity.h"
#include "core/infer/queries/lowest_states.h"
#include "core/infer/queries/shape.h"
#include "core/infer/queries/thermodynamics.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"
#include "core/workflow/inference_options.h"

namespace boltzlab {

struct TripletPair {
  Triplet variables{};
  Quantity model;
  Quantity data;
};

struct DataDescription {
  size_t rows = 0;
  size_t complete_rows = 0;        // All but the triplets come from these alone.
  std::vector<Quantity> row_sums;  // Empty if there are none.
  // Nothing, with a diagnostic that says why, where the rows are too few to tell.
  std::optional<Information> information;
  std::optional<Quantity> share;  // The model's multi-information over the data's.
  // All of them up to 32 variables, and beyond that 5,000 at random; but none that no row has
  // whole.
  std::vector<TripletPair> triplets;
};

struct PairCorrelation {
  Edge variables;
  Quantity covariance;
  double correlation = 0;  // Pearson's. It is NaN if a variable is all but constant.
};

struct Description {
  Information information;         // Of the variables, with any hidden units summed out.
  std::vector<Quantity> row_sums;  // The probability of 0, 1, ... ones in a row.
  bool exact = true;               // Whether every figure of the model is.
  bool converged = true;
  LogZEstimate log_z;
  std::vector<Quantity> means;
  std::vector<double> independent_row_sums;  // Of independent variables with those means.
  // Every pair of up to 200 variables, and beyond that those with an edge.
  std::vector<PairCorrelation> pairs;
  std::vector<Thermodynamics> temperatures;
  std::optional<DataDescription> data;
  Diagnostics diagnostics;
};

// `rows` may be null. Its columns are the model's variables. If there are none, and the
// `temperatures` need annealing, the other figures come from a second, rougher one. They are NaN
// or empty if that fails.
Description DescribeModel(const Context& context, const BoltzmannMachine& machine,
                          const Observations* rows, const InferenceOptions& options,
                          std::span<const double> temperatures = {});

struct Minima {
  LowestStates lowest;
  Basins basins;
  Diagnostics diagnostics;
};

// Without `rows`, `count` is that of the lowest states, and 1 by default. With them there is one
// lowest state, and `count` limits the local minima to the lowest.
Minima Minimize(const Context& context, const BoltzmannMachine& machine, const Observations* rows,
                std::optional<uint64_t> count, const InferenceOptions& options);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_DESCRIBE_H_
