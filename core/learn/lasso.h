// The elastic net for one regression of a binary column on others. It minimises
//
//   the regression's loss  +  lambda sum_i scale_i |weight_i|  +  l2 / 2 sum_i weight_i^2,
//
// with a free intercept, by proximal Newton steps (Lee, Sun and Saunders, 2014). It is built to
// follow a path of falling lambda: each fit starts from the last one, with its Hessian, which
// secant updates keep current. A step is one pass over the rows, and most passes read only a
// working set of the inputs.
#ifndef BOLTZLAB_CORE_LEARN_LASSO_H_
#define BOLTZLAB_CORE_LEARN_LASSO_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/geometry/matrix.h"
#include "core/kernels/kernels.h"
#include "core/kernels/logistic.h"

namespace boltzlab {

struct LassoOptions {
  // Whether an input's scale is its standard deviation, as if it were standardised, or 1.
  bool standardise = true;
  double l2 = 0;
  // A fit has converged when a step promises less than this share of the null loss.
  double tolerance = 1e-8;
  // Cooccurrences of the columns of bits, or none. With them, a large Hessian is first guessed.
  std::span<const uint32_t> cooccurrences;
};

class Lasso {
 public:
  // It starts with no weights. Inputs that are standardised must vary.
  Lasso(const Kernels& kernels, const Regression& regression, std::span<const uint32_t> inputs,
        const LassoOptions& options = {});

  double rows() const { return regression_.data->effective_rows(); }
  std::span<const uint32_t> inputs() const { return std::span(inputs_).subspan(1); }

  // The least lambda at which every weight is zero.
  double largest_lambda() const { return largest_lambda_; }
  double null_loss() const { return null_loss_; }  // The loss with every weight at zero.

  // Returns whether it converged.
  bool Fit(double lambda);
  // Takes a single step of Fit, which keeps near the minimum along a path of close lambdas, or more
  // if the curvature turns out to be far from the expected one, as it does between rare columns.
  void Approach(double lambda);

  double loss() const { return now_.loss; }  // Without the term in lambda.
  double intercept() const { return now_.weights[0]; }
  std::span<const double> weights() const { return std::span(now_.weights).subspan(1); }

 private:
  static constexpr double kRounding = 1e-6;  // Of the kernel's sums, as a share of them.
  static constexpr double kLongestMove = 4;
  static constexpr size_t kMostSteps = 200;
  static constexpr size_t kMostRecounts = 8;
  // A fresh Hessian costs many passes over the rows, so it waits until a fit has taken this many.
  static constexpr size_t kStepsPerHessian = 4;
  static constexpr size_t kFewestWorking = 16;
  static constexpr size_t kFewestGuessed = 24;
  // A step is planned until a sweep adds under this share to its gain.
  static constexpr double kFineShare = 1e-4;
  static constexpr double kRoughShare = 1e-2;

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
    bool recounts = false;      // Whether a weight becomes zero, or ceases to be.
  };

  void FitIntercept();
  void Evaluate(Point& point, bool every_input = true) const;
  double Objective(const Point& point, double lambda) const;
  bool MissesAnInput(double lambda) const;
  void ChooseWorkingSet(double lambda);
  std::vector<double> WorkingWeights(const Point& point) const;
  void ComputeHessian();
  void GuessHessian();
  Step Plan(double lambda, double share) const;
  // These two return the curvature that was seen, over that which the Hessian expected.
  double Advance(const Step& step, double lambda, bool every_input);
  double UpdateHessian(const Point& from, const Point& to);

  Kernels kernels_;
  Regression regression_;
  LassoOptions options_;
  std::vector<uint32_t> inputs_;
  std::vector<double> scales_;
  double largest_lambda_ = 0;
  double null_loss_ = 0;
  Point now_;
  Point anchor_;  // The last point before it that has the gradient of every input.
  // The entries that may move, from the intercept on, and the Hessian among them.
  std::vector<size_t> working_;
  std::vector<uint32_t> working_inputs_;
  SquareMatrix hessian_;
  bool guessed_ = false;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_LEARN_LASSO_H_
