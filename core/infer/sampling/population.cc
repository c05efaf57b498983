#include "core/infer/sampling/population.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "core/base/math.h"
#include "core/base/statistics.h"
#include "core/infer/weights.h"

namespace boltzlab {
namespace {

constexpr size_t kStretch = Schedule::kStretch;

// The place on the way after so many steps.
double PlaceOf(const Schedule& schedule, size_t step) {
  const size_t pieces = schedule.knots.size() - 1;
  const double position = static_cast<double>(std::min(step, schedule.steps) * pieces) /
                          static_cast<double>(schedule.steps);
  const size_t piece = std::min(static_cast<size_t>(position), pieces - 1);
  return std::lerp(schedule.knots[piece], schedule.knots[piece + 1],
                   position - static_cast<double>(piece));
}

// Takes the chains through one stretch of the schedule, and adds to their work.
void AnnealStretch(const Context& context, const CompiledModel& model, const Schedule& schedule,
                   size_t stretch, bool backward, Rng rng, Stage& stage, BitMatrix& chains,
                   std::span<double> work) {
  // The steps are finest at the ends, where strong weights and the mixture change fastest.
  std::vector<float> betas;
  for (size_t t = stretch * kStretch; t <= std::min((stretch + 1) * kStretch, schedule.steps);
       ++t) {
    betas.push_back(
        static_cast<float>(Square(std::sin(PlaceOf(schedule, t) * std::numbers::pi / 2))));
  }
  AnnealChains(context, model.couplings(), model.float_biases(),
               {schedule.base, betas, schedule.jump_every, backward}, rng.Fork(stretch),
               chains.mutable_view(), work);
  stage.Advance(static_cast<double>((betas.size() - 1) * chains.rows()));
}

double LogMeanExp(std::span<const double> logs) {
  return LogSumExp(logs) - std::log(static_cast<double>(logs.size()));
}

// Resamples each run whose weights are uneven. Its chains then share its weight equally. Returns
// whether there was one.
bool ResampleUnevenRuns(double least_share, Rng rng, Population& population) {
  const size_t size = population.states.rows() / Population::kRuns;
  std::vector<size_t> parents = Indices(population.states.rows());
  bool any = false;
  for (size_t first = 0; first < parents.size(); first += size) {
    const std::span<double> log_weights = std::span(population.log_weights).subspan(first, size);
    const std::vector<double> shares = SharesOf(log_weights);
    if (EffectiveSize(shares) >= least_share * static_cast<double>(size)) continue;
    any = true;
    for (size_t r = first; const size_t pick : Resample(shares, size, rng.Fork(first))) {
      parents[r++] = first + pick;
    }
    std::ranges::fill(log_weights, LogMeanExp(log_weights));
  }
  if (!any) return false;
  population.states = population.states.Rows(parents);
  const std::vector<uint32_t> families = population.families;
  for (size_t r = 0; r < parents.size(); ++r) population.families[r] = families[parents[r]];
  return true;
}

// The chances of drawing each chain that give every distance from `centre` an equal part of the
// unweighted share. A count varies by about its square root, so distances are binned by that.
std::vector<double> SplittingChances(const Population& population, std::span<const uint64_t> centre,
                                     const AnnealingOptions& options) {
  std::vector<double> chances = SharesOf(population.log_weights);
  std::vector<size_t> bins(chances.size());
  std::vector<double> masses(static_cast<size_t>(std::sqrt(population.states.columns())) + 1);
  for (size_t r = 0; r < bins.size(); ++r) {
    int distance = 0;
    for (size_t w = 0; const uint64_t word : population.states.view().row(r))
      distance += std::popcount(word ^ centre[w++]);
    bins[r] = static_cast<size_t>(std::sqrt(distance));
    masses[bins[r]] += chances[r];
  }
  double parts = 0;
  for (const double mass : masses) parts += mass / (mass + options.least_split_mass);
  for (size_t r = 0; r < bins.size(); ++r) {
    const double lead = 1 / (parts * (masses[bins[r]] + options.least_split_mass));
    chances[r] *= std::lerp(1.0, lead, options.unweighted_share);
  }
  return chances;
}

}  // namespace

bool Population::resampled() const {
  return std::ranges::any_of(restarts,
                             [](std::optional<double> log_z) { return log_z.has_value(); });
}

void Population::Append(const Population& more) {
  const auto first = static_cast<uint32_t>(families.size());
  for (const uint32_t family : more.families) families.push_back(first + family);
  states.Append(more.states.view());
  log_weights.insert(log_weights.end(), more.log_weights.begin(), more.log_weights.end());
}

void Population::Redraw(std::span<const double> chances, size_t count, Rng rng) {
  const std::vector<size_t> parents = Resample(chances, count, rng);
  const Population old = std::exchange(*this, {.states = states.Rows(parents)});
  for (const size_t r : parents) {
    families.push_back(old.families[r]);
    log_weights.push_back(old.log_weights[r] - std::log(chances[r] * static_cast<double>(count)));
  }
}

BitMatrix Population::Draw(size_t count, Rng rng) const {
  return Resample(states, SharesOf(log_weights), count, rng);
}

PopulationEstimate::PopulationEstimate(const Population& population)
    : log_z(LogMeanExp(population.log_weights)) {
  const std::span<const double> log_weights = population.log_weights;
  std::vector<double> family_shares(log_weights.size());
  for (size_t r = 0; const double share : SharesOf(log_weights)) {
    family_shares[population.families[r++]] += share;
  }
  families = EffectiveSize(family_shares);
  error = std::sqrt(std::max(0.0, 1 / families - 1 / static_cast<double>(log_weights.size())));
  const size_t size = log_weights.size() / Population::kRuns;
  std::vector<double> runs;
  for (size_t run = 0; run < Population::kRuns; ++run) {
    runs.push_back(LogMeanExp(log_weights.subspan(run * size, size)));
  }
  spread = MomentsOf(runs).sd;
}

std::vector<double> BalancedKnots(const Schedule& schedule, const Population& population,
                                  double even) {
  constexpr size_t kPieces = 64;
  const std::vector<double>& lengths = population.lengths;
  const double total = std::accumulate(lengths.begin(), lengths.end(), 0.0);
  if (total == 0) return schedule.knots;
  std::vector<double> knots = {0};
  double covered = 0;  // In pieces.
  for (size_t stretch = 0; stretch < lengths.size(); ++stretch) {
    const double from = PlaceOf(schedule, stretch * kStretch);
    const double to = PlaceOf(schedule, (stretch + 1) * kStretch);
    const double pieces = kPieces * std::lerp(lengths[stretch] / total, to - from, even);
    while (knots.size() < kPieces && static_cast<double>(knots.size()) < covered + pieces) {
      knots.push_back(std::lerp(from, to, (static_cast<double>(knots.size()) - covered) / pieces));
    }
    covered += pieces;
  }
  knots.push_back(1);
  return knots;
}

Population AnnealForward(const Context& context, const CompiledModel& model,
                         const Schedule& schedule, size_t chains, Rng rng, Stage& stage,
                         const std::function<void(size_t, Population&)>& visit) {
  Population population{BitMatrix(chains, model.units()), std::vector<double>(chains),
                        std::vector<uint32_t>(chains)};
  std::iota(population.families.begin(), population.families.end(), 0);
  population.restarts.resize(DivideUp(schedule.steps, kStretch));
  for (size_t stretch = 0; stretch < population.restarts.size(); ++stretch) {
    if (ResampleUnevenRuns(schedule.resample_below, rng.Fork("resample").Fork(stretch),
                           population)) {
      population.restarts[stretch] = LogMeanExp(population.log_weights);
    }
    std::vector<double> work(chains);
    AnnealStretch(context, model, schedule, stretch, false, rng, stage, population.states, work);
    for (size_t r = 0; r < chains; ++r) population.log_weights[r] += work[r];
    population.lengths.push_back(MomentsOf(work).sd);
    if (visit) visit(stretch, population);
  }
  return population;
}

std::vector<double> AnnealBackward(
    const Context& context, const CompiledModel& model, const Schedule& schedule, BitMatrix states,
    Rng rng, Stage& stage, std::span<const std::optional<double>> restarts,
    const std::function<void(size_t, const std::vector<double>&)>& visit) {
  std::vector<double> largest(states.rows());
  std::vector<std::vector<double>> work(DivideUp(schedule.steps, kStretch), largest);
  for (size_t stretch = work.size(); stretch-- > 0;) {
    AnnealStretch(context, model, schedule, stretch, true, rng, stage, states, work[stretch]);
  }
  for (size_t stretch = 0; stretch < work.size(); ++stretch) {
    const double restart = restarts.empty() ? -HUGE_VAL : restarts[stretch].value_or(-HUGE_VAL);
    for (size_t r = 0; r < largest.size(); ++r) {
      largest[r] = std::max(largest[r], restart) + work[stretch][r];
    }
    if (visit) visit(stretch, largest);
  }
  return largest;
}

void Equilibrate(const Context& context, const CompiledModel& model, const Schedule& schedule,
                 size_t sweeps, Rng rng, Stage& stage, BitMatrix& chains) {
  // Sweeps with jumps take a few times as long, so only the first few of each stretch have them.
  constexpr size_t kJumping = 8;
  const bool jumps = schedule.jump_every != SIZE_MAX &&
                     (schedule.base.size() > 1 || schedule.base[0].components() > 1);
  std::vector<double> work(chains.rows());
  for (size_t done = 0; done < sweeps; done += kStretch) {
    const size_t steps = std::min(kStretch, sweeps - done);
    const size_t jumping = jumps ? std::min(kJumping, steps) : 0;
    if (jumping > 0) {
      const std::vector<float> betas(jumping + 1, 1);
      AnnealChains(context, model.couplings(), model.float_biases(),
                   {schedule.base, betas, schedule.jump_every / 2}, rng.Fork(done).Fork("jumps"),
                   chains.mutable_view(), work);
    }
    if (jumping < steps) model.Sweep(context, steps - jumping, rng.Fork(done), chains);
    stage.Advance(static_cast<double>(steps * chains.rows()));
  }
}

void EquilibrateAndSplit(const Context& context, const CompiledModel& model,
                         const Schedule& schedule, std::span<const double> means,
                         const AnnealingOptions& options, size_t sweeps, Rng rng, Stage& stage,
                         Population& population) {
  BitMatrix centre(1, model.units());
  for (size_t i = 0; i < means.size(); ++i) centre.Set(0, i, means[i] > 0.5);
  const Schedule without_jumps;
  for (size_t done = 0; done < sweeps; done += options.split_every) {
    population.Redraw(SplittingChances(population, centre.view().row(0), options),
                      population.states.rows(), rng.Fork("picks").Fork(done));
    Equilibrate(context, model, done % kStretch == 0 ? schedule : without_jumps,
                std::min(options.split_every, sweeps - done), rng.Fork(done), stage,
                population.states);
  }
}

}  // namespace boltzlab
