#include <fmt/format.h>

#include <algorithm>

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

std::string BaselinesSentence(const sweep::Arm& arm) {
  const double uniform = MeanOf(arm.targets, "kl_uniform").value;
  const std::vector<double> sizes = Levels(arm.methods, "samples");
  const auto unbeaten = std::ranges::count_if(sizes, [&](double n) {
    return std::ranges::all_of(sweep::kMethods, [&](const MethodStyle& method) {
      return !arm.Has(method) || sweep::MeanAt(arm, method, n, "kl_true") > uniform;
    });
  });
  return fmt::format(
      "The best possible VBM has a mean KL of {:.3f} nats and the uniform distribution {:.3f}. "
      "With "
      "{}, the uniform distribution beats every method at {} of the {} sample sizes.",
      MeanOf(arm.targets, "kl_best_vbm").value, uniform, arm.label, unbeaten, sizes.size());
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
      fmt::format("We drew {} targets over {} variables, and samples of N rows from each, fitted "
                  "every method to them, and took the exact KL divergence from the target. {}",
                  results.settings.Text("vbm.targets") == "sparse" ? "sparse" : "Jeffreys",
                  results.settings.Text("vbm.variables"), sweep::LearnersSentence(arms))};
  article.shown = sweep::CurveFigures("fig_5", "Fig. 5", arms);
  article.shown.emplace(article.shown.begin(), sweep::ResultsFigure("fig_4", "Fig. 4", arms, true));
  Figure edges{"vbm_edges", "How many edges each method keeps, with 95% bands."};
  Details means{"Mean KL from the target, in nats"};
  for (const sweep::Arm& arm : arms) {
    edges.panels.push_back(sweep::MeansPanel(arm, "edges", {"edges"}));
    if (arm.Has(kCifCv)) means.blocks.emplace_back(MeansGrid(arm));
    article.we_found.emplace_back(Paragraph{sweep::FindingSentences(arm)});
  }
  article.shown.emplace_back(edges);
  Figure others{"vbm_other_sizes", "Fig. 4 with other numbers of variables, by exact likelihood."};
  for (const sweep::Arm& arm : OtherSizes(results))
    others.panels.push_back(sweep::ExcessPanel(arm, true));
  if (!others.panels.empty()) article.shown.emplace_back(others);
  article.shown.emplace_back(means);
  article.we_found.emplace_back(Paragraph{BaselinesSentence(arms[0])});
  return article.ToSection();
}

Figure Emblem(const Results& results) {
  const sweep::Arm arm = sweep::MainArms(results, "vbm").back();
  return {"summary_zhao",
          "Below zero, a method gets nearer to the true distribution than keeping all edges. CIF "
          "orders the edges by confidence and Rand at random. CV chooses how many to keep by "
          "cross-validation, and Htest by a significance test.",
          {sweep::GapPanel(arm, sweep::kAllButFull, kFull)},
          1};
}

}  // namespace boltzlab::vbm
