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
#include "core/learn/reweighted_step.h"
#include "core/learn/vectors.h"

namespace boltzlab {
namespace {

constexpr size_t kMostMachinesTried = 60;
constexpr size_t kUsualMachinesTried = 18;
constexpr size_t kMostChecks = 8;
constexpr size_t kMostUnreliableChecks = 2;  // Each has taken its sampler to the cap.
constexpr double kMostEffort = 4;
// A trial whose samples are worth so few rows cannot steer. After so many, a short check decides
// whether there is any use in going on.
constexpr double kBlindBelow = 64;
constexpr size_t kMostBlindTrials = 6;
constexpr double kShortCheck = 0.25;
constexpr size_t kMostShortenings = 4;
// A trial only steers, so it is annealed briefly. The check is not.
constexpr double kTrialPrecision = 0.1;
constexpr size_t kTrialSweeps = 1 << 19;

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
        pool_excess_(machine.parameters().size()) {}

  // Moves by `move` if the likelihood does not clearly fall. `count` samples are drawn there.
  bool Try(std::span<const double> move, size_t count, Rng rng) {
    const BoltzmannMachine trial = Moved(move);
    const Samples samples = Sample(context_, trial, count,
                                   {.precision = kTrialPrecision,
                                    .known_rows = &completions_.rows(),
                                    .most_sweeps = std::max(kTrialSweeps, 64 * count),
                                    .weighted = true},
                                   rng.Fork("draw"));
    blind_trials_ += samples.effective < kBlindBelow ? 1 : 0;
    return Consider(trial, samples, 0, rng);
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
    if (samples.effective < 2 * rows) effort_ = std::min(2 * effort_, kMostEffort);
    const double trust = std::min(1.0, samples.effective / (2 * rows));
    if (check.fitted()) {
      TakeParameters(trial);
    } else if (!Consider(trial, samples, trust, rng)) {
      return std::nullopt;
    }
    return check;
  }

  ReweightedStep Plan(double reach) const {
    std::vector<double> target = target_;
    AddScaled(1, pool_excess_, target);
    return PlanReweightedStep(context_, machine_, pool_, target, l2_, reach);
  }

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

