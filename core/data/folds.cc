#include "core/data/folds.h"

#include <vector>

#include "core/base/check.h"

namespace boltzlab {

ObservedFold HoldOut(const Observations& data, size_t fold, size_t folds, Rng rng) {
  Require(folds >= 2 && fold < folds && folds <= data.rows(), "HoldOut: fold {} of {}, on {} rows",
          fold, folds, data.rows());
  std::vector<size_t> training;
  std::vector<size_t> held_out;
  for (size_t place = 0; const size_t row : Permutation(data.rows(), rng)) {
    (place++ % folds == fold ? held_out : training).push_back(row);
  }
  return {data.Rows(training), data.Rows(held_out)};
}

}  // namespace boltzlab
