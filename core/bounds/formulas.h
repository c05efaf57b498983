// Bounds on the Rademacher complexity R(F) = E_s sup_f (1/n) sum_i s_i f(x_i) of an RBM: those that
// Zhang prints, and the corrected ones that docs/rademacher.md proves.
#ifndef BOLTZLAB_CORE_BOUNDS_FORMULAS_H_
#define BOLTZLAB_CORE_BOUNDS_FORMULAS_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "core/model/machine.h"

namespace boltzlab {

// With sp the softplus, and y = sigmoid(U sigmoid(U'x)):
enum class FunctionClass : uint8_t {
  kLinear,         // x'b + c
  kFreeEnergy,     // x'b + sum_j sp(x'w_j + c_j)
  kLogLikelihood,  // the same, less ln Z
  kMeanFieldCd,    // sum_j sp(x'w_j) - sp(y'w_j), which has no biases
};

// "linear", "fe", "ll" or "cd".
std::string_view NameOf(FunctionClass function);

// RBMs with k visible and m hidden units, |b|_1 <= B, each |w_j|_1 <= W and each |c_j| <= C.
struct RbmFamily {
  size_t k = 1;
  size_t m = 1;
  double B = 0;
  double W = 0;
  double C = 0;

  auto operator<=>(const RbmFamily&) const = default;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(k, m, B, W, C);
  }
};

// The smallest that holds the machine. Of a deep one, m and W are those of its first hidden layer.
RbmFamily FamilyOf(const BoltzmannMachine& machine);

// What a deep family adds: edges among its hidden units, whose weights have an l1 norm of at most V
// at each unit.
struct HiddenEdges {
  size_t units = 0;  // Of all hidden layers.
  size_t edges = 0;
  double V = 0;
};

HiddenEdges HiddenEdgesOf(const BoltzmannMachine& machine);

// All that the corrected bounds need to know of the data.
struct SampleQuantities {
  double e = 0;  // E |sum s_i| / n
  double M = 0;  // E |sum s_i (2 x_i - 1)|_inf / n
  double L = 0;  // E |sum s_i x_i|_inf / n
};

// The exact e.
double MeanAbsoluteSign(size_t n);
// Upper bounds that hold for every sample of n rows.
SampleQuantities DataFreeQuantities(size_t k, size_t n);
// The exact means over samples whose cells are independent, and 1 with probability p.
SampleQuantities BernoulliQuantities(size_t k, size_t n, double p);

// As printed: Lemma 1 for the linear class, Theorem 1 for the free energy and the log-likelihood,
// and for CD Corollary 1, which alone uses the VC dimension `vc`.
double PrintedBound(FunctionClass function, const RbmFamily& family, size_t n, double vc);

// Exact for the linear class, and bounds (i), (ii) and (iii) for the others.
double ProvedBound(FunctionClass function, const RbmFamily& family, const SampleQuantities& sample);

// The lower side of bound (ii): the log-likelihood has at least this complexity if C has no limit.
// `largest_sum` is the M of SampleQuantities.
double LeastComplexity(const RbmFamily& family, double largest_sum);

// Bound (iv), on the log-likelihood of machines of any depth, for any n rows and any hidden biases.
double DeepBound(const RbmFamily& family, const HiddenEdges& hidden, size_t n);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_BOUNDS_FORMULAS_H_
