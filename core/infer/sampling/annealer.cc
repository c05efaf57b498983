#include "core/infer/sampling/annealer.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

#include "core/base/math.h"
#include "core/infer/sampling/base_distribution.h"
#include "core/infer/sampling/blocks.h"
#include "core/infer/sampling/modes.h"
#include "core/infer/sampling/reverse_check.h"
#include "core/infer/sampling/search.h"
#include "core/infer/weights.h"

namespace boltzlab {
namespace {

constexpr size_t kChainStep = 128;  // Numbers of chains are multiples of this.

struct RoundSize {
  size_t steps = 0;
  size_t chains = 0;
};

struct Round {
  // The relative variance of a family's weight.
  double Variance() const { return static_cast<double>(size.chains) / families - 1; }

  RoundSize size;
  Annealed annealed;
  double families = 0;
  double sampling_error = 0;  // The part of the error that more work would lessen.
  bool lacks_mode = false;    // Whether a probe or the lower bound showed that decisively.
  double doubt = 0;  // By how many nats it may be off beyond its error, unless it converged.
};

// Moves the log odds of each mean towards 0, by at most `nats`.
std::vector<double> Broadened(std::vector<double> means, double nats) {
  for (double& mean : means) {
    const double logit = std::log(mean / (1 - mean));
    mean = Sigmoid(logit - std::clamp(logit, -nats, nats));
  }
  return means;
}

class Annealer {
 public:
  Annealer(const Context& context, const CompiledModel& model, const BitMatrix& known_rows,
           const AnnealingOptions& options, Rng rng)
      : context_(context),
        model_(model),
        options_(options),
        stage_(context, "annealing", options.most_sweeps),
        rng_(rng),
        probes_(model, options) {
    const Found found = SearchStates(context, model, known_rows, options, rng.Fork("search"));
    list_ = FindModes(context, model, found.states, options, rng.Fork("modes"));
    bound_ = std::max(found.log_weight, std::ranges::max(modes(), {}, &Mode::lower).lower);
    const BitMatrix from_rows = found.states.Rows(0, found.from_rows);
    if (from_rows.rows() > 1) row_means_ = SmoothedMeans(from_rows);
    probes_.states() = SpacedRows(from_rows, options.breadth);
    const size_t each = std::clamp<size_t>(options.breadth / modes().size(), 1, 8);
    for (const Mode& mode : modes()) probes_.states().Append(mode.states.Rows(0, each).view());
    const std::vector<Units> blocks = FindBlocks(model, modes(), options);
    mixture_ = {model, blocks, modes(), row_means_, options};
    several_blocks_ = 10 * std::ranges::max(blocks, {}, &Units::size).size() <= 9 * model.units();
    // Where no component fits well, jumps only herd the hot chains into the narrowest.
    jumps_ =
        several_blocks_ || std::ranges::any_of(modes(), [](const Mode& m) { return m.Sharp(); });
    if (mixture_.rugged())
      broad_.emplace(Broadened(SmoothedMeans(found.states), options.broadening));
  }

  Annealed Run() {
    RoundSize size{options_.first_steps, options_.first_chains};
    stage_.ExpectMore(3 * Cost(size));
    Round round = Pilot(rng_.Fork("pilot"));
    for (size_t number = 0;; ++number) {
      if (!broad_) AdaptMixture(round.annealed.population);
      round = RunRound(size, round.annealed.log_z.forward, rng_.Fork(number));
      if (broad_ && NeedsMixture(round)) {
        LeaveBroadBase(round);
        round = Pilot(rng_.Fork("second pilot"));
        size = {options_.first_steps, options_.first_chains};
        continue;
      }
      if (broad_) {
        broad_knots_ =
            BalancedKnots(round.annealed.schedule, round.annealed.population, options_.even_steps);
      }
      const std::optional<RoundSize> next = IsPrecise(round) ? std::nullopt : NextSize(round);
      if (!next) return Finish(std::move(round));
      size = *next;
      stage_.ExpectMore(Cost(size) + CostBeyond(round, size));
    }
  }

 private:
  const std::vector<Mode>& modes() const { return list_.modes; }

  // ---- The base distribution.

  void AdaptMixture(const Population& population) {
    mixture_.Refit(population.states, population.log_weights, options_);
    if (unreached_.empty()) return;
    if (misses_ >= options_.most_misses_with_blocks && std::exchange(several_blocks_, false)) {
      mixture_ = {model_, {model_.AllUnits()}, modes(), row_means_, options_};
    }
    for (const Mode& mode : unreached_) mixture_.Cover(mode, options_);
    unreached_.clear();
  }

