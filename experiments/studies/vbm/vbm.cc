#include "experiments/studies/vbm/vbm.h"

#include <fmt/format.h>

#include "experiments/studies/sweep/plan.h"

namespace boltzlab::vbm {
namespace {

void PlanTasks(const Settings& settings, DataCatalog& /*data*/, Plan& plan) {
  const sweep::Learner exact;
  std::vector<sweep::ArmPlan> arms = sweep::MainArmPlans(
      settings, "vbm", {sweep::CdOf(settings, "vbm", 0, settings.Count("vbm.steps"))}, exact,
      Hypotheses);
  for (const size_t other : settings.Counts("vbm.other_variables")) {
    if (other != settings.Count("vbm.variables") && settings.Count("vbm.control_factor") > 0)
      arms.push_back({exact, other, settings.Count("vbm.replicates"), OtherSizesHypotheses});
  }
  sweep::PlanSweep(settings, "vbm", arms, plan);
}

}  // namespace

Study MakeStudy() {
  Study vbm = sweep::MakeSweep(
      "vbm", Origin::kPaper,
      {{"steps", Origin::kOurs, sweep::Steps(), {"4000", "400"}, "steps of CD"},
       {"doublings", Origin::kOurs, Whole(0, 6), {"1", "0", "0"}, sweep::kDoublingsHelp},
       {"rate", Origin::kOurs, Real(1e-6, 10), {"0.3"}, sweep::kRateHelp},
       {"start_sd", Origin::kOurs, Real(0, 2), {"0"}, "the spread of CD's starting weights"},
       {"control_factor", Origin::kOurs, sweep::ControlFactor(), {"10", "2"}, sweep::kControlHelp},
       {"other_variables",
        Origin::kOurs,
        ListOf(sweep::Variables()),
        {"8,12", "8", "6,8,12,14"},
        "further numbers of variables for the control"}});
  vbm.plan = PlanTasks;
  AddInvariants(vbm.tables[0], vbm.tables[1]);
  vbm.claims = Claims;
  vbm.section = ReportSection;
  vbm.emblem = Emblem;
  return vbm;
}

std::vector<sweep::Arm> OtherSizes(const Results& results) {
  std::vector<sweep::Arm> others;
  for (const size_t variables : results.settings.Counts("vbm.other_variables")) {
    if (variables == results.settings.Count("vbm.variables")) continue;
    for (sweep::Arm& arm : sweep::ArmsOf(results, "vbm", variables)) {
      arm.label = fmt::format("{} variables", variables);
      arm.choices = {{"the number of variables", arm.label}};
      others.push_back(std::move(arm));
    }
  }
  return others;
}

}  // namespace boltzlab::vbm
