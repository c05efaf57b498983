// The lasso for one logistic regression of a binary column on others. It minimises
//
//   the mean of -ln P(target | inputs)  +  lambda sum_i scale_i |weight_i|,
//
// with a free intercept, by proximal Newton steps (Lee, Sun and Saunders, 2014). It is built to
// follow a path of falling lambda: each fit starts from the last one, with its Hessian, which
// secant updates keep current. A step is one pass over the rows, and most passes read only a
// working set of the inputs.
#ifndef BOLTZLAB_CORE_SELECT_LASSO_H_
#define BOLTZLAB_CORE_SELECT_LASSO_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/geometry/matrix.h"
#include "core/kernels/bit_columns.h"
#include "core/kernels/kernels.h"
#include "core/select/regression.h"

namespace boltzlab {

class LogisticLasso {
 public:
  // `means` are those of all columns. The target and the inputs must vary. Each scale is the
  // input's standard deviation, as if the inputs were standardised. Starts with no weights.
  LogisticLasso(const Kernels& kernels, const BitColumns& data, std::span<const double> means,
                uint32_t target, std::span<const uint32_t> inputs);
  // The same for real inputs, which must not be multiples of the column of ones.
  LogisticLasso(const Kernels& kernels, const RealColumns& data, std::span<const uint32_t> inputs);

  double rows() const { return regression_.rows; }
  std::span<const uint32_t> inputs() const { return std::span(inputs_).subspan(1); }

  // The least lambda at which every weight is zero.
  double largest_lambda() const { return largest_lambda_; }
  double null_loss() const { return null_loss_; }  // There.

  // Returns whether it converged.
  bool Fit(double lambda);
  // Takes a single step of Fit. Along a path of close lambdas, that keeps near the minimum.
  void Approach(double lambda);

  double loss() const { return now_.loss; }  // Without the penalty.
  double intercept() const { return now_.weights[0]; }
  std::span<const double> weights() const { return std::span(now_.weights).subspan(1); }

 private:
  // Entry 0 of each vector is for the intercept.
  struct Point {
    std::vector<double> weights;
    std::vector<double> gradient;
    double loss = 0;
    size_t age = 0;  // In steps, of the gradient outside the working set.
  };

  struct Step {
    std::vector<double> moves;  // Of the working set.
    double gain = 0;            // By the quadratic model.
  };

  void Start(double intercept);
  void Evaluate(Point& point) const;
  void EvaluateWorkingSet(Point& point) const;
  double Objective(const Point& point, double lambda) const;
  bool MissesAnInput(double lambda) const;
  void ChooseWorkingSet(double lambda);
  std::vector<double> WorkingWeights(const Point& point) const;
  void ComputeHessian();
  Step Plan(double lambda, double share) const;
  void Advance(const Step& step, double lambda, bool every_input);
  void UpdateHessian(const Point& next);

  Regression regression_;
  std::vector<uint32_t> inputs_;
  std::vector<double> scales_;
  double largest_lambda_ = 0;
  double null_loss_ = 0;
  Point now_;
  // The entries that may move, from the intercept on, and the Hessian among them.
  std::vector<size_t> working_;
  std::vector<uint32_t> working_inputs_;
  SquareMatrix hessian_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_LASSO_H_
