// What the tests of the kernels share.
#ifndef BOLTZLAB_CORE_KERNELS_TESTING_H_
#define BOLTZLAB_CORE_KERNELS_TESTING_H_

#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

#include "core/base/random.h"
#include "core/kernels/kernels.h"
#include "core/kernels/layout.h"

namespace boltzlab {

// Calls check(kernels) for every vector target, and for the reference kernels.
template <class Check>
void OnEveryTarget(Check check) {
  std::vector<Kernels> all = Kernels::AllVector();
  all.push_back(Kernels::Reference());
  for (const Kernels& kernels : all) {
    SCOPED_TRACE(kernels.name());
    check(kernels);
  }
}

// Calls compare(a target's result, the reference kernel's) for every vector target. Targets of one
// family must also give equal results, with their loops parallel or serial.
template <class Compute, class Compare>
void CompareWithReference(Compute compute, Compare compare) {
  const auto reference = compute(Kernels::Reference());
  std::map<std::string, decltype(compute(Kernels::Best()))> of_family;
  of_family.emplace(Kernels::Best().family(), compute(Kernels::Best().Serial()));
  for (const Kernels& kernels : Kernels::AllVector()) {
    SCOPED_TRACE(kernels.name());
    const auto result = compute(kernels);
    compare(result, reference);
    EXPECT_TRUE(result == of_family.emplace(kernels.family(), result).first->second)
        << "the bits differ within the family " << kernels.family();
  }
}

// Rows of bits that own their words.
struct TestBits {
  TestBits(size_t row_count, size_t column_count, double density = 0, Rng rng = Rng(0))
      : rows(row_count), columns(column_count), words(rows * DivideUp(columns, 64)) {
    for (size_t cell = 0; density > 0 && cell < rows * columns; ++cell) {
      if (rng.Uniform() < density) mutable_view().Set(cell / columns, cell % columns, true);
    }
  }

  BitRows view() const { return {words.data(), rows, columns}; }
  MutableBitRows mutable_view() { return {words.data(), rows, columns}; }
  bool operator==(const TestBits&) const = default;

  size_t rows;
  size_t columns;
  std::vector<uint64_t> words;
};

inline size_t CountDifferingRows(const TestBits& a, const TestBits& b) {
  size_t count = 0;
  for (size_t r = 0; r < a.rows; ++r)
    count += !std::ranges::equal(a.view().row(r), b.view().row(r));
  return count;
}

template <class T>
std::vector<T> RandomNormals(size_t count, double sd, Rng rng) {
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(sd * rng.Normal());
  return values;
}

inline Padded<float> RandomMatrix(size_t rows, size_t columns, double sd, Rng rng) {
  Padded<float> matrix(rows, columns);
  for (size_t r = 0; r < rows; ++r) {
    std::ranges::copy(RandomNormals<float>(columns, sd, rng.Fork(r)), matrix[r]);
  }
  return matrix;
}

inline std::vector<float> Entries(const Padded<float>& matrix) {
  std::vector<float> entries;
  for (size_t r = 0; r < matrix.rows(); ++r) {
    entries.insert(entries.end(), matrix[r], matrix[r] + matrix.columns());
  }
  return entries;
}

inline void ExpectClose(const std::vector<float>& values, const std::vector<float>& reference) {
  ASSERT_EQ(values.size(), reference.size());
  for (size_t i = 0; i < reference.size(); ++i)
    ASSERT_NEAR(values[i], reference[i], 1e-4) << "entry " << i;
}

// Units x units, symmetric, with a zero diagonal and no weights among the last `hidden` units.
inline std::vector<double> RandomWeights(size_t units, size_t hidden, double sd, Rng rng) {
  std::vector<double> weights(units * units);
  for (size_t a = 0; a < units; ++a) {
    for (size_t b = 0; b < std::min(a, units - hidden); ++b) {
      weights[a * units + b] = weights[b * units + a] = sd * rng.Normal();
    }
  }
  return weights;
}

// About two weights a unit, so that some units have none.
inline std::vector<double> SparseWeights(size_t units, Rng rng) {
  std::vector<double> weights(units * units);
  for (size_t edge = 0; edge < units; ++edge) {
    const size_t a = rng.Below(units);
    const size_t b = rng.Below(units);
    if (a != b) weights[a * units + b] = weights[b * units + a] = 2 * rng.Normal();
  }
  return weights;
}

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_TESTING_H_
