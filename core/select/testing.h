// Data from known sparse models, drawn exactly, for tests only.
#ifndef BOLTZLAB_CORE_SELECT_TESTING_H_
#define BOLTZLAB_CORE_SELECT_TESTING_H_

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/base/math.h"
#include "core/data/bit_matrix.h"
#include "core/infer/exact/enumeration.h"
#include "core/model/machine.h"
#include "core/select/selector.h"

namespace boltzlab {

struct KnownGraph {
  // `blocks` independent random trees of `size` variables, each with `extra` more edges. Weights
  // are 1 to 2 in size, and each variable is on in half of the rows.
  KnownGraph(size_t blocks, size_t size, size_t extra, size_t rows, Rng rng)
      : data(rows, blocks * size) {
    for (uint32_t first = 0; first < data.columns(); first += size) {
      const BoltzmannMachine block = RandomBlock(size, extra, rng);
      for (const auto [a, b] : block.edges()) edges.push_back({first + a, first + b});
      const StateTable p = Exponentials(LogProbabilities(Kernels::Best(), block));
      const std::vector<uint32_t> states = DrawIndices(p, rows, rng);
      for (size_t r = 0; r < rows; ++r) {
        for (size_t i = 0; i < size; ++i) data.Set(r, first + i, (states[r] >> i & 1) != 0);
      }
    }
  }

  static BoltzmannMachine RandomBlock(size_t size, size_t extra, Rng& rng) {
    std::vector<Edge> chosen;
    for (uint32_t b = 1; b < size; ++b) chosen.push_back({static_cast<uint32_t>(rng.Below(b)), b});
    std::vector<Edge> others = AllEdges(size);
    std::erase_if(others, [&](Edge edge) { return std::ranges::count(chosen, edge) > 0; });
    Shuffle(others, rng);
    for (size_t i = 0; i < extra; ++i) chosen.push_back(others[i]);
    BoltzmannMachine block(size, 0, chosen);
    for (size_t e = 0; e < chosen.size(); ++e) {
      const double weight = (rng.Below(2) == 0 ? 1 : -1) * (1 + rng.Uniform());
      block.weights()[e] = weight;
      block.biases()[block.edges()[e].a] -= weight / 2;
      block.biases()[block.edges()[e].b] -= weight / 2;
    }
    return block;
  }

  size_t CountTrue(const std::vector<Edge>& found) const {
    return std::ranges::count_if(found,
                                 [&](Edge e) { return std::ranges::binary_search(edges, e); });
  }

  BitMatrix data;
  std::vector<Edge> edges;
};

// Column 1 equals column 0, column 2 is all zeros, column 3 all ones, and column 4 has a single 1.
inline BitMatrix AwkwardColumns(size_t rows, size_t columns, Rng rng) {
  BitMatrix data = BitMatrix::Random(rows, columns, 0.4, rng);
  for (size_t r = 0; r < rows; ++r) {
    data.Set(r, 1, data.Get(r, 0));
    data.Set(r, 2, false);
    data.Set(r, 3, true);
    data.Set(r, 4, r == 0);
  }
  return data;
}

// Each column is 1 with the log odds `weight` / 2 if the one before it is, and else their negative.
// Every `length`th column starts a new chain.
inline BitMatrix ChainsOf(size_t length, size_t rows, size_t columns, double weight, Rng& rng) {
  BitMatrix data(rows, columns);
  for (size_t r = 0; r < rows; ++r) {
    for (size_t c = 0; c < columns; ++c) {
      const double field = c % length == 0 ? 0 : (data.Get(r, c - 1) ? weight : -weight) / 2;
      data.Set(r, c, rng.Uniform() < Sigmoid(field));
    }
  }
  return data;
}

// Each cell goes missing with the probability chance(row, column). As in a fit, rows that are left
// with none are dropped.
template <class Chance>
Observations WithBlanks(const BitMatrix& values, Rng& rng, Chance chance) {
  Observations data{values, BitMatrix(values.rows(), values.columns())};
  std::vector<size_t> kept;
  for (size_t r = 0; r < data.rows(); ++r) {
    for (size_t c = 0; c < data.columns(); ++c) {
      if (rng.Uniform() >= chance(r, c)) continue;
      data.missing.Set(r, c, true);
      data.values.Set(r, c, false);
    }
    if (data.MissingIn(r) < data.columns()) kept.push_back(r);
  }
  return data.Rows(kept);
}

inline Observations WithShareBlank(const BitMatrix& values, double share, Rng& rng) {
  return WithBlanks(values, rng, [&](size_t /*row*/, size_t /*column*/) { return share; });
}

inline BoltzmannMachine SelectedBy(const FitOptions& options, const Observations& data,
                                   const Context& context = Kernels::Best().Serial()) {
  return SelectorFor(options).select(context, data, options, Rng(0)).machine;
}

inline bool ParametersAreWithin(double bound, const BoltzmannMachine& machine) {
  return std::ranges::all_of(machine.parameters(), [&](double x) { return std::abs(x) < bound; });
}

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_SELECT_TESTING_H_
