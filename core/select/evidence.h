// How strongly the data speaks against each weight of a log-linear model being zero, with the other
// parameters held in the model. The fit is under the prior kWeightPriorSd, so it exists under
// separation and with more weights than rows.
#ifndef BOLTZLAB_CORE_SELECT_EVIDENCE_H_
#define BOLTZLAB_CORE_SELECT_EVIDENCE_H_

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "core/geometry/matrix.h"
#include "core/kernels/kernels.h"
#include "core/kernels/logistic.h"
#include "core/learn/quasi_newton.h"

namespace boltzlab {

// Its functions may be called from several threads at once.
struct LogLinearModel {
  double rows = 0;            // Their effective number, if they have weights.
  size_t biases = 0;          // The first parameters; the rest are weights.
  std::vector<double> start;  // Of the fit.
  Objective loss;             // The mean of -ln likelihood.
  std::function<SquareMatrix(std::span<const double> point)> fisher;  // Of one row.
};

// Both scores have the sign of the weight, and tend to a standard normal when it is truly zero.
struct WeightEvidence {
  double weight = 0;
  double error = 0;  // Its standard error, from the inverse Fisher matrix.
  double wald = 0;   // The weight over that.
  // The lesser of that and the root of twice the log likelihood ratio. Wald's score alone takes one
  // meeting of two rare columns for proof: expect 0.01 meetings and see one, and it is 4.6.
  double score = 0;
};

struct FitEvidence {
  std::vector<WeightEvidence> biases;  // Without scores.
  std::vector<WeightEvidence> weights;
  bool converged = true;
};

// A likelihood ratio takes a fit without the weight, so it is found only where Wald's score has a
// p-value under `alpha`.
FitEvidence WeighEvidence(const Kernels& kernels, const LogLinearModel& model, double alpha);

// The same for a regression on `inputs`. The fit begins at `start`: the intercept, and then as many
// weights as are given.
FitEvidence WeighInputs(const Kernels& kernels, const Regression& regression,
                        std::span<const uint32_t> inputs, std::vector<double> start, double alpha);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_EVIDENCE_H_
