#include <fmt/format.h>

#include <array>

#include "experiments/studies/sweep/figures.h"
#include "experiments/studies/vbm/vbm.h"

namespace boltzlab::vbm {
namespace {

Grid MeansGrid(const sweep::Arm& arm) {
  Grid grid{{"N (" + arm.label + ")"}};
  for (const MethodStyle& method : sweep::kMethods) grid.header.emplace_back(method.label);
  for (const double n : Levels(arm.methods, "samples")) {
    std::vector<Text>& row = grid.rows.emplace_back(1, fmt::format("{}", n));
    for (const MethodStyle& method : sweep::kMethods) {
      row.emplace_back(fmt::format("{:.4f}", sweep::MeanAt(arm, method, n, "kl_true")));
    }
  }
  return grid;
}

}  // namespace

Section ReportSection(const Results& results) {
  const std::vector<sweep::Arm> arms = sweep::ArmsToShow(results, "vbm");
  Article article{
      "vbm", "Selecting edges of a VBM (Figs. 4 and 5)",
      "In a fully visible machine (a VBM), leaving out edges improves the estimate of the true "
      "distribution, most of all for small samples. Edges can be ranked by confidence (CIF) or at "
      "random (Rand), and cut by cross-validation (CV) or by a test (Htest). CIF does better than "
      "Rand.",
      fmt::format("We drew {} over {} variables, and samples of N rows from each, fitted "
                  "every method to them, and took the exact KL divergence from the target. {}",
                  results.settings.Text("vbm.targets") == "sparse"
                      ? "sparse targets"
                      : "targets from the Jeffreys prior on all distributions",
                  results.settings.Text("vbm.variables"), sweep::LearnersSentence(arms))};
  article.shown = sweep::CurveFigures("fig_5", "Fig. 5", arms);
  article.shown.emplace(article.shown.begin(), sweep::ResultsFigure("fig_4", "Fig. 4", arms, true));
  Figure edges{"vbm_edges", "How many edges each method keeps, with 95% bands."};
  Details means{"Mean KL from the target, in nats"};
  for (const sweep::Arm& arm : arms) {
    edges.panels.push_back(sweep::MeansPanel(arm, "edges", {.label = "edges", .range = {{0, 1}}}));
    if (arm.Has(kCifCv)) means.blocks.emplace_back(MeansGrid(arm));
    article.we_found.emplace_back(Paragraph{sweep::FindingSentences(arm)});
  }
  article.shown.emplace_back(edges);
  Figure others{"vbm_other_sizes", "Fig. 4 with other numbers of variables, by exact likelihood."};
  for (const sweep::Arm& arm : OtherSizes(results))
    others.panels.push_back(sweep::ExcessPanel(arm, true));
  if (!others.panels.empty()) article.shown.emplace_back(others);
  article.shown.emplace_back(means);
  article.we_found.emplace_back(Paragraph{fmt::format(
      "The best possible VBM has a mean KL of {:.3f} nats, and the uniform distribution {:.3f}.",
      MeanOf(arms[0].targets, "kl_best_vbm").value, MeanOf(arms[0].targets, "kl_uniform").value)});
  return article.ToSection();
}

Figure Emblem(const Results& results) {
  const sweep::Arm arm = sweep::LeadingArm(results, "vbm");
  Panel lead = sweep::GapPanel(arm, std::array{kCifCv}, kRandCv);
  Series& margin =
      lead.series.emplace_back(Series{"the least lead that counts", kGrey, Mark::kDashed});
  for (const double n : Levels(arm.methods, "samples"))
    margin.points.push_back({n, Exactly(-arm.standard.MarginAt(n))});
  return {"summary_zhao",
          "Below zero, a method gets nearer to the true distribution than keeping all edges (first "
          "panel), or than Rand-CV (second panel, on its own scale). The bands are 95% intervals.",
          {sweep::GapPanel(arm, sweep::kAllButFull, kFull), lead}};
}

}  // namespace boltzlab::vbm
