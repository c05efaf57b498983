#include "experiments/studies/vbm/vbm.h"

#include <fmt/format.h>

#include "experiments/studies/sweep/plan.h"

namespace boltzlab::vbm {
namespace {

void PlanTasks(const Settings& settings, DataCatalog& /*data*/, Plan& plan) {
  sweep::Planner planner("vbm", settings, plan);
  const size_t variables = settings.Count("vbm.variables");
  const size_t replicates = settings.Count("vbm.replicates");
  const sweep::Learner exact;
  const sweep::Learner cd = planner.Cd(0, settings.Count("vbm.steps"));
  for (size_t r = 0; r < replicates * settings.Count("vbm.control_factor"); ++r) {
    planner.AddReplicate(variables, r,
                         r < replicates ? std::vector{cd, exact} : std::vector{exact});
  }
  for (const size_t other : settings.Counts("vbm.other_variables")) {
    if (other == variables) continue;
    for (size_t r = 0; r < replicates; ++r) planner.AddReplicate(other, r, {exact});
  }
  planner.Finish();
}

}  // namespace

Study MakeStudy() {
  Study vbm =
      sweep::MakeSweep("vbm", Origin::kPaper,
                       {{"steps", Origin::kOurs, sweep::Steps(), {"4000", "400"}, "steps of CD-1"},
                        {"rate", Origin::kOurs, Real(1e-6, 10), {"0.3"}, sweep::kRateHelp},
                        {"control_factor",
                         Origin::kOurs,
                         Whole(1, 100, CpuSecondsEach(3)),
                         {"10", "2"},
                         "the exact-likelihood control has this many times the targets"},
                        {"other_variables",
                         Origin::kOurs,
                         ListOf(sweep::Variables()),
                         {"8,12", "8", "6,8,12,14"},
                         "further numbers of variables for the control"}});
  vbm.plan = PlanTasks;
  vbm.claims = Claims;
  vbm.section = ReportSection;
  return vbm;
}

std::vector<sweep::Arm> OtherSizes(const Results& results) {
  std::vector<sweep::Arm> others;
  for (const size_t variables : results.settings.Counts("vbm.other_variables")) {
    if (variables == results.settings.Count("vbm.variables")) continue;
    for (sweep::Arm& arm : sweep::ArmsOf(results, "vbm", variables)) {
      arm.label = fmt::format("{} variables", variables);
      others.push_back(std::move(arm));
    }
  }
  return others;
}

}  // namespace boltzlab::vbm
