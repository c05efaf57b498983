#include "core/kernels/anneal.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/base/check.h"
#include "core/kernels/dispatch.h"
#include "core/kernels/streams.h"

#ifndef BOLTZLAB_ANNEAL_ORDER_OF_MOVES
#define BOLTZLAB_ANNEAL_ORDER_OF_MOVES
namespace boltzlab {
namespace {

// The order of the moves, which the vector code and the reference kernel share.
template <class Weigh, class Jump, class Sweep>
void Follow(const AnnealPath& path, Weigh weigh, Jump jump, Sweep sweep) {
  const size_t blocks = path.blocks.size();
  const size_t steps = path.betas.size() - 1;
  if (!path.backward && path.betas[0] == 0) {
    for (size_t b = 0; b < blocks; ++b) jump(b, 0);
  }
  for (size_t step = 0; step < steps; ++step) {
    const size_t t = path.backward ? steps - step : step + 1;
    const float from = path.betas[t - 1];
    const float to = path.betas[t];
    if (!path.backward && from != to) weigh(from, to);
    for (size_t turn = 0; turn < blocks; ++turn) {
      const size_t b = path.backward ? blocks - 1 - turn : turn;
      const bool jumps = t % path.jump_every == 0 && path.blocks[b].components() > 1;
      if (jumps && !path.backward) jump(b, to);
      sweep(b, to);
      if (jumps && path.backward) jump(b, to);
    }
    if (path.backward && from != to) weigh(from, to);
  }
}

// The order within a sweep.
template <class Units, class Group>
void FollowSweep(const BlockMixture& block, bool backward, Units redraw_units, Group redraw_level) {
  const size_t groups = block.groups.size();
  if (!backward) redraw_units();
  for (size_t g = 0; g < groups; ++g) redraw_level(block.groups[backward ? groups - 1 - g : g]);
  if (backward) redraw_units();
}

}  // namespace
}  // namespace boltzlab
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/anneal.cc"
#include <hwy/foreach_target.h>

#include "core/kernels/anneal-inl.h"

