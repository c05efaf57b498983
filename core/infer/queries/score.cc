#include "core/infer/queries/score.h"

#include <numeric>
#include <vector>

#include "core/base/check.h"
#include "core/infer/exact/enumeration.h"
#include "core/infer/network.h"
#include "core/kernels/energy.h"
#include "core/kernels/hamming.h"

namespace boltzlab {
namespace {

// ln sum_h exp(exponent(x, h)). With x fixed, the hidden units are a machine of their own.
double LogWeightByEnumeration(const Kernels& kernels, const BoltzmannMachine& machine,
                              const BitMatrix& rows, size_t r) {
  const auto n = static_cast<uint32_t>(machine.visible());
  std::vector<Edge> among_hidden;
  for (const auto [a, b] : machine.edges()) {
    if (a >= n) among_hidden.push_back({a - n, b - n});
  }
  BoltzmannMachine hidden(machine.hidden(), 0, among_hidden);
  std::ranges::copy(machine.biases().subspan(n), hidden.biases().begin());
  std::ranges::copy(machine.weights().last(among_hidden.size()), hidden.weights().begin());
  double exponent = 0;
  ForEachOne(rows.view().row(r), [&](size_t i) { exponent += machine.biases()[i]; });
  for (size_t e = 0; e < machine.edges().size(); ++e) {
    const auto [a, b] = machine.edges()[e];
    if (a >= n || !rows.Get(r, a)) continue;
    if (b >= n) {
      hidden.biases()[b - n] += machine.weights()[e];
    } else if (rows.Get(r, b)) {
      exponent += machine.weights()[e];
    }
  }
  return exponent + LogPartition(kernels, hidden);
}

}  // namespace

double MeanLogLikelihood(const Kernels& kernels, const BoltzmannMachine& machine,
                         const BitMatrix& rows, double log_z) {
  Require(rows.rows() > 0 && rows.columns() == machine.visible(),
          "MeanLogLikelihood: {} x {} data for {} visible units", rows.rows(), rows.columns(),
          machine.visible());
  double total = 0;
  if (machine.HasHiddenEdges()) {
    for (size_t r = 0; r < rows.rows(); ++r) {
      total += LogWeightByEnumeration(kernels, machine, rows, r);
    }
  } else {
    const std::vector<float> bias(machine.biases().begin(), machine.biases().end());
    std::vector<float> energies(rows.rows());
    FreeEnergies(kernels, CouplingsOf(machine), bias, rows.view(), energies);
    total = -std::accumulate(energies.begin(), energies.end(), 0.0);
  }
  return total / static_cast<double>(rows.rows()) - log_z;
}

double HammingScore(const Kernels& kernels, const BitMatrix& rows, const BitMatrix& samples) {
  Require(rows.rows() > 0, "HammingScore: there are no rows");
  const std::vector<uint32_t> nearest = NearestHamming(kernels, rows.view(), samples.view());
  return std::accumulate(nearest.begin(), nearest.end(), 0.0) / static_cast<double>(rows.rows());
}

}  // namespace boltzlab
