#include "experiments/studies/sweep/sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/check.h"
#include "core/select/cross_validation.h"
#include "experiments/harness/plan.h"
#include "experiments/studies/sweep/tasks.h"

namespace boltzlab {
namespace {

using sweep::Learner;

double SecondsPerFit(const Learner& learner, size_t variables) {
  const auto n = static_cast<double>(variables);
  if (learner.steps == 0) return 1e-5 + 1.5e-9 * n * std::exp2(n);
  const double weights = n * (n / 2 + 2 * static_cast<double>(learner.hidden));
  return 3.5e-11 * weights * static_cast<double>(learner.steps * learner.batch);
}

class SweepPlanner {
 public:
  SweepPlanner(std::string name, const Settings& settings, Plan& plan)
      : name_(std::move(name)), settings_(settings), plan_(plan) {
    if (const size_t fewest = settings.Counts(Key("samples"))[0]; fewest < folds_) {
      throw InputError("{} has {} rows, too few for {} = {}", Key("samples"), fewest, Key("folds"),
                       folds_);
    }
  }

  Learner Cd(size_t hidden, size_t steps) const {
    return {hidden, steps, settings_.Count(Key("batch")), settings_.Number(Key("rate"))};
  }

  // The learners share the target, its samples and the orders of the edges.
  void AddReplicate(size_t variables, size_t replicate, const std::vector<Learner>& learners) {
    const std::string unit = fmt::format("{}/n{}/r{}", name_, variables, replicate);
    const sweep::Design design{variables, replicate, settings_.Counts(Key("samples"))};
    const auto study = plan_.Add({unit + "/data", unit}, sweep::DrawStudy, design);
    const auto orders = plan_.Add({unit + "/ranking", unit}, sweep::RankEdges, folds_, study);
    targets_.push_back(plan_.Add({unit + "/target", unit}, sweep::DescribeTarget, design, study));

    const std::vector<size_t> sizes =
        CandidateSizes(variables * (variables - 1) / 2, settings_.Count(Key("candidates")));
    const std::vector<size_t> curve_samples = settings_.Counts(Key("curve_samples"));
    for (const Learner& learner : learners) {
      const auto task = [&](const std::string& step, size_t fits) {
        const std::string steps = learner.steps > 0 ? std::to_string(learner.steps) : "";
        return TaskInfo{fmt::format("{}/{}{}/{}", unit, learner.name(), steps, step), unit,
                        1e-5 + SecondsPerFit(learner, variables) * static_cast<double>(fits)};
      };
      std::vector<Task<sweep::FoldScores>> scores;
      for (size_t fold = 0; fold < folds_; ++fold) {
        scores.push_back(
            plan_.Add(task(fmt::format("fold{}", fold), 2 * sizes.size() * design.samples.size()),
                      sweep::ScoreFold, {learner, {fold, sizes}}, study, orders));
      }
      const auto chosen = plan_.Add(task("choice", 0), sweep::ChooseSizes, sizes, scores);
      methods_.push_back(
          plan_.Add(task("methods", 5 * design.samples.size()), sweep::EvaluateMethods,
                    {learner, settings_.Number(Key("alpha"))}, study, orders, chosen));
      curves_.push_back(plan_.Add(task("curves", 2 * sweep::kCurveSteps * curve_samples.size()),
                                  sweep::EvaluateCurves, {learner, curve_samples}, study, orders));
    }
  }

  void Finish() {
    plan_.Output(name_, name_, methods_);
    plan_.Output(name_, name_ + "_curves", curves_);
    plan_.Output(name_, name_ + "_targets", targets_);
  }

 private:
  std::string Key(const char* key) const { return name_ + "." + key; }

