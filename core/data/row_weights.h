// Survey weights. Only their ratios matter, and whatever counts rows counts Kish's effective number
// of them, (sum w)^2 / sum w^2. On rows without weights, everything here is the plain count or
// mean.
#ifndef BOLTZLAB_CORE_DATA_ROW_WEIGHTS_H_
#define BOLTZLAB_CORE_DATA_ROW_WEIGHTS_H_

#include <span>
#include <vector>

#include "core/data/data_table.h"

namespace boltzlab {

// The weights, scaled to sum to their effective number. None is left under 1e-12 of the largest.
std::vector<double> EffectiveWeights(std::span<const double> weights);

double EffectiveRows(const Observations& data);

// One for each row; they sum to 1.
std::vector<double> RowShares(const Observations& data);

// Of a value for each row.
double WeightedMean(const Observations& data, std::span<const double> values);
// The standard error of that mean, with the rows as a sample. It is 0 for a single row.
double WeightedMeanError(const Observations& data, std::span<const double> values);

// ColumnCounts, in effective rows.
struct ColumnWeights {
  double zeros = 0;
  double ones = 0;

  bool constant() const { return zeros == 0 || ones == 0; }
  double mean() const { return ones / (zeros + ones); }
  // With half a row added to both sides, so that it is finite.
  double log_odds() const;
};

std::vector<ColumnWeights> WeighColumns(const Observations& data);
std::vector<double> MeansOf(std::span<const ColumnWeights> columns);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_DATA_ROW_WEIGHTS_H_
