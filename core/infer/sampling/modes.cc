#include "core/infer/sampling/modes.h"

#include <algorithm>
#include <cmath>

#include "core/infer/weights.h"

namespace boltzlab {
namespace {

constexpr size_t kClones = 32;

double MeanFieldBound(const CompiledModel& model, const std::vector<double>& means) {
  std::vector<double> fields = model.biases();  // Each edge has half of its weight at each end.
  for (size_t i = 0; i < means.size(); ++i) model.Spread(i, means[i] / 2, fields);
  double bound = 0;
  for (size_t i = 0; const double on : means) {
    bound += on * (fields[i++] - std::log(on)) - (1 - on) * std::log1p(-on);
  }
  return bound;
}

// By how many nats `product` describes the mode's states better than the best of `others`.
double Gain(const Mode& mode, const ProductDistribution& product,
            const std::vector<ProductDistribution>& others) {
  double gain = 0;
  for (size_t r = 0; r < kClones; ++r) {
    const std::span<const uint64_t> row = mode.states.view().row(r);
    double best = -HUGE_VAL;
    for (const ProductDistribution& other : others)
      best = std::max(best, other.LogProbability(row));
    gain += (product.LogProbability(row) - best) / kClones;
  }
  return gain;
}

}  // namespace

Mode ModeAround(const Kernels& kernels, const CompiledModel& model, const BitMatrix& states,
                size_t r, Rng rng) {
  constexpr size_t kSnapshots = 8;
  Mode mode{.states = states.Rows(std::vector<size_t>(kClones, r))};
  BitMatrix visited(0, model.units());
  for (size_t snapshot = 0; snapshot < kSnapshots; ++snapshot) {
    model.Sweep(kernels, snapshot == 0 ? 10 : 2, rng.Fork(snapshot), mode.states);
    visited.Append(mode.states.view());
  }
  model.Sweep(kernels, 6, rng.Fork("apart"), mode.states);
  mode.means = SmoothedMeans(visited);
  mode.lower = MeanFieldBound(model, mode.means);
  const ProductDistribution product(mode.means);
  const std::vector<double> log_weights = model.LogWeights(kernels, mode.states.view());
  for (size_t k = 0; k < kClones; ++k) {
    mode.upper += (log_weights[k] - product.LogProbability(mode.states.view().row(k))) / kClones;
  }
  return mode;
}

ModeList FindModes(const Context& context, const CompiledModel& model, const BitMatrix& states,
                   const AnnealingOptions& options, Rng rng) {
  const std::vector<double> log_weights = model.LogWeights(context, states.view());
  std::vector<size_t> waiting = DistinctRows(states);
  // ln weight - ln q under the mode that describes a state best, and whether it lies in any.
  std::vector<double> surprise(states.rows(), HUGE_VAL);
  std::vector<uint8_t> explained(states.rows());
  std::vector<Mode> modes;
  std::vector<ProductDistribution> products;
  // Each hidden unit may store a pattern, so that many heavy modes do not count towards the limit.
  size_t spare = model.hidden();
  size_t most = options.most_modes;
  double heaviest = -HUGE_VAL;
  // It takes by turns the heaviest state that lies in no mode so far, and the most surprising.
  for (size_t turn = 0;
       !waiting.empty() && modes.size() < most && turn < modes.size() + options.fruitless_tries;
       ++turn) {
    context.CheckInterrupt();
    const auto next = std::ranges::max_element(waiting, {}, [&](size_t r) {
      if (explained[r] != 0) return std::pair(0, surprise[r]);
      return std::pair(1, turn % 2 == 0 ? log_weights[r] : surprise[r]);
    });
    if (explained[*next] != 0 && !options.exhaustive) break;
    Mode mode = ModeAround(context, model, states, *next, rng.Fork(turn));
    waiting.erase(next);
    ProductDistribution product(mode.means);
    if (Gain(mode, product, products) < options.least_gain) continue;
    for (const size_t r : waiting) {
      const double here = log_weights[r] - product.LogProbability(states.view().row(r));
      surprise[r] = std::min(surprise[r], here);
      if (here < mode.upper + options.outside) explained[r] = 1;
    }
    heaviest = std::max(heaviest, mode.lower);
    if (spare > 0 && mode.Sharp() && mode.lower > heaviest - options.too_light) --spare, ++most;
    modes.push_back(std::move(mode));
    products.push_back(std::move(product));
  }
  std::ranges::stable_sort(modes, std::greater(), [](const Mode& m) { return m.lower + m.upper; });
  const bool complete = modes.size() < most;
  return {std::move(modes), complete};
}

std::vector<double> CentreOf(std::span<const Mode> modes) {
  std::vector<double> centre(modes[0].means.size());
  for (const Mode& mode : modes) {
    for (size_t i = 0; i < centre.size(); ++i) {
      centre[i] += mode.means[i] / static_cast<double>(modes.size());
    }
  }
  return centre;
}

}  // namespace boltzlab
