#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "experiments/studies/sweep/sweep.h"

namespace boltzlab {
namespace {

constexpr std::array kMethods = {kFull, kNone, kRandCv, kCifCv, kCifHtest};
constexpr std::array kSelectors = {kRandCv, kCifCv, kCifHtest};

Table RowsOf(const Arm& arm, const MethodStyle& method) {
  return arm.methods.Where({{"method", method.key}});
}

double MeanAt(const Arm& arm, const MethodStyle& method, double samples, std::string_view column) {
  return MeanOf(RowsOf(arm, method).Where({{"samples", samples}}), column).value;
}

std::string Title(const Arm& arm) {
  return fmt::format("{}; {} targets", arm.label, arm.targets.size());
}

Axis SamplesAxis(const Arm& arm) {
  Axis axis{"sample size N (rows)", true};
  for (const double n : Levels(arm.methods, "samples")) {
    if (axis.ticks.empty() || n >= 2 * axis.ticks.back()) axis.ticks.push_back(n);
  }
  return axis;
}

Panel MeansPanel(const Arm& arm, std::string_view column, const Axis& y) {
  Panel panel{Title(arm), SamplesAxis(arm), y};
  for (const MethodStyle& method : kMethods) {
    panel.series.push_back(method.Draw(MeansAlong(RowsOf(arm, method), "samples", column)));
  }
  return panel;
}

// Targets differ far more than methods do, so each target's own best VBM is taken off.
Panel ExcessPanel(const Arm& arm, bool log) {
  const Draws best = ByReplicate(arm.targets, "kl_best_vbm");
  const auto excess = [&](const Table& rows, std::string_view column) {
    return MeanInterval(Minus(ByReplicate(rows, column), best));
  };
  Panel panel{Title(arm), SamplesAxis(arm), {"KL less the best VBM's (nats)", log}, {}, !log};
  for (const MethodStyle& method : kMethods) {
    panel.series.push_back(
        method.Draw(Along(RowsOf(arm, method), "samples",
                          [&](const Table& rows) { return excess(rows, "kl_true"); })));
  }
  panel.series.push_back(Yardstick("uniform", kPurple, Levels(arm.methods, "samples"),
                                   excess(arm.targets, "kl_uniform").value));
  return panel;
}

// Errors of estimation fall as 1/N, so N times a difference shows every size on one scale.
Panel GapPanel(const Arm& arm, std::span<const MethodStyle> methods, const MethodStyle& baseline) {
  Panel panel{Title(arm),
              SamplesAxis(arm),
              {fmt::format("N x (KL - KL of {}) (nats)", baseline.label)},
              {},
              true};
  for (const MethodStyle& method : methods) {
    Series series = method.Draw({});
    for (const double n : Levels(arm.methods, "samples")) {
      series.points.push_back({n, MeanInterval(Scaled(arm.Gap(method, baseline, n), n))});
    }
    panel.series.push_back(series);
  }
  return panel;
}

Figure ResultsFigure(std::string name, const std::string& number, const std::vector<Arm>& arms,
                     bool log) {
  Figure figure{std::move(name),
                number +
                    ". KL from the target by sample size, with 95% bands; lower is better. The "
                    "second and third rows are paired differences, times N."};
  for (const Arm& arm : arms) figure.panels.push_back(ExcessPanel(arm, log));
  for (const Arm& arm : arms) figure.panels.push_back(GapPanel(arm, kSelectors, kFull));
  for (const Arm& arm : arms) {
    figure.panels.push_back(GapPanel(arm, std::array{kRandCv, kCifHtest}, kCifCv));
  }
  figure.columns = arms.size();
  return figure;
}

// Adds nothing if the run has no curves.
void AddCurves(const std::string& name, const std::string& number, const std::vector<Arm>& arms,
               Section& section) {
  const std::vector<double> sizes = Levels(arms[0].curves, "samples");
  if (sizes.empty()) return;
  const size_t columns = std::min<size_t>(4, sizes.size());
  Figure raw{name,
             fmt::format("{}. KL against model size ({}), with 95% bands. At each ratio, Rand "
                         "has as many edges as CIF.",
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
        gaps.series.push_back({arm.label, NthNeutralInk(gaps.series.size()), Mark::kBand,
                               Along(arm.curves.Where({{"samples", n}}), "ratio", gap)});
      }
    }
  }
  section.blocks.insert(section.blocks.end(), {raw, paired});
}

Grid MeansGrid(const Arm& arm) {
  Grid grid{{"N (" + arm.label + ")"}};
  for (const MethodStyle& method : kMethods) grid.header.emplace_back(method.label);
  for (const double n : Levels(arm.methods, "samples")) {
    std::vector<Text>& row = grid.rows.emplace_back(1, fmt::format("{}", n));
    for (const MethodStyle& method : kMethods) {
      row.emplace_back(fmt::format("{:.4f}", MeanAt(arm, method, n, "kl_true")));
    }
  }
  return grid;
}

std::string Ends(const Arm& arm) {
  const std::vector<double> sizes = Levels(arm.methods, "samples");
  const auto at = [&](double n) {
    return fmt::format("{:.3f} against {:.3f} at N = {}", MeanAt(arm, kCifCv, n, "kl_true"),
                       MeanAt(arm, kFull, n, "kl_true"), n);
  };
  return fmt::format("With {}, the KL of CIF-CV against all edges is {}{}.", arm.label,
                     at(sizes.front()), sizes.size() > 1 ? ", and " + at(sizes.back()) : "");
}

std::string Yardsticks(const Arm& arm) {
  const double uniform = MeanOf(arm.targets, "kl_uniform").value;
  const std::vector<double> sizes = Levels(arm.methods, "samples");
  const auto unbeaten = std::ranges::count_if(sizes, [&](double n) {
    return std::ranges::all_of(kMethods, [&](const MethodStyle& method) {
      return MeanAt(arm, method, n, "kl_true") > uniform;
    });
  });
  return fmt::format(
      "The best possible VBM has a mean KL of {:.3f} nats and the uniform distribution {:.3f}. "
      "With "
      "{}, the uniform distribution beats every method at {} of the {} sample sizes.",
      MeanOf(arm.targets, "kl_best_vbm").value, uniform, arm.label, unbeaten, sizes.size());
}

std::string Unconverged(const Table& methods) {
  const size_t count = methods.Where({{"converged", 0}}).size();
  if (count == 0) return "";
  return fmt::format(" In {} of the fits the likelihood had no finite maximum.", count);
}

}  // namespace

