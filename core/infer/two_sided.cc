#include "core/infer/two_sided.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

#include "core/base/math.h"
#include "core/base/statistics.h"
#include "core/infer/blocks.h"
#include "core/infer/exclusion.h"
#include "core/infer/modes.h"
#include "core/infer/search.h"
#include "core/infer/start.h"
#include "core/infer/weights.h"

namespace boltzlab {
namespace {

constexpr size_t kChainStep = 128;  // Numbers of chains are multiples of this.

// The mean of exp(logs) as a logarithm, with its standard error.
struct LogMean {
  explicit LogMean(std::span<const double> logs)
      : value(LogSumExp(logs) - std::log(static_cast<double>(logs.size()))),
        effective(EffectiveSize(SharesOf(logs))),
        error(std::sqrt(std::max(0.0, 1 / effective - 1 / static_cast<double>(logs.size())))) {}

  double value;
  double effective;
  double error;
};

// The mean of exp(-work) over reverse runs is 1 / Z, but its tail lies among the runs that forward
// annealing wastes. So it levels off below `floor`, and the forward runs say what share that leaves
// out (Bennett, 1976). Returns ln Z and its error.
std::pair<double, double> FromReverse(std::vector<double> forward, std::vector<double> reverse,
                                      double floor) {
  for (double& work : forward) work = -Softplus(floor - work);
  for (double& work : reverse) work = -Softplus(work - floor);
  const LogMean kept(forward);
  const LogMean inverse(reverse);
  return {floor + kept.value - inverse.value, std::hypot(kept.error, inverse.error)};
}

struct Size {
  size_t steps = 0;
  size_t chains = 0;
};

class Annealer {
 public:
  Annealer(const Context& context, const Target& target, const InferOptions& options, Rng rng)
      : context_(context),
        target_(target),
        precision_(options.precision),
        cap_(static_cast<double>(MostSweeps(target, options))),
        // A loose precision or a low cap gets a narrower search, and fewer chains.
        breadth_(precision_ >= 0.1 || cap_ < 1 << 19 ? 32 : 64),
        stage_(context, "annealing", cap_),
        rng_(rng) {
    const BitMatrix none;
    const Found found =
        SearchStates(context, target, options.known_rows != nullptr ? *options.known_rows : none,
                     breadth_, rng.Fork("search"));
    modes_ = FindModes(context, target, found.states, breadth_ == 32 ? 36 : 96, rng.Fork("modes"));
    bound_ = std::max(found.log_weight, std::ranges::max(modes_, {}, &Mode::lower).lower);
    if (found.from_rows > 1) row_means_ = SmoothedMeans(found.states.Rows(0, found.from_rows));
    probes_ = SpacedRows(found.states.Rows(0, found.from_rows), breadth_);
    if (target.machine.hidden() == 0) {
      outliers_ = row_means_.empty() ? Outliers{modes_[0].means, BitMatrix(0, target.units())}
                                     : OutliersAmong(*options.known_rows);
    }
    const size_t each = std::clamp<size_t>(breadth_ / modes_.size(), 1, 8);
    for (const Mode& mode : modes_) probes_.Append(mode.states.Rows(0, each).view());
    BuildStart();
  }

  Annealed Run() {
    const size_t chains = breadth_ == 32 ? 256 : (cap_ < 1 << 23 ? 512 : 1024);
    Size size{32, chains};
    Annealed result{.ladder = LadderOf(size.steps)};
    result.forward =
        RunForward(context_, target_, result.ladder, chains, rng_.Fork("pilot"), stage_);
    size.steps *= 2;
    for (size_t round = 0;; ++round) {
      start_.Refit(result.forward.states, result.forward.work);
      CoverUnreached();
      result = Round(size, rng_.Fork(round));
      spent_ += Cost(size);
      const bool in_doubt = misses_ > 0 || outliers_.states.rows() > 0;
      if (in_doubt && OpenUmbrella(result.forward)) continue;
      const LogMean forward(WorkOf(result.forward));
      const double variance = static_cast<double>(size.chains) / forward.effective - 1;
      const bool even = variance <= kEvenWeights;
      const bool precise = result.log_z.converged && even && forward.error <= precision_;
      if (precise && unreached_.empty()) return Finished(std::move(result));
      const std::optional<Size> next = Next(size, variance, result.log_z.converged);
      if (!next) return Finished(std::move(result));
      size = *next;
    }
  }

