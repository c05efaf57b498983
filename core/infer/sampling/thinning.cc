#include "core/infer/sampling/thinning.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "core/base/statistics.h"
#include "core/infer/weights.h"

namespace boltzlab {
namespace {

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
ThinnedChains DrawFrom(const Context& context, const Target& target, const Umbrella& umbrella,
                       size_t count, bool weighted, const AnnealingOptions& options, Rng rng) {
  const auto [states, shares] = umbrella.Read();
  const double evenness = weighted ? 0.3 : 0;
  std::vector<double> chances = shares;
  for (double& chance : chances) {
    chance = std::lerp(chance, 1 / static_cast<double>(chances.size()), evenness);
  }
  const std::vector<size_t> picks = Resample(chances, count, rng.Fork("picks"));
  ThinnedChains drawn{states.Rows(picks),
                      std::min(static_cast<double>(count), umbrella.findings().effective)};
  if (weighted) {
    for (const size_t r : picks) drawn.weights.push_back(shares[r] / chances[r]);
  } else {
    target.Sweep(context, options.separating_sweeps, rng.Fork("apart"), drawn.rows);
  }
  return drawn;
}

}  // namespace

ThinnedChains Thin(const Context& context, const Target& target, Annealed annealed, size_t count,
                   bool weighted, const AnnealingOptions& options, Rng rng) {
  constexpr size_t kLeastChains = 1024;
  const Schedule& schedule = annealed.schedule;
  Population& population = annealed.population;
  const size_t visible = target.machine.visible();
  const auto wanted = static_cast<double>(count);
  const auto most_sweeps = static_cast<size_t>(options.most_sweeps * options.sampling_share);
  Stage stage(context, "sampling", static_cast<double>(most_sweeps));
  std::optional<Umbrella>& umbrella = annealed.umbrella;
  const auto from_umbrella = [&] {
    umbrella->Gather(context, wanted / 4, static_cast<double>(most_sweeps), stage);
    return DrawFrom(context, target, *umbrella, count, weighted, options, rng.Fork("readings"));
  };
  if (umbrella) return from_umbrella();
  const auto draw = [&](size_t size, Rng draws) {
    BitMatrix drawn = Resample(population.states, SharesOf(population.log_weights), size, draws);
    Equilibrate(context, target, schedule, options.separating_sweeps, draws.Fork("apart"), stage,
                drawn);
    return drawn;
  };
  const double effective = PopulationEstimate(population.log_weights, population.families).families;
  if (2 * wanted <= effective) return {draw(count, rng), wanted};

  // The gap between readings doubles until the chains forget, or a fresh run would be as cheap.
  BitMatrix chains = draw(std::max(kLeastChains, population.states.rows()), rng.Fork("first"));
  const BitMatrix before = chains.FirstColumns(visible);
  const size_t longest = std::min(schedule.steps, most_sweeps / std::max(count, chains.rows()));
  size_t gap = 0;
  double persistence = 1;
  while (gap == 0 || (persistence > options.forgotten && 2 * gap <= longest)) {
    const size_t more = std::max<size_t>(gap, 2);
    Equilibrate(context, target, schedule, more, rng.Fork("gap").Fork(gap), stage, chains);
    gap += more;
    persistence = Persistence(before, chains.FirstColumns(visible));
  }
  if (persistence > 2 * options.forgotten) {
    umbrella = Umbrella::Over(target, population, annealed.outliers, rng.Fork("umbrella"));
    if (umbrella &&
        umbrella->Converge(context, options.precision, static_cast<double>(most_sweeps), stage)) {
      return from_umbrella();
    }
  }
  ThinnedChains thinned{BitMatrix(0, target.units()),
                        wanted * (1 - persistence) / (1 + persistence)};
  if (persistence > 0.5) {
    // The chains keep their modes, so only more runs give better shares.
    const auto enough = static_cast<size_t>(wanted / effective *
                                            static_cast<double>(population.log_weights.size()));
    const size_t added =
        RoundUp(std::min(enough, most_sweeps / schedule.steps) + 1, Population::kRuns);
    const Population more =
        AnnealForward(context, target, schedule, added, rng.Fork("more"), stage);
    const auto first_new = static_cast<uint32_t>(population.families.size());
    for (const uint32_t family : more.families) population.families.push_back(first_new + family);
    population.states.Append(more.states.view());
    population.log_weights.insert(population.log_weights.end(), more.log_weights.begin(),
                                  more.log_weights.end());
    chains = draw(std::min(count, population.states.rows()), rng.Fork("second"));
    gap = std::min(gap, options.separating_sweeps);
    thinned.effective =
        std::min(wanted, PopulationEstimate(population.log_weights, population.families).families);
  }
  while (true) {
    const size_t taken = std::min(chains.rows(), count - thinned.rows.rows());
    thinned.rows.Append(chains.Rows(0, taken).view());
    if (thinned.rows.rows() == count) return thinned;
    Equilibrate(context, target, schedule, gap, rng.Fork(thinned.rows.rows()), stage, chains);
  }
}

}  // namespace boltzlab