  // A schedule that is still too fast misses much, so the broad base first gets time to settle. If
  // the list of modes looks complete, it gets only a short trial, in which it may find others.
  bool NeedsMixture(const Round& round) const {
    if (list_.complete && IsVeryUneven(round) &&
        (round.size.steps >= options_.trial_steps ||
         spent_ > options_.trial_share * options_.most_sweeps)) {
      return true;
    }
    return round.lacks_mode &&
           (round.families >= options_.least_families || 2 * spent_ > options_.most_sweeps);
  }

  // The mixture must then account for all that the broad base has found.
  void LeaveBroadBase(const Round& round) {
    probes_.states().Append(
        round.annealed.population.Draw(options_.breadth, rng_.Fork("broad")).view());
    broad_.reset();
    misses_ = 0;
  }

  Schedule ScheduleOf(size_t steps) const {
    Schedule schedule{(broad_ ? *broad_ : mixture_).Mixtures(model_.one_hot_groups()), steps,
                      jumps_ ? options_.jump_every : SIZE_MAX};
    // The components of a mixture lose weight at different places on the way, and regain it at its
    // end. Resampling would starve those that are behind, and their differences are no length.
    if (broad_) {
      schedule.resample_below = options_.resample_below;
      schedule.knots = broad_knots_;
    }
    return schedule;
  }

  // ---- Rounds.

  // A short forward run, to fit the mixture to.
  Round Pilot(Rng rng) {
    Round pilot{{options_.first_steps / 2, options_.first_chains}};
    pilot.annealed.population = AnnealForward(context_, model_, ScheduleOf(pilot.size.steps),
                                              pilot.size.chains, rng, stage_);
    pilot.annealed.log_z.forward = PopulationEstimate(pilot.annealed.population).log_z;
    return pilot;
  }

  // `previous` is the forward estimate of the round before.
  Round RunRound(RoundSize size, double previous, Rng rng) {
    Round round{size, {.schedule = ScheduleOf(size.steps)}};
    const Population& population = round.annealed.population = AnnealForward(
        context_, model_, round.annealed.schedule, size.chains, rng.Fork("forward"), stage_);
    const PopulationEstimate forward(population);
    const auto [typical, probed] = ReverseWork(round, rng);
    const ReverseEstimate reverse(typical, forward.log_z, size.chains);
    Probes::Findings findings = probes_.Examine(context_, probed, typical, forward.log_z,
                                                size.steps, rng.Fork("probes"), stage_);
    spent_ += Cost(size) + findings.sweeps;
    bound_ = std::max(bound_, findings.bound);

    // The kernels add in single precision.
    const double rounding = 1e-6 * (std::abs(forward.log_z) + static_cast<double>(model_.units()));
    double error = forward.error;
    const double second_opinion = std::max(forward.spread / std::sqrt(Population::kRuns),
                                           population.resampled() ? 0 : reverse.error);
    if (second_opinion > options_.overruling_ratio * error) error = second_opinion;
    const bool sides_meet = reverse.gap <= options_.most_gap * std::hypot(error, rounding);
    round.sampling_error = std::hypot(error, reverse.gap);
    error = std::hypot(round.sampling_error, rounding);

    const bool below_bound = forward.log_z + 4 * error < bound_;
    unreached_ = std::move(findings.modes);
    if (below_bound) unreached_.push_back(std::ranges::max(modes(), {}, &Mode::lower));
    round.families = forward.families;
    round.lacks_mode = below_bound || (findings.miss && findings.miss->decisive);
    const bool missed = below_bound || findings.miss;
    misses_ += missed ? 1 : 0;
    const double value = std::max(forward.log_z, bound_);
    round.doubt = std::max({forward.spread, std::abs(value - previous), value - forward.log_z,
                            findings.miss ? Softplus(findings.miss->log_mass - value) : 0});
    round.annealed.log_z = {
        .value = value,
        .error = error,
        .forward = forward.log_z,
        .reverse = findings.miss ? findings.miss->work : forward.log_z + reverse.gap,
        .method = InferMethod::kAnnealing,
        .converged = sides_meet && !missed && forward.families >= options_.least_families};
    return round;
  }

  size_t TypicalRuns(size_t chains) const { return std::min(chains / 2, options_.most_typical); }

  // The work of reverse runs from the round's own chains, and from the probes. All first go on in
  // the model, where a probe may leave a light mode for good: chains would enter a heavy one.
  std::pair<std::vector<double>, std::vector<double>> ReverseWork(const Round& round, Rng rng) {
    const Schedule& schedule = round.annealed.schedule;
    const Population& population = round.annealed.population;
    const size_t picks = TypicalRuns(round.size.chains);
    BitMatrix states = population.Draw(picks, rng.Fork("picks"));
    states.Append(probes_.states().view());
    Equilibrate(context_, model_, schedule, schedule.steps / 4, rng.Fork("settle"), stage_, states);
    probes_.states() = states.Rows(picks, states.rows());
    const std::vector<double> work =
        AnnealBackward(context_, model_, schedule, std::move(states), rng.Fork("reverse"), stage_,
                       population.restarts);
    const auto typical = static_cast<ptrdiff_t>(picks);
    return {{work.begin(), work.begin() + typical}, {work.begin() + typical, work.end()}};
  }

