#include "core/data/folds.h"

#include <vector>

#include "core/base/check.h"
#include "core/data/clusters.h"

namespace boltzlab {

ObservedFold HoldOut(const Observations& data, size_t fold, size_t folds, Rng rng) {
  const Clusters clusters(data);
  Require(folds >= 2 && fold < folds && folds <= clusters.size(),
          "HoldOut: fold {} of {}, on {} clusters", fold, folds, clusters.size());
  std::vector<size_t> training;
  std::vector<size_t> held_out;
  for (size_t place = 0; const size_t cluster : Permutation(clusters.size(), rng)) {
    (place++ % folds == fold ? held_out : training).push_back(cluster);
  }
  return {clusters.Take(training), clusters.Take(held_out)};
}

}  // namespace boltzlab
