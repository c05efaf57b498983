#include "experiments/studies/sweep/arm.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace boltzlab::sweep {
namespace {

// A part of ln p that no VBM can express is worth about half its mean square, so below this root
// mean square the hidden units gain under 0.005 nats.
constexpr double kLeastNonPairwise = 0.1;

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

// At one sample size, the most by which a model clearly fits its sample worse than the one without
// edges, or better than the one with all.
double WorstFit(const Table& methods, const Table& curves) {
  double worst = 0;
  const auto hold_between_ends = [&](const Table& rows, const char* key, const Cell& least,
                                     const Cell& most) {
    const auto misfit = [&](const Cell& model) {
      return ByReplicate(rows.Where({{key, model}}), "kl_sample");
    };
    const Draws without_edges = misfit(least);
    const Draws with_all = misfit(most);
    for (const Cell& model : rows.Distinct(key)) {
      const Draws own = misfit(model);
      for (const Draws& rise :
           {OnSharedTargets(own, without_edges), OnSharedTargets(with_all, own)}) {
        const Interval mean = MeanInterval(rise);
        if (!std::isfinite(mean.value)) worst = HUGE_VAL;
        if (mean.low > 0) worst = std::max(worst, mean.value);
      }
    }
  };
  hold_between_ends(methods, "method", kNone.key, kFull.key);
  for (const MethodStyle& order : {kCifOrder, kRandOrder})
    hold_between_ends(curves.Where({{"order", order.key}}), "ratio", 0, 1);
  return worst;
}

}  // namespace

Standard StandardOf(const Settings& settings, const std::string& name) {
  return {settings.values().contains(name + ".hidden"), settings.Number(name + ".tolerance"),
          settings.Number(name + ".margin"), settings.Count(name + ".candidates"),
          settings.Count(name + ".doublings") + 1};
}

bool Arm::Has(const MethodStyle& method) const {
  return std::ranges::count(methods.Distinct("method"), Cell(method.key)) > 0;
}

Draws Arm::Column(const MethodStyle& method, double samples, std::string_view column) const {
  return ByReplicate(methods.Where({{"samples", samples}, {"method", method.key}}), column);
}

Draws Arm::Gap(const MethodStyle& a, const MethodStyle& b, double samples) const {
  return OnSharedTargets(Column(a, samples, "kl_true"), Column(b, samples, "kl_true"));
}

Draws OnSharedTargets(Draws a, Draws b) {
  a.resize(std::min(a.size(), b.size()));
  b.resize(a.size());
  return Minus(a, b);
}

std::string ObjectionTo(const Arm& arm) {
  for (const double n : Levels(arm.methods, "samples")) {
    const Table methods = arm.methods.Where({{"samples", n}});
    const double worst = WorstFit(methods, arm.curves.Where({{"samples", n}}));
    if (worst > arm.standard.tolerance) {
      return fmt::format(
          "at N = {}, a model fits its sample {:.3f} nats worse than one that it contains", n,
          worst);
    }
    if (const double share = MeanOf(methods, "converged").value; share < kLeastConverged)
      return fmt::format("at N = {}, only {:.0f}% of the fits converged", n, 100 * share);
    if (const double part = MeanOf(methods, "non_pairwise").value;
        arm.standard.has_hidden_units && part < kLeastNonPairwise) {
      return fmt::format(
          "at N = {}, the hidden units do nothing that a VBM could not (the non-pairwise part of "
          "ln p is {:.3f} nats)",
          n, part);
    }
  }
  return "";
}

std::vector<Arm> ArmsOf(const Results& results, const std::string& name, size_t variables) {
  const Table methods = results.tables.at(name).Where({{"variables", variables}});
  std::vector<double> schedules = Levels(methods, "steps");
  std::ranges::reverse(schedules);
  std::vector<Arm> arms;
  for (const double steps : schedules) {
    Arm arm{methods.Where({{"steps", steps}}),
            results.tables.at(name + "_curves").Where({{"variables", variables}, {"steps", steps}}),
            StandardOf(results.settings, name)};
    arm.targets = results.tables.at(name + "_targets").Where({{"variables", variables}});
    arm.choices = ChoicesOf(results.settings, name, steps);
    arm.label =
        steps == 0 ? "exact likelihood" : fmt::format("{}, {} steps", arm.choices[0].level, steps);
    arm.objection = ObjectionTo(arm);
    arms.push_back(std::move(arm));
  }
  return arms;
}

std::vector<Arm> MainArms(const Results& results, const std::string& name) {
  return ArmsOf(results, name, results.settings.Count(name + ".variables"));
}

}  // namespace boltzlab::sweep
