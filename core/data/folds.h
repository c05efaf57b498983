// Rows set aside to judge a model by.
#ifndef BOLTZLAB_CORE_DATA_FOLDS_H_
#define BOLTZLAB_CORE_DATA_FOLDS_H_

#include <cstddef>

#include "core/base/random.h"
#include "core/data/data_table.h"

namespace boltzlab {

struct ObservedFold {
  Observations training;
  Observations held_out;
};

// Holds out part `fold` of `folds`, of the clusters in an order that depends on `rng` alone.
ObservedFold HoldOut(const Observations& data, size_t fold, size_t folds, Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_DATA_FOLDS_H_
