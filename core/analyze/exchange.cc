#include "core/analyze/exchange.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/base/math.h"
#include "core/base/statistics.h"
#include "core/learn/completion.h"
#include "core/workflow/fit.h"

namespace boltzlab {
namespace {

constexpr double kImbalanceLevel = 0.01;

// Whether some group's sum of a number of each row is further from its share than permutations
// would put it, at `level` for all groups. Sums that are off by less than 5 are too few to judge.
bool GroupsDifferIn(const GroupRows& groups, double level,
                    const std::function<double(size_t row)>& number) {
  std::vector<double> all;
  std::vector<double> sums;
  for (const std::vector<size_t>& rows : groups) {
    sums.push_back(0);
    for (const size_t r : rows) sums.back() += all.emplace_back(number(r));
  }
  const Moments moments = MomentsOf(all);
  for (size_t g = 0; g < groups.size(); ++g) {
    const auto size = static_cast<double>(groups[g].size());
    const double excess = std::abs(sums[g] - size * moments.mean);
    const double variance =
        size * (1 - size / static_cast<double>(all.size())) * Square(moments.sd);
    if (excess >= 5 &&
        ChiSquareTail(Square(excess) / variance) * static_cast<double>(groups.size()) < level)
      return true;
  }
  return false;
}

// Whether the share of ones differs, in all columns together or in any one.
bool OnesDiffer(const BitMatrix& bits, const GroupRows& groups) {
  const double level = kImbalanceLevel / 2;
  if (GroupsDifferIn(groups, level, [&](size_t r) { return bits.RowSum(r); })) return true;
  for (size_t c = 0; c < bits.columns(); ++c) {
    if (GroupsDifferIn(groups, level / static_cast<double>(bits.columns()),
                       [&](size_t r) { return bits.Get(r, c); }))
      return true;
  }
  return false;
}

// Draws the missing cells from a model with one set of weights, and biases for each group. Those
// are the edges to added columns, which mark all groups but the first.
void FillGaps(const Context& context, const GroupRows& groups, Rng rng, Observations& data) {
  std::vector<size_t> used;
  for (const std::vector<size_t>& rows : groups) used.insert(used.end(), rows.begin(), rows.end());
  const size_t n = data.columns();
  const BitMatrix blank(used.size(), n + groups.size() - 1);
  Observations marked{blank, blank};
  for (size_t g = 0, k = 0; g < groups.size(); ++g) {
    for (const size_t r : groups[g]) {
      std::ranges::copy(data.values.view().row(r), marked.values.mutable_view().row(k).begin());
      std::ranges::copy(data.missing.view().row(r), marked.missing.mutable_view().row(k).begin());
      if (g > 0) marked.values.Set(k, n + g - 1, true);
      ++k;
    }
  }
  const Learned model =
      FitMachine(context, marked, {.select = "full", .learner = "pl"}, rng.Fork("fit"));
  Completion completion(marked);
  completion.Redraw(context, model.machine, rng.Fork("cells"));
  for (size_t k = 0; k < used.size(); ++k) {
    ForEachOne(data.missing.view().row(used[k]),
               [&](size_t c) { data.values.Set(used[k], c, completion.rows().Get(k, c)); });
  }
  data.missing = {};
}

// A fit sees only the ratios of its rows' weights, and so must a permutation.
void ScaleWeightsWithinGroups(const GroupRows& groups, std::vector<double>& weights) {
  for (const std::vector<size_t>& rows : groups) {
    double mean = 0;
    for (const size_t r : rows) mean += weights[r] / static_cast<double>(rows.size());
    constexpr double kLeastWeight = 1e-12;  // So that its logarithm is finite.
    for (const size_t r : rows) weights[r] = std::max(weights[r] / mean, kLeastWeight);
  }
}

Observations MovableRows(const Context& context, Observations data, const GroupRows& groups,
                         Rng rng) {
  if (data.weighted()) ScaleWeightsWithinGroups(groups, data.weights);
  if (!data.complete()) FillGaps(context, groups, rng, data);
  return data;
}

}  // namespace

Exchange::Exchange(const Context& context, const Observations& data, const Groups& groups,
                   bool own_biases, Rng rng, Diagnostics& diagnostics)
    : missing_(data.missing),
      gaps_fixed_(!data.complete() && OnesDiffer(data.missing, groups.rows)),
      movable_(MovableRows(context, data, groups.rows, rng.Fork("gaps"))),
      swaps_(context, movable_, groups, own_biases, rng.Fork("swaps")),
      observed_(swaps_.Observed()) {
  if (gaps_fixed_) {
    diagnostics.push_back(Note("gaps-differ",
                               "the groups lack cells at different rates, so each keeps its own "
                               "gaps in the permutations"));
  }
  swaps_.WarnIfFew(data.clustered(), rng.Fork("moved"), diagnostics);
}

std::vector<Observations> Exchange::Draw(Rng rng) const {
  std::vector<Observations> tables;
  for (std::vector<size_t>& rows : swaps_.Draw(rng)) {
    const std::vector<size_t>& own = observed_[tables.size()];
    Observations& table = tables.emplace_back(movable_.Rows(rows));
    if (missing_.rows() == 0) continue;
    // Clusters differ in size, so a group may now have more rows than it had.
    for (size_t k = 0; gaps_fixed_ && k < rows.size(); ++k) rows[k] = own[k % own.size()];
    table.missing = missing_.Rows(rows);
    for (size_t k = 0; k < rows.size(); ++k)
      ForEachOne(table.missing.view().row(k), [&](size_t c) { table.values.Set(k, c, false); });
  }
  return tables;
}

}  // namespace boltzlab
