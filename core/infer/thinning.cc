#include "core/infer/thinning.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "core/base/statistics.h"
#include "core/infer/weights.h"

namespace boltzlab {
namespace {

constexpr size_t kSeparatingSweeps = 16;  // Copies of one chain drift apart.

// The largest correlation between `before` and `after`, of a column or of the row sums, less what
// chance could give.
double Persistence(const BitMatrix& before, const BitMatrix& after) {
  const auto rows = static_cast<double>(before.rows());
  BitMatrix both = before;
  std::vector<double> first;
  std::vector<double> second;
  for (size_t r = 0; r < before.rows(); ++r) {
    const std::span<uint64_t> row = both.mutable_view().row(r);
    for (size_t w = 0; w < row.size(); ++w) row[w] &= after.view().row(r)[w];
    first.push_back(static_cast<double>(before.RowSum(r)));
    second.push_back(static_cast<double>(after.RowSum(r)));
  }
  const Moments x = MomentsOf(first);
  const Moments y = MomentsOf(second);
  double covariance = 0;
  for (size_t r = 0; r < first.size(); ++r)
    covariance += (first[r] - x.mean) * (second[r] - y.mean) / rows;
  double largest = x.sd * y.sd > 0 ? covariance / (x.sd * y.sd) - 2 / std::sqrt(rows) : 0;

  const std::vector<double> p = before.ColumnMeans();
  const std::vector<double> q = after.ColumnMeans();
  const std::vector<double> pq = both.ColumnMeans();
  for (size_t c = 0; c < p.size(); ++c) {
    const double spread = std::sqrt(p[c] * (1 - p[c]) * q[c] * (1 - q[c]));
    const double chance = 3 * spread / std::sqrt(rows) + 2 / rows;
    if (spread > 0) largest = std::max(largest, (pq[c] - p[c] * q[c] - chance) / spread);
  }
  return std::max(largest, 0.0);
}

// If the rows may have weights, the rare distances get far more of them than their share.
Thinned DrawFrom(const Context& context, const Target& target, const Umbrella& umbrella,
                 size_t count, bool weighted, Rng rng) {
  const auto [states, shares] = umbrella.Read();
  const double evenness = weighted ? 0.3 : 0;
  std::vector<double> chances = shares;
  for (double& chance : chances) {
    chance = std::lerp(chance, 1 / static_cast<double>(chances.size()), evenness);
  }
  const std::vector<size_t> picks = Resample(chances, count, rng.Fork("picks"));
  Thinned drawn{states.Rows(picks),
                std::min(static_cast<double>(count), umbrella.findings().effective)};
  if (weighted) {
    for (const size_t r : picks) drawn.weights.push_back(shares[r] / chances[r]);
  } else {
    target.Sweep(context, kSeparatingSweeps, rng.Fork("apart"), drawn.rows);
  }
  return drawn;
}

}  // namespace

Thinned Thin(const Context& context, const Target& target, Annealed annealed, size_t count,
             const InferOptions& options, Rng rng) {
  constexpr double kForgotten = 0.1;
  constexpr size_t kLeastChains = 1024;
  const Ladder& ladder = annealed.ladder;
  Runs& runs = annealed.forward;
  const size_t visible = target.machine.visible();
  const auto wanted = static_cast<double>(count);
  const size_t most_sweeps = MostSweeps(target, options) / 4;
  Stage stage(context, "sampling", static_cast<double>(most_sweeps));
  std::optional<Umbrella>& umbrella = annealed.umbrella;
  const auto from_umbrella = [&] {
    umbrella->Gather(context, wanted / 4, static_cast<double>(most_sweeps), stage);
    return DrawFrom(context, target, *umbrella, count, options.weighted, rng.Fork("readings"));
  };
  if (umbrella) return from_umbrella();
  const auto draw = [&](size_t size, Rng draws) {
    BitMatrix drawn = Resample(runs.states, SharesOf(runs.work), size, draws);
    Settle(context, target, ladder, kSeparatingSweeps, draws.Fork("apart"), stage, drawn);
    return drawn;
  };
  const double effective = EffectiveSize(SharesOf(runs.work));
  if (2 * wanted <= effective) return {draw(count, rng), wanted};

  // The gap between readings doubles until the chains forget, or a fresh run would be as cheap.
  BitMatrix chains = draw(std::max(kLeastChains, runs.states.rows()), rng.Fork("first"));
  const BitMatrix before = chains.FirstColumns(visible);
  const size_t longest = std::min(ladder.steps, most_sweeps / std::max(count, chains.rows()));
  size_t gap = 0;
  double persistence = 1;
  while (gap == 0 || (persistence > kForgotten && 2 * gap <= longest)) {
    const size_t more = std::max<size_t>(gap, 2);
    Settle(context, target, ladder, more, rng.Fork("gap").Fork(gap), stage, chains);
    gap += more;
    persistence = Persistence(before, chains.FirstColumns(visible));
  }
  if (persistence > 2 * kForgotten) {
    umbrella = Umbrella::Over(target, runs, annealed.outliers, rng.Fork("umbrella"));
    if (umbrella &&
        umbrella->Converge(context, options.precision, static_cast<double>(most_sweeps), stage)) {
      return from_umbrella();
    }
  }
  Thinned thinned{BitMatrix(0, target.units()), wanted * (1 - persistence) / (1 + persistence)};
  if (persistence > 0.5) {
    // The chains keep their modes, so only more runs give better shares.
    const auto enough =
        static_cast<size_t>(wanted / effective * static_cast<double>(runs.work.size()));
    const Runs more =
        RunForward(context, target, ladder, std::min(enough, most_sweeps / ladder.steps),
                   rng.Fork("more"), stage);
    runs.states.Append(more.states.view());
    runs.work.insert(runs.work.end(), more.work.begin(), more.work.end());
    chains = draw(std::min(count, runs.states.rows()), rng.Fork("second"));
    gap = std::min(gap, kSeparatingSweeps);
    thinned.effective = std::min(wanted, EffectiveSize(SharesOf(runs.work)));
  }
  while (true) {
    const size_t taken = std::min(chains.rows(), count - thinned.rows.rows());
    thinned.rows.Append(chains.Rows(0, taken).view());
    if (thinned.rows.rows() == count) return thinned;
    Settle(context, target, ladder, gap, rng.Fork(thinned.rows.rows()), stage, chains);
  }
}

}  // namespace boltzlab
