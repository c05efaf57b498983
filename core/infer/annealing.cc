#include "core/infer/annealing.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "core/base/check.h"
#include "core/base/statistics.h"
#include "core/kernels/energy.h"
#include "core/kernels/gibbs.h"

namespace boltzlab {
namespace {

// Resampling adds noise, so it waits until the effective size falls below this share.
constexpr double kResampleBelow = 0.8;

// Scales log weights to weights that sum to 1, and returns the log of their former mean.
double Normalize(std::vector<double>& weights) {
  const double peak = std::ranges::max(weights);
  double total = 0;
  for (double& weight : weights) total += weight = std::exp(weight - peak);
  for (double& weight : weights) weight /= total;
  return peak + std::log(total / static_cast<double>(weights.size()));
}

// Systematic resampling: index i comes up count * weights[i] times, rounded up or down.
std::vector<size_t> Resample(const std::vector<double>& weights, size_t count, Rng& rng) {
  std::vector<size_t> picks(count);
  const double offset = rng.Uniform();
  size_t index = 0;
  double reached = weights[0];
  for (size_t pick = 0; pick < count; ++pick) {
    const double point = (static_cast<double>(pick) + offset) / static_cast<double>(count);
    while (reached <= point && index + 1 < weights.size()) reached += weights[++index];
    picks[pick] = index;
  }
  return picks;
}

struct AnnealedNetwork {
  explicit AnnealedNetwork(const BoltzmannMachine& machine)
      : couplings(machine.WeightMatrix(), machine.units()),
        bias(machine.biases().begin(), machine.biases().end()) {}

  // At inverse temperature `beta`.
  void Sweep(const Kernels& kernels, double beta, size_t sweeps, Rng rng, BitMatrix& chains) const {
    const auto strength = static_cast<float>(beta);
    std::vector<float> scaled = bias;
    for (float& value : scaled) value *= strength;
    GibbsSweeps(kernels, couplings, scaled, {sweeps, strength}, rng, chains.mutable_view());
  }

  Couplings couplings;
  std::vector<float> bias;
};

struct Island {
  BitMatrix chains;
  double log_z = 0;
};

Island Cool(const Kernels& kernels, const AnnealedNetwork& network, size_t count,
            const AnnealOptions& options, Rng rng) {
  const size_t units = network.bias.size();
  Island island{BitMatrix(count, units), static_cast<double>(units) * std::numbers::ln2};
  network.Sweep(kernels, 0, 1, rng.Fork("start"), island.chains);
  const double step_size = 1 / static_cast<double>(options.steps);
  std::vector<float> energies(count);
  std::vector<double> log_weights(count);
  for (size_t step = 1; step <= options.steps; ++step) {
    FreeEnergies(kernels, network.couplings, network.bias, island.chains.view(), energies);
    for (size_t c = 0; c < count; ++c) log_weights[c] -= step_size * energies[c];
    std::vector<double> weights = log_weights;
    const double log_mean = Normalize(weights);
    double squares = 0;
    for (const double weight : weights) squares += weight * weight;
    if (step == options.steps || 1 / squares < kResampleBelow * static_cast<double>(count)) {
      island.log_z += log_mean;
      island.chains = island.chains.Rows(Resample(weights, count, rng));
      log_weights.assign(count, 0);
    }
    network.Sweep(kernels, static_cast<double>(step) * step_size, options.sweeps, rng.Fork(step),
                  island.chains);
  }
  return island;
}

}  // namespace

AnnealSummary Anneal(const Kernels& kernels, const BoltzmannMachine& machine,
                     const AnnealOptions& options, Rng rng) {
  Require(options.islands >= 2 && options.chains > 0 && options.steps > 0 && options.sweeps > 0,
          "Anneal: {} islands of {} chains, {} steps of {} sweeps; it needs 2, 1, 1 and 1",
          options.islands, options.chains, options.steps, options.sweeps);
  const AnnealedNetwork network(machine);
  const size_t count = std::max(options.chains, DivideUp(options.samples, options.islands));
  std::vector<Island> islands(options.islands);
  kernels.ForEach(islands.size(), [&](size_t i) {
    islands[i] = Cool(kernels, network, count, options, rng.Fork(i));
  });

  std::vector<double> log_zs;
  std::vector<double> densities;
  BitMatrix pooled(0, machine.units());
  for (const Island& island : islands) {
    log_zs.push_back(island.log_z);
    densities.push_back(MomentsOf(island.chains.ColumnMeans()).mean);
    pooled.Append(island.chains.view());
  }
  AnnealSummary summary;
  summary.log_z_se = MomentsOf(log_zs).se();
  summary.density_se = MomentsOf(densities).se();
  summary.converged = summary.log_z_se <= options.log_z_tolerance &&
                      summary.density_se <= options.density_tolerance;

  // Z is estimated without bias by the mean over islands, and each island counts by its own Z.
  std::vector<double> shares = log_zs;
  summary.log_z = Normalize(shares);
  std::vector<double> weights;
  for (const double share : shares) {
    weights.insert(weights.end(), count, share / static_cast<double>(count));
  }
  std::vector<size_t> picks = Resample(weights, options.samples, rng);
  Shuffle(picks, rng);
  BitMatrix chosen = pooled.Rows(picks);
  constexpr size_t kSeparatingSweeps = 16;  // Copies of one chain drift apart.
  network.Sweep(kernels, 1, kSeparatingSweeps, rng.Fork("finish"), chosen);
  summary.samples = chosen.FirstColumns(machine.visible());
  return summary;
}

BitMatrix ShortChains(const Kernels& kernels, const BoltzmannMachine& machine,
                      const BitMatrix& start, size_t sweeps, Rng rng) {
  Require(start.columns() == machine.visible(), "ShortChains: rows of {} for {} visible units",
          start.columns(), machine.visible());
  BitMatrix chains(start.rows(), machine.units());
  for (size_t r = 0; r < start.rows(); ++r) {
    std::ranges::copy(start.view().row(r), chains.mutable_view().row(r).begin());
  }
  AnnealedNetwork(machine).Sweep(kernels, 1, sweeps, rng, chains);
  return chains.FirstColumns(machine.visible());
}

}  // namespace boltzlab
