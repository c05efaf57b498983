// The moves of the search in tune.cc: each takes one candidate further, on one thread.
#ifndef BOLTZLAB_CORE_WORKFLOW_TUNE_PATHS_H_
#define BOLTZLAB_CORE_WORKFLOW_TUNE_PATHS_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "core/learn/centred_descent.h"
#include "core/workflow/tuning.h"

namespace boltzlab {

struct TuningTask {
  Context context;
  const Observations& training;
  const Observations& validation;
  Stage& stage;  // It counts nominal seconds.
  std::optional<double> given_l2;
};

// A candidate, with all that was tried on the way to it. A value, like its descent.
class TuningPath {
 public:
  // Independent variables. `task` must outlive it.
  TuningPath(const TuningTask& task, Rng rng);
  // Goes on from here with another stream, and with nothing tried or spent yet.
  TuningPath Branch(Rng rng) const;

  // A leg of centred descent with the hidden units, penalty and threshold of `trial`.
  void Descend(size_t steps, double first_pace = 1, double last_pace = 0.05);
  // Drops the edges that the threshold holds at 0, and adds up to `each` for each variable.
  void Rewire(size_t each);
  // Weakens the penalty leg by leg while the pseudo-likelihood rises, and ends at its best. Without
  // hidden units, it is the threshold that falls.
  void Relax(size_t legs, size_t steps);

  void PlantForest();
  // Of one step of FitExactly with so many hidden units.
  double ExactStepSeconds(size_t hidden) const;
  // With the hidden units and penalty of `trial`. False if that is not affordable.
  bool FitExactly(size_t steps);

  // Sets the trial's likelihood.
  void Judge(double seconds);

  BoltzmannMachine machine() const { return descent.model().ToMachine(); }

  CentredDescent descent;
  TuningTrial trial;
  std::vector<TuningTrial> tried;
  double spent = 0;
  double inherited = 0;  // Spent before it branched.

 private:
  void Spend(double seconds);
  void Measure();

  const TuningTask* task_;
  Rng rng_;
};

// Replaces the entry of the same machine, or else adds one.
void Restate(const TuningTrial& trial, std::vector<TuningTrial>& trials);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_TUNE_PATHS_H_
