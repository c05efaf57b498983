#include "experiments/studies/sweep/figures.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "report/phrases.h"

namespace boltzlab::sweep {
namespace {

std::string Title(const Arm& arm) {
  return arm.label + (arm.objection.empty() ? "" : " (not admissible)");
}

// One series for each of `methods` that the arm has.
template <class DrawsAt>
void AddMethods(const Arm& arm, std::span<const MethodStyle> methods, DrawsAt draws, Panel& panel) {
  for (const MethodStyle& method : methods) {
    if (!arm.Has(method)) continue;
    Series& series = panel.series.emplace_back(method.Draw({}));
    for (const double n : Levels(arm.methods, "samples"))
      series.points.push_back({n, MeanInterval(draws(method, n))});
  }
}

Axis SamplesAxis(const Arm& arm) {
  Axis axis{"sample size N (rows)", true};
  for (const double n : Levels(arm.methods, "samples")) {
    if (axis.ticks.empty() || n >= 2 * axis.ticks.back()) axis.ticks.push_back(n);
  }
  return axis;
}

}  // namespace

std::vector<Arm> ArmsToShow(const Results& results, const std::string& name) {
  std::vector<Arm> arms = MainArms(results, name);
  std::ranges::stable_partition(arms, [](const Arm& arm) { return arm.objection.empty(); });
  return arms;
}

Arm LeadingArm(const Results& results, const std::string& name) {
  return std::ranges::max(ArmsToShow(results, name), {}, [](const Arm& arm) {
    return std::pair(arm.objection.empty(), arm.methods.size());
  });
}

double MeanAt(const Arm& arm, const MethodStyle& method, double samples, std::string_view column) {
  return MomentsOf(arm.Column(method, samples, column)).mean;
}

Panel MeansPanel(const Arm& arm, std::string_view column, const Axis& y) {
  Panel panel{Title(arm), SamplesAxis(arm), y};
  AddMethods(
      arm, kMethods,
      [&](const MethodStyle& method, double n) { return arm.Column(method, n, column); }, panel);
  return panel;
}

Panel ExcessPanel(const Arm& arm, bool log) {
  const Draws best = ByReplicate(arm.targets, "kl_best_vbm");
  const auto excess = [&](const MethodStyle& method, double n) {
    return OnSharedTargets(arm.Column(method, n, "kl_true"), best);
  };
  Panel panel{Title(arm), SamplesAxis(arm), {"KL minus the best VBM's (nats)", log}, {}, !log};
  AddMethods(arm, kMethods, excess, panel);
  panel.series.push_back(
      ReferenceLine("uniform", kPurple, Levels(arm.methods, "samples"),
                    MomentsOf(Minus(ByReplicate(arm.targets, "kl_uniform"), best)).mean));
  return panel;
}

Panel GapPanel(const Arm& arm, std::span<const MethodStyle> methods, const MethodStyle& baseline) {
  const Axis y{fmt::format("KL, method - {} (nats)", baseline.label)};
  Panel panel{Title(arm), SamplesAxis(arm), y, {}, true};
  AddMethods(
      arm, methods,
      [&](const MethodStyle& method, double n) { return arm.Gap(method, baseline, n); }, panel);
  return panel;
}

Figure ResultsFigure(std::string name, const std::string& number, const std::vector<Arm>& arms,
                     bool log) {
  Figure figure{std::move(name),
                number +
                    ". KL from the target by sample size, with 95% bands; lower is better. The "
                    "best VBM is fitted to the target itself. A learner whose fits did their job, "
                    "and so is admissible, also has two panels of differences on the same samples.",
                {},
                3};
  for (const Arm& arm : arms) {
    figure.panels.push_back(ExcessPanel(arm, log));
    if (!arm.objection.empty()) continue;
    figure.panels.push_back(GapPanel(arm, kAllButFull, kFull));
    figure.panels.push_back(GapPanel(arm, std::array{kRandCv, kCifHtest}, kCifCv));
  }
  return figure;
}

std::vector<Block> CurveFigures(const std::string& name, const std::string& number,
                                const std::vector<Arm>& arms) {
  const std::vector<double> sizes = Levels(arms[0].curves, "samples");
  if (sizes.empty()) return {};
  const size_t columns = std::min<size_t>(4, sizes.size());
  Figure raw{name,
             fmt::format("{}. KL against model size ({}), with 95% bands. At each point, Rand has "
                         "as many edges as CIF.",
                         number, Title(arms[0])),
             {},
             columns};
  Figure paired{name + "_differences",
                number + " as paired differences, for each learner. Below zero, CIF is better.",
                {},
                columns};
  const Axis x{"share of total confidence kept"};
  for (const auto& [column, from] : {std::pair("kl_sample", "sample"), {"kl_true", "target"}}) {
    const auto gap = [column = column](const Table& rows) {
      return MeanInterval(Contrast(rows, column, "order", "cif", "rand"));
    };
    for (const double n : sizes) {
      const std::string title = fmt::format("From the {}, N = {}", from, n);
      Panel& curves = raw.panels.emplace_back(Panel{title, x, {"KL (nats)"}});
      for (const MethodStyle& order : {kCifOrder, kRandOrder}) {
        const Table rows = arms[0].curves.Where({{"samples", n}, {"order", order.key}});
        curves.series.push_back(order.Draw(MeansAlong(rows, "ratio", column)));
      }
      Panel& gaps =
          paired.panels.emplace_back(Panel{title, x, {"KL, CIF - Rand (nats)"}, {}, true});
      for (const Arm& arm : arms) {
        if (arm.curves.empty()) continue;
        gaps.series.push_back({Title(arm), NthNeutralInk(gaps.series.size()), Mark::kBand,
                               Along(arm.curves.Where({{"samples", n}}), "ratio", gap)});
      }
    }
  }
  return {raw, paired};
}

std::string LearnersSentence(const std::vector<Arm>& arms) {
  std::vector<std::string> labels;
  for (const Arm& arm : arms) {
    std::vector<size_t> targets;
    for (const double n : Levels(arm.methods, "samples"))
      targets.push_back(arm.Column(kFull, n, "kl_true").size());
    const auto [fewest, most] = std::ranges::minmax(targets);
    labels.push_back(fmt::format("{} ({}{} targets for each N)", arm.label, fewest,
                                 most > fewest ? fmt::format(" to {}", most) : ""));
  }
  return fmt::format(
      "The paper says only that it trains by contrastive divergence (CD). We used {}.",
      Join(labels, "; "));
}

std::string FindingSentences(const Arm& arm) {
  if (!arm.objection.empty())
    return fmt::format("No grade rests on {}, because {}.", arm.label, arm.objection);
  const auto where = [&](const auto& is_so) {
    std::vector<std::string> sizes;
    for (const double n : Levels(arm.methods, "samples")) {
      if (is_so(n)) sizes.push_back(fmt::format("{}", n));
    }
    return sizes.empty() ? "none of the sample sizes" : "N = " + InWords(sizes, sizes.size());
  };
  const auto where_it_beats = [&](const MethodStyle& rival) {
    return where([&](double n) { return MeanInterval(arm.Gap(kCifCv, rival, n)).high < 0; });
  };
  const auto uniform_wins = [&, uniform = ByReplicate(arm.targets, "kl_uniform")](double n) {
    return std::ranges::all_of(kMethods, [&](const MethodStyle& method) {
      return !arm.Has(method) ||
             MeanInterval(OnSharedTargets(arm.Column(method, n, "kl_true"), uniform)).low > 0;
    });
  };
  return fmt::format(
      "With {}, CIF-CV is measurably nearer to the target than the machine with all edges at {}. "
      "It is nearer than Rand-CV at {}, and nearer than the machine with no edges at {}. The "
      "uniform distribution, which ignores the data, beats every method at {}.",
      arm.label, where_it_beats(kFull), where_it_beats(kRandCv), where_it_beats(kNone),
      where(uniform_wins));
}

std::vector<Block> Headline(const Results& results, const std::string& name) {
  const std::vector<Arm> arms = ArmsToShow(results, name);
  std::string text = FindingSentences(LeadingArm(results, name));
  const auto is_admissible = [](const Arm& arm) { return arm.objection.empty(); };
  if (arms.size() > 1 && std::ranges::count_if(arms, is_admissible) == 1)
    text += " The fits of the other learners failed our checks, so no grade rests on them.";
  return {Paragraph{text}};
}

}  // namespace boltzlab::sweep
