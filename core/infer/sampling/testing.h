// Models that are hard to anneal, for tests only.
#ifndef BOLTZLAB_CORE_INFER_SAMPLING_TESTING_H_
#define BOLTZLAB_CORE_INFER_SAMPLING_TESTING_H_

#include <algorithm>
#include <map>
#include <vector>

#include "core/infer/testing.h"
#include "core/model/compiled_model.h"

namespace boltzlab {

// Builds a machine from groups of units.
struct Sketch {
  std::vector<double> biases;
  std::map<Edge, double> weights;

  Units Add(size_t count, double bias, double within) {
    Units units;
    for (size_t k = 0; k < count; ++k) {
      const auto unit = static_cast<uint32_t>(biases.size());
      biases.push_back(bias);
      if (within != 0) Join(units, {unit}, within);
      units.push_back(unit);
    }
    return units;
  }

  void Join(const Units& earlier, const Units& later, double weight) {
    for (const uint32_t a : earlier) {
      for (const uint32_t b : later) weights[{a, b}] = weight;
    }
  }

  // A core that is all on or all off, and changes the field of a crowd of fair coins when it is on.
  // That mode has about exp(`lead`) times the mass of the other.
  Units AddCore(size_t size, const Units& crowd, double field, double lead) {
    const auto count = static_cast<double>(size);
    const double within = 20 / count;
    const double lost = static_cast<double>(crowd.size()) * (Softplus(0) - Softplus(field));
    Units core = Add(size, (lead + lost) / count - within * (count - 1) / 2, within);
    Join(crowd, core, field / count);
    return core;
  }

  // With the two values of every third unit swapped, so that no mode is all zeros or all ones.
  BoltzmannMachine Machine() const {
    std::vector<Edge> edges;
    for (const auto& [edge, weight] : weights) edges.push_back(edge);
    BoltzmannMachine machine(biases.size(), 0, edges);
    const auto sign = [](size_t unit) { return unit % 3 == 0 ? -1 : 1; };
    for (size_t i = 0; i < biases.size(); ++i) machine.biases()[i] = sign(i) * biases[i];
    for (size_t e = 0; e < edges.size(); ++e) {
      const auto [a, b] = edges[e];
      const double weight = weights.at(edges[e]);
      machine.weights()[e] = sign(a) * sign(b) * weight;
      if (sign(a) < 0) machine.biases()[b] += sign(b) * weight;
      if (sign(b) < 0) machine.biases()[a] += sign(a) * weight;
    }
    return machine;
  }
};

// The same weights between +-1 spins, with no field.
inline BoltzmannMachine WithoutField(BoltzmannMachine machine) {
  std::ranges::fill(machine.biases(), 0);
  for (size_t e = 0; const auto [a, b] : machine.edges()) {
    machine.biases()[a] -= machine.weights()[e] / 2;
    machine.biases()[b] -= machine.weights()[e++] / 2;
  }
  return machine;
}

// Gaussian couplings of +-1 spins, at this inverse temperature and with no field.
inline BoltzmannMachine SpinGlass(size_t units, const std::vector<Edge>& edges, double beta,
                                  Rng rng) {
  return WithoutField(Randomized({units, 0, edges}, 4 * beta, rng));
}

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_SAMPLING_TESTING_H_
