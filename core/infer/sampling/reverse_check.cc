#include "core/infer/sampling/reverse_check.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/base/math.h"
#include "core/base/statistics.h"
#include "core/infer/sampling/base_distribution.h"
#include "core/infer/sampling/population.h"
#include "core/infer/weights.h"

namespace boltzlab {

// A region with the share m of Z, whose forward chains each weigh the share u, adds m u to the
// variance. If u is above m it is mostly missed, and adds m^2. The run of rank k stands for the
// share 1 / count of Z, and takes m to k / count.
ReverseEstimate::ReverseEstimate(std::vector<double> work, double forward_log_z, size_t chains) {
  const auto size = static_cast<double>(chains);
  const auto count = static_cast<double>(work.size());
  std::ranges::sort(work, std::greater());
  double variance = -1 / size;
  for (double rank = 1; const double value : work) {
    const double excess = value - forward_log_z;
    gap += (Softplus(excess - std::log(size - 1)) + std::log1p(-1 / size)) / count;
    variance += std::min(std::exp(excess) / size, 2 * rank++ / count) / count;
  }
  error = std::sqrt(std::max(variance, 0.0));
}

Probes::Findings Probes::Examine(const Context& context, std::span<const double> work,
                                 std::vector<double> typical, double log_z, size_t steps, Rng rng,
                                 Stage& stage) {
  const Moments moments = MomentsOf(typical);
  const double limit = moments.mean + options_.missed_sds * moments.sd + options_.missed_nats;
  // The lesser limit takes the spread from the lower side, which no missed mode widens.
  std::ranges::sort(typical);
  const double median = typical[typical.size() / 2];
  const double lower_sd = median - typical[typical.size() / 6];
  const double lesser = median + options_.missed_sds * lower_sd + options_.missed_nats - 1;
  const double doubtful = doubts_ < options_.most_doubts ? std::min(lesser, limit) : limit;

  Findings findings;
  std::vector<size_t> kept;
  size_t examined = 0;
  for (const size_t p : Descending(work)) {
    const bool missed = work[p] > limit;
    double log_mass = -HUGE_VAL;
    bool decisive = false;
    if (work[p] > doubtful && findings.modes.size() < options_.most_added &&
        examined++ < options_.most_examined) {
      Mode mode = ModeAround(context, model_, states_, p, rng.Fork(p));
      log_mass = std::min(mode.upper, work[p]);
      if (mode.upper < log_z - options_.too_light) continue;
      findings.bound = std::max(findings.bound, mode.lower);
      if (mode.Sharp()) {
        decisive = true;
        findings.modes.push_back(std::move(mode));
      } else if (missed && steps >= options_.local_steps) {
        // Diffuse components slow the mixing, so the schedule is lengthened before one is added.
        log_mass = LogMassOf(context, mode, rng.Fork(p).Fork("mass"), stage);
        findings.sweeps += static_cast<double>(options_.local_chains * options_.local_steps);
        if (log_mass < log_z - options_.light) continue;
        decisive = log_mass > log_z + options_.light;
        if (log_mass > log_z || diffuse_++ < options_.most_diffuse) {
          findings.modes.push_back(std::move(mode));
        }
      }
    }
    kept.push_back(p);
    if (!missed) continue;
    if (!findings.miss) findings.miss = {work[p]};
    findings.miss->log_mass = std::max(findings.miss->log_mass, log_mass);
    findings.miss->decisive = findings.miss->decisive || decisive;
  }
  if (!findings.miss && !findings.modes.empty()) ++doubts_;
  states_ = states_.Rows(kept);
  return findings;
}

// On the high side, by annealing from the mode's own means alone.
double Probes::LogMassOf(const Context& context, const Mode& mode, Rng rng, Stage& stage) const {
  const Schedule schedule{BaseDistribution(mode.means).Mixtures(), options_.local_steps};
  const Population local =
      AnnealForward(context, model_, schedule, options_.local_chains, rng, stage);
  return PopulationEstimate(local).log_z + MomentsOf(local.log_weights).sd / 2;
}

}  // namespace boltzlab
