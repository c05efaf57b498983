// States of all of a machine's units, laid out for the two products that learning from samples is
// made of. Below, s(x) is the vector of what each parameter multiplies in the state x.
#ifndef BOLTZLAB_CORE_LEARN_STATE_SAMPLE_H_
#define BOLTZLAB_CORE_LEARN_STATE_SAMPLE_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/data/bit_matrix.h"
#include "core/kernels/kernels.h"
#include "core/model/machine.h"

namespace boltzlab {

class StateSample {
 public:
  // `edges` must outlive the sample.
  StateSample(const BitMatrix& states, std::span<const Edge> edges);

  size_t size() const { return rows_.rows(); }
  // The size so far must be a multiple of 64.
  void Append(const StateSample& more);

  // parameters' s(x), for each state, in single precision.
  std::vector<double> Exponents(const Kernels& kernels, std::span<const double> parameters) const;
  // The sum of weight * s(x), with a weight for each state.
  std::vector<double> WeightedSums(const Kernels& kernels, std::span<const double> weights) const;
  // The mean of s(x).
  std::vector<double> Means(const Kernels& kernels) const;
  // The same with a weight for each state, to any scale. If there are none, they are equal.
  std::vector<double> Means(const Kernels& kernels, std::span<const double> weights) const;

 private:
  // Calls visit(k, word) for each parameter k, where bit r of the word is s_k of the tile's state
  // r.
  template <class Visit>
  void ForEachStatistic(size_t tile, Visit visit) const;
  // Sums what add(tile, sums) adds, in an order that does not depend on the threads.
  template <class Add>
  std::vector<double> SumOverTiles(const Kernels& kernels, Add add) const;

  BitMatrix rows_;
  size_t units_;
  size_t tiles_;  // Of 64 states.
  std::span<const Edge> edges_;
  std::vector<uint64_t> words_;  // For each tile, one for each unit.
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_STATE_SAMPLE_H_
