#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "experiments/claims/analysis.h"
#include "experiments/studies/fid/fid.h"

namespace boltzlab::fid {
namespace {

struct PaperRow {
  double n;
  double parameter_ratio;
  double mean;
  double sd;
};

constexpr std::array<PaperRow, 5> kTableOne = {{{3, 0.857, 0.9972, 0.0055},
                                                {4, 0.667, 0.9963, 0.0043},
                                                {5, 0.484, 0.9923, 0.0054},
                                                {6, 0.333, 0.9824, 0.0112},
                                                {7, 0.220, 0.9715, 0.0111}}};

Interval MeanShare(const Table& row) {
  return FromError(row.Number(0, "mean"), row.Number(0, "se"), row.Number(0, "replicates"));
}

// One choice of the settings that the paper leaves open, held against Table I.
struct Comparison {
  std::vector<Evidence> evidence;
  double furthest = 0;  // In the paper's standard deviations.
};

Comparison Compare(const std::string& role, const Table& rows) {
  const std::string setting =
      fmt::format("{} (epsilon {}, N = {}, {}, {})", role, rows.Text(0, "epsilon"),
                  rows.Text(0, "samples"), rows.Text(0, "smoothing"), rows.Text(0, "metric_at"));
  Comparison comparison;
  for (const PaperRow& paper : kTableOne) {
    const Table row = rows.Where({{"n", paper.n}});
    if (row.empty()) continue;
    const Interval ours = MeanShare(row);
    comparison.evidence.push_back({setting, fmt::format("share kept at n = {}", paper.n), ours,
                                   Within(ours, paper.mean, paper.sd)});
    comparison.furthest =
        std::max(comparison.furthest, std::abs(ours.value - paper.mean) / paper.sd);
  }
  return comparison;
}

// The rows of each setting of the grid, the nearest to Table I first.
std::vector<Table> GridSettings(const Table& grid) {
  const Table first = grid.Where({{"n", grid.At(0, "n")}});
  std::vector<Table> settings;
  for (size_t r = 0; r < first.size(); ++r) {
    const auto same = [&](const char* key) { return Table::Condition(key, first.At(r, key)); };
    settings.push_back(
        grid.Where({same("epsilon"), same("samples"), same("smoothing"), same("metric_at")}));
  }
  std::ranges::stable_sort(settings, {},
                           [](const Table& rows) { return Compare("", rows).furthest; });
  return settings;
}

std::string GridSentence(const Table& grid) {
  const double n = Levels(grid, "n").back();
  const auto [least, most] = std::ranges::minmax(grid.Where({{"n", n}}).Numbers("mean"));
  return fmt::format(
      "Over the grid of settings, the mean share at n = {} runs from {:.3f} to {:.3f}.", n, least,
      most);
}

Grid TableOne(const Table& fid) {
  Grid grid{{"n", "Parameters kept", "(paper)", "Distance kept, mean (sd)", "(paper)"}};
  for (size_t r = 0; r < fid.size(); ++r) {
    const auto* paper = std::ranges::find(kTableOne, fid.Number(r, "n"), &PaperRow::n);
    const bool printed = paper != kTableOne.end();
    grid.rows.push_back({fid.Text(r, "n"), fmt::format("{:.3f}", fid.Number(r, "parameter_ratio")),
                         printed ? fmt::format("{:.3f}", paper->parameter_ratio) : "",
                         fmt::format("{:.4f} ({:.4f})", fid.Number(r, "mean"), fid.Number(r, "sd")),
                         printed ? fmt::format("{:.4f} ({:.4f})", paper->mean, paper->sd) : ""});
  }
  return grid;
}

Figure TableOneFigure(const Table& fid) {
  const Axis x{.label = "variables n", .ticks = Levels(fid, "n")};
  Panel distance{"Distance kept",
                 x,
                 {"share of the Fisher distance"},
                 {{"ours", kVermilion, Mark::kBand, Along(fid, "n", MeanShare)},
                  {"paper, with its sd", kBlack, Mark::kPoints}}};
  const auto ratio = [](const Table& row) { return Exactly(row.Number(0, "parameter_ratio")); };
  Panel parameters{"Parameters kept",
                   x,
                   {"share of the coordinates"},
                   {{"ours", kVermilion, Mark::kLine, Along(fid, "n", ratio)},
                    {"paper", kBlack, Mark::kPoints}}};
  for (const auto& [n, parameter_ratio, mean, sd] : kTableOne) {
    distance.series[1].points.push_back({n, {mean, mean - sd, mean + sd}});
    parameters.series[1].points.push_back(At(n, parameter_ratio));
  }
  return {"table_1", "Table I. The band is the 95% interval of our mean.", {distance, parameters}};
}

Figure GridFigure(const Table& grid) {
  const double n = Levels(grid, "n").back();
  Figure figure{"table_1_grid",
                fmt::format("The last row of Table I (n = {}) under each setting that the paper "
                            "leaves open, with 95% bands.",
                            n)};
  const auto* paper = std::ranges::find(kTableOne, n, &PaperRow::n);
  const std::vector<double> epsilons = Levels(grid, "epsilon");
  for (const char* smoothing : {"floor", "half"}) {
    for (const char* at : {"true", "sample"}) {
      const Table rows = grid.Where({{"n", n}, {"smoothing", smoothing}, {"metric_at", at}});
      Panel panel{fmt::format("Smoothing: {}; metric at: {}", smoothing, at),
                  {"epsilon", true, epsilons},
                  {.label = "share of the Fisher distance", .range = {{0, 1.02}}}};
      for (const double samples : Levels(rows, "samples")) {
        panel.series.push_back({fmt::format("N = {}", samples), NthNeutralInk(panel.series.size()),
                                Mark::kBand,
                                Along(rows.Where({{"samples", samples}}), "epsilon", MeanShare)});
      }
      if (paper != kTableOne.end()) {
        panel.series.push_back(ReferenceLine("paper", kBlack, epsilons, paper->mean));
      }
      figure.panels.push_back(panel);
    }
  }
  return figure;
}

}  // namespace

std::vector<Claim> Claims(const Results& results) {
  const Table& fid = results.tables.at("fid");
  Claim parameters{
      "T1", "Zhao et al., Table I", "The shares of parameters kept are those of Table I",
      "0.857 at n = 3 to 0.220 at n = 7", "Each share rounds to the paper's three decimals."};
  for (const PaperRow& paper : kTableOne) {
    for (const double ratio : fid.Where({{"n", paper.n}}).Numbers("parameter_ratio")) {
      parameters.evidence.push_back({"", fmt::format("share at n = {}", paper.n), Exactly(ratio),
                                     Within(Exactly(ratio), paper.parameter_ratio, 0.0005)});
    }
  }

  Claim distance{
      "T2", "Zhao et al., Table I", "The shares of distance kept are those of Table I",
      "0.9972 at n = 3 to 0.9715 at n = 7",
      "At each n, our mean is within the paper's standard deviation of the paper's mean. "
      "It is applied to the chosen setting, and to the grid's nearest and furthest."};
  const std::vector<Table> grid = GridSettings(results.tables.at("fid_grid"));
  for (const Comparison& comparison : {Compare("chosen", fid), Compare("nearest", grid.front()),
                                       Compare("furthest", grid.back())}) {
    std::ranges::copy(comparison.evidence, std::back_inserter(distance.evidence));
  }
  distance.remark = fmt::format("Of the grid's {} settings, {} have every mean within that margin.",
                                grid.size(), std::ranges::count_if(grid, [](const Table& rows) {
                                  return Compare("", rows).furthest <= 1;
                                }));
  return {parameters, distance};
}

std::vector<Block> Headline(const Results& results) {
  return {TableOne(results.tables.at("fid")),
          Paragraph{GridSentence(results.tables.at("fid_grid"))}};
}

Section ReportSection(const Results& results) {
  const Table& fid = results.tables.at("fid");
  const Table& grid = results.tables.at("fid_grid");
  return {
      "fid",
      "Distance kept by low-order coordinates (Table I)",
      {Paragraph{fmt::format(
           "For each n we drew {} sparse targets and a sample of {} rows from each, and measured "
           "the share of the Fisher distance between the two that lies in the first- and "
           "second-order coordinates.",
           fid.Text(0, "replicates"), fid.Text(0, "samples"))},
       TableOne(fid), TableOneFigure(fid),
       Paragraph{"The paper does not give epsilon, the sample size, the treatment of unseen "
                 "states or the point at which the metric is taken. Our default was picked from "
                 "the grid below because it lands near the paper, so its agreement is no "
                 "independent confirmation. " +
                 GridSentence(grid)},
       GridFigure(grid)}};
}

}  // namespace boltzlab::fid
