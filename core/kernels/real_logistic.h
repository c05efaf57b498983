// The loss of logistic.h and its derivatives, for inputs that are real numbers. Each row also has
// an offset, which is added to its field.
#ifndef BOLTZLAB_CORE_KERNELS_REAL_LOGISTIC_H_
#define BOLTZLAB_CORE_KERNELS_REAL_LOGISTIC_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/kernels/kernels.h"
#include "core/kernels/layout.h"
#include "core/kernels/logistic.h"

namespace boltzlab {

// The rows of one regression, in tiles as those of BitColumns are. All entries start at zero.
class RealColumns {
 public:
  static constexpr size_t kTileRows = 256;

  // `weights` are as in BitColumns.
  RealColumns(size_t rows, size_t columns, std::span<const double> weights = {});

  size_t rows() const { return rows_; }
  double effective_rows() const { return effective_rows_; }
  size_t columns() const { return columns_; }
  // Three more columns follow: the one that the intercept multiplies, the offsets, and the signs,
  // which are 1 where the target is 0 and -1 where it is 1.
  uint32_t ones() const { return static_cast<uint32_t>(columns_); }
  uint32_t offsets() const { return ones() + 1; }
  uint32_t signs() const { return ones() + 2; }

  float& operator()(size_t row, size_t column) {
    return values_[Offset(row / kTileRows, column) + row % kTileRows];
  }
  float operator()(size_t row, size_t column) const {
    return values(row / kTileRows, column)[row % kTileRows];
  }

  size_t tiles() const { return DivideUp(rows_, kTileRows); }
  const float* values(size_t tile, size_t column) const { return &values_[Offset(tile, column)]; }
  // The weight of each row of the tile, over the mean weight.
  const float* counts(size_t tile) const { return &counts_[tile * kTileRows]; }

 private:
  // The spare cache line keeps the entries of a row out of one set of the cache.
  size_t Offset(size_t tile, size_t column) const {
    return (tile * (columns_ + 3) + column) * (kTileRows + kCacheLine / sizeof(float));
  }

  size_t rows_;
  double effective_rows_;
  size_t columns_;
  AlignedVector<float> values_;
  AlignedVector<float> counts_;
};

double LogisticLoss(const Kernels& kernels, const RealColumns& data, LinearField field,
                    std::span<double> gradient);

void LogisticHessian(const Kernels& kernels, const RealColumns& data, LinearField field,
                     std::span<double> hessian);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_REAL_LOGISTIC_H_