std::vector<Block> SweepHeadline(const Results& results, const std::string& name) {
  return {Paragraph{Ends(MainArms(results, name).at(0))}};
}

Section VbmSection(const Results& results) {
  const std::vector<Arm> arms = MainArms(results, "vbm");
  Section section{
      "vbm",
      "Selecting edges of a VBM (Figs. 4 and 5)",
      {Paragraph{
           "Each target is a random distribution from the Jeffreys prior. CD-1 is the paper's "
           "learner, and exact likelihood is a control without its noise. " +
           Ends(arms[0]) + " " + Yardsticks(arms.back()) + Unconverged(results.tables.at("vbm"))},
       ResultsFigure("fig_4", "Fig. 4", arms, true),
       Paragraph{"Mean KL from the target, in nats:"}}};
  for (const Arm& arm : arms) section.blocks.emplace_back(MeansGrid(arm));
  AddCurves("fig_5", "Fig. 5", arms, section);

  Figure edges{"vbm_edges", "How many edges each method keeps, with 95% bands."};
  for (const Arm& arm : arms) edges.panels.push_back(MeansPanel(arm, "edges", {"edges"}));
  section.blocks.emplace_back(edges);
  Figure others{"vbm_other_sizes", "Fig. 4 with other numbers of variables, by exact likelihood."};
  for (const Arm& arm : OtherSizes(results)) others.panels.push_back(ExcessPanel(arm, true));
  if (!others.panels.empty()) section.blocks.emplace_back(others);
  return section;
}

Section VrbmSection(const Results& results) {
  const std::vector<Arm> arms = MainArms(results, "vrbm");
  Section section{
      "vrbm",
      "Selecting visible edges of an RBM (Figs. 7 to 9)",
      {Paragraph{"Our copy of the paper lacks the set-up of this experiment and Figs. 8 "
                 "and 9, so the settings and what those figures show are our choice. Here "
                 "\"no edges\" is the plain RBM."}}};
  Figure inside{"fig_9",
                "Fig. 9. The visible edges kept, and the size of the part of ln p that no VBM can "
                "express (root mean square over all states), with 95% bands.",
                {},
                arms.size()};
  for (const Arm& arm : arms) {
    const double n = Levels(arm.methods, "samples").back();
    section.blocks.emplace_back(Paragraph{fmt::format(
        "{} At N = {} the plain RBM has {:.3f} and the best possible VBM {:.3f}, and the "
        "non-pairwise part of the RBM's ln p is {:.2g} nats. Over all sizes, the KL of CIF-CV less "
        "the plain RBM's is {}.",
        Ends(arm), n, MeanAt(arm, kNone, n, "kl_true"), MeanOf(arm.targets, "kl_best_vbm").value,
        MeanAt(arm, kNone, n, "non_pairwise"),
        Format(MeanInterval(Contrast(arm.methods, "kl_true", "method", kCifCv.key, kNone.key))))});
    inside.panels.push_back(MeansPanel(arm, "edges", {"visible edges"}));
  }
  for (const Arm& arm : arms) {
    inside.panels.push_back(MeansPanel(arm, "non_pairwise", {"non-pairwise part of ln p (nats)"}));
  }
  AddCurves("fig_7", "Fig. 7", arms, section);
  section.blocks.insert(section.blocks.end(),
                        {ResultsFigure("fig_8", "Fig. 8", arms, false), inside});

  Grid moves{{"Claim"}};
  for (const Arm& arm : arms) moves.header.push_back(arm.label);
  for (const Claim& claim : VrbmClaims(results)) {
    std::vector<Text>& row = moves.rows.emplace_back(1, Text(claim.id, "claim-" + claim.id, ""));
    for (const Arm& arm : arms)
      row.emplace_back(std::string(NameOf(claim.VerdictUnder(arm.label))));
  }
  section.blocks.insert(section.blocks.end(),
                        {Paragraph{"The verdicts under each schedule:"}, moves});
  return section;
}

}  // namespace boltzlab
