// Sparse models whose graph is known, and how far a fitted model is from one.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_SELECTION_TRUTH_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_SELECTION_TRUTH_H_

#include <array>
#include <string_view>

#include "core/base/random.h"
#include "core/data/bit_matrix.h"
#include "core/kernels/kernels.h"
#include "core/model/machine.h"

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
  double log_z = 0;
  double log_z_se = 0;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(model, probes, log_z, log_z_se);
  }
};

Truth TruthOf(const Kernels& kernels, const BoltzmannMachine& model, size_t probes, Rng rng);

struct Divergence {
  double kl = 0;
  double se = 0;
  std::string_view basis;  // "exact", "reweighted", "sampled" or "annealed".
};

// KL(truth || fitted), by enumeration where that is affordable. Otherwise it is a mean over the
// probes. A model near the truth gets the ratio of the two partition functions by reweighting them,
// which resolves far smaller differences than annealing does. One that is too far for that needs
// both values of ln Z: its basis is "sampled" if they are exact, and "annealed" if not.
Divergence DivergenceFrom(const Kernels& kernels, const Truth& truth,
                          const BoltzmannMachine& fitted, Rng rng);

}  // namespace boltzlab::selection

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_SELECTION_TRUTH_H_
