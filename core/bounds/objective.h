// J(theta) = (1/n) sum_i s_i f(x_i): how well one member of a class follows one vector of signs.
#ifndef BOLTZLAB_CORE_BOUNDS_OBJECTIVE_H_
#define BOLTZLAB_CORE_BOUNDS_OBJECTIVE_H_

#include <span>
#include <vector>

#include "core/bounds/formulas.h"
#include "core/bounds/gradients.h"
#include "core/data/bit_matrix.h"
#include "core/kernels/kernels.h"

namespace boltzlab {

// Data with a sign on each row. Equal rows are merged, and rows whose signs cancel are dropped.
class SignedSample {
 public:
  // Each sign is +1 or -1.
  SignedSample(const BitMatrix& data, std::span<const double> signs);

  SignedSample Negated() const;

  const WeightedRows& rows() const { return rows_; }
  double mean_sign() const { return mean_sign_; }
  // sum_i s_i x_i / n.
  const std::vector<double>& signed_mean() const { return signed_mean_; }

 private:
  WeightedRows rows_;
  double mean_sign_ = 0;
  std::vector<double> signed_mean_;
};

// It keeps scratch space, so it is for one thread. `sample` must outlive it.
class SignedObjective {
 public:
  // The log-likelihood enumerates the 2^hidden states of the hidden units.
  SignedObjective(const Kernels& kernels, FunctionClass function, const SignedSample& sample,
                  size_t hidden);

  // Returns J and writes its gradient. The linear class takes its constant from c_1.
  double operator()(const RbmVector& rbm, RbmVector& gradient,
                    Precision precision = Precision::kDouble);

 private:
  Kernels kernels_;
  FunctionClass function_;
  const SignedSample& sample_;
  Padded<double> hidden_states_;
  RademacherScratch scratch_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_BOUNDS_OBJECTIVE_H_
