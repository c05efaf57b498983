#include "core/infer/two_sided.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <optional>
#include <utility>

#include "core/base/math.h"
#include "core/base/statistics.h"
#include "core/infer/blocks.h"
#include "core/infer/modes.h"
#include "core/infer/search.h"
#include "core/infer/start.h"
#include "core/infer/weights.h"
#include "core/kernels/gibbs.h"

namespace boltzlab {
namespace {

constexpr size_t kStepsPerCall = 64;  // Between reports of progress.
constexpr size_t kChainStep = 128;    // Numbers of chains are multiples of this.

void Walk(const Context& context, const Target& target, const Ladder& ladder, bool backward,
          Rng rng, Stage& stage, Runs& runs) {
  // The steps are finest at the ends, where strong weights and the mixture change fastest.
  std::vector<float> betas(ladder.steps + 1);
  for (size_t t = 0; t < betas.size(); ++t) {
    const double share = static_cast<double>(t) / static_cast<double>(ladder.steps);
    betas[t] = static_cast<float>(Square(std::sin(share * std::numbers::pi / 2)));
  }
  runs.work.assign(runs.states.rows(), 0);
  const size_t calls = DivideUp(ladder.steps, kStepsPerCall);
  for (size_t call = 0; call < calls; ++call) {
    const size_t first = (backward ? calls - 1 - call : call) * kStepsPerCall;
    const size_t steps = std::min(kStepsPerCall, ladder.steps - first);
    const AnnealPath path{.blocks = ladder.start,
                          .betas = std::span(betas).subspan(first, steps + 1),
                          .jump_every = ladder.jump_every,
                          .backward = backward};
    AnnealChains(context, target.couplings, target.bias, path, rng.Fork(call),
                 runs.states.mutable_view(), runs.work);
    stage.Advance(static_cast<double>(steps * runs.states.rows()));
  }
}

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
    const size_t each = std::clamp<size_t>(breadth_ / modes_.size(), 1, 8);
    for (const Mode& mode : modes_) probes_.Append(mode.states.Rows(0, each).view());
    const std::vector<Units> blocks = FindBlocks(target.machine, modes_);
    start_ = Start(blocks, modes_, row_means_);
    // Where no component fits well, jumps only herd the hot chains into the narrowest.
    const double largest = static_cast<double>(std::ranges::max(blocks, {}, &Units::size).size()) /
                           static_cast<double>(target.units());
    const auto sharp = [](const Mode& mode) { return mode.Sharp(); };
    several_blocks_ = largest <= 0.9;
    if (!several_blocks_ && std::ranges::none_of(modes_, sharp)) jump_every_ = SIZE_MAX;
  }

  Annealed Run() {
    const size_t chains = breadth_ == 32 ? 256 : (cap_ < 1 << 23 ? 512 : 1024);
    Size size{32, chains};
    Annealed result{.ladder = {start_.Mixtures(), size.steps, jump_every_}};
    result.forward =
        RunForward(context_, target_, result.ladder, chains, rng_.Fork("pilot"), stage_);
    size.steps *= 2;
    for (size_t round = 0;; ++round) {
      start_.Refit(result.forward.states, result.forward.work);
      CoverUnreached();
      result = Round(size, rng_.Fork(round));
      spent_ += Cost(size);
      const LogMean forward(result.forward.work);
      const double variance = static_cast<double>(size.chains) / forward.effective - 1;
      const bool even = variance <= kEvenWeights;
      const bool precise = result.log_z.converged && even && forward.error <= precision_;
      if (precise && unreached_.empty()) return result;
      const std::optional<Size> next = Next(size, variance, result.log_z.converged);
      if (!next) return result;
      size = *next;
    }
  }

 private:
  // Up to this relative variance of the weights, their own standard error is trusted.
  static constexpr double kEvenWeights = 3;
  // With fewer effective chains, nothing has converged.
  static constexpr double kLeastEffective = 25;
  static constexpr size_t kLocalSteps = 256;  // Of annealing within one mode.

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
    Annealed result{.ladder = {start_.Mixtures(), size.steps, jump_every_}};
    result.forward =
        RunForward(context_, target_, result.ladder, size.chains, rng.Fork("forward"), stage_);
    const LogMean forward(result.forward.work);

    const size_t typical = size.chains / 2;
    Runs reverse{
        Resample(result.forward.states, SharesOf(result.forward.work), typical, rng.Fork("picks"))};
    // A probe may leave a light mode for good. Were the mode heavy, typical chains would enter it.
    reverse.states.Append(probes_.view());
    Settle(context_, target_, result.ladder, size.steps / 4, rng.Fork("settle"), stage_,
           reverse.states);
    probes_ = reverse.states.Rows(typical, reverse.states.rows());
    Walk(context_, target_, result.ladder, true, rng.Fork("reverse"), stage_, reverse);
    const std::vector<double> probed(reverse.work.begin() + static_cast<ptrdiff_t>(typical),
                                     reverse.work.end());
    reverse.work.resize(typical);
    const auto [from_reverse, reverse_error] =
        FromReverse(result.forward.work, reverse.work, forward.value - 2);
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
      start_ = Start(std::vector<Units>(1, target_.network.AllUnits()), modes_, row_means_);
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
  double bound_ = 0;  // ln Z is at least this.
  double spent_ = 0;
  size_t misses_ = 0;
  size_t doubts_ = 0;
  size_t blunt_ = 0;
  bool several_blocks_ = false;
  size_t jump_every_ = 4;
};

}  // namespace

Runs RunForward(const Context& context, const Target& target, const Ladder& ladder, size_t chains,
                Rng rng, Stage& stage) {
  Runs runs{BitMatrix(chains, target.units())};
  Walk(context, target, ladder, false, rng, stage, runs);
  return runs;
}

void Settle(const Context& context, const Target& target, const Ladder& ladder, size_t sweeps,
            Rng rng, Stage& stage, BitMatrix& chains) {
  const bool plain = ladder.jump_every == SIZE_MAX ||
                     (ladder.start.size() == 1 && ladder.start[0].components() == 1);
  std::vector<double> work(chains.rows());
  for (size_t done = 0; done < sweeps; done += kStepsPerCall) {
    const size_t steps = std::min(kStepsPerCall, sweeps - done);
    if (plain) {
      target.Sweep(context, steps, rng.Fork(done), chains);
    } else {
      const std::vector<float> betas(steps + 1, 1);
      AnnealChains(context, target.couplings, target.bias,
                   {ladder.start, betas, ladder.jump_every / 2}, rng.Fork(done),
                   chains.mutable_view(), work);
    }
    stage.Advance(static_cast<double>(steps * chains.rows()));
  }
}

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
