// What a bootstrap says of a network, as plain numbers. analyze/uncertainty.h computes them, and a
// report draws them. Every interval is one of 95%, and its `value` is that of the fit to all rows.
#ifndef BOLTZLAB_CORE_MODEL_UNCERTAINTY_H_
#define BOLTZLAB_CORE_MODEL_UNCERTAINTY_H_

#include <cstddef>
#include <string>
#include <vector>

#include "core/base/statistics.h"
#include "core/data/edge.h"

namespace boltzlab {

struct PairInterval {
  Edge pair;
  Interval weight;  // Its value is 0 if the fit lacks the edge.
  double kept = 0;  // The share of resamples whose model had the edge.
};

struct CentralityIntervals {
  std::string index;
  std::vector<Interval> values;  // Of each variable.
};

struct Uncertainty {
  size_t resamples = 0;
  // Whether the weights are the lasso's own. The intervals are then of that shrunken estimate, and
  // not of the true weight.
  bool shrunken = false;
  std::vector<PairInterval> pairs;  // Sorted by pair.
  std::vector<CentralityIntervals> centralities;
};

// Between two edges' weights, or two variables' values of an index.
struct DifferenceTest {
  size_t first = 0;  // Indices of the fit's edges, or of its variables; first < second.
  size_t second = 0;
  Interval difference;  // The first less the second.

  bool significant() const { return difference.low > 0 || difference.high < 0; }
};

struct DifferenceTests {
  std::string of;  // "weight" for edges, or else the name of an index.
  std::vector<DifferenceTest> tests;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_MODEL_UNCERTAINTY_H_
