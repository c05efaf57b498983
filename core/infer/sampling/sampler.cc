#include "core/infer/sampling/sampler.h"

#include <algorithm>
#include <cmath>
#include <optional>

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

}  // namespace

BitMatrix KnownRowsOf(const BitMatrix* known_rows, const Units& units) {
  constexpr size_t kMostRows = 1 << 15;
  if (known_rows == nullptr || units[0] >= known_rows->columns()) return {};
  BitMatrix rows = SpacedRows(*known_rows, kMostRows);
  const std::vector<size_t> columns(units.begin(), std::ranges::lower_bound(units, rows.columns()));
  if (columns.size() < rows.columns()) rows.KeepColumns(columns);
  return rows;
}

Sampler::Sampler(const Context& context, const CompiledModel& model, const InferOptions& options,
                 Rng rng)
    : context_(context),
      model_(model),
      fringe_(model, options.method == MethodChoice::kAnnealing ? 0 : model.units()),
      rng_(rng) {
  const CompiledModel& core = fringe_.core();
  const BitMatrix known_rows = KnownRowsOf(options.known_rows, fringe_.core_units());
  if (const std::optional<AnnealingOptions> brief = AnnealingOptions::Brief(core, options)) {
    options_ = *brief;
    annealed_ = Anneal(context, core, known_rows, options_, rng.Fork("brief"));
  }
  if (!annealed_.modes.complete || !annealed_.log_z.converged) {
    options_ = AnnealingOptions::For(core, options);
    annealed_ = Anneal(context, core, known_rows, options_, rng);
  }
  annealed_.log_z.Add(LogZEstimate::Exact(fringe_.log_factor(), InferMethod::kElimination));
}

Samples Sampler::Draw(size_t count, bool weighted) const {
  if (count == 0) return {.log_z = log_z()};
  return Read(count, weighted, rng_.Fork("samples")).samples;
}

Sampler::Readings Sampler::Read(size_t count, bool weighted, Rng rng) const {
  const CompiledModel& core = fringe_.core();
  const Schedule& schedule = annealed_.schedule;
  Population population = annealed_.population;
  const auto wanted = static_cast<double>(count);
  const auto most_sweeps = static_cast<size_t>(options_.most_sweeps * options_.sampling_share);
  Stage stage(context_, "sampling", static_cast<double>(most_sweeps));

  BitMatrix chains;
  std::vector<size_t> parents;
  std::vector<double> weights;  // Of each of the population's chains, if it is picked.
  const auto sweep = [&](size_t sweeps, Rng draws) {
    Equilibrate(context_, core, schedule, sweeps, draws, stage, chains);
  };
  const auto start = [&](size_t size, double unweighted_share, Rng draws) {
    std::vector<double> chances = weights = SharesOf(population.log_weights);
    for (size_t r = 0; r < chances.size(); ++r) {
      chances[r] = std::lerp(chances[r], 1 / static_cast<double>(chances.size()), unweighted_share);
      weights[r] /= chances[r];
    }
    if (unweighted_share == 0) weights.clear();
    parents = Resample(chances, size, draws);
    chains = population.states.Rows(parents);
    sweep(options_.separating_sweeps, draws.Fork("apart"));
  };

  const double families = PopulationEstimate(population).families;
  const bool few = 2 * wanted <= families;
  const size_t size = population.states.rows();
  start(few ? count : std::max(size, 2 * options_.first_chains), 0, rng.Fork("first"));
  // The gap between readings doubles until the chains forget, or a fresh run would be as cheap.
  const BitMatrix before = chains;
  const size_t longest = std::min(schedule.steps, most_sweeps / std::max(count, chains.rows()));
  size_t gap = 0;
  double persistence = few ? 0 : 1;
  while (persistence > options_.forgotten && (gap == 0 || 2 * gap <= longest)) {
    const size_t more = std::max<size_t>(gap, 2);
    sweep(more, rng.Fork("gap").Fork(gap));
    gap += more;
    persistence = Persistence(before, chains);
  }
  Samples samples{.rows = BitMatrix(0, core.units()),
                  .effective = wanted * (1 - persistence) / (1 + persistence),
                  .log_z = log_z()};
  if (persistence > options_.stuck) {
    const auto enough = static_cast<size_t>(wanted / families * static_cast<double>(size));
    const size_t added =
        RoundUp(std::min(enough, most_sweeps / schedule.steps) + 1, Population::kRuns);
    population.Append(AnnealForward(context_, core, schedule, added, rng.Fork("more"), stage));
    start(std::min(count, size + added), weighted ? options_.unweighted_share : 0,
          rng.Fork("second"));
    gap = std::min(gap, options_.separating_sweeps);
    samples.effective = std::min(wanted, PopulationEstimate(population).families);
  }

  Readings readings;
  while (samples.rows.rows() < count) {
    if (samples.rows.rows() > 0) sweep(gap, rng.Fork(samples.rows.rows()));
    const size_t taken = std::min(chains.rows(), count - samples.rows.rows());
    samples.rows.Append(chains.view().Slice(0, taken));
    for (const size_t parent : std::span(parents).first(taken)) {
      readings.families.push_back(population.families[parent]);
      if (!weights.empty()) samples.weights.push_back(weights[parent]);
    }
  }
  samples.rows = fringe_.Complete(context_, samples.rows, rng.Fork("fringe"));
  readings.samples = std::move(samples);
  return readings;
}

}  // namespace boltzlab
