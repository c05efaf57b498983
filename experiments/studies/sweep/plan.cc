#include "experiments/studies/sweep/plan.h"

#include <fmt/format.h>

#include <cmath>

#include "core/base/check.h"
#include "core/select/cross_validation.h"
#include "experiments/studies/sweep/figures.h"

namespace boltzlab::sweep {
namespace {

double SecondsPerFit(const Learner& learner, size_t variables) {
  const auto n = static_cast<double>(variables);
  if (learner.steps == 0) return 1e-5 + 1.5e-9 * n * std::exp2(n);
  const double weights = n * (n / 2 + 2 * static_cast<double>(learner.hidden));
  return 3.5e-11 * weights * static_cast<double>(learner.steps * learner.batch);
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
  return {hidden, steps, settings_.Count(Key("batch")), settings_.Number(Key("rate"))};
}

void Planner::AddReplicate(size_t variables, size_t replicate,
                           const std::vector<Learner>& learners) {
  const std::string unit = fmt::format("{}/n{}/r{}", name_, variables, replicate);
  const Design design{variables, replicate, settings_.Counts(Key("samples"))};
  const auto data = plan_.Add({unit + "/data", unit}, DrawReplicate, design);
  const auto orders = plan_.Add({unit + "/ranking", unit}, RankEdges, folds_, data);
  targets_.push_back(plan_.Add({unit + "/target", unit}, DescribeTarget, design, data));

  const std::vector<size_t> sizes =
      CandidateSizes(variables * (variables - 1) / 2, settings_.Count(Key("candidates")));
  const std::vector<size_t> curve_samples = settings_.Counts(Key("curve_samples"));
  for (const Learner& learner : learners) {
    const auto task = [&](const std::string& step, size_t fits) {
      const std::string steps = learner.steps > 0 ? std::to_string(learner.steps) : "";
      return TaskInfo{fmt::format("{}/{}{}/{}", unit, learner.name(), steps, step), unit,
                      1e-5 + SecondsPerFit(learner, variables) * static_cast<double>(fits)};
    };
    std::vector<Task<FoldScores>> scores;
    for (size_t fold = 0; fold < folds_; ++fold) {
      scores.push_back(
          plan_.Add(task(fmt::format("fold{}", fold), 2 * sizes.size() * design.samples.size()),
                    ScoreFold, {learner, {fold, sizes}}, data, orders));
    }
    const auto chosen = plan_.Add(task("choice", 0), ChooseSizes, sizes, scores);
    methods_.push_back(plan_.Add(task("methods", 5 * design.samples.size()), EvaluateMethods,
                                 {learner, settings_.Number(Key("alpha"))}, data, orders, chosen));
    curves_.push_back(plan_.Add(task("curves", 2 * kCurveSteps * curve_samples.size()),
                                EvaluateCurves, {learner, curve_samples}, data, orders));
  }
}

void Planner::Finish() {
  plan_.Output(name_, name_, methods_);
  plan_.Output(name_, name_ + "_curves", curves_);
  plan_.Output(name_, name_ + "_targets", targets_);
}

Domain Variables() { return Whole(2, 16, BytesPerState(8 * 16)); }
Domain Steps() { return Whole(1, 1e7, CpuSecondsEach(0.005)); }

Study MakeSweep(const std::string& name, Origin origin, const std::vector<Setting>& own) {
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
  return {.name = name,
          .settings = settings,
          .tables = {MethodsSchema(name), CurvesSchema(name), TargetsSchema(name)},
          .headline = [=](const Results& results) { return Headline(results, name); }};
}

}  // namespace boltzlab::sweep