  // In sweeps of one chain.
  double Cost(RoundSize size) const {
    const size_t reverse = (TypicalRuns(size.chains) + probes_.states().rows()) * 5 / 4;
    return static_cast<double>(size.steps * (size.chains + reverse));
  }

  bool IsEven(const Round& round) const {
    return round.Variance() <= options_.even_variance || round.families >= options_.many_families;
  }
  bool IsVeryUneven(const Round& round) const {
    return round.Variance() > options_.very_uneven_variance;
  }
  // Whether the checks passed, and the base has no mode left to take in.
  bool IsSound(const Round& round) const {
    return round.annealed.log_z.converged && (broad_ || unreached_.empty());
  }
  bool IsPrecise(const Round& round) const {
    return IsSound(round) && IsEven(round) && round.sampling_error <= options_.precision;
  }

  // Nothing if the cap leaves too little for a larger round.
  std::optional<RoundSize> NextSize(const Round& round) const {
    const RoundSize last = round.size;
    const double variance = round.Variance();
    const bool very_uneven = IsVeryUneven(round);
    RoundSize next = last;
    if (IsSound(round) && IsEven(round)) {
      // The variance falls with both. Aim a little below the precision.
      const size_t slower = variance > 0.5 ? 2 : 1;
      const double more =
          1.3 * Square(round.sampling_error / options_.precision) / static_cast<double>(slower);
      next.steps *= slower;
      next.chains = RoundUp(
          static_cast<size_t>(std::clamp(more, 1.0, 16.0) * static_cast<double>(last.chains)),
          kChainStep);
    } else if (broad_ && very_uneven && last.steps >= options_.long_schedule) {
      next = {2 * last.steps, 2 * last.chains};
    } else {
      next.steps *= very_uneven ? 4 : 2;
    }
    const double left = options_.most_sweeps - spent_;
    if (left < 1.25 * Cost(last)) return std::nullopt;
    // A round that is unlikely to be the last, and would leave too little for a larger one, takes
    // all that is left.
    const double larger = very_uneven ? 4 : (variance > options_.even_variance ? 1.25 : 0);
    if (left < (1 + larger) * Cost(next)) {
      if (left < Cost(next)) next.chains = last.chains;
      next.steps = static_cast<size_t>(left / Cost({1, next.chains}));
    }
    return next;
  }

  // A forecast of the rounds after the `next`, for the time left. Even weights say what the
  // precision takes, and uneven ones only that a larger round may follow.
  double CostBeyond(const Round& round, RoundSize next) const {
    const double room = options_.most_sweeps - spent_ - Cost(next);
    if (room < 1.25 * Cost(next)) return 0;
    if (!IsSound(round) || !IsEven(round))
      return std::min(room, (IsVeryUneven(round) ? 2 : 0.5) * Cost(next));
    const double precise = Square(round.sampling_error / options_.precision) * Cost(round.size);
    return precise > Cost(next) ? std::min(room, 1.3 * precise) : 0;
  }

  Annealed Finish(Round round) {
    Annealed& result = round.annealed;
    LogZEstimate& log_z = result.log_z;
    if (!log_z.converged) {
      log_z.error =
          std::max(std::hypot(log_z.error, round.doubt), options_.least_unconverged_error);
    }
    result.modes = std::move(list_);
    return std::move(result);
  }

  const Context& context_;
  const CompiledModel& model_;
  const AnnealingOptions& options_;
  Stage stage_;
  Rng rng_;
  Probes probes_;
  ModeList list_;
  std::vector<Mode> unreached_;  // By the last round.
  std::vector<double> row_means_;
  BaseDistribution mixture_;
  std::optional<BaseDistribution> broad_;  // While there is one, it is the base.
  std::vector<double> broad_knots_ = Schedule().knots;
  double bound_ = 0;   // ln Z is at least this.
  double spent_ = 0;   // The sweeps that were made so far.
  size_t misses_ = 0;  // The rounds that missed a mode.
  bool several_blocks_ = false;
  bool jumps_ = false;
};

}  // namespace

Annealed Anneal(const Context& context, const CompiledModel& model, const BitMatrix& known_rows,
                const AnnealingOptions& options, Rng rng) {
  return Annealer(context, model, known_rows, options, rng).Run();
}

}  // namespace boltzlab
