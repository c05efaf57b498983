#include "core/learn/one_hot.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/data/row_weights.h"
#include "core/infer/weights.h"

namespace boltzlab {
namespace {

constexpr size_t kFewestLevels = 6;  // A regression finds the edges of a smaller group.

double LogChoices(size_t n, size_t k) {
  double sum = 0;
  for (size_t i = 0; i < k; ++i) {
    sum += std::log(static_cast<double>(n - i) / static_cast<double>(k - i));
  }
  return sum;
}

// Knuth's Algorithm X: some column of a group covers the row that has the fewest candidates left.
class CoverSearch {
 public:
  using Columns = std::vector<uint64_t>;  // A bit for each.

  explicit CoverSearch(const BitMatrix& rows)
      : rows_(rows), free_(rows.view().words(), ~uint64_t{0}), steps_left_(4 * rows.columns()) {}

  // Of columns that no earlier group has; empty if there is none, or the search has run too long.
  std::vector<uint32_t> Next() {
    std::vector<size_t> all(rows_.rows());
    std::iota(all.begin(), all.end(), 0);
    group_.clear();
    if (!Cover(all, free_)) return {};
    for (const uint32_t column : group_) Remove(column, free_);
    std::ranges::sort(group_);
    return group_;
  }

 private:
  static void Remove(size_t column, Columns& columns) {
    columns[column / 64] &= ~(uint64_t{1} << column % 64);
  }

  size_t CountIn(size_t r, const Columns& candidates) const {
    size_t count = 0;
    for (size_t w = 0; w < candidates.size(); ++w) {
      count += std::popcount(rows_.view().row(r)[w] & candidates[w]);
    }
    return count;
  }

  bool Cover(const std::vector<size_t>& open, const Columns& candidates) {
    constexpr size_t kMostLevels = 1000;
    if (open.empty()) return true;
    if (steps_left_ == 0 || group_.size() == kMostLevels) return false;
    --steps_left_;
    const size_t row = std::ranges::min(open, {}, [&](size_t r) { return CountIn(r, candidates); });
    Columns choices = candidates;
    for (size_t w = 0; w < choices.size(); ++w) choices[w] &= rows_.view().row(row)[w];
    bool found = false;
    ForEachOne(choices,
               [&](size_t column) { found = found || CoverWith(column, open, candidates); });
    return found;
  }

  bool CoverWith(size_t column, const std::vector<size_t>& open, Columns candidates) {
    std::vector<size_t> still_open;
    for (const size_t r : open) {
      if (!rows_.Get(r, column)) {
        still_open.push_back(r);
        continue;
      }
      for (size_t w = 0; w < candidates.size(); ++w) candidates[w] &= ~rows_.view().row(r)[w];
    }
    group_.push_back(static_cast<uint32_t>(column));
    if (Cover(still_open, candidates)) return true;
    group_.pop_back();
    return false;
  }

  const BitMatrix& rows_;
  Columns free_;
  size_t steps_left_;
  std::vector<uint32_t> group_;
};

// Given its count, each column must fall among the rows that the earlier ones left.
bool IsBeyondChance(const std::vector<uint32_t>& group, const BitMatrix& rows) {
  const std::vector<double> means = rows.ColumnMeans();
  double log_chance = LogChoices(rows.columns(), group.size());
  size_t left = rows.rows();
  for (const uint32_t column : group) {
    const size_t ones = std::lround(means[column] * static_cast<double>(rows.rows()));
    log_chance += LogChoices(left, ones) - LogChoices(rows.rows(), ones);
    left -= ones;
  }
  return log_chance < std::log(1e-5);
}

}  // namespace

std::vector<std::vector<uint32_t>> OneHotGroups(const Observations& data) {
  const BitMatrix rows = RowsWhere(data.values, [&](size_t r) { return data.MissingIn(r) == 0; });
  std::vector<std::vector<uint32_t>> groups;
  CoverSearch search(rows);
  for (std::vector<uint32_t> group = search.Next(); !group.empty(); group = search.Next()) {
    if (group.size() >= kFewestLevels && IsBeyondChance(group, rows)) groups.push_back(group);
  }
  return groups;
}

std::vector<size_t> EdgesWithin(const std::vector<uint32_t>& group,
                                const std::vector<Edge>& edges) {
  const auto has = [&](uint32_t column) { return std::ranges::binary_search(group, column); };
  std::vector<size_t> within;
  for (size_t e = 0; e < edges.size(); ++e) {
    if (has(edges[e].a) && has(edges[e].b)) within.push_back(e);
  }
  return within;
}

// The exponent loses kStrength (ones - 1)^2, but for a constant.
void SharpenOneHotGroups(const Observations& data, double l2, BoltzmannMachine& machine) {
  constexpr double kStrength = 2.3;
  for (const std::vector<uint32_t>& group : OneHotGroups(data)) {
    const std::vector<size_t> within = EdgesWithin(group, machine.edges());
    const size_t pairs = group.size() * (group.size() - 1) / 2;
    if (within.size() < pairs || l2 * (static_cast<double>(pairs) * EffectiveRows(data)) > 1)
      continue;
    for (const uint32_t column : group) machine.biases()[column] += kStrength;
    for (const size_t e : within) machine.weights()[e] -= 2 * kStrength;
  }
}

std::vector<Edge> WithOneHotEdges(const Observations& data, std::vector<Edge> edges) {
  for (const std::vector<uint32_t>& group : OneHotGroups(data)) {
    for (size_t b = 0; b < group.size(); ++b) {
      for (size_t a = 0; a < b; ++a) edges.push_back({group[a], group[b]});
    }
  }
  std::ranges::sort(edges);
  edges.erase(std::ranges::unique(edges).begin(), edges.end());
  return edges;
}

}  // namespace boltzlab
