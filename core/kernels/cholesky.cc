#include "core/kernels/cholesky.h"

#include "core/base/check.h"
#include "core/kernels/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/cholesky.cc"
#include <hwy/foreach_target.h>

#include "core/kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

// Rows that are eliminated together. With two vectors of each, eight sums hide the latency of a
// multiply-add. Every entry takes its updates in row order, so the width changes no bits.
constexpr size_t kPanel = 4;

// Subtracts from a tile of the panel what all of the rows above the panel contribute.
template <size_t kVectors>
HWY_INLINE void UpdateTile(size_t panel, size_t column, size_t stride, const double* scaled,
                           double* system) {
  double* tile = system + panel * stride + column;
  F64 sums[kPanel][kVectors];
  for (size_t r = 0; r < kPanel; ++r) {
    for (size_t v = 0; v < kVectors; ++v)
      sums[r][v] = hn::Load(kF64, tile + r * stride + v * kLanes64);
  }
  for (size_t above = 0; above < panel * stride; above += stride) {
    for (size_t r = 0; r < kPanel; ++r) {
      const F64 factor = hn::Set(kF64, scaled[above + panel + r]);
      for (size_t v = 0; v < kVectors; ++v) {
        const F64 entries = hn::Load(kF64, system + above + column + v * kLanes64);
        sums[r][v] = hn::NegMulAdd(factor, entries, sums[r][v]);
      }
    }
  }
  for (size_t r = 0; r < kPanel; ++r) {
    for (size_t v = 0; v < kVectors; ++v)
      hn::Store(sums[r][v], kF64, tile + r * stride + v * kLanes64);
  }
}

// Whole vectors reach a little below the diagonal. Those entries are written and never used.
bool Eliminate(size_t size, Padded<double>& system_rows, Padded<double>& scaled_rows) {
  const size_t stride = system_rows.stride();
  double* system = system_rows[0];
  double* scaled = scaled_rows[0];
  for (size_t panel = 0; panel < size; panel += kPanel) {
    const size_t first = panel / kLanes64 * kLanes64;
    size_t column = first;
    for (; column + 2 * kLanes64 <= stride; column += 2 * kLanes64) {
      UpdateTile<2>(panel, column, stride, scaled, system);
    }
    if (column < stride) UpdateTile<1>(panel, column, stride, scaled, system);

    HWY_UNROLL(4)
    for (size_t r = 0; r < kPanel; ++r) {
      if (panel + r == size) break;
      double* row = system + (panel + r) * stride;
      if (!(row[panel + r] > 0)) return false;
      const double inverse = 1 / row[panel + r];
      F64 factors[kPanel];
      for (size_t below = r + 1; below < kPanel; ++below) {
        factors[below] = hn::Set(kF64, row[panel + below] * inverse);
      }
      for (size_t j = first; j < stride; j += kLanes64) {
        const F64 entries = hn::Load(kF64, row + j);
        hn::Store(hn::Mul(entries, hn::Set(kF64, inverse)), kF64,
                  scaled + (panel + r) * stride + j);
        for (size_t below = r + 1; below < kPanel; ++below) {
          double* target = system + (panel + below) * stride + j;
          hn::Store(hn::NegMulAdd(factors[below], entries, hn::Load(kF64, target)), kF64, target);
        }
      }
    }
  }
  return true;
}

}  // namespace
}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boltzlab {
namespace {

HWY_EXPORT(Eliminate);

bool PlainEliminate(size_t size, Padded<double>& system, Padded<double>& scaled) {
  for (size_t k = 0; k < size; ++k) {
    if (!(system[k][k] > 0)) return false;
    for (size_t j = k; j <= size; ++j) scaled[k][j] = system[k][j] / system[k][k];
    for (size_t i = k + 1; i < size; ++i) {
      for (size_t j = i; j <= size; ++j) system[i][j] -= scaled[k][i] * system[k][j];
    }
  }
  return true;
}

}  // namespace

// A whole number of panels.
CholeskySolver::CholeskySolver(size_t size)
    : size_(size), system_(RoundUp(size, 4), size + 1), scaled_(size, size + 1) {}

bool CholeskySolver::Solve(const Kernels& kernels, std::span<double> v) {
  Require(v.size() == size_, "CholeskySolver: a vector of {} for a matrix of {}", v.size(), size_);
  for (size_t i = 0; i < size_; ++i) system_[i][size_] = v[i];
  CountWork(kernels, Kernel::kCholesky, kWorkOfDouble * size_ * size_ * size_ / 6);
  if (!BOLTZLAB_DISPATCH(kernels, kCholesky, Eliminate, size_, system_, scaled_)) return false;
  for (size_t i = 0; i < size_; ++i) v[i] = scaled_[i][size_];
  // By columns, so that the subtractions do not wait for each other.
  for (size_t j = size_; j-- > 1;) {
    const double x = v[j];
    for (size_t i = 0; i < j; ++i) v[i] -= scaled_[i][j] * x;
  }
  return true;
}

}  // namespace boltzlab
#endif  // HWY_ONCE
