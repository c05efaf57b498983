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

Moments ShareKept(const Table& row) {
  return FromError(row.Number(0, "mean"), row.Number(0, "se"), row.Number(0, "replicates"));
}

Interval MeanShare(const Table& row) { return MeanInterval(ShareKept(row)); }

// The rows of each setting: the chosen one, and then the others of the grid.
std::vector<Table> SettingsTried(const Results& results) {
  std::vector<Table> settings = {results.tables.at("fid")};
  const Table& grid = results.tables.at("fid_grid");
  const Table first = grid.Where({{"n", grid.At(0, "n")}});
  for (size_t r = 0; r < first.size(); ++r) {
    const auto same = [&](const char* key) { return Table::Condition(key, first.At(r, key)); };
    const auto alike = [&](const Table& rows) {
      return rows.Where({same("epsilon"), same("samples"), same("smoothing"), same("metric_at")});
    };
    if (alike(settings[0]).empty()) settings.push_back(alike(grid));
  }
  return settings;
}

Trial TrialOf(const Table& rows, const std::function<Rule(const PaperRow&)>& rule) {
  Trial trial{{{"epsilon", "epsilon " + rows.Text(0, "epsilon")},
               {"the sample size", "N = " + rows.Text(0, "samples")},
               {"what an unseen state gets", "unseen: " + rows.Text(0, "smoothing")},
               {"where the metric is taken", "metric at " + rows.Text(0, "metric_at")}}};
  for (const PaperRow& paper : kTableOne) {
    const Table row = rows.Where({{"n", paper.n}});
    if (row.empty()) continue;
    trial.evidence.push_back(
        {fmt::format("share kept at n = {}", paper.n), ShareKept(row), rule(paper)});
  }
  return trial;
}

std::string GridSentence(const Table& grid) {
  const double n = Levels(grid, "n").back();
  const auto [least, most] = std::ranges::minmax(grid.Where({{"n", n}}).Numbers("mean"));
  return fmt::format(
      "Over the grid of settings, the mean share of the distance kept at n = {} runs from {:.3f} "
      "to {:.3f}.",
      n, least, most);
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
    distance.series[1].points.push_back({n, {mean, mean - sd, std::min(mean + sd, 1.0)}});
    parameters.series[1].points.push_back(At(n, parameter_ratio));
  }
  return {"table_1",
          "Table I. The band is the 95% interval of our mean. The paper's bars are cut off at 1.",
          {distance, parameters}};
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
  Claim parameters{"T1",
                   kZhao,
                   Role::kIdentity,
                   "Table I",
                   "The shares of parameters kept are those of Table I",
                   "0.857 at n = 3 to 0.220 at n = 7",
                   "Each share rounds to the paper's three decimals.",
                   {Trial()}};
  for (const PaperRow& paper : kTableOne) {
    for (const double ratio :
         results.tables.at("fid").Where({{"n", paper.n}}).Numbers("parameter_ratio")) {
      parameters.trials[0].evidence.push_back(
          {fmt::format("share at n = {}", paper.n), ratio, Within(paper.parameter_ratio, 0.0005)});
    }
  }

  Claim table{"T2",
              kZhao,
              Role::kSupporting,
              "Table I",
              "The shares of distance kept are those of Table I",
              "0.9972 at n = 3 to 0.9715 at n = 7",
              "At each n, our mean is within the paper's standard deviation of the paper's mean."};
  Claim most{"T3",
             kZhao,
             Role::kSupporting,
             "section III-A",
             "The low-order coordinates keep nearly all of the Fisher distance",
             "0.97 or more",
             "At each n, the mean share is at least 0.95."};
  for (const Table& rows : SettingsTried(results)) {
    table.trials.push_back(
        TrialOf(rows, [](const PaperRow& paper) { return Within(paper.mean, paper.sd); }));
    most.trials.push_back(TrialOf(rows, [](const PaperRow&) { return AtLeast(0.95); }));
  }
  return {parameters, table, most};
}

std::vector<Block> Headline(const Results& results) {
  return {TableOne(results.tables.at("fid")),
          Paragraph{GridSentence(results.tables.at("fid_grid"))}};
}

Section ReportSection(const Results& results) {
  const Table& fid = results.tables.at("fid");
  const Table& grid = results.tables.at("fid_grid");
  return Article{
      "fid",
      "Distance kept by low-order coordinates (Table I)",
      "The first- and second-order coordinates are a small share of all, yet keep nearly all of "
      "the Fisher distance between a sparse distribution and a sample from it.",
      fmt::format(
          "For each n we drew {} sparse targets and a sample of {} rows from each, and measured "
          "that share. The paper does not give epsilon, the sample size, the treatment of unseen "
          "states or the point at which the metric is taken, so we also ran a grid of all four. "
          "Our default was picked from that grid because it lands near the paper: its agreement is "
          "no independent confirmation.",
          fid.Text(0, "replicates"), fid.Text(0, "samples")),
      {TableOne(fid), TableOneFigure(fid), GridFigure(grid)},
      {Paragraph{GridSentence(grid)}}}
      .ToSection();
}

}  // namespace boltzlab::fid
