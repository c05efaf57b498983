#include "core/learn/monte_carlo_likelihood.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "core/base/math.h"
#include "core/data/row_weights.h"
#include "core/infer/weights.h"
#include "core/learn/completion.h"
#include "core/learn/exact_likelihood.h"
#include "core/learn/pseudo_likelihood.h"
#include "core/learn/sample_pool.h"
#include "core/learn/vectors.h"

namespace boltzlab {
namespace {

// The constants that tune the method.
struct TrustRegionOptions {
  // It gives up after so many trials or checks, or checks whose sampler reached its cap.
  size_t most_trials = 60;
  size_t most_checks = 8;
  size_t most_unreliable_checks = 2;
  // A trial only steers, so it is annealed briefly. A check gets more effort if it had too little.
  double trial_precision = 0.1;
  // Its cap on sweeps is so many for each state, counting at least `fewest_states`. That doubles
  // whenever a trial is worth under this share of its states.
  size_t first_sweeps = 16;
  size_t most_sweeps = 128;
  double least_worth_share = 0.125;
  double most_effort = 4;
  // A trial whose effective sample size is below `least_effective` cannot steer. After so many, a
  // short check decides whether there is any use in going on.
  double least_effective = 64;
  size_t most_blind_trials = 6;
  double short_check_effort = 0.25;
  // A first guess that is refused is shortened by this factor, at most so many times.
  double shortening = 0.7;
  size_t most_shortenings = 4;
  // A step that gains fewer nats a row than this, beyond the pool's noise, is near the maximum.
  double least_gain = 0.02;
  // A trial far from the maximum draws a state for each parameter, within these bounds. No trial
  // adds more to the pool: its other states only make the moments more precise.
  size_t fewest_states = 4096;
  size_t most_states = 8192;
  // Further still, where steps are cut short, only a few directions move, and so many will do.
  size_t scouting_states = 2048;
  // The check waits until the moments are worth this many independent states for each row, or for
  // each state that a trial adds to the pool.
  double worth_for_each = 4;
  // A slow sampler's states are worth little, so it waits for at most this many times that number.
  double most_closing_states = 2;
};
constexpr TrustRegionOptions kTrustRegion;

class TrustRegion {
 public:
  TrustRegion(const Context& context, const Observations& data, double l2,
              BoltzmannMachine& machine)
      : context_(context),
        data_(data),
        l2_(l2),
        machine_(machine),
        completions_(data),
        pool_(machine),
        pool_excess_(machine.parameters().size()),
        pooled_states_(std::clamp(machine.parameters().size(), kTrustRegion.fewest_states,
                                  kTrustRegion.most_states)) {}

  // Moves by `move` if the likelihood does not clearly fall. `count` samples are drawn there.
  bool Try(std::span<const double> move, size_t count, Rng rng) {
    const BoltzmannMachine trial = Moved(move);
    const Samples samples =
        Sample(context_, trial, count,
               {.precision = kTrustRegion.trial_precision,
                .known_rows = &completions_.rows(),
                .most_sweeps = sweeps_ * std::max(count, kTrustRegion.fewest_states),
                .passes = machine_.hidden() == 0 ? kPassesOfAFit : 1,
                .weighted = true},
               rng.Fork("draw"));
    if (samples.effective < kTrustRegion.least_worth_share * static_cast<double>(count))
      sweeps_ = std::min(2 * sweeps_, kTrustRegion.most_sweeps);
    blind_trials_ += samples.effective < kTrustRegion.least_effective ? 1 : 0;
    return Consider(trial, samples, rng);
  }

  // The same, with the samples of a check. Nothing if the move is refused.
  std::optional<MomentCheck> TryAndCheck(std::span<const double> move, Rng rng) {
    const BoltzmannMachine trial = Moved(move);
    Samples samples;
    const MomentCheck check =
        CheckMoments(context_, data_, trial, l2_, rng.Fork("check"), effort_, &samples);
    unreliable_checks_ += check.reliable ? 0 : 1;
    // A slow sampler's noise can fail a check by itself.
    const double rows = EffectiveRows(data_);
    if (samples.effective < 2 * rows) effort_ = std::min(2 * effort_, kTrustRegion.most_effort);
    if (check.fitted()) {
      TakeParameters(trial);
      return check;
    }
    worth_ /= 2;  // The moments were not as good as they seemed.
    if (!Consider(trial, samples, rng)) return std::nullopt;
    return check;
  }

  // Draws the missing cells at the end of `move`. Those drawn far from it would speak against it.
  void ExpectAfter(std::span<const double> move, Rng rng) {
    if (!data_.complete())
      target_ = completions_.Estimate(context_, Moved(move), kTrustRegion.scouting_states, rng);
  }

