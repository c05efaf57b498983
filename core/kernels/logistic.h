// The loss of a regression of one binary column on others, and its derivatives. The loss is a mean
// over the rows, of a function of y = x[target] and the field t = sum_i weights[i] x[inputs[i]].
// Rows are worked in single precision and long sums in double, so results are good to about 1e-7.
#ifndef BOLTZLAB_CORE_KERNELS_LOGISTIC_H_
#define BOLTZLAB_CORE_KERNELS_LOGISTIC_H_

#include <cstdint>
#include <span>

#include "core/kernels/design_matrix.h"
#include "core/kernels/kernels.h"

namespace boltzlab {

// An input whose weight is zero costs nothing in the field.
struct LinearField {
  std::span<const uint32_t> inputs;
  std::span<const double> weights;
};

enum class LossKind : uint8_t {
  kLogistic,  // -ln P(y | x) = softplus(t) - y t.
  // exp((1/2 - y) t), whose minimum is also at the log odds. It is the probability flow out of a
  // row by one flip, and the objective of interaction screening. Beyond an exponent of
  // kLargestExponent it goes on as a straight line, and so stays finite.
  kExponential,
};
inline constexpr float kLargestExponent = 30;

struct Regression {
  // Returns the loss, and writes its derivative by each weight.
  double Loss(const Kernels& kernels, LinearField field, std::span<double> gradient) const;
  // The second derivatives, which for the logistic loss are the Fisher information of one row.
  // `hessian` has one column for each input, and receives as many leading rows of the symmetric
  // matrix as it has room for.
  void Hessian(const Kernels& kernels, LinearField field, std::span<double> hessian) const;

  const DesignMatrix* data = nullptr;
  uint32_t target = 0;
  LossKind kind = LossKind::kLogistic;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_LOGISTIC_H_
