// Studies whose truth is known, for the tests and for bench/analysis_simulation.cc.
#ifndef BOLTZLAB_CORE_ANALYZE_TESTING_H_
#define BOLTZLAB_CORE_ANALYZE_TESTING_H_

#include <cmath>
#include <string>
#include <vector>

#include "core/analyze/groups.h"
#include "core/base/math.h"
#include "core/base/random.h"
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

// Groups 0, 1, ... of complete rows.
inline GroupedTable Stacked(const std::vector<BitMatrix>& groups) {
  BitMatrix rows(0, groups[0].columns());
  GroupLabels grouping;
  for (size_t g = 0; g < groups.size(); ++g) {
    rows.Append(groups[g].view());
    grouping.by.resize(rows.rows(), std::to_string(g));
  }
  return {TableOfRows({std::move(rows)}), std::move(grouping)};
}

// Rows of `to` that are those of `from` wherever they can be: a maximal coupling.
inline BitMatrix Coupled(const BoltzmannMachine& from, const BoltzmannMachine& to,
                         const BitMatrix& rows, Rng rng) {
  const std::vector<double> p = BruteForce(from).p;
  const std::vector<double> q = BruteForce(to).p;
  std::vector<uint32_t> states = rows.States();
  for (uint32_t& state : states) {
    if (rng.Uniform() * p[state] <= q[state]) continue;
    do {
      state = DrawIndices(q, 1, rng)[0];
    } while (rng.Uniform() * q[state] <= p[state]);
  }
  return BitMatrix::FromStates(states, to.visible());
}

// How the rows of one or more groups are sampled.
struct SamplingDesign {
  std::vector<size_t> rows;            // In each group.
  std::vector<double> missing;         // The share of each group's cells.
  std::vector<double> weight_spreads;  // Of the logarithms of each group's survey weights.
  size_t cluster_rows = 1;             // Each is the one before, Retested.
  bool same_people = false;            // In every group, as pairs or as clusters.
  size_t sites = 0;  // Clusters that span the groups. Each row is in a random one.
};

// The last group is of `last`, and all others are of `network`.
inline GroupedTable DrawGroups(const SamplingDesign& design, const BoltzmannMachine& network,
                               const BoltzmannMachine& last, Rng rng) {
  std::vector<BitMatrix> groups;
  Observations extras{{}, BitMatrix(0, network.visible())};
  std::vector<std::string> paired;
  for (size_t g = 0; g < design.rows.size(); ++g) {
    const BoltzmannMachine& source = g + 1 < design.rows.size() ? network : last;
    const size_t people = design.rows[g] / design.cluster_rows;
    BitMatrix wave = design.same_people && g > 0
                         ? Coupled(network, source, groups[0].Rows(0, people), Rng(rng()))
                         : ExactRows(source, people, Rng(rng()));
    groups.emplace_back(0, network.visible());
    for (size_t k = 0; k < design.cluster_rows; ++k) {
      wave = Retested(source, wave, Rng(rng()));
      groups[g].Append(wave.view());
    }
    for (size_t r = 0; r < groups[g].rows(); ++r) {
      const size_t person = r % people * design.rows.size() + (design.same_people ? 0 : g);
      if (design.cluster_rows > 1) extras.clusters.push_back(person);
      if (design.cluster_rows == 1 && design.same_people) paired.push_back(std::to_string(person));
      if (design.sites > 0) extras.clusters.push_back(rng.Below(design.sites));
      if (!design.weight_spreads.empty())
        extras.weights.push_back(std::exp(design.weight_spreads[g] * rng.Normal()));
    }
    if (design.missing.empty()) continue;
    extras.missing.Append(
        BitMatrix::Random(groups[g].rows(), network.visible(), design.missing[g], rng).view());
  }
  GroupedTable table = Stacked(groups);
  extras.values = table.data.cells.values;
  for (size_t r = 0; r < extras.missing.rows(); ++r)
    ForEachOne(extras.missing.view().row(r), [&](size_t c) { extras.values.Set(r, c, false); });
  table.data.cells = std::move(extras);
  table.grouping.paired = std::move(paired);
  return table;
}

// With `amount` added to the first `count` biases.
inline BoltzmannMachine Shifted(BoltzmannMachine machine, double amount, size_t count = SIZE_MAX) {
  for (double& bias : machine.biases().first(std::min(count, machine.visible()))) bias += amount;
  return machine;
}

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_ANALYZE_TESTING_H_
