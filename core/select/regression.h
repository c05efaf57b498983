// The logistic regression of one variable, whether its inputs are bits or real numbers.
#ifndef BOLTZLAB_CORE_SELECT_REGRESSION_H_
#define BOLTZLAB_CORE_SELECT_REGRESSION_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/data/data_table.h"
#include "core/kernels/bit_columns.h"
#include "core/kernels/kernels.h"
#include "core/kernels/logistic.h"
#include "core/kernels/real_logistic.h"
#include "core/select/evidence.h"

namespace boltzlab {

// The two functions of logistic.h, bound to data that must outlive them.
struct Regression {
  double rows = 0;    // Their effective number, if they have weights.
  uint32_t ones = 0;  // The intercept's column.
  std::function<double(LinearField field, std::span<double> gradient)> loss;
  std::function<void(LinearField field, std::span<double> hessian)> hessian;
};

Regression RegressionOf(const Kernels& kernels, const BitColumns& data, uint32_t target);
Regression RegressionOf(const Kernels& kernels, const RealColumns& data);

// The intercept at which each column of complete rows starts: its log odds, kept finite.
std::vector<double> LogOddsOfRows(const Observations& data);

// 0, ..., count - 1: every input of some RealColumns.
std::vector<uint32_t> FirstSlots(size_t count);

// WeighEvidence for the regression on `inputs`. The fit begins at `start`: the intercept, and then
// as many weights as are given.
FitEvidence WeighInputs(const Kernels& kernels, const Regression& regression,
                        std::span<const uint32_t> inputs, std::vector<double> start, double alpha);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_REGRESSION_H_
