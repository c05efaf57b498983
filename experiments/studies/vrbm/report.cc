#include <fmt/format.h>

#include "experiments/studies/sweep/figures.h"
#include "experiments/studies/vrbm/vrbm.h"

namespace boltzlab::vrbm {
namespace {

Figure InsideFigure(const std::vector<sweep::Arm>& arms) {
  Figure figure{"fig_9",
                "In place of Fig. 9. The visible edges kept, and the size of the part of ln p that "
                "no VBM can express (root mean square over all states), with 95% bands.",
                {},
                arms.size()};
  for (const auto& [column, y] :
       {std::pair("edges", Axis{.label = "visible edges", .range = {{0, 1}}}),
        {"non_pairwise", Axis{"non-pairwise part of ln p (nats)"}}}) {
    for (const sweep::Arm& arm : arms) figure.panels.push_back(sweep::MeansPanel(arm, column, y));
  }
  return figure;
}

}  // namespace

Section ReportSection(const Results& results) {
  const std::vector<sweep::Arm> arms = sweep::ArmsToShow(results, "vrbm");
  Article article{
      "vrbm", "Selecting visible edges of an RBM (Figs. 7 to 9)",
      "CIF is also useful with hidden units. In an RBM that may have edges among its visible units "
      "(a vRBM), it balances the model's size against the sample's, and at large N fits the sample "
      "better than as many random edges.",
      fmt::format(
          "Our copy of the paper lacks this set-up and Figs. 8 and 9, so we repeated the sweep of "
          "the VBM with {} hidden units. \"No edges\" is the plain RBM. {}",
          results.settings.Text("vrbm.hidden"), sweep::LearnersSentence(arms))};
  article.shown = sweep::CurveFigures("fig_7", "Fig. 7", arms);
  article.shown.insert(
      article.shown.end(),
      {sweep::ResultsFigure("fig_8", "In place of Fig. 8", arms, false), InsideFigure(arms)});
  for (const sweep::Arm& arm : arms) {
    const double n = Levels(arm.methods, "samples").back();
    article.we_found.emplace_back(Paragraph{
        fmt::format("{} At N = {} its plain RBM has a KL of {:.3f} nats, and the best possible VBM "
                    "{:.3f}.",
                    sweep::FindingSentences(arm), n, sweep::MeanAt(arm, kNone, n, "kl_true"),
                    MeanOf(arm.targets, "kl_best_vbm").value)});
  }
  return article.ToSection();
}

}  // namespace boltzlab::vrbm
