#include <fmt/format.h>

#include "experiments/studies/sweep/figures.h"
#include "experiments/studies/vrbm/vrbm.h"

namespace boltzlab::vrbm {

Section ReportSection(const Results& results) {
  const std::vector<sweep::Arm> arms = sweep::MainArms(results, "vrbm");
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
  for (const sweep::Arm& arm : arms) {
    const double n = Levels(arm.methods, "samples").back();
    section.blocks.emplace_back(Paragraph{fmt::format(
        "{} At N = {} the plain RBM has {:.3f} and the best possible VBM {:.3f}, and the "
        "non-pairwise part of the RBM's ln p is {:.2g} nats. Over all sizes, the KL of CIF-CV less "
        "the plain RBM's is {}.",
        sweep::EndsSentence(arm), n, sweep::MeanAt(arm, kNone, n, "kl_true"),
        MeanOf(arm.targets, "kl_best_vbm").value, sweep::MeanAt(arm, kNone, n, "non_pairwise"),
        Format(MeanInterval(Contrast(arm.methods, "kl_true", "method", kCifCv.key, kNone.key))))});
    inside.panels.push_back(sweep::MeansPanel(arm, "edges", {"visible edges"}));
  }
  for (const sweep::Arm& arm : arms) {
    inside.panels.push_back(
        sweep::MeansPanel(arm, "non_pairwise", {"non-pairwise part of ln p (nats)"}));
  }
  sweep::AddCurves("fig_7", "Fig. 7", arms, section);
  section.blocks.insert(section.blocks.end(),
                        {sweep::ResultsFigure("fig_8", "Fig. 8", arms, false), inside});

  Grid moves{{"Claim"}};
  for (const sweep::Arm& arm : arms) moves.header.push_back(arm.label);
  for (const Claim& claim : Claims(results)) {
    std::vector<Text>& row = moves.rows.emplace_back(1, Text(claim.id, "claim-" + claim.id, ""));
    for (const sweep::Arm& arm : arms)
      row.emplace_back(std::string(NameOf(claim.VerdictUnder(arm.label))));
  }
  section.blocks.insert(section.blocks.end(),
                        {Paragraph{"The verdicts under each schedule:"}, moves});
  return section;
}

}  // namespace boltzlab::vrbm
