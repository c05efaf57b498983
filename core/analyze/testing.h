// Studies whose truth is known, for the tests and for bench/analysis_simulation.cc.
#ifndef BOLTZLAB_CORE_ANALYZE_TESTING_H_
#define BOLTZLAB_CORE_ANALYZE_TESTING_H_

#include <cmath>
#include <string>
#include <vector>

#include "core/analyze/groups.h"
#include "core/base/math.h"
#include "core/base/statistics.h"
#include "core/model/testing.h"

namespace boltzlab {

// Adds to a weight, and takes half of that from each end's bias, so that the means stay near 1/2.
inline void Strengthen(BoltzmannMachine& machine, size_t edge, double amount) {
  machine.weights()[edge] += amount;
  machine.biases()[machine.edges()[edge].a] -= amount / 2;
  machine.biases()[machine.edges()[edge].b] -= amount / 2;
}

// Weights are uniform from `least` to `most` in size, and a fifth are negative.
inline BoltzmannMachine RandomNetwork(size_t variables, size_t edges, double least, double most,
                                      Rng rng) {
  std::vector<Edge> pairs = AllEdges(variables);
  Shuffle(pairs, rng);
  pairs.resize(edges);
  BoltzmannMachine machine(variables, 0, pairs);
  for (double& bias : machine.biases()) bias = -rng.Uniform() / 2;
  for (size_t e = 0; e < edges; ++e) {
    const double sign = rng.Below(5) == 0 ? -1 : 1;
    Strengthen(machine, e, sign * std::lerp(least, most, rng.Uniform()));
  }
  return machine;
}

inline BitMatrix ExactRows(const BoltzmannMachine& machine, size_t rows, Rng rng) {
  return BitMatrix::FromStates(DrawIndices(BruteForce(machine).p, rows, rng), machine.visible());
}

// The same people again: as many Gibbs updates of a random variable as there are variables.
inline BitMatrix Retested(const BoltzmannMachine& machine, BitMatrix rows, Rng rng) {
  const size_t n = machine.visible();
  for (size_t update = 0; update < rows.rows() * n; ++update) {
    const size_t r = update / n;
    const size_t i = rng.Below(n);
    double field = machine.biases()[i];
    for (size_t j = 0; j < n; ++j) field += rows.Get(r, j) ? machine.Weight(i, j) : 0;
    rows.Set(r, i, rng.Uniform() < Sigmoid(field));
  }
  return rows;
}

inline bool Holds(const Interval& interval, double value) {
  return interval.low <= value && value <= interval.high;
}

// Its variables are x1, x2, ...
inline DataTable TableOfRows(Observations cells) {
  DataTable table{{}, std::move(cells)};
  for (size_t c = 1; c <= table.cells.columns(); ++c)
    table.variables.push_back({"x" + std::to_string(c)});
  return table;
}

struct GroupedTable {
  DataTable data;
  GroupLabels grouping;
};

// Groups 0, 1, ..., of which group g loses the share missing[g] of its cells.
inline GroupedTable Stacked(const std::vector<BitMatrix>& groups,
                            const std::vector<double>& missing = {}, bool paired = false,
                            Rng rng = Rng(0)) {
  const size_t n = groups[0].columns();
  Observations cells{BitMatrix(0, n), BitMatrix(0, n)};
  GroupLabels grouping;
  for (size_t g = 0; g < groups.size(); ++g) {
    cells.values.Append(groups[g].view());
    if (!missing.empty())
      cells.missing.Append(BitMatrix::Random(groups[g].rows(), n, missing[g], rng).view());
    for (size_t r = 0; r < groups[g].rows(); ++r) {
      grouping.by.push_back(std::to_string(g));
      if (paired) grouping.paired.push_back(std::to_string(r));
    }
  }
  for (size_t r = 0; r < cells.missing.rows(); ++r)
    ForEachOne(cells.missing.view().row(r), [&](size_t c) { cells.values.Set(r, c, false); });
  return {TableOfRows(std::move(cells)), std::move(grouping)};
}

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_ANALYZE_TESTING_H_
