#include "experiments/studies/sweep/figures.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/base/text.h"

namespace boltzlab::sweep {
namespace {

Table RowsOf(const Arm& arm, const MethodStyle& method) {
  return arm.methods.Where({{"method", method.key}});
}

std::string Title(const Arm& arm) {
  if (!arm.objection.empty()) return arm.label + " (not admissible)";
  return fmt::format("{}; {} targets", arm.label, arm.targets.size());
}

Axis SamplesAxis(const Arm& arm) {
  Axis axis{"sample size N (rows)", true};
  for (const double n : Levels(arm.methods, "samples")) {
    if (axis.ticks.empty() || n >= 2 * axis.ticks.back()) axis.ticks.push_back(n);
  }
  return axis;
}

// The first admissible arm, if there is one.
const Arm& SoundArm(const std::vector<Arm>& arms) {
  return *std::ranges::max_element(arms, {}, [](const Arm& arm) { return arm.objection.empty(); });
}

}  // namespace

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

double MeanAt(const Arm& arm, const MethodStyle& method, double samples, std::string_view column) {
  return MeanOf(RowsOf(arm, method).Where({{"samples", samples}}), column).value;
}

Panel MeansPanel(const Arm& arm, std::string_view column, const Axis& y) {
  Panel panel{Title(arm), SamplesAxis(arm), y};
  for (const MethodStyle& method : kMethods) {
    panel.series.push_back(method.Draw(MeansAlong(RowsOf(arm, method), "samples", column)));
  }
  return panel;
}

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
  panel.series.push_back(ReferenceLine("uniform", kPurple, Levels(arm.methods, "samples"),
                                       excess(arm.targets, "kl_uniform").value));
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

std::vector<Block> CurveFigures(const std::string& name, const std::string& number,
                                const std::vector<Arm>& arms) {
  const std::vector<double> sizes = Levels(arms[0].curves, "samples");
  if (sizes.empty()) return {};
  const size_t columns = std::min<size_t>(4, sizes.size());
  Figure raw{name,
             fmt::format("{}. KL against model size ({}), with 95% bands. At each ratio, Rand "
                         "has as many edges as CIF.",
                         number, Title(SoundArm(arms))),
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
        const Table rows = SoundArm(arms).curves.Where({{"samples", n}, {"order", order.key}});
        curves.series.push_back(order.Draw(MeansAlong(rows, "ratio", column)));
      }
      Panel& gaps =
          paired.panels.emplace_back(Panel{title, x, {"KL, CIF - Rand (nats)"}, {}, true});
      for (const Arm& arm : arms) {
        gaps.series.push_back({Title(arm), NthNeutralInk(gaps.series.size()), Mark::kBand,
                               Along(arm.curves.Where({{"samples", n}}), "ratio", gap)});
      }
    }
  }
  return {raw, paired};
}

std::string LearnersSentence(const std::vector<Arm>& arms) {
  std::vector<std::string> labels;
  for (const Arm& arm : arms) labels.push_back(arm.label);
  const bool has_control = arms.back().methods.Number(0, "steps") == 0;
  return fmt::format("The paper says only \"CD\". The figures show {}{}.", Join(labels, "; "),
                     has_control ? ", a control without CD's noise" : "");
}

std::string ObjectionSentence(const Arm& arm) {
  if (arm.objection.empty()) return "";
  return fmt::format("No verdict rests on this learner, because {}.", arm.objection);
}

std::string EndsSentence(const Arm& arm) {
  const std::vector<double> sizes = Levels(arm.methods, "samples");
  const auto at = [&](double n) {
    return fmt::format("{:.3f} against {:.3f} at N = {}", MeanAt(arm, kCifCv, n, "kl_true"),
                       MeanAt(arm, kFull, n, "kl_true"), n);
  };
  return fmt::format("With {}, the KL of CIF-CV against all edges is {}{}.", arm.label,
                     at(sizes.front()), sizes.size() > 1 ? ", and " + at(sizes.back()) : "");
}

std::vector<Block> Headline(const Results& results, const std::string& name) {
  return {Paragraph{EndsSentence(SoundArm(MainArms(results, name)))}};
}

}  // namespace boltzlab::sweep
