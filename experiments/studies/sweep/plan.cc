#include "experiments/studies/sweep/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/check.h"
#include "core/select/cross_validation.h"
#include "experiments/studies/sweep/figures.h"
#include "experiments/studies/sweep/held_out.h"

namespace boltzlab::sweep {
namespace {

double SecondsPerFit(const Learner& learner, size_t variables) {
  const auto n = static_cast<double>(variables);
  const auto hidden = static_cast<double>(learner.hidden);
  if (learner.cd.steps > 0) {
    return 3.5e-11 * n * (n / 2 + 2 * hidden) *
           static_cast<double>(learner.cd.steps * learner.cd.batch * learner.cd.sweeps);
  }
  if (learner.hidden == 0) return 1e-5 + 1.5e-9 * n * std::exp2(n);
  return 1e-9 * (4 + hidden) * std::exp2(n) * static_cast<double>(learner.exact.steps);
}

TaskInfo Fitting(const std::string& unit, size_t variables, const Learner& learner,
                 const std::string& step, size_t fits) {
  const std::string steps = learner.cd.steps > 0 ? std::to_string(learner.cd.steps) : "";
  return {fmt::format("{}/{}{}/{}", unit, learner.name(), steps, step), unit,
          1e-5 + SecondsPerFit(learner, variables) * static_cast<double>(fits)};
}

}  // namespace

Planner::Planner(std::string name, const Settings& settings, Plan& plan)
    : name_(std::move(name)), settings_(settings), plan_(plan) {
  if (const size_t fewest = settings.Counts(Key("samples"))[0]; fewest < folds_) {
    throw InputError("{} has {} rows, too few for {} = {}", Key("samples"), fewest, Key("folds"),
                     folds_);
  }
}

Learner Planner::Cd(size_t hidden, size_t steps) const {
  return {.hidden = hidden,
          .start_sd = settings_.Number(Key("start_sd")),
          .cd = {steps, settings_.Count(Key("batch")), settings_.Number(Key("rate")),
                 settings_.Count(Key("cd_k")), settings_.Text(Key("learner")) == "pcd"}};
}

void Planner::AddReplicates(const std::vector<Learner>& by_cd, const Learner& control) {
  const size_t replicates = settings_.Count(Key("replicates"));
  const size_t with_cd = settings_.Text(Key("learner")) == "ml" ? 0 : replicates;
  const size_t with_control = replicates * settings_.Count(Key("control_factor"));
  if (with_cd + with_control == 0) {
    throw InputError("{} = ml and {} = 0 leave no learner", Key("learner"), Key("control_factor"));
  }
  for (size_t r = 0; r < std::max(with_cd, with_control); ++r) {
    std::vector<Learner> learners = r < with_cd ? by_cd : std::vector<Learner>();
    if (r < with_control) learners.push_back(control);
    AddReplicate(settings_.Count(Key("variables")), r, learners);
  }
  for (size_t r = with_control; r < with_control * settings_.Count(Key("curve_factor")); ++r) {
    AddCurves(Draw(settings_.Count(Key("variables")), r), control,
              {settings_.Counts(Key("curve_samples")).back()});
  }
}

Planner::Drawn Planner::Draw(size_t variables, size_t replicate) {
  Drawn drawn{fmt::format("{}/n{}/r{}", name_, variables, replicate),
              {variables, replicate, settings_.Counts(Key("samples")),
               settings_.Text(Key("targets")) == "sparse"}};
  auto& [unit, design, data, orders] = drawn;
  data = plan_.Add({unit + "/data", unit}, DrawReplicate, design);
  orders = plan_.Add({unit + "/ranking", unit}, RankEdges, folds_, data);
  return drawn;
}

void Planner::AddReplicate(size_t variables, size_t replicate,
                           const std::vector<Learner>& learners) {
  const Drawn drawn = Draw(variables, replicate);
  const auto& [unit, design, data, orders] = drawn;
  targets_.push_back(plan_.Add({unit + "/target", unit}, DescribeTarget, design, data));
  const std::vector<size_t> sizes =
      CandidateSizes(variables * (variables - 1) / 2, settings_.Count(Key("candidates")));
  for (const Learner& learner : learners) {
    std::vector<Task<Picked>> picked;
    for (size_t s = 0; s < design.samples.size(); ++s) {
      picked.push_back(plan_.Add(
          Fitting(unit, variables, learner, fmt::format("cv{}", design.samples[s]),
                  2 * (sizes.size() - 1) * folds_),
          CrossValidate, {learner, {s, sizes, settings_.Text(Key("cv_score"))}}, data, orders));
    }
    methods_.push_back(plan_.Add(
        Fitting(unit, variables, learner, "methods", 5 * design.samples.size()), EvaluateMethods,
        {learner, settings_.Number(Key("alpha"))}, data, orders, picked));
    AddCurves(drawn, learner, settings_.Counts(Key("curve_samples")));
  }
}

void Planner::AddCurves(const Drawn& drawn, const Learner& learner,
                        const std::vector<size_t>& samples) {
  const Curves curves{samples, settings_.Count(Key("curve_steps"))};
  curves_.push_back(plan_.Add(Fitting(drawn.unit, drawn.design.variables, learner, "curves",
                                      2 * curves.steps * samples.size()),
                              EvaluateCurves, {learner, curves}, drawn.data, drawn.orders));
}

void Planner::Finish() {
  plan_.Output(name_, name_, methods_);
  plan_.Output(name_, name_ + "_curves", curves_);
  plan_.Output(name_, name_ + "_targets", targets_);
}

Domain Variables() { return Whole(2, 16, BytesPerState(8 * 16)); }
Domain Steps() { return Whole(1, 1e7, CpuSecondsEach(0.005)); }
Domain ControlFactor() { return Whole(0, 100, CpuSecondsEach(30)); }

Study MakeSweep(const std::string& name, Origin origin, const std::vector<Setting>& own) {
  const Domain samples = ListOf(Whole(2, 80'000, CpuSecondsEach(1e-4)));
  std::vector<Setting> settings = {
      {"variables", origin, Variables(), {"10"}, "visible units"},
      {"replicates",
       origin,
       Whole(1, 2000, CpuSecondsEach(3)),
       {"20", "3", "200"},
       "random targets"},
      {"targets",
       origin,
       OneOf({"jeffreys", "sparse"}),
       {"jeffreys"},
       "targets from the Jeffreys prior, or machines with as many edges as variables"},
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
      {"curve_steps",
       Origin::kOurs,
       Whole(2, 100, CpuSecondsEach(2)),
       {"10"},
       "steps of those curves, from no confidence kept to all of it"},
      {"curve_factor",
       Origin::kOurs,
       Whole(1, 100, CpuSecondsEach(3)),
       {"1"},
       "the control's curve at the largest of those sizes has this many times its targets"},
      {"folds", origin, Whole(2, 20, CpuSecondsEach(20)), {"5", "2"}, "folds of cross-validation"},
      {"candidates",
       Origin::kOurs,
       Whole(2, 121, CpuSecondsEach(10)),
       {"10", "4"},
       "evenly spaced numbers of edges that cross-validation tries"},
      {"cv_score",
       Origin::kOurs,
       OneOf(HeldOutScores()),
       {"likelihood"},
       "what cross-validation scores on the held-out rows"},
      {"learner",
       Origin::kOurs,
       OneOf({"cd", "pcd", "ml"}),
       {"cd"},
       "contrastive divergence, persistent CD, or the exact-likelihood control alone"},
      {"cd_k",
       Origin::kOurs,
       Whole(1, 1000, CpuSecondsEach(100)),
       {"1"},
       "Gibbs sweeps in a step of CD"},
      {"alpha", Origin::kPaper, Real(1e-9, 0.999), {"0.05"}, "alpha of Algorithm 1"},
      {"batch",
       Origin::kOurs,
       Whole(1, 10'000, CpuSecondsEach(2)),
       {"64"},
       "rows in a step of CD, drawn with replacement"},
      {"margin",
       Origin::kOurs,
       Real(0, 1),
       {"0.002"},
       "nats of KL within which two methods count as similar; below N = 1500 it grows as 1 / N"},
      {"tolerance",
       Origin::kOurs,
       Real(0, 10),
       {"0.005"},
       "nats by which, on average, a model may fit its sample worse than one that it contains"}};
  settings.insert(settings.end(), own.begin(), own.end());
  for (Setting& setting : settings) setting.key = name + "." + setting.key;
  return {.name = name,
          .settings = settings,
          .tables = {MethodsSchema(name), CurvesSchema(name), TargetsSchema(name)},
          .headline = [=](const Results& results) { return Headline(results, name); }};
}

}  // namespace boltzlab::sweep
