#include "experiments/studies/vrbm/vrbm.h"

#include <cmath>
#include <set>

#include "experiments/studies/sweep/plan.h"

namespace boltzlab::vrbm {
namespace {

void PlanTasks(const Settings& settings, DataCatalog& /*data*/, Plan& plan) {
  const size_t hidden = settings.Count("vrbm.hidden");
  std::vector<sweep::Learner> by_cd;
  for (const size_t steps :
       std::set{settings.Count("vrbm.steps"), settings.Count("vrbm.short_steps")})
    by_cd.push_back(sweep::CdOf(settings, "vrbm", hidden, steps));
  const sweep::Learner control{
      .hidden = hidden,
      .start_sd = settings.Number("vrbm.start_sd"),
      .exact = {settings.Number("vrbm.penalty"), settings.Count("vrbm.control_steps")}};
  sweep::PlanSweep(settings, "vrbm",
                   sweep::MainArmPlans(settings, "vrbm", by_cd, control, Hypotheses), plan);
}

// A regularity and no theorem: with two rows for each state, even a short schedule gains a quarter
// of what the best VBM gains. A learner that stands still keeps its random start, and so loses.
std::optional<double> LossToUniform(const TableRow& row) {
  constexpr double kFewestVariables = 8;
  if (!row.Is("method", "full") || row["variables"] < kFewestVariables ||
      row["samples"] < 2 * std::exp2(row["variables"])) {
    return std::nullopt;
  }
  return (row["kl_true"] - row["kl_uniform"]) / (row["kl_uniform"] - row["kl_best_vbm"]);
}

}  // namespace

Study MakeStudy() {
  constexpr Origin kOurs = Origin::kOurs;
  Study vrbm = sweep::MakeSweep(
      "vrbm", kOurs,
      {{"hidden", kOurs, Whole(1, 20, CpuSecondsEach(10)), {"10"}, "hidden units"},
       {"steps", kOurs, sweep::Steps(), {"10000", "500"}, "steps of CD"},
       {"short_steps", kOurs, sweep::Steps(), {"1000", "100"}, "steps of the second schedule"},
       {"doublings", kOurs, Whole(0, 6), {"3", "0", "0"}, sweep::kDoublingsHelp},
       {"rate", kOurs, Real(1e-6, 10), {"0.5"}, sweep::kRateHelp},
       {"start_sd",
        kOurs,
        Real(1e-4, 2),
        {"0.1"},
        "the spread of the hidden units' starting weights"},
       {"control_factor", kOurs, sweep::ControlFactor(), {"1"}, sweep::kControlHelp},
       {"control_steps",
        kOurs,
        Whole(1, 1e5, CpuSecondsEach(0.25)),
        {"200", "50"},
        "the most steps of L-BFGS in a fit of the control"},
       {"penalty",
        kOurs,
        Real(0, 1),
        {"0.0005"},
        "the control's penalty on the squared parameters, with units coded -1 and +1"}});
  vrbm.plan = PlanTasks;
  vrbm.tables[0].invariants = {
      {"kl_true", "a full model's loss to the uniform distribution, over the best VBM's gain", 0.1,
       LossToUniform}};
  vrbm.claims = Claims;
  vrbm.section = ReportSection;
  return vrbm;
}

}  // namespace boltzlab::vrbm
