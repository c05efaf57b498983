#include "experiments/studies/robustness/fraction.h"

#include <algorithm>
#include <utility>

namespace boltzlab::robustness {

std::vector<std::vector<size_t>> BalancedFraction(const std::vector<size_t>& levels, size_t count) {
  struct Candidate {
    std::vector<size_t> point;
    std::pair<size_t, size_t> repeats;  // Of single levels, and of pairs.
  };
  std::vector<Candidate> grid(1);
  for (const size_t size : levels) {
    std::vector<Candidate> longer;
    for (const Candidate& start : grid) {
      for (size_t level = 0; level < size; ++level)
        longer.emplace_back(start).point.push_back(level);
    }
    grid = std::move(longer);
  }
  std::vector<std::vector<size_t>> fraction;
  while (fraction.size() < count && !grid.empty()) {
    const auto best = std::ranges::min_element(grid, {}, &Candidate::repeats);
    fraction.push_back(best->point);
    grid.erase(best);
    for (auto& [point, repeats] : grid) {
      size_t shared = 0;
      for (size_t f = 0; f < levels.size(); ++f) shared += point[f] == fraction.back()[f] ? 1 : 0;
      repeats.first += shared;
      repeats.second += shared * (shared - 1) / 2;
    }
  }
  return fraction;
}

}  // namespace boltzlab::robustness