 private:
  // Up to this relative variance of the weights, their own standard error is trusted.
  static constexpr double kEvenWeights = 3;
  // With fewer effective chains, nothing has converged.
  static constexpr double kLeastEffective = 25;
  static constexpr size_t kLocalSteps = 256;  // Of annealing within one mode.

  Start StartOn(const std::vector<Units>& blocks) const {
    size_t levels = 0;
    for (const Levels& group : target_.groups) levels = std::max(levels, group.size());
    return {blocks, modes_, row_means_, levels};
  }

  void BuildStart() {
    const std::vector<Units> blocks = FindBlocks(target_, modes_);
    start_ = StartOn(blocks);
    // Where no component fits well, jumps only herd the hot chains into the narrowest.
    const double largest = static_cast<double>(std::ranges::max(blocks, {}, &Units::size).size()) /
                           static_cast<double>(target_.units());
    const auto sharp = [](const Mode& mode) { return mode.Sharp(); };
    several_blocks_ = largest <= 0.9;
    jump_every_ = several_blocks_ || std::ranges::any_of(modes_, sharp) ? 4 : SIZE_MAX;
  }

  Ladder LadderOf(size_t steps) const {
    return {WithGroups(start_.Mixtures(), target_.groups), steps, jump_every_};
  }

  // The work of runs that estimate Z. Under an umbrella, those that end near stand for the rest.
  std::vector<double> WorkOf(const Runs& forward) const {
    std::vector<double> work = forward.work;
    for (size_t r = 0; umbrella_ && r < work.size(); ++r) {
      constexpr double kNothing = 1000;
      work[r] -=
          umbrella_->radius().Near(forward.states, r) ? umbrella_->findings().log_near : kNothing;
    }
    return work;
  }

  BitMatrix WithoutFar(const BitMatrix& states) const {
    return RowsWhere(states,
                     [&](size_t r) { return !umbrella_ || umbrella_->radius().Near(states, r); });
  }

  // True if an umbrella has taken over the far states. It gets one chance.
  bool OpenUmbrella(const Runs& forward) {
    if (outliers_.means.empty()) return false;
    Outliers outliers = outliers_;
    outliers.states.Append(probes_.view());
    umbrella_ = Umbrella::Over(target_, forward, outliers, rng_.Fork("umbrella"));
    if (!umbrella_) return false;
    outliers_ = {};
    const bool usable = umbrella_->Converge(context_, precision_ / 2, cap_ * 0.75, stage_);
    spent_ += std::min(umbrella_->spent(), cap_ / 2);
    if (!usable) {
      umbrella_.reset();
      return false;
    }
    const auto far = [&](const Mode& mode) { return umbrella_->radius().Far(mode.states, 0); };
    std::erase_if(unreached_, far);
    if (std::ranges::all_of(modes_, far)) return true;
    std::erase_if(modes_, far);
    misses_ = 0;
    BuildStart();
    return true;
  }

  Annealed Finished(Annealed result) {
    if (umbrella_) {
      result.log_z.error = std::hypot(result.log_z.error, umbrella_->findings().error);
      result.log_z.converged = result.log_z.converged && umbrella_->findings().converged();
    }
    result.umbrella = std::move(umbrella_);
    result.outliers = std::move(outliers_);
    if (!result.outliers.means.empty()) result.outliers.states.Append(probes_.view());
    return result;
  }

  double Cost(Size size) const {
    const size_t reverse = (size.chains / 2 + probes_.rows()) * 5 / 4;  // They settle first.
    return static_cast<double>(size.steps * (size.chains + reverse));
  }

