// Sparse models whose graph is known, and how far a fitted model is from one.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_SELECTION_TRUTH_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_SELECTION_TRUTH_H_

#include <array>
#include <string_view>

#include "core/data/bit_matrix.h"
#include "core/model/machine.h"
#include "experiments/studies/selection/methods.h"

namespace boltzlab::selection {

// A tree, in which each variable joins an earlier one at random; a grid, as near to square as its
// size allows; and a graph of random pairs with three neighbours a variable on average.
inline constexpr std::array<std::string_view, 3> kGraphFamilies = {"tree", "grid", "random"};

// Weights are uniform from 1 to 2 in size, with random signs. Each bias is within 1/2 of the one
// that would turn every variable on in half of the rows.
BoltzmannMachine RandomSparseModel(std::string_view family, size_t variables, Rng rng);

// Each row ends its own Gibbs chain. These models are far from critical, so the chains mix quickly.
BitMatrix DrawFromSparseModel(const Kernels& kernels, const BoltzmannMachine& model, size_t rows,
                              Rng rng);

struct Truth {
  BoltzmannMachine model;
  BitMatrix probes;  // Rows of the model that no fit has seen.
  LogZ log_z;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(model, probes, log_z.value, log_z.se, log_z.exact);
  }
};

struct Divergence {
  double kl = 0;
  double se = 0;
  std::string_view basis;  // "exact", "reweighted" or "annealed".
};

// KL(truth || fitted), by enumeration if the models are small. Otherwise a model near the truth
// gets the ratio of the two partition functions by reweighting the probes, which resolves far
// smaller differences than annealing does. One that is too far for that is annealed.
Divergence DivergenceFrom(const Kernels& kernels, const Truth& truth,
                          const BoltzmannMachine& fitted, size_t temperatures, Rng rng);

}  // namespace boltzlab::selection

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_SELECTION_TRUTH_H_
