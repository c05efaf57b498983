// How well the centralities of a network survive the loss of rows, as plain numbers.
// analyze/stability.h computes them, and a report draws them.
#ifndef BOLTZLAB_CORE_MODEL_STABILITY_H_
#define BOLTZLAB_CORE_MODEL_STABILITY_H_

#include <cstddef>
#include <string>
#include <vector>

#include "core/base/statistics.h"

namespace boltzlab {

// A subsample agrees with the whole if their correlation is above the first. An index is stable at
// a share of dropped rows if more than the second of the subsamples agree.
inline constexpr double kStableCorrelation = 0.7;
inline constexpr double kStableShare = 0.95;
// An index whose CS coefficient is below the first should not be read; above the second is good.
inline constexpr double kLeastCs = 0.25;
inline constexpr double kGoodCs = 0.5;

struct StabilityLevel {
  double dropped = 0;  // The share of the rows, or of the clusters.
  size_t rows = 0;     // That are left; on average, if whole clusters are dropped.
  // Of the index in each subsample with that of all rows; 0 if either is constant.
  std::vector<double> correlations;
  Interval correlation;  // Their mean, and their 2.5% and 97.5% points.
  double agreeing = 0;   // The share of them above kStableCorrelation.
};

struct IndexStability {
  std::string index;
  double cs = 0;  // The largest share of dropped rows up to which every level is stable, or 0.
  std::vector<StabilityLevel> levels;  // By rising share.
};

struct Stability {
  size_t rows = 0;
  size_t subsamples = 0;
  size_t unconverged = 0;  // Of their fits.
  std::vector<IndexStability> indices;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_MODEL_STABILITY_H_
