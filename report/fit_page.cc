#include "report/fit_page.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/io/value.h"
#include "report/document.h"
#include "report/gnuplot.h"
#include "report/network_picture.h"

namespace boltzlab {
namespace {

std::string Fixed(double value) { return fmt::format("{:.3f}", value); }

// The strongest first.
std::vector<NetworkLink> LinksOf(const BoltzmannMachine& machine) {
  std::vector<NetworkLink> links;
  for (size_t e = 0; const auto [a, b] : machine.edges())
    links.push_back({a, b, machine.weights()[e++]});
  std::ranges::stable_sort(links, std::greater(),
                           [](const NetworkLink& link) { return std::abs(link.weight); });
  return links;
}

Section NetworkSection(const NamedModel& model) {
  std::vector<NetworkNode> nodes;
  for (const Variable& variable : model.variables) nodes.push_back({variable.name});
  for (size_t j = 1; j <= model.machine.hidden(); ++j)
    nodes.push_back({fmt::format("hidden{}", j), true});
  return {"network", "Network", {DrawNetwork(nodes, LinksOf(model.machine))}};
}

Section EdgeSection(const NamedModel& model, size_t resamples) {
  constexpr size_t kMostRows = 2000;
  std::vector<NetworkLink> links = LinksOf(model.machine);
  std::erase_if(links, [&](const NetworkLink& link) { return link.b >= model.variables.size(); });
  if (links.empty())
    return {"edges", "Edges", {Paragraph{"The model has no edges between variables."}}};

  std::string lead =
      "A weight is the log odds ratio of two variables with all other units held fixed.";
  Grid grid{{"Variable", "Variable", "Weight"}};
  if (!model.intervals.empty()) {
    grid.header.insert(grid.header.end(), {"95% interval", "Kept"});
    lead += fmt::format(
        " The intervals are percentiles over {} of the rows, in each of which the edges were "
        "chosen "
        "afresh; Kept is the share that had the edge. They show how stable a weight is, and are no "
        "test of whether it is zero.",
        Count(resamples, "resample"));
  }
  if (links.size() > kMostRows) {
    lead += fmt::format(" These are the strongest {} of {}; the model file has all.", kMostRows,
                        links.size());
    links.resize(kMostRows);
  }
  for (const auto& [a, b, weight] : links) {
    grid.rows.push_back({model.variables[a].name, model.variables[b].name, Fixed(weight)});
    if (model.intervals.empty()) continue;
    const auto [low, high, kept] = model.intervals.at({a, b});
    grid.rows.back().emplace_back(Fixed(low) + " to " + Fixed(high));
    grid.rows.back().emplace_back(fmt::format("{:.0f}%", 100 * kept));
  }
  return {"edges", "Edges", {Paragraph{lead}, grid}};
}

Panel Agreement(std::string title, std::span<const Shares> shares) {
  Series points{.ink = kBlue, .mark = Mark::kPoints};
  double top = 0.01;
  for (const auto [data, model] : shares) {
    if (std::isnan(data)) continue;
    points.points.push_back(At(data, model));
    top = std::max({top, data, model});
  }
  return {std::move(title),
          {"in the data"},
          {"in the model"},
          {{"", kGrey, Mark::kDashed, {At(0, 0), At(top, top)}}, points}};
}

Panel RowSumPanel(std::span<const Shares> sums) {
  Series of_data{"data", kBlack, Mark::kPoints};
  Series of_model{"model", kBlue, Mark::kLine};
  for (double sum = 0; const auto [data, model] : sums) {
    of_data.points.push_back(At(sum, data));
    of_model.points.push_back(At(sum++, model));
  }
  return {"Row sums", {"ones in a row"}, {"share of rows"}, {of_model, of_data}};
}

Section ComparisonSection(const NamedModel& model, const Assessment& assessment) {
  Grid means{
      {"Variable", "1 stands for", "Known cells", "Bias", "Mean in the data", "Mean in the model"}};
  for (size_t i = 0; i < model.variables.size(); ++i) {
    const Coding coding = model.variables[i].coding.value_or(Coding());
    const size_t known = assessment.known_cells[i];
    means.rows.push_back(
        {model.variables[i].name,
         coding.threshold ? fmt::format("{} or more", *coding.threshold) : coding.one,
         std::to_string(known), Fixed(model.machine.biases()[i]),
         known > 0 ? Fixed(assessment.means[i].data) : "", Fixed(assessment.means[i].model)});
  }
  const char* annealed = assessment.converged ? " by annealing" : " by annealed runs that disagree";
  const Figure figure{
      "comparison",
      fmt::format(
          "The data against {} rows drawn from the model{}. Points on the dashed line agree. "
          "Row sums are not fitted, so they are the hardest test.",
          assessment.samples, assessment.exact ? "" : annealed),
      {Agreement("Means", assessment.means), Agreement("Pairs: both are 1", assessment.pairs),
       RowSumPanel(assessment.row_sums)},
      3};
  return {"agreement", "Model against data", {figure, means}};
}

Section HeldOutSection(const Assessment& assessment) {
  Section section{"held-out", "Held-out log-likelihood"};
  if (!assessment.held_out) {
    section.blocks = {Paragraph{"There are too few rows to hold any out."}};
    return section;
  }
  const HeldOut& held_out = *assessment.held_out;
  const auto row = [](const char* name, const HeldOutMean& score) -> std::vector<Text> {
    return {name, Fixed(score.mean), Fixed(score.rows_se),
            score.exact ? "exact"
                        : fmt::format("annealed estimate, ± {}{}", Fixed(score.error),
                                      score.converged ? "" : " or worse")};
  };
  section.blocks = {
      Paragraph{fmt::format("The whole fit was repeated without a fifth of the rows, and scored on "
                            "those: {} in all, in {}. Higher is better.",
                            Count(held_out.rows, "row"), Count(held_out.folds, "fold"))},
      Grid{
          {"Model", "Nats a row", "Standard error over rows", "Method"},
          {row("This model", held_out.model), row("Independent variables", held_out.independent)}}};
  return section;
}

}  // namespace

std::string FitPage(const Kernels& kernels, const FinishedFit& fit, Diagnostics& diagnostics) {
  const Document document{
      "A Boltzmann machine for " + Count(fit.model.variables.size(), "variable"),
      fit.notes,
      {NetworkSection(fit.model), HeldOutSection(fit.assessment),
       ComparisonSection(fit.model, fit.assessment), EdgeSection(fit.model, fit.resamples)}};
  const Drawings drawings = Draw(kernels, document.Figures());
  for (const std::string& problem : drawings.problems)
    diagnostics.push_back(Warning("no-figure", problem));
  return ToHtml(document, drawings.panels);
}

}  // namespace boltzlab