  std::optional<Size> Next(Size last, double variance, bool converged) const {
    Size next = last;
    if (!converged || !unreached_.empty() || variance > kEvenWeights) {
      next.steps *= variance > 4 * kEvenWeights ? 4 : 2;
    } else {
      const size_t slower = variance > 0.5 ? 2 : 1;
      const double more =
          1.3 * variance / Square(precision_) / static_cast<double>(slower * last.chains);
      next.steps *= slower;
      next.chains = RoundUp(
          static_cast<size_t>(std::clamp(more, 1.0, 16.0) * static_cast<double>(last.chains)),
          kChainStep);
    }
    // A round that leaves too little for a larger one takes all that is left.
    const double left = cap_ - spent_;
    if (left < 1.25 * Cost(last)) return std::nullopt;
    const double larger = variance > 4 * kEvenWeights ? 4 : (variance > kEvenWeights ? 1.25 : 0);
    if (left < (1 + larger) * Cost(next)) {
      if (next.chains > last.chains) next.chains = last.chains;
      next.steps = static_cast<size_t>(left / Cost({1, next.chains}));
    }
    return next;
  }

  Annealed Round(Size size, Rng rng) {
    Annealed result{.ladder = LadderOf(size.steps)};
    result.forward =
        RunForward(context_, target_, result.ladder, size.chains, rng.Fork("forward"), stage_);
    const std::vector<double> work = WorkOf(result.forward);
    const LogMean forward(work);

    const size_t picks = size.chains / 2;
    BitMatrix settled = Resample(result.forward.states, SharesOf(work), picks, rng.Fork("picks"));
    // A probe may leave a light mode for good. Were the mode heavy, typical chains would enter it.
    settled.Append(probes_.view());
    Settle(context_, target_, result.ladder, size.steps / 4, rng.Fork("settle"), stage_, settled);
    probes_ = WithoutFar(settled.Rows(picks, settled.rows()));
    settled = settled.Rows(0, picks);
    if (BitMatrix near = WithoutFar(settled); near.rows() > 1) settled = std::move(near);
    const size_t typical = settled.rows();
    settled.Append(probes_.view());
    Runs reverse = RunBackward(context_, target_, result.ladder, std::move(settled),
                               rng.Fork("reverse"), stage_);
    if (umbrella_) {
      for (double& value : reverse.work) value -= umbrella_->findings().log_near;
    }
    const std::vector<double> probed(reverse.work.begin() + static_cast<ptrdiff_t>(typical),
                                     reverse.work.end());
    reverse.work.resize(typical);
    const auto [from_reverse, reverse_error] = FromReverse(work, reverse.work, forward.value - 2);
    const std::optional<double> beyond =
        FindUnreached(probed, reverse.work, forward.value, size.steps, rng.Fork("probes"));

    // The kernels add in single precision.
    const double rounding = 1e-6 * (std::abs(forward.value) + static_cast<double>(target_.units()));
    const double gap = std::abs(from_reverse - forward.value);
    double error = std::hypot(forward.error, rounding);
    if (forward.effective * (1 + kEvenWeights) < static_cast<double>(size.chains)) {
      error = std::hypot(error, gap);
    }
    const bool meet = gap <= 3 * std::hypot(forward.error, rounding, reverse_error);
    const bool above_bound = forward.value + 4 * error >= bound_;
    if (!above_bound) {
      unreached_.push_back(std::ranges::max(modes_, {}, &Mode::lower));
      misses_ += beyond ? 0 : 1;
    }
    result.log_z = {std::max(forward.value, bound_),
                    error,
                    forward.value,
                    beyond.value_or(from_reverse),
                    InferMethod::kAnnealing,
                    meet && above_bound && !beyond && forward.effective >= kLeastEffective};
    return result;
  }

