#include "core/data/bit_matrix.h"

#include <algorithm>
#include <bit>

#include "core/base/check.h"

namespace boltzlab {

BitMatrix BitMatrix::FromStates(std::span<const uint32_t> states, size_t columns) {
  Require(columns >= 1 && columns <= 32, "FromStates: {} columns; a state has 1 to 32", columns);
  BitMatrix matrix(states.size(), columns);
  for (size_t r = 0; r < states.size(); ++r) {
    matrix.words_[r] = states[r];
    Require(matrix.words_[r] >> columns == 0, "FromStates: state {} has more than {} bits",
            states[r], columns);
  }
  return matrix;
}

BitMatrix BitMatrix::Random(size_t rows, std::span<const double> means, Rng& rng) {
  BitMatrix matrix(rows, means.size());
  for (size_t r = 0; r < rows; ++r) {
    for (size_t c = 0; c < means.size(); ++c) matrix.Set(r, c, rng.Uniform() < means[c]);
  }
  return matrix;
}

BitMatrix BitMatrix::Random(size_t rows, size_t columns, double mean, Rng& rng) {
  return Random(rows, std::vector<double>(columns, mean), rng);
}

void BitMatrix::Append(BitRows more) {
  Require(more.columns == columns_, "Append: rows of {} columns to a matrix of {}", more.columns,
          columns_);
  words_.insert(words_.end(), more.data, more.data + more.rows * more.words());
  rows_ += more.rows;
}

BitMatrix BitMatrix::Rows(std::span<const size_t> indices) const {
  BitMatrix picked(indices.size(), columns_);
  for (size_t r = 0; r < indices.size(); ++r) {
    Require(indices[r] < rows_, "Rows: row {} of {}", indices[r], rows_);
    std::ranges::copy(view().row(indices[r]), picked.mutable_view().row(r).begin());
  }
  return picked;
}

BitMatrix BitMatrix::Rows(size_t first, size_t end) const {
  Require(first <= end && end <= rows_, "Rows: rows {} to {} of {}", first, end, rows_);
  BitMatrix picked(0, columns_);
  picked.Append(view().Slice(first, end - first));
  return picked;
}

BitMatrix BitMatrix::FirstColumns(size_t count) const {
  Require(count <= columns_, "FirstColumns: {} columns of {}", count, columns_);
  BitMatrix picked(rows_, count);
  for (size_t r = 0; r < rows_; ++r) {
    const std::span<uint64_t> row = picked.mutable_view().row(r);
    std::copy_n(view().row(r).begin(), row.size(), row.begin());
    if (count % 64 != 0) row.back() &= (uint64_t{1} << (count % 64)) - 1;
  }
  return picked;
}

void BitMatrix::KeepColumns(std::span<const size_t> indices) {
  Require(std::ranges::adjacent_find(indices, std::greater_equal()) == indices.end() &&
              (indices.empty() || indices.back() < columns_),
          "KeepColumns: the indices must rise, and stay below {}", columns_);
  if (indices.size() == columns_) return;
  std::vector<uint64_t> kept(DivideUp(indices.size(), 64));
  for (size_t r = 0; r < rows_; ++r) {
    std::ranges::fill(kept, 0);
    for (size_t c = 0; c < indices.size(); ++c) {
      kept[c / 64] |= static_cast<uint64_t>(Get(r, indices[c])) << (c % 64);
    }
    std::ranges::copy(kept, words_.data() + r * kept.size());
  }
  columns_ = indices.size();
  words_.resize(rows_ * kept.size());
}

std::vector<uint32_t> BitMatrix::States() const {
  Require(columns_ >= 1 && columns_ <= 32, "States: {} columns; a state has 1 to 32", columns_);
  return {words_.begin(), words_.end()};
}

std::vector<double> BitMatrix::ColumnMeans() const {
  Require(rows_ > 0, "ColumnMeans: there are no rows");
  std::vector<double> means(columns_);
  for (size_t r = 0; r < rows_; ++r) ForEachOne(view().row(r), [&](size_t c) { ++means[c]; });
  for (double& mean : means) mean /= static_cast<double>(rows_);
  return means;
}

size_t BitMatrix::RowSum(size_t row) const {
  size_t sum = 0;
  for (const uint64_t word : view().row(row)) sum += std::popcount(word);
  return sum;
}

}  // namespace boltzlab
