#include "core/infer/queries/hamming.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

#include "core/kernels/hamming.h"

namespace boltzlab {

double HammingScoreOfKnownCells(const Kernels& kernels, const Observations& data,
                                const BitMatrix& samples) {
  std::vector<uint32_t> nearest = NearestHamming(kernels, data.values.view(), samples.view());
  kernels.ForEach(data.missing.rows(), [&](size_t r) {
    if (data.MissingIn(r) == 0) return;
    const std::span<const uint64_t> row = data.values.view().row(r);
    const std::span<const uint64_t> missing = data.missing.view().row(r);
    for (size_t s = 0; s < samples.rows(); ++s) {
      uint32_t distance = 0;
      for (size_t w = 0; w < row.size(); ++w) {
        distance += std::popcount((row[w] ^ samples.view().row(s)[w]) & ~missing[w]);
      }
      nearest[r] = std::min(nearest[r], distance);
    }
  });
  return std::accumulate(nearest.begin(), nearest.end(), 0.0) / static_cast<double>(data.rows());
}

}  // namespace boltzlab
