// How well a fitted model accounts for its data, as plain numbers. analyze/assess.h computes them,
// and a report draws them.
#ifndef BOLTZLAB_CORE_MODEL_ASSESSMENT_H_
#define BOLTZLAB_CORE_MODEL_ASSESSMENT_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "core/base/statistics.h"
#include "core/model/centralities.h"
#include "core/model/uncertainty.h"

namespace boltzlab {

// The share of rows in which something holds. Rows count by their weights.
struct Shares {
  double data = 0;  // NaN if no row has the cells.
  double model = 0;
};

struct HeldOutMean {
  double mean = 0;     // Of ln p(row), in nats.
  double rows_se = 0;  // Its standard error over the rows.
  double error = 0;    // The standard error that annealing adds.
  bool exact = true;
  bool converged = true;
};

struct HeldOut {
  HeldOutMean model;
  HeldOutMean independent;  // Of a model without edges, as a yardstick.
  size_t rows = 0;
  size_t folds = 0;
};

struct Assessment {
  std::optional<HeldOut> held_out;  // None if the rows are too few.
  std::vector<size_t> known_cells;  // Of each variable.
  // The model's side of the shares is that of rows drawn from it.
  size_t samples = 0;
  bool exact = true;
  bool converged = true;
  std::vector<Shares> means;
  std::vector<Shares> pairs;     // Both are 1; of at most a few thousand pairs, evenly spread.
  std::vector<Shares> row_sums;  // By the number of ones in a row.
  std::vector<Interval> row_sum_intervals;  // Of the data's shares, at 95%.
};

// All that is reported of a fit beside its model. What was not asked for, or does not apply, is
// empty.
struct FitAppraisal {
  Communities communities;
  Centralities centralities;
  Uncertainty uncertainty;
  std::vector<DifferenceTests> differences;
  std::optional<Assessment> assessment;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_MODEL_ASSESSMENT_H_