HWY_BEFORE_NAMESPACE();
namespace boltzlab::HWY_NAMESPACE {
namespace {

void Walk(const Couplings& couplings, std::span<const float> bias, const AnnealPath& path,
          const StreamKey& key, size_t first_chain, MutableBitRows rows, double* work) {
  constexpr size_t kRows = AnnealedLanes::kRows;
  AlignedVector<AnnealedLanes> all;
  all.reserve(DivideUp(rows.rows, kRows));
  for (size_t first = 0; first < rows.rows; first += kRows) {
    all.emplace_back(couplings.Tables(kGrouping), bias.data(), path.blocks,
                     rows.Slice(first, kRows), key, first_chain + first);
  }
  const auto redraw = [&](size_t b, float beta) {
    const size_t size = path.blocks[b].units.size();
    for (size_t first = 0; first < size; first += kUnitsPerTile) {
      const size_t end = std::min(first + kUnitsPerTile, size);
      for (AnnealedLanes& lanes : all) lanes.Redraw(b, beta, first, end, path.backward);
    }
  };
  Follow(
      path,
      [&](float from, float to) {
        for (AnnealedLanes& lanes : all) lanes.Weigh(from, to);
      },
      [&](size_t b, float beta) {
        for (AnnealedLanes& lanes : all) lanes.BeginJump(b);
        redraw(b, 0);
        for (AnnealedLanes& lanes : all) lanes.EndJump(b, beta);
      },
      [&](size_t b, float beta) {
        for (AnnealedLanes& lanes : all) lanes.BeginSweep(b, beta);
        FollowSweep(
            path.blocks[b], path.backward, [&] { redraw(b, beta); },
            [&](const OneHotGroup& group) {
              for (AnnealedLanes& lanes : all) lanes.RedrawLevel(b, group, beta);
            });
        for (AnnealedLanes& lanes : all) lanes.EndSweep(b);
      });
  for (size_t first = 0; first < rows.rows; first += kRows) {
    all[first / kRows].Finish(rows.Slice(first, kRows), work + first);
  }
}

}  // namespace
}  // namespace boltzlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boltzlab {
namespace {

HWY_EXPORT(Walk);

std::vector<double> Scores(const BlockMixture& block, const std::vector<double>& x) {
  std::vector<double> scores(block.offsets.begin(), block.offsets.end());
  for (size_t k = 0; k < block.units.size(); ++k) {
    for (size_t c = 0; c < scores.size(); ++c) {
      scores[c] += x[block.units[k]] * block.logits[k * scores.size() + c];
    }
  }
  return scores;
}

// Replaces each score by exp(power score), to scale, and returns ln of the sum of those.
double Temper(std::vector<double>& scores, double power) {
  const double peak = std::ranges::max(scores);
  double total = 0;
  for (double& score : scores) total += score = std::exp(power * (score - peak));
  return power * peak + std::log(total);
}

// ln of the block's factor in f_beta.
double LogFactor(const BlockMixture& block, const std::vector<double>& x, double beta) {
  std::vector<double> scores = Scores(block, x);
  return Temper(scores, 1 - beta) - beta * std::log(static_cast<double>(scores.size()));
}

size_t Choose(const std::vector<double>& weights, Stream& stream) {
  double point = stream.Uniform() * std::accumulate(weights.begin(), weights.end(), 0.0);
  size_t c = 0;
  while (c + 1 < weights.size() && point > weights[c]) point -= weights[c++];
  return c;
}

void PlainWalk(const Couplings& couplings, std::span<const float> bias, const AnnealPath& path,
               const StreamKey& key, size_t first_chain, MutableBitRows chains, double* work) {
  std::vector<double> x(couplings.units());
  const auto input = [&](size_t i) {
    double sum = 0;
    for (const auto [j, weight] : couplings.links(i)) sum += weight * x[j];
    return sum;
  };
  for (size_t chain = 0; chain < chains.rows; ++chain) {
    Stream stream(key, first_chain + chain);
    for (size_t i = 0; i < x.size(); ++i) x[i] = chains.Get(chain, i) ? 1 : 0;
    double exponent = 0;
    for (size_t i = 0; i < x.size(); ++i) exponent += x[i] * (bias[i] + input(i) / 2);
    const auto redraw = [&](const BlockMixture& block, size_t c, double beta) {
      for (size_t turn = 0; turn < block.units.size(); ++turn) {
        const size_t k = path.backward ? block.units.size() - 1 - turn : turn;
        const size_t i = block.units[k];
        const double field = bias[i] + input(i);
        const double logit = block.logits[k * block.components() + c];
        const double on = stream.Uniform() < Sigmoid(beta * field + (1 - beta) * logit) ? 1 : 0;
        exponent += (on - x[i]) * field;
        x[i] = on;
      }
    };
    const auto redraw_level = [&](const BlockMixture& block, size_t c, const OneHotGroup& group,
                                  double beta) {
      const auto has = [&](Level level) { return (x[level.unit] != 0) == level.value; };
      const auto gain = [&](Level level) {
        return (1 - 2 * x[level.unit]) * (bias[level.unit] + input(level.unit));
      };
      const auto flip = [&](Level level) {
        exponent += gain(level);
        x[level.unit] = 1 - x[level.unit];
      };
      const bool one_hot = std::ranges::count_if(group, has) == 1;
      if (one_hot) flip(*std::ranges::find_if(group, has));
      std::vector<double> weights;
      for (const Level level : group) {
        const double logit = block.LogitsOf(level.unit)[c];
        weights.push_back(beta * gain(level) + (1 - beta) * (level.value ? logit : -logit));
      }
      Temper(weights, 1);
      const Level drawn = group[Choose(weights, stream)];
      if (one_hot) flip(drawn);
    };
    const auto weigh = [&](double from, double to) {
      work[chain] += (to - from) * exponent;
      for (const BlockMixture& block : path.blocks) {
        work[chain] += LogFactor(block, x, to) - LogFactor(block, x, from);
      }
    };
    const auto jump = [&](size_t b, double beta) {
      const BlockMixture& block = path.blocks[b];
      const auto over_proposal = [&] {
        return beta * exponent + LogFactor(block, x, beta) - LogFactor(block, x, 0);
      };
      const std::pair before(x, exponent);
      const double old_ratio = over_proposal();
      redraw(block, Choose({block.shares.begin(), block.shares.end()}, stream), 0);
      if (over_proposal() - old_ratio < std::log(stream.Uniform())) std::tie(x, exponent) = before;
    };
    const auto sweep = [&](size_t b, double beta) {
      std::vector<double> weights = Scores(path.blocks[b], x);
      Temper(weights, 1 - beta);
      const BlockMixture& block = path.blocks[b];
      const size_t c = Choose(weights, stream);
      FollowSweep(
          block, path.backward, [&] { redraw(block, c, beta); },
          [&](const OneHotGroup& group) { redraw_level(block, c, group, beta); });
    };
    Follow(path, weigh, jump, sweep);
    for (size_t i = 0; i < x.size(); ++i) chains.Set(chain, i, x[i] != 0);
  }
}

}  // namespace

void AnnealChains(const Kernels& kernels, const Couplings& couplings, std::span<const float> bias,
                  const AnnealPath& path, Rng rng, MutableBitRows chains, std::span<double> work) {
  size_t covered = 0;
  for (const BlockMixture& block : path.blocks) covered += block.units.size();
  const size_t units = couplings.units();
  Require(chains.columns == units && bias.size() == units && covered == units,
          "AnnealChains: {} units, but {} biases, {} units in blocks and chains of {}", units,
          bias.size(), covered, chains.columns);
  Require(work.size() == chains.rows && !path.betas.empty() && path.jump_every > 0,
          "AnnealChains: work for {} of {} chains, {} betas, and a jump every {} steps",
          work.size(), chains.rows, path.betas.size(), path.jump_every);
  CountWork(kernels, Kernel::kGibbs,
            chains.rows * (path.betas.size() - 1) *
                (couplings.CountLinks() + kWorkOfExponential * units));
  constexpr size_t kChainsPerJob = 128;
  const StreamKey key(rng);
  const Kernels chosen = couplings.fits_tables() ? kernels : ReferenceOf(kernels);
  kernels.ForEach(DivideUp(chains.rows, kChainsPerJob), [&](size_t job) {
    const size_t first = job * kChainsPerJob;
    BOLTZLAB_DISPATCH(chosen, kGibbs, Walk, couplings, bias, path, key, first,
                      chains.Slice(first, kChainsPerJob), &work[first]);
  });
}

}  // namespace boltzlab
#endif  // HWY_ONCE
