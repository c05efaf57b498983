// The objectives that the Rademacher estimator climbs, with their gradients. U is the k x m weight
// matrix of an RBM with columns w_j, and each row x of the data has a weight s, its summed signs
// over n:
//
//   free energy    sum_x s sum_j softplus(x'w_j + c_j)
//   ln Z           ln sum_h exp(c'h + sum_u softplus(b_u + (Uh)_u))
//   mean-field CD  sum_x s sum_j [softplus(x'w_j) - softplus(y'w_j)],  y = sigmoid(U sigmoid(U'x))
//
// Matrices hold one variable a row and one data row a column, so that vectors run along the data.
#ifndef BOLTZLAB_CORE_BOUNDS_GRADIENTS_H_
#define BOLTZLAB_CORE_BOUNDS_GRADIENTS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/kernels/kernels.h"
#include "core/kernels/layout.h"

namespace boltzlab {

// The parameters of an RBM, or a gradient with respect to them, as one vector: b, then c, then
// w_1, ..., w_m.
struct RbmVector {
  RbmVector(size_t visible, size_t hidden) : k(visible), m(hidden), values(k + m + k * m) {}

  std::span<double> b() { return {values.data(), k}; }
  std::span<double> c() { return {values.data() + k, m}; }
  std::span<double> w(size_t j) { return {values.data() + k + m + j * k, k}; }
  std::span<const double> b() const { return {values.data(), k}; }
  std::span<const double> c() const { return {values.data() + k, m}; }
  std::span<const double> w(size_t j) const { return {values.data() + k + m + j * k, k}; }

  size_t k;
  size_t m;
  std::vector<double> values;
};

inline constexpr size_t kMaxRademacherUnits = 64;  // In each layer.

struct WeightedRows {
  Padded<double> x;  // k x rows.
  Padded<double> s;  // 1 x rows.
};

// Room for intermediate values, which grows to fit. Keep one for many calls, and for one thread.
using RademacherScratch = AlignedVector<double>;

// Of the vector code. Floats are good to about 1e-6, which is enough to steer a search.
enum class Precision : uint8_t { kSingle, kDouble };

// Each adds its gradient to `gradient` and returns its value.
double FreeEnergyGradient(const Kernels& kernels, const WeightedRows& rows, const RbmVector& rbm,
                          RademacherScratch& scratch, RbmVector& gradient,
                          Precision precision = Precision::kDouble);
double MeanFieldGradient(const Kernels& kernels, const WeightedRows& rows, const RbmVector& rbm,
                         RademacherScratch& scratch, RbmVector& gradient,
                         Precision precision = Precision::kDouble);
// Of `scale` times ln Z. `states` is m x 2^m: every state of the hidden units.
double LogPartitionGradient(const Kernels& kernels, const Padded<double>& states, double scale,
                            const RbmVector& rbm, RademacherScratch& scratch, RbmVector& gradient);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_BOUNDS_GRADIENTS_H_
