// How well a model accounts for its data.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/io/value.h"
#include "report/page.h"
#include "report/phrases.h"

namespace boltzlab {
namespace {

constexpr Ink kOfModel{kBlue.colour};

Panel SharesChart(std::string title, std::span<const Shares> shares) {
  Series points{"", kOfModel, Mark::kDots};
  double top = 0.01;
  for (const auto [data, model] : shares) {
    if (std::isnan(data)) continue;
    points.points.push_back(At(data, model));
    top = std::max({top, data, model});
  }
  const Series equal{"equal", kGrey, Mark::kDashed, {At(0, 0), At(top, top)}};
  return {std::move(title), {"share in the data"}, {"share in the model"}, {equal, points}};
}

Panel RowSumChart(const Assessment& assessment) {
  Series of_data{"data, with 95% interval", kBlack, Mark::kPoints};
  Series of_model{"model", kOfModel, Mark::kLine};
  for (size_t sum = 0; sum < assessment.row_sums.size(); ++sum) {
    of_data.points.push_back({static_cast<double>(sum), assessment.row_sum_intervals.at(sum)});
    of_model.points.push_back(At(static_cast<double>(sum), assessment.row_sums[sum].model));
  }
  return {"Row sums",
          {.label = "ones in a row", .whole = true},
          {"share of rows", true},
          {of_model, of_data}};
}

Grid HeldOutGrid(const HeldOut& held_out) {
  const auto row = [](const char* name, const HeldOutMean& score) -> std::vector<Text> {
    return {name, Decimal(score.mean, 3), Decimal(score.rows_se, 3),
            score.exact ? "exact"
                        : fmt::format("annealed estimate, ± {}{}", Decimal(score.error, 3),
                                      score.converged ? "" : " or worse")};
  };
  return {{"Model", "Nats a row", "Standard error over rows", "Method"},
          {row("This model", held_out.model), row("Independent variables", held_out.independent)}};
}

Grid MeansGrid(const NamedModel& model, const Assessment& assessment) {
  Grid means{
      {"Variable", "1 stands for", "Known cells", "Bias", "Mean in the data", "Mean in the model"}};
  for (size_t i = 0; i < model.variables.size(); ++i) {
    const Coding coding = model.variables[i].coding.value_or(Coding());
    means.rows.push_back(
        {model.variables[i].name,
         coding.threshold ? fmt::format("{} or more", *coding.threshold) : coding.one,
         std::to_string(assessment.known_cells[i]), Decimal(model.machine.biases()[i], 3),
         Decimal(assessment.means[i].data, 3), Decimal(assessment.means[i].model, 3)});
  }
  return means;
}

}  // namespace

Picture PlotAgreement(const Assessment& assessment) {
  const char* annealed = assessment.converged ? " by annealing" : " by annealed runs that disagree";
  const std::array charts = {SharesChart("Means", assessment.means),
                             SharesChart("Pairs: both are 1", assessment.pairs),
                             RowSumChart(assessment)};
  return {
      DrawPanels(charts, 3),
      fmt::format("The data against {} rows drawn from the model{}. Row sums are not fitted, so "
                  "they are the hardest test. Their scale is logarithmic, and a sum that no row "
                  "has is not drawn.",
                  assessment.samples, assessment.exact ? "" : annealed)};
}

std::string AgreementFinding(const Assessment& assessment) {
  std::string finding;
  if (assessment.held_out) {
    const HeldOutMean& model = assessment.held_out->model;
    finding = fmt::format(
        "On held-out rows the log-likelihood is {}{} nats a row, against {} for independent "
        "variables; higher is better. ",
        model.exact       ? ""
        : model.converged ? "about "
                          : "doubtfully estimated at ",
        Decimal(model.mean), Decimal(assessment.held_out->independent.mean));
  }
  size_t within = 0;
  for (size_t sum = 0; sum < assessment.row_sums.size(); ++sum) {
    const Interval& data = assessment.row_sum_intervals.at(sum);
    const double share = assessment.row_sums[sum].model;
    if (data.low <= share && share <= data.high) ++within;
  }
  return finding + fmt::format(
                       "For {} of the {} from 0 to {}, the model's share of rows is within the "
                       "data's 95% interval.",
                       within, Count(assessment.row_sums.size(), "row sum"),
                       assessment.row_sums.size() - 1);
}

Section AgreementSection(const NamedModel& model, const Assessment& assessment) {
  Section section{"agreement", "Model against data", {PlotAgreement(assessment)}};
  section.blocks.emplace_back(Heading{"Held-out log-likelihood", "held-out"});
  if (assessment.held_out) {
    const HeldOut& held_out = *assessment.held_out;
    section.blocks.emplace_back(Paragraph{
        fmt::format("The whole fit was repeated without a fifth of the rows, and scored on those: "
                    "{} in all, in {}.",
                    Count(held_out.rows, "row"), Count(held_out.folds, "fold"))});
    section.blocks.emplace_back(HeldOutGrid(held_out));
  } else {
    section.blocks.emplace_back(Paragraph{"There are too few rows to hold any out."});
  }
  section.blocks.emplace_back(
      Details{"Table of codings, biases and means", "", {MeansGrid(model, assessment)}});
  return section;
}

}  // namespace boltzlab
