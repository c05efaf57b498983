#include "experiments/studies/vrbm/vrbm.h"

#include "experiments/studies/sweep/plan.h"

namespace boltzlab::vrbm {
namespace {

void PlanTasks(const Settings& settings, DataCatalog& /*data*/, Plan& plan) {
  sweep::Planner planner("vrbm", settings, plan);
  std::vector<sweep::Learner> learners = {
      planner.Cd(settings.Count("vrbm.hidden"), settings.Count("vrbm.steps"))};
  if (const size_t steps = settings.Count("vrbm.short_steps"); steps != learners[0].steps) {
    learners.push_back(planner.Cd(learners[0].hidden, steps));
  }
  for (size_t r = 0; r < settings.Count("vrbm.replicates"); ++r) {
    planner.AddReplicate(settings.Count("vrbm.variables"), r, learners);
  }
  planner.Finish();
}

}  // namespace

Study MakeStudy() {
  Study vrbm = sweep::MakeSweep(
      "vrbm", Origin::kOurs,
      {{"hidden", Origin::kOurs, Whole(1, 16, CpuSecondsEach(10)), {"10"}, "hidden units"},
       {"steps", Origin::kOurs, sweep::Steps(), {"10000", "500"}, "steps of CD-1"},
       {"short_steps",
        Origin::kOurs,
        sweep::Steps(),
        {"1000", "100"},
        "steps of the second schedule"},
       {"rate", Origin::kOurs, Real(1e-6, 10), {"0.5"}, sweep::kRateHelp}});
  vrbm.plan = PlanTasks;
  vrbm.claims = Claims;
  vrbm.section = ReportSection;
  return vrbm;
}

}  // namespace boltzlab::vrbm
