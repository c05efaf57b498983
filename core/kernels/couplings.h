// The symmetric weights among a set of binary units, in the form that the Gibbs and energy kernels
// read. Prepare it once and use it for many calls.
#ifndef BOLTZLAB_CORE_KERNELS_COUPLINGS_H_
#define BOLTZLAB_CORE_KERNELS_COUPLINGS_H_

#include <cstddef>
#include <span>

#include "core/kernels/layout.h"

namespace boltzlab {

class Couplings {
 public:
  // `weights` is units x units, symmetric, with a zero diagonal.
  Couplings(std::span<const double> weights, size_t units);

  size_t units() const { return weights_.rows(); }
  const Padded<float>& weights() const { return weights_; }

 private:
  Padded<float> weights_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_COUPLINGS_H_
