#include "core/infer/sampling/bipartite_runs.h"

#include <algorithm>
#include <cmath>

#include "core/base/math.h"
#include "core/infer/weights.h"

namespace boltzlab {
namespace {

// Of the sum of a value for each chain, whose mean is 0.
template <class Value>
double ErrorOverTeams(const BipartiteRun& run, Value value) {
  const size_t each = run.shares.size() / run.teams;
  double squares = 0;
  for (size_t first = 0; first < run.shares.size(); first += each) {
    double sum = 0;
    for (size_t r = first; r < first + each; ++r) sum += value(r);
    squares += Square(sum);
  }
  return std::sqrt(squares * static_cast<double>(run.teams) / static_cast<double>(run.teams - 1));
}

void Weigh(BipartiteRun& run) {
  const std::vector<double> work = run.chains.Anneal(run.steps);
  run.shares = SharesOf(work);
  const auto teams = static_cast<double>(run.teams);
  const double value = LogSumExp(work) - std::log(teams);
  const double spread = ErrorOverTeams(
      run, [&](size_t r) { return run.shares[r] - 1 / static_cast<double>(work.size()); });
  const double rounding = 1e-6 * (1 + std::abs(value));  // The kernels add in single precision.
  run.log_z = {value, std::hypot(spread, rounding), value,
               value, InferMethod::kAnnealing,      Square(spread) * teams <= 1};
}

}  // namespace

Quantity BipartiteRun::Mean(const std::function<double(size_t)>& value) const {
  double mean = 0;
  for (size_t r = 0; r < shares.size(); ++r) mean += shares[r] * value(r);
  return {mean, ErrorOverTeams(*this, [&](size_t r) { return shares[r] * (value(r) - mean); })};
}

BipartiteRun AnnealInRounds(const Context& context, const Bipartite& rbm,
                            std::span<const MeanField> bases, RoundLimits limits, Rng rng,
                            const std::function<bool(BipartiteRun&)>& enough) {
  constexpr size_t kFirstSteps = 16;
  constexpr size_t kRoundsIfUneven = 4;
  constexpr size_t kMostRounds = 6;
  const size_t first_teams = std::max<size_t>(limits.least_teams, bases.size() == 1 ? 32 : 24);
  double spent = 0;
  for (size_t round = 0;; ++round) {
    context.CheckInterrupt();
    const size_t teams = first_teams << round;
    BipartiteRun run{{context, rbm, bases, teams, rng.Fork(round)}, teams, kFirstSteps << round};
    Weigh(run);
    const auto cost = static_cast<double>(run.shares.size() * run.steps);
    spent += cost;
    const bool last =
        round + 1 == kMostRounds || (spent + 4 * cost > limits.most_sweeps &&
                                     (run.log_z.converged || round + 1 >= kRoundsIfUneven));
    if (!last && !run.log_z.converged) continue;
    if (enough(run) || last) return run;
  }
}

LogZEstimate RepeatRound(const Context& context, const Bipartite& rbm,
                         std::span<const MeanField> bases, const BipartiteRun& pilot, Rng rng) {
  constexpr double kMostVariance = 3;  // Of a team's weight, over its squared mean.
  BipartiteRun run{{context, rbm, bases, pilot.teams, rng}, pilot.teams, 2 * pilot.steps};
  Weigh(run);
  run.log_z.converged = pilot.log_z.converged &&
                        Square(run.log_z.error) * static_cast<double>(run.teams) <= kMostVariance;
  return run.log_z;
}

}  // namespace boltzlab
