// Binary data, one bit a cell: a row is an observation and a column is a variable.
#ifndef BOLTZLAB_CORE_DATA_BIT_MATRIX_H_
#define BOLTZLAB_CORE_DATA_BIT_MATRIX_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/kernels/layout.h"

namespace boltzlab {

class BitMatrix {
 public:
  BitMatrix() = default;
  // All zeros.
  BitMatrix(size_t rows, size_t columns)
      : rows_(rows), columns_(columns), words_(rows * DivideUp(columns, 64)) {}

  // Row r is states[r], in which variable i is bit i.
  static BitMatrix FromStates(std::span<const uint32_t> states, size_t columns);
  // Independent cells; those of column c are 1 with probability means[c].
  static BitMatrix Random(size_t rows, std::span<const double> means, Rng& rng);
  static BitMatrix Random(size_t rows, size_t columns, double mean, Rng& rng);

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  bool Get(size_t row, size_t column) const { return view().Get(row, column); }
  void Set(size_t row, size_t column, bool on) { mutable_view().Set(row, column, on); }

  BitRows view() const { return {words_.data(), rows_, columns_}; }
  MutableBitRows mutable_view() { return {words_.data(), rows_, columns_}; }

  void Append(BitRows more);
  // The given rows, in the given order; a row may be given more than once.
  BitMatrix Rows(std::span<const size_t> indices) const;
  // Rows first, ..., end - 1.
  BitMatrix Rows(size_t first, size_t end) const;
  BitMatrix FirstColumns(size_t count) const;
  // Removes all other columns, in place. `indices` must rise.
  void KeepColumns(std::span<const size_t> indices);

  // The inverse of FromStates, for at most 32 columns.
  std::vector<uint32_t> States() const;
  std::vector<double> ColumnMeans() const;
  size_t RowSum(size_t row) const;

  bool operator==(const BitMatrix&) const = default;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(rows_, columns_, words_);
  }

 private:
  size_t rows_ = 0;
  size_t columns_ = 0;
  std::vector<uint64_t> words_;
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_DATA_BIT_MATRIX_H_
