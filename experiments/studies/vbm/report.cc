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
      return sweep::MeanAt(arm, method, n, "kl_true") > uniform;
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

Section ReportSection(const Results& results) {
  const std::vector<sweep::Arm> arms = sweep::MainArms(results, "vbm");
  Section section{
      "vbm",
      "Selecting edges of a VBM (Figs. 4 and 5)",
      {Paragraph{
           "Each target is a random distribution from the Jeffreys prior. CD-1 is the paper's "
           "learner, and exact likelihood is a control without its noise. " +
           sweep::EndsSentence(arms[0]) + " " + BaselinesSentence(arms.back()) +
           Unconverged(results.tables.at("vbm"))},
       sweep::ResultsFigure("fig_4", "Fig. 4", arms, true),
       Paragraph{"Mean KL from the target, in nats:"}}};
  for (const sweep::Arm& arm : arms) section.blocks.emplace_back(MeansGrid(arm));
  sweep::AddCurves("fig_5", "Fig. 5", arms, section);

  Figure edges{"vbm_edges", "How many edges each method keeps, with 95% bands."};
  for (const sweep::Arm& arm : arms)
    edges.panels.push_back(sweep::MeansPanel(arm, "edges", {"edges"}));
  section.blocks.emplace_back(edges);
  Figure others{"vbm_other_sizes", "Fig. 4 with other numbers of variables, by exact likelihood."};
  for (const sweep::Arm& arm : OtherSizes(results))
    others.panels.push_back(sweep::ExcessPanel(arm, true));
  if (!others.panels.empty()) section.blocks.emplace_back(others);
  return section;
}

}  // namespace boltzlab::vbm
