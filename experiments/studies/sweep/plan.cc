#include "experiments/studies/sweep/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/base/check.h"
#include "experiments/claims/judge.h"
#include "experiments/harness/digest.h"
#include "experiments/studies/sweep/figures.h"
#include "experiments/studies/sweep/held_out.h"

namespace boltzlab::sweep {
namespace {

double SecondsPerFit(const Learner& learner, size_t variables) {
  const auto n = static_cast<double>(variables);
  const auto hidden = static_cast<double>(learner.hidden);
  if (learner.cd.steps > 0) {
    return 5e-11 * n * (n / 2 + 2 * hidden) *
           static_cast<double>(learner.cd.steps * learner.cd.batch * learner.cd.sweeps);
  }
  if (learner.hidden == 0) return 1e-5 + 1.5e-9 * n * std::exp2(n);
  return 3.5e-10 * (4 + hidden) * std::exp2(n) * static_cast<double>(learner.exact.steps);
}

struct Review {
  Standard standard;
  Wanted sources;  // All that the arm has.
  // Null in the pilot, which asks only whether the learner is admissible.
  std::vector<Hypothesis> (*hypotheses)() = nullptr;
  std::string first_claim;  // It stands for the hypotheses in the task's key.

  template <class Archive>
  void Serialize(Archive& archive) {
    archive(standard, sources, first_claim);
  }
};

// A source that is dropped stays dropped, so each one's targets are the first so many.
Wanted ReviewArm(TaskContext /*context*/, const Review& review, const std::vector<Wanted>& before,
                 const std::vector<Table>& methods, const std::vector<Table>& curves) {
  Wanted wanted = before.empty() ? review.sources : before[0];
  if (wanted.empty()) return {};
  Arm arm{Table(MethodsSchema("").columns), Table(CurvesSchema("").columns), review.standard};
  for (const Table& part : methods) arm.methods.Append(part);
  for (const Table& part : curves) arm.curves.Append(part);
  if (!ObjectionTo(arm).empty()) return {};
  if (review.hypotheses == nullptr) return wanted;
  std::set<std::string> open;
  for (const Claim& claim : TestHypotheses(review.hypotheses(), {&arm, 1}))
    open.merge(UndecidedSources(claim));
  std::erase_if(wanted, [&](const std::string& source) { return !open.contains(source); });
  return wanted;
}

// Calls add(block) for each block of the targets from `first` up to `end`.
template <class Add>
void ForEachBlock(Block block, size_t first, size_t end, Add add) {
  for (block.first = first; block.first < end; block.first = block.end) {
    block.end = std::min(end, (block.first / kTargetsInABlock + 1) * kTargetsInABlock);
    add(block);
  }
}

Block FamilyOf(const Settings& settings, const std::string& name, size_t variables,
               const Plan& plan) {
  return {fmt::format("{}/n{}", name, variables), plan.graph().seed, variables,
          settings.Text(name + ".targets") == "sparse"};
}

class ArmPlanner {
 public:
  ArmPlanner(const Settings& settings, const std::string& name, const ArmPlan& arm, Plan& plan)
      : settings_(settings), name_(name), arm_(arm), plan_(plan) {
    // Exact likelihood needs no pilot.
    const size_t pilot = arm.learner.cd.steps > 0 ? std::min(Count("pilot"), arm.replicates) : 0;
    // A review reads all of the arm's tasks, so with one they must go to the same shard.
    if (pilot + Count("doublings") > 0)
      unit_ = family_.family + "/" + Sha256(Encode(arm.learner)).substr(0, 8);
    if (pilot > 0) {
      AddDirectFits(0, pilot);
      AddReview("pilot", nullptr);
      AddCurves(0, pilot);
      AddReview("pilot-curves", nullptr);
    }
    AddDirectFits(pilot, arm.replicates);
    AddCurves(pilot, arm.replicates);
    AddCrossValidation(0, arm.replicates);
    for (size_t k = 0, count = arm.replicates; k < Count("doublings"); ++k, count *= 2) {
      AddReview(fmt::format("review{}", count), arm.hypotheses);
      chance_ *= kChanceOfDoubling;
      AddDirectFits(count, 2 * count);
      AddCurves(count, 2 * count);
      AddCrossValidation(count, 2 * count);
    }
  }

  std::vector<Task<Table>> methods;
  std::vector<Task<Table>> curves;

 private:
  static constexpr double kChanceOfDoubling = 0.5;  // It only forecasts the time.

  size_t Count(const char* key) const { return settings_.Count(name_ + "." + key); }
  std::vector<size_t> Counts(const char* key) const { return settings_.Counts(name_ + "." + key); }

  // `work` lacks its block, and has `fits` for each target and sample size.
  void AddTasks(const std::string& step, decltype(&FitDirectly) task, Work work, size_t fits,
                size_t first, size_t end, std::vector<Task<Table>>& parts) {
    work.learner = arm_.learner;
    ForEachBlock(family_, first, end, [&](const Block& block) {
      work.block = block;
      const std::string place = fmt::format("{}/r{}", block.family, block.first);
      const auto all = static_cast<double>(fits * work.samples.size() * (block.end - block.first));
      parts.push_back(
          plan_.Add({fmt::format("{}/{}/{}", place, label_, step), unit_.empty() ? place : unit_,
                     1e-5 + chance_ * all * SecondsPerFit(arm_.learner, block.variables)},
                    task, work, wanted_));
    });
  }