  // `trust`, from 0 to 1, is how far the samples' moments are to be believed over the pool's.
  bool Consider(const BoltzmannMachine& trial, const Samples& samples, double trust, Rng rng) {
    const LogZEstimate& log_z = samples.log_z;
    // Rows that a slow sampler has all but repeated must not outvote better ones.
    const size_t kept =
        std::min(samples.rows.rows(), std::max<size_t>(1024, std::lround(4 * samples.effective)));
    const BitMatrix states =
        WithHiddenStates(context_, trial, samples.rows.Rows(0, kept), rng.Fork("hidden"));
    const auto weights = std::span(samples.weights).first(samples.weights.empty() ? 0 : kept);
    pool_.Add(context_, states, trial.parameters(), log_z.value, weights);
    // The trial may have shown a mode that the present machine has too, and that its own run
    // missed.
    if (!target_.empty())
      log_z_.value =
          std::max(log_z_.value, LogSumExp(pool_.LogWeights(context_, machine_.parameters())));
    const double rise =
        target_.empty() ? 0 : Objective(trial, log_z.value) - Objective(machine_, log_z_.value);
    if (rise < -3 * std::hypot(log_z.error, log_z_.error) - kTrialPrecision / 2) return false;
    TakeParameters(trial);
    log_z_ = log_z;
    if (trust > 0) {
      // Steps fit the pool's own quirks, above all in rare modes. Fresh samples show by how much.
      const std::vector<double> pooled = pool_.states().WeightedSums(
          context_, SharesOf(pool_.LogWeights(context_, machine_.parameters())));
      const std::vector<double> fresh =
          StateSample(states, machine_.edges()).Means(context_, weights);
      for (size_t k = 0; k < fresh.size(); ++k)
        pool_excess_[k] = std::lerp(pool_excess_[k], pooled[k] - fresh[k], trust);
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
  std::vector<double> pool_excess_;  // Of its moments over those of the checks.
  LogZEstimate log_z_;
  double effort_ = 1;
  size_t blind_trials_ = 0;
  size_t unreliable_checks_ = 0;
};

}  // namespace

MonteCarloSummary FitByMonteCarlo(const Context& context, const Observations& data, double l2,
                                  std::span<const double> guess, Rng rng,
                                  BoltzmannMachine& machine) {
  const size_t fewest = std::clamp<size_t>(2 * machine.parameters().size(), 4096, 16384);
  const double rows = EffectiveRows(data);
  const size_t enough = std::max<size_t>(2 * fewest, std::lround(3 * rows));
  // Hidden units go on gaining for ever, by fitting the rows' noise. All of that noise is worth
  // half a nat for each parameter, so a step that gains a tenth of it is no reason to put off the
  // check.
  const auto parameters = static_cast<double>(machine.parameters().size());
  const double noise = parameters / 2 / rows;
  const double least_gain = 0.02 + (machine.hidden() > 0 ? noise / 10 : 0);
  TrustRegion region(context, data, l2, machine);
  MonteCarloSummary summary;
  std::optional<Stage> stage;
  size_t in_stage = 0;
  const auto next_trial = [&] {
    if (!stage) stage.emplace(context, "learning by likelihood", 1);
    // Each trial takes longer than the last, as the pool grows and the machine gains modes.
    const auto done = static_cast<double>(in_stage++);
    stage->Expect(Square(std::max<double>(kUsualMachinesTried, done + 5)));
    stage->Advance(std::max(0.0, 2 * done - 1));
    return rng.Fork(summary.iterations++);
  };
  // A check can take as long as all the trials, so its sampler reports its own progress.
  const auto next_check = [&] {
    stage.reset();
    in_stage = 0;
    return rng.Fork(summary.iterations++);
  };

  std::vector<double> move(machine.parameters().size());
  region.Try(move, guess.empty() ? fewest : 1024, next_trial());
  if (!guess.empty()) {
    std::ranges::transform(guess, machine.parameters(), move.begin(), std::minus());
    for (size_t tried = 0; tried < kMostShortenings && !region.Try(move, fewest, next_trial());
         ++tried) {
      for (double& value : move) value *= 0.7;
    }
  }

  std::optional<MomentCheck> check;  // Of the machine as it is.
  double reach = 1;
  bool was_near = false;
  bool doubted = false;
  for (size_t checks = 0; checks < kMostChecks &&
                          region.unreliable_checks() < kMostUnreliableChecks &&
                          summary.iterations < kMostMachinesTried;) {
    const ReweightedStep step = region.Plan(reach);
    const bool near = !step.cut_short && step.gain < least_gain + parameters / (2 * step.effective);
    bool moved = false;
    const bool settled = std::exchange(was_near, near) && near;  // A check costs many trials.
    if (settled && step.effective >= static_cast<double>(enough)) {
      ++checks;
      const std::optional<MomentCheck> tried = region.TryAndCheck(step.move, next_check());
      moved = tried.has_value();
      if (moved) check = tried;
      if (check && check->errors.small()) break;
    } else {
      const size_t count =
          near ? std::clamp(static_cast<size_t>(4 * step.effective), fewest, enough) : fewest;
      moved = region.Try(step.move, count, next_trial());
      if (moved) check.reset();
    }
    if (region.blind_trials() == kMostBlindTrials && !std::exchange(doubted, true)) {
      check = CheckMoments(context, data, machine, l2, next_check(), kShortCheck);
      if (!check->reliable) break;
    }
    reach = moved ? std::min(1.0, 2 * reach) : reach / 2;
  }
  summary.check = check ? *check : CheckMoments(context, data, machine, l2, next_check());
  if (summary.check.errors.small()) summary.reason = StopReason::kConverged;
  return summary;
}

}  // namespace boltzlab
