// CIF-CV and Rand-CV: put the edges in an order, and let held-out likelihood say how many to keep.
// CIF ranks the edges anew on each fold's training rows, so held-out rows never shape a model that
// they judge. Rand uses one random order throughout.
//
// These are the parts that the selectors share with the sweep, whose task graph runs folds apart.
#ifndef BOLTZLAB_CORE_SELECT_CROSS_VALIDATION_H_
#define BOLTZLAB_CORE_SELECT_CROSS_VALIDATION_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/model/machine.h"

namespace boltzlab {

enum class EdgeOrder : uint8_t { kConfidence, kRandom };

struct Fold {
  BitMatrix training;
  BitMatrix held_out;
};

// Holds out block `fold` of `folds` consecutive blocks. The rows must be in random order.
Fold MakeFold(const BitMatrix& data, size_t fold, size_t folds);

std::vector<Edge> RandomEdgeOrder(size_t variables, Rng rng);

// Up to `count` evenly spaced numbers of edges, from none to all.
std::vector<size_t> CandidateSizes(size_t edges, size_t count);

// The candidate with the largest total over the folds; the first of equals.
size_t BestCandidate(std::span<const std::vector<double>> scores_by_fold);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_CROSS_VALIDATION_H_