  std::string name_;
  const Settings& settings_;
  Plan& plan_;
  size_t folds_ = settings_.Count(Key("folds"));
  std::vector<Task<Table>> methods_;
  std::vector<Task<Table>> curves_;
  std::vector<Task<Table>> targets_;
};

void PlanVbm(const Settings& settings, DataCatalog& /*data*/, Plan& plan) {
  SweepPlanner planner("vbm", settings, plan);
  const size_t variables = settings.Count("vbm.variables");
  const size_t replicates = settings.Count("vbm.replicates");
  const Learner exact;
  const Learner cd = planner.Cd(0, settings.Count("vbm.steps"));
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

void PlanVrbm(const Settings& settings, DataCatalog& /*data*/, Plan& plan) {
  SweepPlanner planner("vrbm", settings, plan);
  std::vector<Learner> learners = {
      planner.Cd(settings.Count("vrbm.hidden"), settings.Count("vrbm.steps"))};
  if (const size_t steps = settings.Count("vrbm.short_steps"); steps != learners[0].steps) {
    learners.push_back(planner.Cd(learners[0].hidden, steps));
  }
  for (size_t r = 0; r < settings.Count("vrbm.replicates"); ++r) {
    planner.AddReplicate(settings.Count("vrbm.variables"), r, learners);
  }
  planner.Finish();
}

Domain Variables() { return Whole(2, 16, BytesPerState(8 * 16)); }
Domain Steps() { return Whole(1, 1e7, CpuSecondsEach(0.005)); }

// `origin` is that of the design: our copy of the paper gives it for the VBM only.
Experiment Sweep(const std::string& name, Origin origin, const std::vector<Setting>& own) {
  const Domain samples = ListOf(Whole(2, 80'000, CpuSecondsEach(1e-4)));
  std::vector<Setting> settings = {
      {"variables", origin, Variables(), {"10"}, "visible units"},
      {"replicates",
       origin,
       Whole(1, 2000, CpuSecondsEach(3)),
       {"20", "3", "200"},
       "random targets"},
      {"samples",
       origin,
       samples,
       {"100,300,500,700,900,1100,1500,3000", "100,700,3000",
        "100,300,500,700,900,1100,1500,3000,10000"},
       "sample sizes"},
      {"curve_samples",
       Origin::kOurs,
       samples,
       {"100,700,1100,3000", "100,3000"},
       "those of the sample sizes at which KL is traced against model size"},
      {"folds", origin, Whole(2, 20, CpuSecondsEach(20)), {"5", "2"}, "folds of cross-validation"},
      {"candidates",
       Origin::kOurs,
       Whole(2, 121, CpuSecondsEach(10)),
       {"10", "4"},
       "evenly spaced numbers of edges that cross-validation tries"},
      {"alpha", Origin::kPaper, Real(1e-9, 0.999), {"0.05"}, "alpha of Algorithm 1"},
      {"batch",
       Origin::kOurs,
       Whole(1, 10'000, CpuSecondsEach(2)),
       {"64"},
       "rows in a step of CD-1, drawn with replacement"},
      {"margin",
       Origin::kOurs,
       Real(0, 1),
       {"0.002"},
       "nats of KL within which two methods count as similar; about the noise that CD-1 adds"}};
  settings.insert(settings.end(), own.begin(), own.end());
  for (Setting& setting : settings) setting.key = name + "." + setting.key;
  return {
      .name = name,
      .settings = settings,
      .tables = {sweep::MethodsSchema(name), sweep::CurvesSchema(name), sweep::TargetsSchema(name)},
      .headline = [=](const Results& results) { return SweepHeadline(results, name); }};
}

constexpr const char* kRateHelp = "the rate of CD-1, which falls to 0 over the second half";

}  // namespace

Experiment VbmExperiment() {
  Experiment vbm = Sweep("vbm", Origin::kPaper,
                         {{"steps", Origin::kOurs, Steps(), {"4000", "400"}, "steps of CD-1"},
                          {"rate", Origin::kOurs, Real(1e-6, 10), {"0.3"}, kRateHelp},
                          {"control_factor",
                           Origin::kOurs,
                           Whole(1, 100, CpuSecondsEach(3)),
                           {"10", "2"},
                           "the exact-likelihood control has this many times the targets"},
                          {"other_variables",
                           Origin::kOurs,
                           ListOf(Variables()),
                           {"8,12", "8", "6,8,12,14"},
                           "further numbers of variables for the control"}});
  vbm.plan = PlanVbm;
  vbm.claims = VbmClaims;
  vbm.section = VbmSection;
  return vbm;
}

Experiment VrbmExperiment() {
  Experiment vrbm = Sweep(
      "vrbm", Origin::kOurs,
      {{"hidden", Origin::kOurs, Whole(1, 16, CpuSecondsEach(10)), {"10"}, "hidden units"},
       {"steps", Origin::kOurs, Steps(), {"10000", "500"}, "steps of CD-1"},
       {"short_steps", Origin::kOurs, Steps(), {"1000", "100"}, "steps of the second schedule"},
       {"rate", Origin::kOurs, Real(1e-6, 10), {"0.5"}, kRateHelp}});
  vrbm.plan = PlanVrbm;
  vrbm.claims = VrbmClaims;
  vrbm.section = VrbmSection;
  return vrbm;
}

Draws Arm::Gap(const MethodStyle& a, const MethodStyle& b, double samples) const {
  return Contrast(methods.Where({{"samples", samples}}), "kl_true", "method", a.key, b.key);
}

std::vector<Arm> ArmsOf(const Results& results, const std::string& name, size_t variables) {
  const Table methods = results.tables.at(name).Where({{"variables", variables}});
  std::vector<double> schedules = Levels(methods, "steps");
  std::ranges::reverse(schedules);
  std::vector<Arm> arms;
  for (const double steps : schedules) {
    Arm arm{steps == 0 ? "exact likelihood" : fmt::format("CD-1, {} steps", steps),
            methods.Where({{"steps", steps}}),
            results.tables.at(name + "_curves").Where({{"variables", variables}, {"steps", steps}}),
            Table(results.tables.at(name + "_targets").columns())};
    const Table targets = results.tables.at(name + "_targets").Where({{"variables", variables}});
    for (const Cell& replicate : arm.methods.Distinct("replicate")) {
      arm.targets.Append(targets.Where({{"replicate", replicate}}));
    }
    arms.push_back(std::move(arm));
  }
  return arms;
}

std::vector<Arm> MainArms(const Results& results, const std::string& name) {
  return ArmsOf(results, name, results.settings.Count(name + ".variables"));
}

std::vector<Arm> OtherSizes(const Results& results) {
  std::vector<Arm> others;
  for (const size_t variables : results.settings.Counts("vbm.other_variables")) {
    if (variables == results.settings.Count("vbm.variables")) continue;
    for (Arm& arm : ArmsOf(results, "vbm", variables)) {
      arm.label = fmt::format("{} variables", variables);
      others.push_back(std::move(arm));
    }
  }
  return others;
}

}  // namespace boltzlab