  ReweightedStep Plan(double reach) const {
    std::vector<double> target = target_;
    AddScaled(1, pool_excess_, target);
    return pool_.PlanStep(context_, machine_, target, l2_, reach);
  }

  size_t pooled_states() const { return pooled_states_; }
  double worth() const { return worth_; }
  size_t blind_trials() const { return blind_trials_; }
  size_t unreliable_checks() const { return unreliable_checks_; }

 private:
  BoltzmannMachine Moved(std::span<const double> move) const {
    BoltzmannMachine moved = machine_;
    AddScaled(1, move, moved.parameters());
    return moved;
  }

  // The pool refers to the edges, so those stay where they are.
  void TakeParameters(const BoltzmannMachine& trial) {
    std::ranges::copy(trial.parameters(), machine_.parameters().begin());
  }

  // With anything unknown in the data, this is the bound that EM climbs.
  double Objective(const BoltzmannMachine& machine, double log_z) const {
    return Dot(machine.parameters(), target_) - log_z -
           l2_ * Dot(machine.weights(), machine.weights()) / 2;
  }

  std::vector<double> PoolShares(const BoltzmannMachine& machine) const {
    return SharesOf(pool_.LogWeights(context_, machine.parameters()));
  }

  // A Kalman filter. The pool carries the moments along the step to `trial`, with an error of its
  // own, and they are then averaged with the `fresh` ones by what each is worth. Returns that.
  double FollowMoments(const BoltzmannMachine& trial, const Samples& fresh, Rng rng,
                       std::vector<double>& moments) const {
    std::vector<double> shares = PoolShares(trial);
    moments = pool_.states().Means(context_, shares);
    AddScaled(-1, pool_excess_, moments);
    double worth = EffectiveSize(shares);
    if (worth_ > 0) {
      AddScaled(-1, PoolShares(machine_), shares);
      worth = 1 / (1 / worth_ + Dot(shares, shares));
    }
    const std::vector<double> seen = SmoothedMoments(
        context_, trial, WithHiddenStates(context_, trial, fresh.rows, rng), fresh.weights);
    worth += fresh.effective;
    for (size_t k = 0; k < seen.size(); ++k)
      moments[k] = std::lerp(moments[k], seen[k], fresh.effective / worth);
    return worth;
  }

  bool Consider(const BoltzmannMachine& trial, const Samples& samples, Rng rng) {
    const LogZEstimate& log_z = samples.log_z;
    // Rows that a slow sampler has all but repeated must not outvote better ones.
    // Neighbouring rows are the most alike, so those that stay are picked at random.
    std::vector<size_t> kept = Indices(samples.rows.rows());
    const size_t most =
        std::clamp<size_t>(std::lround(8 * samples.effective), 1024, pooled_states_);
    if (Rng picks = rng.Fork("kept"); most < kept.size()) {
      Shuffle(kept, picks);
      kept.resize(most);
    }
    const BitMatrix states =
        WithHiddenStates(context_, trial, samples.rows.Rows(kept), rng.Fork("hidden"));
    std::vector<double> weights(samples.weights.empty() ? 0 : kept.size());
    for (size_t k = 0; k < weights.size(); ++k) weights[k] = samples.weights[kept[k]];
    std::vector<double> moments;
    const double worth = worth_ > 0 || samples.rows.rows() > pooled_states_
                             ? FollowMoments(trial, samples, rng.Fork("moments"), moments)
                             : 0;
    pool_.Add(context_, states, trial.parameters(), log_z.value, weights);
    // The trial may have shown a mode that the present machine has too, and that its own run
    // missed.
    if (!target_.empty())
      log_z_.value =
          std::max(log_z_.value, LogSumExp(pool_.LogWeights(context_, machine_.parameters())));
    const double rise =
        target_.empty() ? 0 : Objective(trial, log_z.value) - Objective(machine_, log_z_.value);
    if (rise < -3 * std::hypot(log_z.error, log_z_.error) - kTrustRegion.trial_precision / 2) {
      std::ranges::fill(pool_excess_, worth_ = 0);  // The pool has seen what they have not.
      return false;
    }
    TakeParameters(trial);
    log_z_ = log_z;
    worth_ = worth;
    if (worth_ > 0) {
      pool_excess_ = pool_.states().Means(context_, PoolShares(machine_));
      AddScaled(-1, moments, pool_excess_);
    }
    if (target_.empty() || !data_.complete() || machine_.hidden() > 0) {
      target_ =
          completions_.Estimate(context_, machine_, 2 * samples.rows.rows(), rng.Fork("data"));
    }
    return true;
  }

