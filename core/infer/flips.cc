#include "core/infer/flips.h"

#include <algorithm>
#include <cmath>

namespace boltzlab {

Flips::Flips(const CompiledModel& model, const Units& part, std::span<const uint8_t> asked,
             bool dense) {
  std::vector<uint32_t> numbers(asked.size());  // A unit's place in cells_ plus 1, or 0 for none.
  for (uint32_t place = 0; place < part.size(); ++place) {
    for (const auto [unit, weight] : model.links(part[place])) {
      if (asked[unit] == 0) continue;
      if (numbers[unit] == 0) {
        cells_.push_back({unit});
        cells_.back().links.reserve(std::min(part.size(), model.links(unit).size()));
        numbers[unit] = cells_.size();
      }
      cells_[numbers[unit] - 1].links.push_back({place, weight});
      cells_[numbers[unit] - 1].strength += std::abs(weight);
    }
  }
  factors_.assign(dense ? part.size() * cells_.size() : 0, 1);
  up_ = down_ = factors_;
  for (size_t k = 0; dense && k < cells_.size(); ++k) {
    if (cells_[k].strength > kStrongest) continue;
    for (const auto [place, weight] : cells_[k].links) {
      const size_t entry = place * cells_.size() + k;
      up_[entry] = std::exp(weight);
      down_[entry] = 1 / up_[entry];
    }
  }
}

void Flips::Orient(std::span<const uint64_t> ones, std::span<const double> fields) {
  const size_t width = cells_.size();
  std::vector<double> is_on(width);
  for (size_t k = 0; Cell & cell : cells_) {
    is_on[k] = static_cast<double>(ones[cell.unit / 64] >> (cell.unit % 64) & 1);
    cell.sign = 1 - 2 * is_on[k++];
    cell.log_odds = cell.sign * fields[cell.unit];
  }
  for (size_t first = 0; first < factors_.size(); first += width) {
#pragma omp simd
    for (size_t k = 0; k < width; ++k) {
      factors_[first + k] = is_on[k] * down_[first + k] + (1 - is_on[k]) * up_[first + k];
    }
  }
}

std::vector<double> Flips::Flipped(std::span<const double> biases, size_t k, double times) const {
  std::vector<double> changed(biases.begin(), biases.end());
  for (const auto [place, weight] : cells_[k].links) {
    changed[place] += times * cells_[k].sign * weight;
  }
  return changed;
}

}  // namespace boltzlab
