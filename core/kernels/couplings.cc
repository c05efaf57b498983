#include "core/kernels/couplings.h"

#include "core/base/check.h"

namespace boltzlab {

Couplings::Couplings(std::span<const double> weights, size_t units) : weights_(units, units) {
  Require(weights.size() == units * units, "Couplings: {} weights for {} units", weights.size(),
          units);
  for (size_t i = 0; i < units; ++i) std::copy_n(&weights[i * units], units, weights_[i]);
}

}  // namespace boltzlab