  const Context& context_;
  const Observations& data_;
  double l2_;
  BoltzmannMachine& machine_;
  DataMoments completions_;
  SamplePool pool_;
  std::vector<double> target_;
  // Of the pool's moments over better ones, and the independent states that those are worth. Both
  // are 0 until a trial has more states than the pool takes.
  std::vector<double> pool_excess_;
  double worth_ = 0;
  size_t pooled_states_;
  LogZEstimate log_z_;
  double effort_ = 1;
  size_t sweeps_ = kTrustRegion.first_sweeps;
  size_t blind_trials_ = 0;
  size_t unreliable_checks_ = 0;
};

}  // namespace

MonteCarloSummary FitByMonteCarlo(const Context& context, const Observations& data, double l2,
                                  std::span<const double> guess, Rng rng,
                                  BoltzmannMachine& machine) {
  TrustRegion region(context, data, l2, machine);
  const size_t fewest = region.pooled_states();
  const double rows = EffectiveRows(data);
  const double enough = kTrustRegion.worth_for_each * std::max(rows, static_cast<double>(fewest));
  // Hidden units go on gaining for ever, by fitting the rows' noise. All of that noise is worth
  // half a nat for each parameter, so a step that gains a tenth of it is no reason to put off the
  // check.
  const auto parameters = static_cast<double>(machine.parameters().size());
  const double noise = parameters / 2 / rows;
  const double least_gain = kTrustRegion.least_gain + (machine.hidden() > 0 ? noise / 10 : 0);
  MonteCarloSummary summary;
  std::optional<Stage> stage;
  std::optional<WorkAhead> checking;
  // Progress is counted in states, and planning a step takes as long as the fewest. While steps are
  // cut short, there are likely to be half as many again.
  const auto next_trial = [&](std::span<const double> step, size_t count, bool far) {
    if (!stage) checking.emplace(context, 0.5), stage.emplace(context, "learning by likelihood", 1);
    const auto own = static_cast<double>(count + fewest);
    const size_t scouting = far ? (2 + summary.iterations / 2) * (count + fewest) : 0;
    stage->ExpectMore(static_cast<double>(scouting) + std::max(own, 2 * (enough - region.worth())));
    const bool moved = region.Try(step, count, rng.Fork(summary.iterations++));
    stage->Advance(own);
    return moved;
  };
  // A check can take as long as all the trials, so its sampler reports its own progress.
  const auto next_check = [&] {
    stage.reset();
    checking.reset();
    return rng.Fork(summary.iterations++);
  };

  std::vector<double> move(machine.parameters().size());
  next_trial(move, guess.empty() ? fewest : 1024, true);
  if (!guess.empty()) {
    std::ranges::transform(guess, machine.parameters(), move.begin(), std::minus());
    region.ExpectAfter(move, rng.Fork("guess"));
    for (size_t tried = 0; tried < kTrustRegion.most_shortenings &&
                           !next_trial(move, kTrustRegion.scouting_states, true);
         ++tried) {
      for (double& value : move) value *= kTrustRegion.shortening;
    }
  }

  std::optional<MomentCheck> check;  // Of the machine as it is.
  double reach = 1;
  bool doubted = false;
  double closing_states = 0;
  for (size_t checks = 0; checks < kTrustRegion.most_checks &&
                          region.unreliable_checks() < kTrustRegion.most_unreliable_checks &&
                          summary.iterations < kTrustRegion.most_trials;) {
    const ReweightedStep step = region.Plan(reach);
    const bool near = !step.cut_short && step.gain < least_gain + parameters / (2 * step.effective);
    bool moved = false;
    const double worth = std::max(region.worth(), step.effective);
    if (near && (worth >= enough || closing_states >= kTrustRegion.most_closing_states * enough)) {
      ++checks;
      const std::optional<MomentCheck> tried = region.TryAndCheck(step.move, next_check());
      moved = tried.has_value();
      if (moved) check = tried;
      if (check && check->errors.small()) break;
    } else {
      // States with weights are worth about two thirds of their number, and a step costs some.
      const bool closing = near || (region.worth() > 0 && !step.cut_short);
      const double wanted = std::min({2 * enough - 1.5 * worth, 4 * worth, 0.75 * enough});
      size_t count = step.cut_short ? kTrustRegion.scouting_states : fewest;
      if (closing) count = std::max<int64_t>(fewest, std::lround(wanted));
      moved = next_trial(step.move, count, step.cut_short);
      closing_states = closing && moved ? closing_states + static_cast<double>(count) : 0;
      if (moved) check.reset();
    }
    if (region.blind_trials() == kTrustRegion.most_blind_trials && !std::exchange(doubted, true)) {
      check =
          CheckMoments(context, data, machine, l2, next_check(), kTrustRegion.short_check_effort);
      if (!check->reliable) break;
    }
    reach = moved ? std::min(1.0, 2 * reach) : reach / 2;
  }
  summary.check = check ? *check : CheckMoments(context, data, machine, l2, next_check());
  if (summary.check.errors.small()) summary.reason = StopReason::kConverged;
  return summary;
}

}  // namespace boltzlab
