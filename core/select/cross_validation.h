// CIF-CV and Rand-CV: put the edges in an order, and let held-out likelihood say how many to keep.
// CIF ranks the edges anew on each fold's training rows, so held-out rows never shape a model that
// they judge. Rand uses one random order throughout.
//
// CrossValidate does it all. Its parts are public so that a task graph can run folds apart.
#ifndef BOLTZLAB_CORE_SELECT_CROSS_VALIDATION_H_
#define BOLTZLAB_CORE_SELECT_CROSS_VALIDATION_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/kernels/kernels.h"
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

struct CvOptions {
  EdgeOrder order = EdgeOrder::kConfidence;
  size_t folds = 5;
  size_t candidates = 10;
};

struct CvSummary {
  std::vector<Edge> edges;  // The choice, ranked on all rows.
  std::vector<size_t> sizes;
  std::vector<std::vector<double>> scores_by_fold;
};

// Fits a model with the edges to fold.training, and returns its total score on fold.held_out.
// It is called from several threads at once.
using HeldOutScore = std::function<double(const Fold& fold, std::span<const Edge> edges)>;

CvSummary CrossValidate(const Kernels& kernels, const BitMatrix& data, const CvOptions& options,
                        Rng rng, const HeldOutScore& score);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_CROSS_VALIDATION_H_
