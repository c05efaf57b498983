// What the logistic kernels do before and after their sums over the rows, for any kind of columns.
#ifndef BOLTZLAB_CORE_KERNELS_LOGISTIC_SUMS_H_
#define BOLTZLAB_CORE_KERNELS_LOGISTIC_SUMS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/base/check.h"
#include "core/kernels/dispatch.h"
#include "core/kernels/logistic.h"

namespace boltzlab {

template <class Columns>
void RequireField(const Columns& data, LinearField field) {
  Require(data.rows() > 0, "a logistic regression needs rows, and there are none");
  Require(!field.inputs.empty() && field.inputs.size() == field.weights.size(),
          "a field has {} inputs and {} weights", field.inputs.size(), field.weights.size());
  const uint32_t last = std::ranges::max(field.inputs);
  Require(last <= data.ones(), "a field reads column {} of {}", last, data.columns());
}

// sum() adds every row's derivatives to `gradient`, and returns the total of their losses.
template <class Columns, class Sum>
double MeanLoss(const Kernels& kernels, const Columns& data, LinearField field,
                std::span<double> gradient, Sum sum) {
  RequireField(data, field);
  Require(gradient.size() == field.inputs.size(), "LogisticLoss: room for {} derivatives of {}",
          gradient.size(), field.inputs.size());
  CountWork(kernels, Kernel::kLogistic,
            data.rows() * 2 * (field.inputs.size() + kWorkOfExponential));
  std::ranges::fill(gradient, 0);
  const double loss = sum();
  const double share = 1 / static_cast<double>(data.rows());
  for (double& value : gradient) value *= share;
  return loss * share;
}

// sum(rows) adds to the entries on and above the diagonal, in so many rows of `hessian`.
template <class Columns, class Sum>
void MeanHessian(const Kernels& kernels, const Columns& data, LinearField field,
                 std::span<double> hessian, Sum sum) {
  RequireField(data, field);
  const size_t size = field.inputs.size();
  const size_t rows = hessian.size() / size;
  Require(rows * size == hessian.size() && rows <= size,
          "LogisticHessian: room for {} entries, with {} inputs", hessian.size(), size);
  CountWork(kernels, Kernel::kLogistic, data.rows() * (size + rows * size - rows * rows / 2));
  std::ranges::fill(hessian, 0);
  sum(rows);
  const double share = 1 / static_cast<double>(data.rows());
  for (size_t i = 0; i < rows; ++i) {
    for (size_t j = 0; j < i; ++j) hessian[i * size + j] = hessian[j * size + i];
    for (size_t j = i; j < size; ++j) hessian[i * size + j] *= share;
  }
}

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_LOGISTIC_SUMS_H_
