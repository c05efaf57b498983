#include "core/infer/exact/enumeration.h"

#include <algorithm>
#include <cmath>

#include "core/base/check.h"
#include "core/kernels/transform.h"

namespace boltzlab {
namespace {

// The field of one hidden unit in every visible state.
void HiddenFields(const BoltzmannMachine& machine, size_t unit, StateTable& fields) {
  fields[0] = machine.biases()[unit];
  for (size_t i = 0; i < machine.visible(); ++i) {
    const double weight = machine.Weight(i, unit);
    const size_t bit = size_t{1} << i;
#pragma omp simd
    for (size_t state = 0; state < bit; ++state) fields[bit + state] = fields[state] + weight;
  }
}

// The exponent of every state of the first `units` units, with the others off.
StateTable ThetaOfFirst(const BoltzmannMachine& machine, size_t units) {
  StateTable theta = MakeStateTable(units);
  for (size_t i = 0; i < units; ++i) theta[size_t{1} << i] = machine.biases()[i];
  for (size_t e = 0; e < machine.edges().size(); ++e) {
    const auto [a, b] = machine.edges()[e];
    if (b < units) theta[(1U << a) | (1U << b)] = machine.weights()[e];
  }
  return theta;
}

StateTable Exponents(const Kernels& kernels, const BoltzmannMachine& machine, size_t units) {
  StateTable table = ThetaOfFirst(machine, units);
  Apply(kernels, Transform::kSubsetSum, table);
  return table;
}

// ln sum_h exp(exponent(x, h)) for every visible state x.
StateTable SumOutJoint(const StateTable& exponents, size_t visible) {
  StateTable peaks(exponents.begin(), exponents.begin() + (ptrdiff_t{1} << visible));
  const size_t low = peaks.size() - 1;
  for (size_t s = 0; s < exponents.size(); ++s) {
    peaks[s & low] = std::max(peaks[s & low], exponents[s]);
  }
  StateTable sums(peaks.size());
  for (size_t s = 0; s < exponents.size(); ++s) {
    sums[s & low] += std::exp(exponents[s] - peaks[s & low]);
  }
  for (size_t x = 0; x <= low; ++x) sums[x] = peaks[x] + std::log(sums[x]);
  return sums;
}

StateTable LogWeights(const Kernels& kernels, const BoltzmannMachine& machine) {
  if (machine.HasHiddenEdges()) {
    return SumOutJoint(Exponents(kernels, machine, machine.units()), machine.visible());
  }
  StateTable table = Exponents(kernels, machine, machine.visible());
  StateTable fields(machine.hidden() > 0 ? table.size() : 0);
  for (size_t unit = machine.visible(); unit < machine.units(); ++unit) {
    HiddenFields(machine, unit, fields);
    AddSoftplus(kernels, fields, table);
  }
  return table;
}

}  // namespace

std::vector<uint32_t> ParameterSets(const BoltzmannMachine& machine) {
  Require(machine.units() <= 32, "ParameterSets: {} units do not fit a set", machine.units());
  std::vector<uint32_t> sets;
  sets.reserve(machine.parameters().size());
  for (size_t i = 0; i < machine.units(); ++i) sets.push_back(1U << i);
  for (const auto [a, b] : machine.edges()) sets.push_back((1U << a) | (1U << b));
  return sets;
}

StateTable ThetaOf(const BoltzmannMachine& machine) {
  return ThetaOfFirst(machine, machine.units());
}

StateTable LogProbabilities(const Kernels& kernels, const BoltzmannMachine& machine) {
  StateTable table = LogWeights(kernels, machine);
  StateTable scratch = table;
  const double log_z = Softmax(kernels, scratch);
  for (double& value : table) value -= log_z;
  return table;
}

StateTable JointWith(const Kernels& kernels, const BoltzmannMachine& machine,
                     const StateTable& visible) {
  Require(VariablesOf(visible) == machine.visible(), "JointWith: a table of {} variables, not {}",
          VariablesOf(visible), machine.visible());
  StateTable joint = Exponents(kernels, machine, machine.units());
  const StateTable log_weights = SumOutJoint(joint, machine.visible());
  const size_t low = visible.size() - 1;
  for (size_t s = 0; s < joint.size(); ++s) {
    joint[s] = visible[s & low] * std::exp(joint[s] - log_weights[s & low]);
  }
  return joint;
}

std::vector<double> ExpectedStatistics(const Kernels& kernels, const BoltzmannMachine& machine,
                                       const StateTable& visible) {
  std::vector<double> means;
  if (machine.HasHiddenEdges()) {
    const StateTable eta = EtaFromP(kernels, JointWith(kernels, machine, visible));
    for (const uint32_t set : ParameterSets(machine)) means.push_back(eta[set]);
    return means;
  }
  const size_t n = machine.visible();
  Require(VariablesOf(visible) == n, "ExpectedStatistics: a table of {} variables, not {}",
          VariablesOf(visible), n);
  const StateTable eta = EtaFromP(kernels, visible);
  for (size_t i = 0; i < n; ++i) means.push_back(eta[size_t{1} << i]);
  std::vector<double> between;  // E[x_i h_j] at j * n + i.
  StateTable on(machine.hidden() > 0 ? visible.size() : 0);
  for (size_t unit = n; unit < machine.units(); ++unit) {
    HiddenFields(machine, unit, on);
    WeighSigmoids(kernels, visible, on);
    Apply(kernels, Transform::kSupersetSum, on);
    means.push_back(on[0]);
    for (size_t i = 0; i < n; ++i) between.push_back(on[size_t{1} << i]);
  }
  for (const auto [a, b] : machine.edges()) {
    means.push_back(b < n ? eta[(1U << a) | (1U << b)] : between[(b - n) * n + a]);
  }
  return means;
}

StateTable Exponentials(StateTable logs) {
  for (double& value : logs) value = std::exp(value);
  return logs;
}

StateTable Logarithms(StateTable values) {
  for (double& value : values) value = std::log(value);
  return values;
}

double ExpectedLog(std::span<const double> q, std::span<const double> log_p) {
  Require(q.size() == log_p.size(), "ExpectedLog: tables of {} and {} states", q.size(),
          log_p.size());
  double sum = 0;
  for (size_t x = 0; x < q.size(); ++x) sum += q[x] > 0 ? q[x] * log_p[x] : 0;
  return sum;
}

double Entropy(const StateTable& q) { return -ExpectedLog(q, Logarithms(q)); }

double KlDivergence(const StateTable& q, std::span<const double> log_p) {
  return -Entropy(q) - ExpectedLog(q, log_p);
}

}  // namespace boltzlab
