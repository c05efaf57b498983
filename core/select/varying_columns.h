// The columns that can have edges.
#ifndef BOLTZLAB_CORE_SELECT_VARYING_COLUMNS_H_
#define BOLTZLAB_CORE_SELECT_VARYING_COLUMNS_H_

#include <cstdint>
#include <span>
#include <vector>

namespace boltzlab {

// Those whose mean is neither 0 nor 1.
inline std::vector<uint32_t> VaryingColumns(std::span<const double> means) {
  std::vector<uint32_t> varying;
  for (uint32_t i = 0; i < means.size(); ++i) {
    if (means[i] > 0 && means[i] < 1) varying.push_back(i);
  }
  return varying;
}

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_VARYING_COLUMNS_H_
