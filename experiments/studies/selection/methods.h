// The ways from rows to a model that the study `selection` compares. All but l1-ebic and those
// with hidden units end in Refit, so that they differ in their edges alone.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_SELECTION_METHODS_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_SELECTION_METHODS_H_

#include <string>
#include <vector>

#include "core/data/bit_matrix.h"
#include "core/model/machine.h"
#include "core/select/refit.h"
#include "experiments/claims/analysis.h"
#include "experiments/harness/plan.h"
#include "experiments/harness/settings.h"

namespace boltzlab::selection {

inline constexpr MethodStyle kCifConditional{"cif-conditional", "conditional CIF", kVermilion};
inline constexpr MethodStyle kL1Ebic{"l1-ebic", "L1-EBIC", kPurple};
inline constexpr MethodStyle kL1Refitted{"l1-ebic-refit", "L1-EBIC, refitted", kSky};
inline constexpr MethodStyle kRbm{"rbm", "RBM", kGrey};
inline constexpr MethodStyle kVrbm{"vrbm", "vRBM with conditional CIF", kBlack};

// A method with its settings; each method reads only its own.
struct Recipe {
  std::string method;
  double alpha = 0.05;
  double gamma = 0.25;
  double prior_sd = kWeightPriorSd;
  // With no folds, cif-cv and rand-cv keep `share` of the edges, for a validation set to judge.
  size_t folds = 0;
  size_t candidates = 0;
  double share = 0;
  // Of persistent CD, for rbm and vrbm.
  size_t hidden = 0;
  size_t steps = 0;
  double rate = 0;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(method, alpha, gamma, prior_sd, folds, candidates, share, hidden, steps, rate);
  }
};

// One for each selector, as the settings have it.
std::vector<Recipe> SelectorRecipes(const Settings& settings);

struct Selected {
  BoltzmannMachine machine;
  bool converged = false;  // Whether no fit ran out of iterations or diverged.

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(machine, converged);
  }
};

// The task that selects and fits. It keeps to one thread, so that its time is that of one core.
Selected FollowRecipe(TaskContext context, const Recipe& recipe, const BitMatrix& rows);

// Roughly the seconds that it takes.
double CostOf(const Recipe& recipe, size_t rows, size_t variables);

struct LogZ {
  double value = 0;
  double se = 0;
  bool exact = true;
};

// Exactly where that is quick, and otherwise by annealing, capped at the sweeps that 1,024 chains
// make in `temperatures` steps.
LogZ FindLogZ(const Kernels& kernels, const BoltzmannMachine& machine, size_t temperatures, Rng rng,
              const BitMatrix* known_rows = nullptr);

}  // namespace boltzlab::selection

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_SELECTION_METHODS_H_