  void AddDirectFits(size_t first, size_t end) {
    AddTasks("methods", FitDirectly,
             {.samples = Counts("samples"), .alpha = settings_.Number(name_ + ".alpha")}, 3, first,
             end, methods);
  }

  void AddCurves(size_t first, size_t end) {
    AddTasks("curves", TraceCurves,
             {.samples = CurveSamples(), .curve_steps = Count("curve_steps")},
             2 * Count("curve_steps"), first, end, curves);
  }

  void AddCrossValidation(size_t first, size_t end) {
    for (const size_t size : Counts("samples")) {
      AddTasks(fmt::format("cv{}", size), CrossValidate,
               {.samples = {size},
                .folds = Count("folds"),
                .candidates = Count("candidates"),
                .score = settings_.Text(name_ + ".cv_score")},
               2 * (Count("candidates") - 1) * Count("folds"), first, end, methods);
    }
  }

  void AddReview(const std::string& step, std::vector<Hypothesis> (*hypotheses)()) {
    Review review{StandardOf(settings_, name_), {}, hypotheses};
    if (hypotheses == nullptr) {
      review.standard = {review.standard.has_hidden_units, review.standard.tolerance};
    } else {
      review.first_claim = hypotheses()[0].claim.id;
    }
    for (const double n : settings_.Numbers(name_ + ".samples"))
      review.sources.push_back(MethodsAt(n));
    for (const size_t n : CurveSamples())
      review.sources.push_back(CurvesAt(static_cast<double>(n)));
    wanted_ = {plan_.Add({fmt::format("{}/{}/{}", family_.family, label_, step), unit_}, ReviewArm,
                         review, wanted_, methods, curves)};
  }

  std::vector<size_t> CurveSamples() const {
    std::vector<size_t> sizes = Counts("curve_samples");
    std::erase_if(sizes, [&](size_t n) { return std::ranges::count(Counts("samples"), n) == 0; });
    return sizes;
  }

  const Settings& settings_;
  const std::string& name_;
  const ArmPlan& arm_;
  Plan& plan_;
  Block family_ = FamilyOf(settings_, name_, arm_.variables, plan_);
  std::string label_ = arm_.learner.name() +
                       (arm_.learner.cd.steps > 0 ? std::to_string(arm_.learner.cd.steps) : "");
  std::string unit_;                  // Empty if each block is a unit.
  std::vector<Task<Wanted>> wanted_;  // The last review, if there was one.
  double chance_ = 1;                 // That the next task is wanted.
};

}  // namespace

Learner CdOf(const Settings& settings, const std::string& name, size_t hidden, size_t steps) {
  return {.hidden = hidden,
          .start_sd = settings.Number(name + ".start_sd"),
          .cd = {steps, settings.Count(name + ".batch"), settings.Number(name + ".rate"),
                 settings.Count(name + ".cd_k"), settings.Text(name + ".learner") == "pcd"}};
}

std::vector<ArmPlan> MainArmPlans(const Settings& settings, const std::string& name,
                                  const std::vector<Learner>& by_cd, const Learner& control,
                                  std::vector<Hypothesis> (*hypotheses)()) {
  const size_t variables = settings.Count(name + ".variables");
  const size_t replicates = settings.Count(name + ".replicates");
  std::vector<ArmPlan> arms;
  if (settings.Text(name + ".learner") != "ml") {
    for (const Learner& learner : by_cd)
      arms.push_back({learner, variables, replicates, hypotheses});
  }
  if (const size_t factor = settings.Count(name + ".control_factor"); factor > 0)
    arms.push_back({control, variables, factor * replicates, hypotheses});
  if (arms.empty())
    throw InputError("{0}.learner = ml and {0}.control_factor = 0 leave no learner", name);
  return arms;
}

void PlanSweep(const Settings& settings, const std::string& name, const std::vector<ArmPlan>& arms,
               Plan& plan) {
  const size_t folds = settings.Count(name + ".folds");
  if (const size_t fewest = settings.Counts(name + ".samples")[0]; fewest < folds)
    throw InputError("{0}.samples has {1} rows, too few for {0}.folds = {2}", name, fewest, folds);
  std::vector<Task<Table>> methods;
  std::vector<Task<Table>> curves;
  std::map<size_t, size_t> most_targets;  // By the number of variables.
  for (const ArmPlan& arm : arms) {
    const ArmPlanner planned(settings, name, arm, plan);
    std::ranges::copy(planned.methods, std::back_inserter(methods));
    std::ranges::copy(planned.curves, std::back_inserter(curves));
    size_t& most = most_targets[arm.variables];
    most = std::max(most, arm.replicates << settings.Count(name + ".doublings"));
  }
  std::vector<Task<Table>> targets;
  for (const auto& [variables, count] : most_targets) {
    ForEachBlock(FamilyOf(settings, name, variables, plan), 0, count, [&](const Block& block) {
      const std::string unit = fmt::format("{}/r{}", block.family, block.first);
      targets.push_back(plan.Add({unit + "/targets", unit}, DescribeTargets, block));
    });
  }
  plan.Output(name, name, methods);
  plan.Output(name, name + "_curves", curves);
  plan.Output(name, name + "_targets", targets);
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
       "random targets, to begin with"},
      {"pilot",
       Origin::kOurs,
       Whole(0, 2000),
       {"10", "0", "0"},
       "targets on which CD must prove admissible before it is cross-validated; 0 for no pilot"},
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
