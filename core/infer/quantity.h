// A figure with its standard error.
#ifndef BOLTZLAB_CORE_INFER_QUANTITY_H_
#define BOLTZLAB_CORE_INFER_QUANTITY_H_

#include <cmath>

#include "core/base/math.h"

namespace boltzlab {

struct Quantity {
  double value = 0;
  double error = 0;  // 0 if it is exact.
};

// The probability with these log odds. Its error is that towards a half, which is the larger.
inline Quantity ChanceOf(Quantity log_odds) {
  const double low = -std::abs(log_odds.value);
  return {Sigmoid(log_odds.value),
          log_odds.error > 0 ? Sigmoid(low + log_odds.error) - Sigmoid(low) : 0};
}

// In nats a row.
struct Information {
  Quantity entropy;
  Quantity independent_entropy;  // Of independent variables with the same means.
  Quantity multi_information;    // The second less the first.
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_QUANTITY_H_
