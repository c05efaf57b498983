// X'X for a binary matrix X: in how many rows each two columns are both 1.
#ifndef BOLTZLAB_CORE_KERNELS_COOCCURRENCE_H_
#define BOLTZLAB_CORE_KERNELS_COOCCURRENCE_H_

#include <cstdint>
#include <span>
#include <vector>

#include "core/kernels/kernels.h"
#include "core/kernels/layout.h"

namespace boltzlab {

// Columns x columns and symmetric; the diagonal counts each column's ones. Beyond the result it
// needs memory for only a few thousand rows at a time.
std::vector<uint32_t> Cooccurrences(const Kernels& kernels, BitRows rows);

// Of one pair, each as a row of the transpose.
size_t CommonOnes(std::span<const uint64_t> a, std::span<const uint64_t> b);

// Writes the transpose of `rows`: column c becomes the words from out[c * stride] on.
void TransposeBits(BitRows rows, uint64_t* out, size_t stride);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_KERNELS_COOCCURRENCE_H_
