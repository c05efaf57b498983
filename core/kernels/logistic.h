// The loss of a logistic regression of one binary column on others, and its derivatives. With the
// field t = sum_i weights[i] x[inputs[i]] and y = x[target], the loss is the mean over the rows of
//
//   -ln P(y | x) = softplus(t) - y t.
//
// Rows are worked in single precision and long sums in double, so results are good to about 1e-7.
#ifndef BOLTZLAB_CORE_KERNELS_LOGISTIC_H_
#define BOLTZLAB_CORE_KERNELS_LOGISTIC_H_

#include <cstdint>
#include <span>

#include "core/kernels/bit_columns.h"
#include "core/kernels/kernels.h"

namespace boltzlab {

// An input whose weight is zero costs nothing in the field.
struct LinearField {
  std::span<const uint32_t> inputs;
  std::span<const double> weights;
};

// Returns the loss, and writes its derivative by each weight.
double LogisticLoss(const Kernels& kernels, const BitColumns& data, uint32_t target,
                    LinearField field, std::span<double> gradient);

// The second derivatives, which are the Fisher information of one row. `hessian` has one column for
// each input, and receives as many leading rows of the symmetric matrix as it has room for.
void LogisticHessian(const Kernels& kernels, const BitColumns& data, LinearField field,
                     std::span<double> hessian);

// The same two for the exponential loss exp((1/2 - y) t), whose minimum is also at the log odds. It
// is the probability flow out of a row by one flip, and the objective of interaction screening.
// Beyond an exponent of kLargestExponent it goes on as a straight line, and so stays finite.
inline constexpr float kLargestExponent = 30;
double ExponentialLoss(const Kernels& kernels, const BitColumns& data, uint32_t target,
                       LinearField field, std::span<double> gradient);
void ExponentialHessian(const Kernels& kernels, const BitColumns& data, uint32_t target,
                        LinearField field, std::span<double> hessian);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_LOGISTIC_H_
