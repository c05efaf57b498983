// Figs. 4, 5 and 7 to 9 of Zhao et al.: density estimation on random targets over a range of sample
// sizes, by each way of selecting edges. The studies `vbm` and `vrbm` are this one sweep with two
// models, and share its settings, tasks and tables.
//
// A learner's targets come in batches, with a review between two batches that says which sample
// sizes go on. Every task that may be needed is planned, and one that is not wanted returns no
// rows. So the graph is fixed, and the tables do not depend on threads, shards or resumes.
//
//   pilot without cross-validation -> review -> all `replicates` -> review -> twice as many -> ...
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_PLAN_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_PLAN_H_

#include <string>
#include <vector>

#include "experiments/harness/plan.h"
#include "experiments/studies/study.h"
#include "experiments/studies/sweep/hypothesis.h"
#include "experiments/studies/sweep/tasks.h"

namespace boltzlab::sweep {

// One learner at one number of variables.
struct ArmPlan {
  Learner learner;
  size_t variables = 0;
  size_t replicates = 0;                              // Before any doubling.
  std::vector<Hypothesis> (*hypotheses)() = nullptr;  // Those that more targets are to decide.
};

Learner CdOf(const Settings& settings, const std::string& name, size_t hidden, size_t steps);

// At the study's own number of variables: the learners that its settings turn on, with the control
// on as many more targets as they say. Throws InputError if that leaves none.
std::vector<ArmPlan> MainArmPlans(const Settings& settings, const std::string& name,
                                  const std::vector<Learner>& by_cd, const Learner& control,
                                  std::vector<Hypothesis> (*hypotheses)());

// The arms share their targets, samples and orders of edges. Throws InputError if a sample has
// fewer rows than there are folds.
void PlanSweep(const Settings& settings, const std::string& name, const std::vector<ArmPlan>& arms,
               Plan& plan);

Domain Variables();
Domain Steps();
Domain ControlFactor();
inline constexpr const char* kRateHelp = "the rate of CD, which falls to 0 over the second half";
inline constexpr const char* kControlHelp =
    "the exact-likelihood control has this many times the targets; 0 turns it off";

inline constexpr const char* kDoublingsHelp =
    "how often the targets of a sample size may be doubled while a claim is undecided there";

// A study that still lacks its plan, claims and section. `origin` is that of the design, which our
// copy of the paper gives for the VBM only. The keys of `own` are without the study's name.
Study MakeSweep(const std::string& name, Origin origin, const std::vector<Setting>& own);

}  // namespace boltzlab::sweep

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_PLAN_H_
