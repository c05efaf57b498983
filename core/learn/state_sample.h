// States of all of a machine's units, and the two products that learning from samples is made of.
// Below, s(x) is the vector of what each parameter multiplies in the state x.
#ifndef BOLTZLAB_CORE_LEARN_STATE_SAMPLE_H_
#define BOLTZLAB_CORE_LEARN_STATE_SAMPLE_H_

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "core/data/bit_matrix.h"
#include "core/kernels/kernels.h"
#include "core/model/machine.h"

namespace boltzlab {

class StateSample {
 public:
  // `edges` must outlive the sample.
  StateSample(BitMatrix states, std::span<const Edge> edges)
      : rows_(std::move(states)), edges_(edges) {}

  size_t size() const { return rows_.rows(); }
  void Append(const StateSample& more) { rows_.Append(more.rows_.view()); }

  // parameters' s(x), for each state, in single precision.
  std::vector<double> Exponents(const Kernels& kernels, std::span<const double> parameters) const;
  // The mean of s(x), with a weight for each state, to any scale. If there are none, they are
  // equal. Weighted means are in single precision, but for those of the reference kernels.
  std::vector<double> Means(const Kernels& kernels, std::span<const double> weights = {}) const;

 private:
  BitMatrix rows_;
  std::span<const Edge> edges_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_STATE_SAMPLE_H_
