// Figs. 4, 5 and 7 to 9 of Zhao et al.: density estimation on random targets over a range of sample
// sizes, by each way of selecting edges. The studies `vbm` and `vrbm` are this one sweep with two
// models, and share its settings, tasks and tables.
#ifndef BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_PLAN_H_
#define BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_PLAN_H_

#include <string>
#include <vector>

#include "experiments/harness/plan.h"
#include "experiments/studies/study.h"
#include "experiments/studies/sweep/tasks.h"

namespace boltzlab::sweep {

class Planner {
 public:
  // `name` is the study's. Throws InputError if a sample has fewer rows than there are folds.
  Planner(std::string name, const Settings& settings, Plan& plan);

  Learner Cd(size_t hidden, size_t steps) const;
  // At the study's own number of variables: the learners that its settings turn on, with the
  // control on as many more targets as they say.
  void AddReplicates(const std::vector<Learner>& by_cd, const Learner& control);
  // The learners share the target, its samples and the orders of the edges.
  void AddReplicate(size_t variables, size_t replicate, const std::vector<Learner>& learners);
  void Finish();

 private:
  struct Drawn {
    std::string unit;
    Design design;
    Task<Replicate> data;
    Task<std::vector<Orders>> orders;
  };

  Drawn Draw(size_t variables, size_t replicate);
  void AddCurves(const Drawn& drawn, const Learner& learner, const std::vector<size_t>& samples);
  std::string Key(const char* key) const { return name_ + "." + key; }

  std::string name_;
  const Settings& settings_;
  Plan& plan_;
  size_t folds_ = settings_.Count(Key("folds"));
  std::vector<Task<Table>> methods_;
  std::vector<Task<Table>> curves_;
  std::vector<Task<Table>> targets_;
};

Domain Variables();
Domain Steps();
Domain ControlFactor();
inline constexpr const char* kRateHelp = "the rate of CD, which falls to 0 over the second half";
inline constexpr const char* kControlHelp =
    "the exact-likelihood control has this many times the targets; 0 turns it off";

// A study that still lacks its plan, claims and section. `origin` is that of the design, which our
// copy of the paper gives for the VBM only. The keys of `own` are without the study's name.
Study MakeSweep(const std::string& name, Origin origin, const std::vector<Setting>& own);

}  // namespace boltzlab::sweep

#endif  // BOLTZLAB_EXPERIMENTS_STUDIES_SWEEP_PLAN_H_
