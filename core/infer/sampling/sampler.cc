#include "core/infer/sampling/sampler.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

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
                 Rng rng, size_t draws)
    : context_(context),
      model_(model),
      fringe_(model, options.method == MethodChoice::kAnnealing ? 0 : model.units()),
      rng_(rng) {
  const CompiledModel& core = fringe_.core();
  const BitMatrix known_rows = KnownRowsOf(options.known_rows, fringe_.core_units());
  const double all_draws = static_cast<double>(draws) * options.rows;
  if (const std::optional<AnnealingOptions> brief = AnnealingOptions::Brief(core, options)) {
    options_ = brief->ForDraws(all_draws);
    annealed_ = Anneal(context, core, known_rows, options_, rng.Fork("brief"));
  }
  if (!annealed_.modes.complete || !annealed_.log_z.converged) {
    options_ = AnnealingOptions::For(core, options).ForDraws(all_draws);
    annealed_ = Anneal(context, core, known_rows, options_, rng);
  }
  annealed_.log_z.Add(LogZEstimate::Exact(fringe_.log_factor(), InferMethod::kElimination));
}

LogZEstimate Sampler::LogZ() const {
  if (!options_.repeat) return log_z();
  Schedule slower = annealed_.schedule;
  slower.steps *= 2;
  Stage stage(context_, "annealing", 1);
  const PopulationEstimate fresh(AnnealForward(context_, fringe_.core(), slower,
                                               annealed_.population.states.rows(),
                                               rng_.Fork("repeat"), stage));
  LogZEstimate result = log_z();
  result.value = result.forward = fresh.log_z + fringe_.log_factor();
  result.error = std::max(fresh.error, result.error / 2);
  return result;
}

Samples Sampler::Draw(size_t count, bool weighted) const {
  if (count == 0) return {.log_z = LogZ()};
  return Read(count, weighted, rng_.Fork("samples")).samples;
}

// The gap doubles until the chains forget, or a fresh run would be as cheap and they show no sign
// of forgetting. Some of them start in each mode that may matter. A light one can have no chain in
// the population and yet be slow, as the crowded phase of a model of documents is: it takes as long
// to enter as to leave.
Sampler::Thinning Sampler::FindThinning(size_t longest, Rng rng, Stage& stage) const {
  const CompiledModel& core = fringe_.core();
  const std::vector<Mode>& modes = annealed_.modes.modes;
  BitMatrix in_modes(0, core.units());
  for (const Mode& mode : modes) {
    const bool matters = mode.upper + fringe_.log_factor() > log_z().value - options_.too_light;
    if (matters && modes.size() > 1) in_modes.Append(mode.states.view());
  }
  const size_t size = annealed_.population.states.rows();
  BitMatrix chains = SpacedRows(in_modes, size / 8);
  chains.Append(annealed_.population.states.view().Slice(0, size - chains.rows()));
  const BitMatrix before = chains;
  Thinning thinning{0, 1};
  auto& [gap, persistence] = thinning;
  for (bool falling = true; persistence > options_.forgotten;) {
    if (gap > 0 && (2 * gap > longest || (2 * gap > annealed_.schedule.steps && !falling))) break;
    const size_t more = std::max<size_t>(gap, 2);
    Equilibrate(context_, core, annealed_.schedule, more, rng.Fork(gap), stage, chains);
    gap += more;
    const double earlier = std::exchange(persistence, Persistence(before, chains));
    falling = persistence < earlier - options_.least_fall;
  }
  return thinning;
}

Sampler::Readings Sampler::Read(size_t count, bool weighted, Rng rng) const {
  const CompiledModel& core = fringe_.core();
  const Schedule& schedule = annealed_.schedule;
  Population population = annealed_.population;
  const auto wanted = static_cast<double>(count);
  const auto usual = static_cast<size_t>(options_.most_sweeps * options_.sampling_share);
  const double longer =
      std::min(options_.weighted_caps * options_.most_sweeps, options_.weighted_sweeps);
  const size_t most_sweeps = std::max(usual, weighted ? static_cast<size_t>(longer) : 0);
  const double families = PopulationEstimate(population).families;
  const size_t size = population.states.rows();
  Stage stage(
      context_, "sampling",
      static_cast<double>(std::min(most_sweeps, options_.separating_sweeps * (size + count))));
  const auto [settling, persistence] =
      2 * wanted <= families ? Thinning()
                             : FindThinning(most_sweeps / size / 2, rng.Fork("gap"), stage);
  // For very many rows the cap allows only a shorter gap, over which the chains forget less.
  const size_t gap = std::min(settling, std::max<size_t>(2, most_sweeps / count));
  const double kept = gap < settling
                          ? std::pow(std::max(persistence, options_.forgotten),
                                     static_cast<double>(gap) / static_cast<double>(settling))
                          : persistence;
  Readings readings{{.rows = BitMatrix(0, core.units()),
                     .effective = wanted * (1 - kept) / (1 + kept),
                     .log_z = log_z()}};
  Samples& samples = readings.samples;
  const bool stuck = persistence > options_.stuck;
  const size_t of_reading = stuck ? options_.separating_sweeps : gap;
  const size_t planned =
      count * of_reading +
      std::min(count, size) * (stuck ? 0 : std::max(settling, options_.separating_sweeps) - gap);
  stage.ExpectMore(static_cast<double>(planned));
  if (stuck) {
    const auto enough = static_cast<size_t>(wanted / families * static_cast<double>(size));
    const size_t added = RoundUp(std::min(enough, usual / schedule.steps) + 1, Population::kRuns);
    stage.ExpectMore(static_cast<double>(planned + added * schedule.steps));
    population.Append(AnnealForward(context_, core, schedule, added, rng.Fork("more"), stage));
    samples.effective = std::min(wanted, PopulationEstimate(population).families);
  }

  std::vector<double> chances = SharesOf(population.log_weights);
  const double even = weighted && stuck ? options_.unweighted_share : 0;
  for (double& chance : chances)
    chance = std::lerp(chance, 1 / static_cast<double>(chances.size()), even);
  population.Redraw(chances, std::min(count, chances.size()), rng.Fork("picks"));
  const bool split = weighted && !stuck && settling > options_.separating_sweeps;
  if (split)
    samples.effective = std::min(samples.effective, (1 - options_.unweighted_share) * wanted);
  for (size_t done = 0; done < count; done = samples.rows.rows()) {
    // Copies of one chain first drift apart, and slow modes fill.
    const size_t sweeps = done > 0 ? gap : std::max(settling, options_.separating_sweeps);
    if (split) {
      EquilibrateAndSplit(context_, core, schedule, annealed_.modes.modes[0].means, options_,
                          sweeps, rng.Fork(done), stage, population);
    } else {
      Equilibrate(context_, core, schedule, stuck ? options_.separating_sweeps : sweeps,
                  rng.Fork(done), stage, population.states);
    }
    samples.rows.Append(population.states.view().Slice(0, count - done));
    const std::vector<double> shares = SharesOf(population.log_weights);
    for (size_t r = 0; r < samples.rows.rows() - done; ++r) {
      readings.families.push_back(population.families[r]);
      if (split || even > 0)
        samples.weights.push_back(shares[r] * static_cast<double>(shares.size()));
    }
  }
  samples.rows = fringe_.Complete(context_, samples.rows, rng.Fork("fringe"));
  return readings;
}

}  // namespace boltzlab
