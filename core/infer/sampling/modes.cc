#include "core/infer/sampling/modes.h"

#include <algorithm>
#include <cmath>
#include <map>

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

// The modes around the states in these `rows`, whose clones are swept together.
std::vector<Mode> ModesAround(const Kernels& kernels, const CompiledModel& model,
                              const BitMatrix& states, std::span<const size_t> rows, Rng rng) {
  constexpr size_t kSnapshots = 8;
  std::vector<size_t> clones;
  for (const size_t r : rows) clones.insert(clones.end(), kClones, r);
  BitMatrix chains = states.Rows(clones);
  std::vector<BitMatrix> visited(rows.size(), BitMatrix(0, model.units()));
  for (size_t snapshot = 0; snapshot < kSnapshots; ++snapshot) {
    model.Sweep(kernels, snapshot == 0 ? 10 : 2, rng.Fork(snapshot), chains);
    for (size_t m = 0; m < rows.size(); ++m)
      visited[m].Append(chains.view().Slice(m * kClones, kClones));
  }
  model.Sweep(kernels, 6, rng.Fork("apart"), chains);
  const std::vector<double> log_weights = model.LogWeights(kernels, chains.view());
  std::vector<Mode> modes;
  for (size_t first = 0; const BitMatrix& seen : visited) {
    Mode& mode = modes.emplace_back(SmoothedMeans(seen), chains.Rows(first, first + kClones));
    mode.lower = MeanFieldBound(model, mode.means);
    const ProductDistribution product(mode.means);
    for (size_t k = 0; k < kClones; ++k, ++first)
      mode.upper +=
          (log_weights[first] - product.LogProbability(chains.view().row(first))) / kClones;
  }
  return modes;
}

}  // namespace

Mode ModeAround(const Kernels& kernels, const CompiledModel& model, const BitMatrix& states,
                size_t r, Rng rng) {
  return std::move(ModesAround(kernels, model, states, {&r, 1}, rng)[0]);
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
  std::map<size_t, Mode> described;  // Ahead of their turn.
  const auto rank = [&](size_t r, size_t turn) {
    if (explained[r] != 0) return std::pair(0, surprise[r]);
    return std::pair(1, turn % 2 == 0 ? log_weights[r] : surprise[r]);
  };
  // It takes by turns the heaviest state that lies in no mode so far, and the most surprising.
  for (size_t turn = 0;
       !waiting.empty() && modes.size() < most && turn < modes.size() + options.fruitless_tries;
       ++turn) {
    context.CheckInterrupt();
    const size_t next = std::ranges::max(waiting, {}, [&](size_t r) { return rank(r, turn); });
    if (explained[next] != 0 && !options.exhaustive) break;
    std::erase(waiting, next);
    if (!described.contains(next)) {
      // The kernel has lanes to spare, for the state that is likeliest to come next.
      std::vector<size_t> rows = {next};
      if (!waiting.empty()) {
        rows.push_back(std::ranges::max(waiting, {}, [&](size_t r) {
          return std::pair(!described.contains(r), rank(r, turn + 1));
        }));
      }
      for (size_t k = 0; Mode & mode : ModesAround(context, model, states, rows, rng.Fork(turn)))
        described[rows[k++]] = std::move(mode);
    }
    Mode mode = std::move(described.extract(next).mapped());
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
