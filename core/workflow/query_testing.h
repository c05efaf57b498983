// Models whose conditionals are known apart from core/infer, for tests only.
#ifndef BOLTZLAB_CORE_WORKFLOW_QUERY_TESTING_H_
#define BOLTZLAB_CORE_WORKFLOW_QUERY_TESTING_H_

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "core/base/math.h"
#include "core/data/data_table.h"
#include "core/model/testing.h"

namespace boltzlab {

// The exponent of every state of all units.
inline std::vector<double> PlainExponents(const BoltzmannMachine& machine) {
  std::vector<double> exponents = {0};
  for (size_t a = 0; a < machine.units(); ++a) {
    std::vector<double> fields = {machine.biases()[a]};
    for (size_t b = 0; b < a; ++b) {
      const double weight = machine.Weight(a, b);
      for (size_t s = 0; s < size_t{1} << b; ++s) fields.push_back(fields[s] + weight);
    }
    for (size_t s = 0; s < fields.size(); ++s) exponents.push_back(exponents[s] + fields[s]);
  }
  return exponents;
}

// The probability of each state of all units, given that those of `known` are as in `values`.
inline std::vector<double> PlainPosterior(const std::vector<double>& exponents, uint64_t known,
                                          uint64_t values) {
  std::vector<size_t> states;
  const uint64_t free = (exponents.size() - 1) & ~known;
  for (uint64_t s = free; states.empty() || s != free; s = (s - 1) & free) {
    states.push_back(s | (values & known));
  }
  double peak = -HUGE_VAL;
  for (const size_t s : states) peak = std::max(peak, exponents[s]);
  std::vector<double> p(exponents.size());
  double total = 0;
  for (const size_t s : states) total += p[s] = std::exp(exponents[s] - peak);
  for (const size_t s : states) p[s] /= total;
  return p;
}

// Equal units that are nearly all off or nearly all on, and a last one, the gate, that adds `pull`
// to each of their fields. Without the gate the modes' log odds are about size * tilt.
struct GatedMagnet {
  size_t size = 0;
  double tilt = 0;
  double pull = 0;
  double gate_bias = 0;

  double weight() const { return 12.0 / static_cast<double>(size); }
  double bias() const { return tilt - weight() * static_cast<double>(size - 1) / 2; }

  BoltzmannMachine Machine() const {
    BoltzmannMachine machine(size + 1, 0, AllEdges(size + 1));
    std::ranges::fill(machine.biases(), bias());
    machine.biases()[size] = gate_bias;
    for (size_t e = 0; const Edge edge : machine.edges()) {
      machine.weights()[e++] = edge.b == size ? pull : weight();
    }
    return machine;
  }

  double LogChoose(double k) const {
    const auto n = static_cast<double>(size);
    return std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1);
  }
  // Of all states with k of the equal units on, without the gate's own bias.
  double Weight(double k, bool gate) const {
    return std::exp(LogChoose(k) + k * (bias() + (gate ? pull : 0)) + weight() * k * (k - 1) / 2);
  }
  double Sum(bool gate, double power = 0) const {
    double sum = 0;
    for (size_t k = 0; k <= size; ++k) sum += Weight(k, gate) * std::pow(k, power);
    return sum;
  }
  double MeanGiven(bool gate) const { return Sum(gate, 1) / Sum(gate) / static_cast<double>(size); }
  double GateMean() const { return Sigmoid(gate_bias + std::log(Sum(true) / Sum(false))); }

  // One row, in which only the gate is known.
  Observations Row(bool gate) const {
    Observations row{BitMatrix(1, size + 1), BitMatrix(1, size + 1)};
    for (size_t c = 0; c < size; ++c) row.missing.Set(0, c, true);
    row.values.Set(0, size, gate);
    return row;
  }
};

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_QUERY_TESTING_H_
