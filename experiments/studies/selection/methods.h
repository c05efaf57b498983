// The methods that the study compares. Each is a set of options of `boltzlab fit`, and every model
// and likelihood comes from the workflow that the program calls.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_SELECTION_METHODS_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_SELECTION_METHODS_H_

#include <cstddef>
#include <string>
#include <vector>

#include "core/data/bit_matrix.h"
#include "core/infer/queries/likelihood.h"
#include "core/learn/fit_options.h"
#include "core/model/machine.h"
#include "experiments/claims/analysis.h"
#include "experiments/harness/plan.h"
#include "experiments/harness/settings.h"

namespace boltzlab::selection {

inline constexpr MethodStyle kCifConditional{"cif-conditional", "conditional CIF", kVermilion};
inline constexpr MethodStyle kL1Ebic{"l1-ebic", "L1-EBIC", kPurple};
inline constexpr MethodStyle kRefitted{"l1-ebic-refit", "L1-EBIC, refitted", kSky};
// `fit` with no options.
inline constexpr MethodStyle kAuto{"auto", "the default", kBlack};
inline constexpr MethodStyle kRbm{"rbm", "RBM", kGrey};
inline constexpr MethodStyle kVrbm{"vrbm", "vRBM with conditional CIF", kBlack};

struct Method {
  std::string key;  // As in the tables.
  FitOptions options;
};

// One for each selector, as the settings have it, and last L1-EBIC with a refit. No setting changes
// that one, or the default.
std::vector<Method> Methods(const Settings& settings);

struct FittedModel {
  BoltzmannMachine machine;
  bool converged = false;

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(machine, converged);
  }
};

// The task that selects and fits, with the first draw of its stream as the seed. It keeps to one
// thread, so that its time is that of one core.
FittedModel FitRows(TaskContext context, const FitOptions& options, const BitMatrix& rows);

// As `boltzlab score` gives it, with the first draw of `rng` as the seed.
Likelihood LikelihoodOf(const Kernels& kernels, const BoltzmannMachine& machine,
                        const BitMatrix& rows, Rng rng);

// Roughly the seconds that each takes.
double FitCost(const FitOptions& options, size_t rows, size_t variables);
double LikelihoodCost(size_t variables);

}  // namespace boltzlab::selection

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_SELECTION_METHODS_H_
