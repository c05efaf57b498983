// One step of Adam on the weights between two layers, along the centred gradient (Montavon and
// Mueller, 2012): that of the weights when each unit is measured from its mean.
#ifndef BOLTZLAB_CORE_KERNELS_CENTRED_STEP_H_
#define BOLTZLAB_CORE_KERNELS_CENTRED_STEP_H_

#include <algorithm>
#include <cmath>

#include "core/kernels/kernels.h"
#include "core/kernels/layout.h"

namespace boltzlab {

// The penalty is l1 ln(1 + |w|) + l2 w^2 / 2, and is applied as a proximal step, so it cannot
// overshoot.
struct StepRule {
  static constexpr float kLeastSquare = 1e-12F;

  float rate = 0;
  float l1 = 0;
  float l2 = 0;
  // The shares of this gradient in the running means of the gradients and of their squares.
  float mean_share = 1;
  float square_share = 1;

  // Updates a parameter and those two means, and returns the change.
  float Apply(float gradient, float& mean, float& square, float& value) const {
    mean += mean_share * (gradient - mean);
    square += square_share * (gradient * gradient + kLeastSquare - square);
    const float scale = std::sqrt(square);
    const float pushed = value * scale + rate * mean;
    const float before = value;
    const float pull = rate * l1 / (1 + std::abs(value));
    value = (pushed - std::clamp(pushed, -pull, pull)) / (scale + rate * l2);
    return value - before;
  }
};

// A number for each unit of a layer, each as one row.
struct CentredLayer {
  explicit CentredLayer(size_t units)
      : mean(1, units),
        gradient(1, units),
        bias_shift(1, units),
        rate_scale(1, units),
        spread(1, units) {}

  Padded<float> mean;
  Padded<float> gradient;    // Of the biases.
  Padded<float> bias_shift;  // Receives what keeps each unit's mean field as it was.
  Padded<float> rate_scale;  // That of the columns is not read.
  Padded<float> spread;
};

// The matrices of one step, which all have the shape of the weights.
struct CentredWeights {
  Padded<float>& values;
  const Padded<float>* mask;  // 1 for an edge and 0 elsewhere. No mask is all ones.
  const Padded<float>& gradient;
  Padded<float>& means;
  Padded<float>& squares;
};

// The gradient is the plain one. A weight's l1 is the rule's times the spreads of its two units.
void CentredStep(const Kernels& kernels, const StepRule& rule, CentredLayer& rows,
                 CentredLayer& columns, const CentredWeights& weights);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_CENTRED_STEP_H_
