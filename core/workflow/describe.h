// A model as a maximum-entropy account of its data (Schneidman et al., 2006): how much order it
// holds, what share that is of the data's, and whether it predicts what it was not fitted to.
#ifndef BOLTZLAB_CORE_WORKFLOW_DESCRIBE_H_
#define BOLTZLAB_CORE_WORKFLOW_DESCRIBE_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "core/base/diagnostic.h"
#include "core/data/data_table.h"
#include "core/infer/quantity.h"
#include "core/infer/queries/shape.h"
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

struct Description {
  Information information;         // Of the variables, with any hidden units summed out.
  std::vector<Quantity> row_sums;  // The probability of 0, 1, ... ones in a row.
  bool exact = true;               // Whether every figure of the model is.
  bool converged = true;
  std::optional<DataDescription> data;
  Diagnostics diagnostics;
};

// `rows` may be null. Its columns are the model's variables.
Description DescribeModel(const Context& context, const BoltzmannMachine& machine,
                          const Observations* rows, const InferenceOptions& options);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_DESCRIBE_H_