  // A reverse run's work estimates ln of its first state's weight over the chance that a forward
  // run ends there. Lists the modes where that is far beyond the typical, and returns the largest
  // such work. Those that are too light to matter are not probed again.
  std::optional<double> FindUnreached(const std::vector<double>& probed,
                                      std::vector<double> typical, double log_z, size_t steps,
                                      Rng rng) {
    constexpr double kTooLight = 7;  // In nats below Z.
    constexpr double kLight = 4;
    constexpr size_t kMostListed = 4;
    constexpr size_t kMostExamined = 24;
    constexpr size_t kMostBlunt = 4;
    // A lesser excess may be chance, or a light mode. It earns a better start, but only so often.
    constexpr size_t kMostDoubts = 2;
    const Moments moments = MomentsOf(typical);
    const double limit = moments.mean + 4 * moments.sd + 3;
    std::ranges::sort(typical);
    const double median = typical[typical.size() / 2];
    const double doubt =
        doubts_ < kMostDoubts ? median + 4 * (median - typical[typical.size() / 6]) + 2 : limit;
    std::optional<double> beyond;
    std::vector<size_t> kept;
    size_t examined = 0;
    for (const size_t p : Descending(probed)) {
      if (probed[p] > std::min(doubt, limit) && unreached_.size() < kMostListed &&
          examined++ < kMostExamined) {
        Mode mode = ModeAround(context_, target_, probes_, p, rng.Fork(p));
        if (mode.upper < log_z - kTooLight) continue;
        bound_ = std::max(bound_, mode.lower);
        if (mode.Sharp()) {
          unreached_.push_back(std::move(mode));
        } else if (probed[p] > limit && steps >= kLocalSteps) {
          // A blunt component traps chains. Slower steps get their chance first, and few are added.
          const double mass = MassOf(mode, rng.Fork(p).Fork("mass"));
          if (mass < log_z - kLight) continue;
          if (mass > log_z || blunt_++ < kMostBlunt) unreached_.push_back(std::move(mode));
        }
      }
      if (!beyond && probed[p] > limit) beyond = probed[p];
      kept.push_back(p);
    }
    if (!beyond && !unreached_.empty()) ++doubts_;
    misses_ += beyond ? 1 : 0;
    probes_ = probes_.Rows(kept);
    return beyond;
  }

  // ln of a mode's mass, on the high side, by annealing from its own means alone.
  double MassOf(const Mode& mode, Rng rng) {
    constexpr size_t kChains = 32;
    const Ladder ladder{Start({target_.network.AllUnits()}, {&mode, 1}, {}).Mixtures(),
                        kLocalSteps};
    const Runs runs = RunForward(context_, target_, ladder, kChains, rng, stage_);
    spent_ += static_cast<double>(kChains * ladder.steps);
    return LogMean(runs.work).value + MomentsOf(runs.work).sd / 2;
  }

  void CoverUnreached() {
    if (unreached_.empty()) return;
    // A product over blocks can hide a mode that takes all of them at once.
    constexpr size_t kMissesWithBlocks = 3;
    if (misses_ >= kMissesWithBlocks && std::exchange(several_blocks_, false)) {
      start_ = StartOn({target_.network.AllUnits()});
    }
    for (const Mode& mode : unreached_) start_.Cover(mode);
    unreached_.clear();
  }

  const Context& context_;
  const Target& target_;
  double precision_;
  double cap_;
  size_t breadth_;
  Stage stage_;
  Rng rng_;
  std::vector<Mode> modes_;
  std::vector<Mode> unreached_;
  std::vector<double> row_means_;
  Start start_;
  BitMatrix probes_;
  Outliers outliers_;
  std::optional<Umbrella> umbrella_;
  double bound_ = 0;  // ln Z is at least this.
  double spent_ = 0;
  size_t misses_ = 0;
  size_t doubts_ = 0;
  size_t blunt_ = 0;
  bool several_blocks_ = false;
  size_t jump_every_ = 4;
};

}  // namespace

size_t MostSweeps(const Target& target, const InferOptions& options) {
  if (options.most_sweeps > 0) return options.most_sweeps;
  // A sweep of one chain, as measured with AVX2. The twins take about 30 times as long.
  const double nanoseconds = (static_cast<double>(target.machine.edges().size()) / 16 +
                              4 * static_cast<double>(target.units())) *
                             (target.couplings.fits_tables() ? 1 : 30);
  return static_cast<size_t>(options.effort * std::min(0x1p25, 1.2e11 / nanoseconds));
}

Annealed AnnealBothWays(const Context& context, const Target& target, const InferOptions& options,
                        Rng rng) {
  return Annealer(context, target, options, rng).Run();
}

}  // namespace boltzlab
