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

// A fit sees only the ratios of its rows' weights, and so must a permutation.
void ScaleWeightsWithinGroups(const GroupRows& groups, std::vector<double>& weights) {
  for (const std::vector<size_t>& rows : groups) {
    double mean = 0;
    for (const size_t r : rows) mean += weights[r] / static_cast<double>(rows.size());
    for (const size_t r : rows) weights[r] /= mean;
  }
}

void FillGaps(const Context& context, const GroupRows& groups, FitOptions options,
              Observations& data) {
  std::vector<size_t> used;
  for (const std::vector<size_t>& rows : groups) used.insert(used.end(), rows.begin(), rows.end());
  options.refit = true;  // Shrunken weights would draw cells that depend too little on the others.
  const Rng rng = Rng(options.seed).Fork("gaps");
  const Learned pooled = FitMachine(context, data.Rows(used), options, rng.Fork("fit"));
  Completion completion(data);
  completion.Redraw(context, pooled.machine, rng.Fork("cells"));
  data.values = BitMatrix(completion.rows());
  data.missing = {};
}

void RestoreGaps(const BitMatrix& missing, Observations& rows) {
  rows.missing = missing;
  for (size_t r = 0; r < missing.rows(); ++r)
    ForEachOne(missing.view().row(r), [&](size_t c) { rows.values.Set(r, c, false); });
}

}  // namespace

Exchange::Exchange(const Context& context, const DataTable& data, const Groups& groups,
                   const FitOptions& options, Diagnostics& diagnostics)
    : groups_(groups),
      movable_(data.cells),
      gaps_fixed_(!data.cells.complete() && OnesDiffer(data.cells.missing, groups.rows)) {
  for (const std::vector<size_t>& rows : groups.rows) observed_.push_back(data.cells.Rows(rows));
  if (movable_.weighted()) {
    ScaleWeightsWithinGroups(groups.rows, movable_.weights);
    const auto spread = [&](size_t r) { return Square(movable_.weights[r] - 1); };
    if (GroupsDifferIn(groups.rows, kImbalanceLevel, spread)) {
      diagnostics.push_back(Warning("weights-differ",
                                    "the row weights vary more in some groups than in others, "
                                    "which can itself make the p-values too small"));
    }
  }
  if (gaps_fixed_) {
    FillGaps(context, groups.rows, options, movable_);
    diagnostics.push_back(
        Warning("gaps-differ",
                "the groups lack cells at different rates, so each keeps its own gaps in the "
                "permutations. The p-values are approximate, and assume that whether a cell is "
                "missing does not depend on the row's values"));
  }
  if (OnesDiffer(movable_.values, groups.rows)) {
    diagnostics.push_back(Warning(
        "means-differ",
        "the groups differ in how often variables are 1. Edges among rarer values are "
        "harder to find, so that alone can give small p-values where the weights are equal"));
  }
}

std::vector<Observations> Exchange::Draw(Rng rng) const {
  std::vector<Observations> tables;
  for (size_t g = 0; const std::vector<size_t>& rows : Permuted(groups_, rng)) {
    tables.push_back(movable_.Rows(rows));
    if (gaps_fixed_) RestoreGaps(observed_[g].missing, tables.back());
    ++g;
  }
  return tables;
}

}  // namespace boltzlab
