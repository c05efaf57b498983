// Data from known models, for tests only.
#ifndef BOLTZLAB_CORE_INFER_TESTING_H_
#define BOLTZLAB_CORE_INFER_TESTING_H_

#include <functional>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "core/base/math.h"
#include "core/base/testing.h"
#include "core/data/data_table.h"
#include "core/infer/exact/elimination.h"
#include "core/infer/exact/enumeration.h"
#include "core/model/testing.h"

namespace boltzlab {

// Each variable is 1 half of the time, and agrees with the one before it Sigmoid(weight / 2) of it.
inline BoltzmannMachine Chain(uint32_t variables, double weight) {
  std::vector<Edge> edges;
  for (uint32_t i = 1; i < variables; ++i) edges.push_back({i - 1, i});
  BoltzmannMachine chain(variables, 0, edges);
  for (double& value : chain.weights()) value = weight;
  for (const auto [a, b] : edges) {
    chain.biases()[a] -= weight / 2;
    chain.biases()[b] -= weight / 2;
  }
  return chain;
}

// The edges between neighbours in a box with these sides. The first `wrapped` sides are periodic.
inline std::vector<Edge> LatticeEdges(const std::vector<uint32_t>& sides, size_t wrapped = 0) {
  const uint32_t units = std::accumulate(sides.begin(), sides.end(), 1U, std::multiplies());
  std::vector<Edge> edges;
  uint32_t stride = 1;
  for (size_t d = 0; d < sides.size(); stride *= sides[d++]) {
    for (uint32_t i = 0; i < units; ++i) {
      if (i / stride % sides[d] + 1 < sides[d]) {
        edges.push_back({i, i + stride});
      } else if (d < wrapped) {
        edges.push_back({i - (sides[d] - 1) * stride, i});
      }
    }
  }
  return edges;
}

inline BitMatrix ChainRows(size_t rows, size_t variables, double weight, Rng rng) {
  BitMatrix values(rows, variables);
  for (size_t r = 0; r < rows; ++r) {
    bool on = rng.Uniform() < 0.5;
    for (size_t c = 0; c < variables; ++c) {
      values.Set(r, c, on);
      on = on == (rng.Uniform() < Sigmoid(weight / 2));
    }
  }
  return values;
}

// ln Z from a table of all states, apart from the planner.
inline double LogPartition(const Kernels& kernels, const BoltzmannMachine& machine) {
  if (machine.HasHiddenEdges()) {
    BoltzmannMachine all_visible(machine.units(), 0, machine.edges());
    std::ranges::copy(machine.parameters(), all_visible.parameters().begin());
    return -LogProbabilities(kernels, all_visible)[0];
  }
  double of_zeros = 0;
  for (const double bias : machine.biases().subspan(machine.visible())) of_zeros += Softplus(bias);
  return of_zeros - LogProbabilities(kernels, machine)[0];
}

inline JunctionTree TreeOf(const BoltzmannMachine& machine) {
  const std::optional<JunctionTree> tree = JunctionTree::Plan(machine);
  if (!tree) throw std::invalid_argument("TreeOf: elimination is not affordable");
  return *tree;
}

// Each cell goes missing with probability `share`.
inline Observations WithHoles(BitMatrix values, double share, Rng rng) {
  const BitMatrix missing = BitMatrix::Random(values.rows(), values.columns(), share, rng);
  for (size_t r = 0; r < values.rows(); ++r) {
    ForEachOne(missing.view().row(r), [&](size_t c) { values.Set(r, c, false); });
  }
  return {values, missing};
}

// By adding up every state that agrees with each row.
inline double PlainLogLikelihood(const BoltzmannMachine& machine, const Observations& data) {
  const std::vector<double> p = BruteForce(machine).p;
  const std::vector<uint32_t> states = data.values.States();
  double total = 0;
  for (size_t r = 0; r < data.rows(); ++r) {
    const uint64_t mask = data.complete() ? 0 : data.missing.view().row(r)[0];
    double sum = 0;
    for (size_t s = 0; s < p.size(); ++s) sum += (s & ~mask) == states[r] ? p[s] : 0;
    total += std::log(sum);
  }
  return total / static_cast<double>(data.rows());
}

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_INFER_TESTING_H_
