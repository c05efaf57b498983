#include "core/infer/queries/hamming.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

#include "core/base/check.h"
#include "core/kernels/hamming.h"

namespace boltzlab {

double HammingScore(const Kernels& kernels, const BitMatrix& rows, const BitMatrix& samples,
                    const BitMatrix& missing) {
  Require(rows.rows() > 0, "HammingScore: there are no rows");
  std::vector<uint32_t> nearest = NearestHamming(kernels, rows.view(), samples.view());
  kernels.ForEach(missing.rows(), [&](size_t r) {
    if (missing.RowSum(r) == 0) return;
    const std::span<const uint64_t> row = rows.view().row(r);
    const std::span<const uint64_t> unknown = missing.view().row(r);
    for (size_t s = 0; s < samples.rows(); ++s) {
      uint32_t distance = 0;
      for (size_t w = 0; w < row.size(); ++w) {
        distance += std::popcount((row[w] ^ samples.view().row(s)[w]) & ~unknown[w]);
      }
      nearest[r] = std::min(nearest[r], distance);
    }
  });
  return std::accumulate(nearest.begin(), nearest.end(), 0.0) / static_cast<double>(rows.rows());
}

}  // namespace boltzlab
