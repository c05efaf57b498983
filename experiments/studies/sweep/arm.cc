#include "experiments/studies/sweep/arm.h"

#include <fmt/format.h>

#include <algorithm>

namespace boltzlab::sweep {
namespace {

constexpr double kMostFits = 0.8;

std::vector<Choice> ChoicesOf(const Settings& settings, const std::string& name, double steps) {
  const auto text = [&](const char* key) { return settings.Text(name + "." + key); };
  const bool has_hidden = settings.values().contains(name + ".hidden");
  std::vector<Choice> choices = {LearnerChoice(steps == 0 ? "ml" : text("learner"), text("cd_k"))};
  if (steps > 0) {
    choices.push_back({"the number of steps", fmt::format("{} steps", steps)});
    choices.push_back({"the learning rate", "rate " + text("rate")});
  }
  if (steps > 0 || has_hidden) {
    choices.push_back({"the starting weights", "start sd " + text("start_sd")});
  }
  if (has_hidden) choices.push_back({"the number of hidden units", text("hidden") + " hidden"});
  choices.push_back({kScoreFactor, text("cv_score")});
  choices.push_back({kSizesFactor, text("candidates") + " sizes"});
  return choices;
}

// At one sample size, how much worse some model fits its sample than one that it contains.
double WorstFit(const Arm& arm, double samples) {
  const Table methods = arm.methods.Where({{"samples", samples}});
  const auto excess = [&](const MethodStyle& larger, const MethodStyle& smaller) {
    return MomentsOf(Contrast(methods, "kl_sample", "method", larger.key, smaller.key)).mean;
  };
  double worst = excess(kFull, kNone);
  for (const MethodStyle& method : kSelectors) {
    worst = std::max({worst, excess(kFull, method), excess(method, kNone)});
  }
  for (const MethodStyle& order : {kCifOrder, kRandOrder}) {
    const Table curve = arm.curves.Where({{"samples", samples}, {"order", order.key}});
    worst = std::max(worst, WorstRise(curve, "ratio", "kl_sample"));
  }
  return worst;
}

std::string ObjectionTo(const Arm& arm, double tolerance) {
  for (const double n : Levels(arm.methods, "samples")) {
    if (const double worst = WorstFit(arm, n); !(worst <= tolerance)) {
      return fmt::format(
          "at N = {}, a model fits its sample {:.3f} nats worse than one that it contains", n,
          worst);
    }
  }
  for (const double n : Levels(arm.methods, "samples")) {
    const double share = MeanOf(arm.methods.Where({{"samples", n}}), "converged").value;
    if (share < kMostFits) {
      return fmt::format("at N = {}, only {:.0f}% of the fits match their sample's moments", n,
                         100 * share);
    }
  }
  return "";
}

}  // namespace

Draws Arm::Gap(const MethodStyle& a, const MethodStyle& b, double samples) const {
  return Contrast(methods.Where({{"samples", samples}}), "kl_true", "method", a.key, b.key);
}

std::vector<Arm> ArmsOf(const Results& results, const std::string& name, size_t variables) {
  const Table methods = results.tables.at(name).Where({{"variables", variables}});
  std::vector<double> schedules = Levels(methods, "steps");
  std::ranges::reverse(schedules);
  std::vector<Arm> arms;
  for (const double steps : schedules) {
    Arm arm{"", methods.Where({{"steps", steps}}),
            results.tables.at(name + "_curves").Where({{"variables", variables}, {"steps", steps}}),
            Table(results.tables.at(name + "_targets").columns()),
            ChoicesOf(results.settings, name, steps)};
    arm.label =
        steps == 0 ? "exact likelihood" : fmt::format("{}, {} steps", arm.choices[0].level, steps);
    arm.objection = ObjectionTo(arm, results.settings.Number(name + ".tolerance"));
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

}  // namespace boltzlab::sweep
