#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "experiments/claims/analysis.h"
#include "experiments/studies/rademacher/rademacher.h"

namespace boltzlab::rademacher {
namespace {

struct ClassView {
  const char* key;
  const char* title;
  const char* printed;
};

constexpr std::array<ClassView, 4> kViews = {{{"linear", "Linear", "Lemma 1"},
                                              {"fe", "Free energy", "Theorem 1"},
                                              {"ll", "Log-likelihood", "Theorem 1"},
                                              {"cd", "Mean-field CD-1", "Corollary 1"}}};

// The rows on the line through the centre along `x`.
Table Line(const Results& results, const ClassView& view, std::string_view x) {
  Table rows = results.tables.at("rademacher")
                   .Where({{"class", view.key}, {"C", 0}, {"B", x == "W" ? 0 : 1}});
  for (const std::string key : {"k", "m", "n"}) {
    if (key != x) rows = rows.Where({{key, results.settings.Count("rademacher." + key)}});
  }
  return rows;
}

std::vector<Point> Exact(const Table& rows, std::string_view x, std::string_view column) {
  return Along(rows, x, [&](const Table& row) { return Exactly(row.Number(0, column)); });
}

std::vector<Point> Measured(const Table& rows, std::string_view x) {
  return Along(rows, x, [](const Table& row) {
    return MeanInterval(
        FromError(row.Number(0, "estimate"), row.Number(0, "se"), row.Number(0, "pairs")));
  });
}

void AddPrinted(const Results& results, const ClassView& view, const Table& formulas,
                std::string_view x, Panel& panel) {
  if (formulas.Number(0, "vc") == 0) {
    panel.series.push_back(
        {view.printed, kVermilion, Mark::kLine, Exact(formulas, x, "paper_bound")});
    return;
  }
  const std::vector<double> vcs = results.settings.Numbers("rademacher.vc");
  for (const double vc : vcs) {
    const bool first = vc == vcs[0];
    panel.series.push_back({fmt::format("Cor. 1, VC = {}", vc), kVermilion,
                            first ? Mark::kLine : Mark::kDashed,
                            Exact(formulas.Where({{"vc", vc}}), x, "paper_bound")});
  }
  panel.series.push_back(
      {"Cor. 1, VC = k m", kGrey, Mark::kDashed, Along(formulas, x, [](const Table& rows) {
         const double vc = rows.Number(0, "k") * rows.Number(0, "m");
         return Exactly(rows.Where({{"vc", vc}}).Number(0, "paper_bound"));
       })});
}

Panel BoundsPanel(const Results& results, const ClassView& view, const std::string& x,
                  const Axis& axis) {
  const Table rows = Line(results, view, x);
  const Table formulas = rows.Where({{"data", kAnyData}});
  Panel panel{view.title, axis, {"Rademacher complexity (nats)", true}};
  AddPrinted(results, view, formulas, x, panel);
  panel.series.push_back({"proved", kSky, Mark::kLine, Exact(formulas, x, "proved_bound")});
  panel.series.push_back(
      {"measured", kBlack, Mark::kPoints, Measured(rows.Where({{"data", kFairData}}), x)});
  for (const Cell& data : rows.Distinct("data")) {
    if (x != "n" || data == Cell(kAnyData) || data.text().starts_with("bernoulli")) continue;
    panel.series.push_back(
        {"on " + data.text(), kPurple, Mark::kPoints, Measured(rows.Where({{"data", data}}), x)});
  }
  return panel;
}

std::string CentreOf(const Results& results) {
  return fmt::format("k = {}, m = {}, n = {}", results.settings.Text("rademacher.k"),
                     results.settings.Text("rademacher.m"), results.settings.Text("rademacher.n"));
}

Figure AgainstRows(const Results& results) {
  Figure figure{
      "rademacher_rows",
      "The printed bound, our proved bound for any data, and the measured complexity with its "
      "95% interval, on Bernoulli(0.5) rows and on the first terms of the corpus. B = W = 1, and "
      "the limit C on the hidden biases is 0. What does not vary is " +
          CentreOf(results) + "."};
  const Axis axis{"rows n", true, results.settings.Numbers("rademacher.rows")};
  for (const ClassView& view : kViews)
    figure.panels.push_back(BoundsPanel(results, view, "n", axis));
  return figure;
}

Figure AgainstSizes(const Results& results) {
  Figure figure{
      "rademacher_sizes",
      "The same against the numbers of units and the radius of the weights. In the last row B = 0.",
      {},
      3};
  for (const auto& [x, axis] : {std::pair<std::string, Axis>("k", {"visible units k"}),
                                {"m", {"hidden units m"}},
                                {"W", {"radius W of the weights", true}}}) {
    for (const ClassView& view : std::span(kViews).subspan(1)) {
      figure.panels.push_back(BoundsPanel(results, view, x, axis));
    }
  }
  return figure;
}

Interval PercentAbove(const Table& row) {
  const double scale = 100 / row.Number(0, "ll");
  return MeanInterval(FromError(scale * row.Number(0, "cd_minus_ll"), scale * row.Number(0, "se"),
                                row.Number(0, "pairs")));
}

Figure PairedFigure(const Results& results) {
  const Table& paired = results.tables.at("rademacher_paired");
  const Table central = paired.Where({{"n", results.settings.Count("rademacher.n")}});
  const Axis y{"CD - LL (% of LL)"};
  Panel by_radius{"CD-1 against the likelihood",
                  {"radius W of the weights", true, Levels(central, "W")},
                  y,
                  {},
                  true};
  for (const Cell& data : central.Distinct("data")) {
    by_radius.series.push_back({data.text(), NthNeutralInk(by_radius.series.size()), Mark::kBand,
                                Along(central.Where({{"data", data}}), "W", PercentAbove)});
  }
  Panel by_rows{
      fmt::format("By rows, {}", kFairData), {"rows n", true, Levels(paired, "n")}, y, {}, true};
  for (const auto& [radius, ink] : {std::pair(1, kBlack), {4, kGrey}}) {
    by_rows.series.push_back(
        {fmt::format("W = {}", radius), ink, Mark::kBand,
         Along(paired.Where({{"data", kFairData}, {"W", radius}}), "n", PercentAbove)});
  }
  return {"rademacher_paired",
          "Measured differences on the same rows and signs, without biases, with 95% bands. Both "
          "sides are lower estimates, so no grade rests on them.",
          {by_radius, by_rows}};
}

std::string Exceedances(const Table& bounds) {
  size_t measured = 0;
  size_t over_printed = 0;
  size_t of_likelihood = 0;
  size_t over_proved = 0;
  for (size_t r = 0; r < bounds.size(); ++r) {
    if (bounds.Number(r, "pairs") == 0) continue;
    ++measured;
    const double low = MeanInterval(FromError(bounds.Number(r, "estimate"), bounds.Number(r, "se"),
                                              bounds.Number(r, "pairs")))
                           .low;
    const bool over = low > bounds.Number(r, "paper_bound");
    over_printed += over ? 1 : 0;
    of_likelihood += over && bounds.Text(r, "class") == "ll" ? 1 : 0;
    // For the linear class the proved value is exact, so noise alone puts some means above it.
    over_proved +=
        bounds.Text(r, "class") != "linear" && low > bounds.Number(r, "proved_bound") ? 1 : 0;
  }
  const auto said = [](size_t count) { return count == 0 ? "none" : std::to_string(count); };
  return fmt::format(
      "We measured the complexity in {} cases, for the log-likelihood and for the terms of the "
      "paper's proofs. It is clearly above the paper's bound in {} of them, {} for the "
      "log-likelihood itself, and above our bound in {}.",
      measured, said(over_printed), said(of_likelihood), said(over_proved));
}

// Bound (ii) from both sides, at the measured point whose hidden biases are the freest.
std::string Tightness(const Table& bounds) {
  const Table rows = bounds.Where({{"class", "ll"}, {"data", kFairData}});
  const Table row = rows.Where({{"C", Levels(rows, "C").back()}});
  const auto count = [&](const char* column) { return static_cast<size_t>(row.Number(0, column)); };
  const RbmFamily family{count("k"), count("m"), row.Number(0, "B"), row.Number(0, "W")};
  return fmt::format(
      "With hidden biases of up to {}, the complexity of a small machine's log-likelihood measures "
      "{}, and a search can only fall short. With no limit on those biases, the sharper form of "
      "our bounds puts it "
      "between {:.3f} and {:.3f}, where Theorem 1 allows {:.3f}.",
      row.Text(0, "C"), Format(Measured(row, "C")[0].y),
      LeastComplexity(family, BernoulliQuantities(family.k, count("n"), 0.5).M),
      row.Number(0, "proved_bound"), row.Number(0, "paper_bound"));
}

std::string DeepExample() {
  const RbmFamily family{10, 4, 1, 1};
  const HiddenEdges hidden{8, 16, 1};
  constexpr size_t kRows = 10'000;
  return fmt::format(
      "For deep machines with {} variables, two hidden layers of {} units and B = W = V = 1, our "
      "bound on {} rows is {:.2f}.",
      family.k, family.m, kRows, DeepBound(family, hidden, kRows));
}

Grid FittedGrid(const Table& fits) {
  Grid grid{{"Rows", "Training log-likelihood", "Gap to test rows", "R at least", "R at most",
             "Theorem 1"}};
  for (const double n : Levels(fits, "n")) {
    std::vector<Text>& row = grid.rows.emplace_back(1, fmt::format("{}", n));
    for (const std::string& column : std::span(fits.columns()).last(grid.header.size() - 1)) {
      row.emplace_back(Format(MeanOf(fits.Where({{"n", n}}), column)));
    }
  }
  return grid;
}

std::string CdRange(const Table& paired) {
  std::vector<double> percents;
  for (size_t r = 0; r < paired.size(); ++r) {
    percents.push_back(100 * paired.Number(r, "cd_minus_ll") / paired.Number(r, "ll"));
  }
  const auto [least, most] = std::ranges::minmax(percents);
  return fmt::format(
      "At such sizes, the measured complexity of CD-1 differs from the log-likelihood's by "
      "{:+.1f}% to {:+.1f}%.",
      least, most);
}

Grid ExtremesGrid(const Table& extremes) {
  Grid grid{{"k", "m", "n", "W", "R(CD)", "R(LL)", "Corollary 1 at its largest"}};
  for (size_t r = 0; r < extremes.size(); ++r) {
    const auto range = [&](const char* lower, const char* upper) {
      return fmt::format("{:.6g} to {:.6g}", extremes.Number(r, lower), extremes.Number(r, upper));
    };
    grid.rows.push_back({extremes.Text(r, "k"), extremes.Text(r, "m"), extremes.Text(r, "n"),
                         extremes.Text(r, "W"), range("cd_lower", "cd_upper"),
                         range("ll_lower", "ll_upper"),
                         fmt::format("{:.6g}", extremes.Number(r, "paper_bound"))});
  }
  return grid;
}

}  // namespace

std::vector<Block> Headline(const Results& results) {
  return {Paragraph{Tightness(results.tables.at("rademacher")) + " " +
                    CdRange(results.tables.at("rademacher_paired"))}};
}

Section ReportSection(const Results& results) {
  const Table& audit = results.tables.at("rademacher_audit");
  Grid cases{{"Statement", "Exact case", "Value", "By the paper"}, {}, true};
  for (size_t r = 0; r < audit.size(); ++r) {
    cases.rows.push_back({audit.Text(r, "subject"), audit.Text(r, "case"),
                          fmt::format("{:.6f}", audit.Number(r, "value")),
                          fmt::format("{:.6f}", audit.Number(r, "claimed"))});
  }
  return Article{
      "rademacher",
      "Rademacher complexity of the RBM",
      "Theorem 1 bounds the Rademacher complexity R of an RBM's log-likelihood. "
      "With CD-1 in place of the partition function the bound gains a term, so CD-1 raises the "
      "complexity.",
      "The paper has no experiments. We went through its steps on small cases, with every vector "
      "of signs enumerated, and measured the complexity that it bounds. A measured value comes "
      "from a search, so it is a lower estimate: it can refute a bound and cannot prove one. The "
      "audit, "
      "the corrected bounds and their proofs (docs/rademacher.md) are this project's own and have "
      "not been peer reviewed.",
      {AgainstRows(results), AgainstSizes(results), PairedFigure(results),
       Details{"RBMs fitted to the corpus, in nats a row",
               "",
               {FittedGrid(results.tables.at("rademacher_fitted"))}},
       Details{"The exact cases", "", {cases}},
       Details{"Machines with a bound on each side",
               "",
               {ExtremesGrid(results.tables.at("rademacher_extremes"))}}},
      {Paragraph{Exceedances(results.tables.at("rademacher"))}, Headline(results)[0],
       Paragraph{DeepExample()}}}
      .ToSection();
}

Panel CdAgainstLikelihood(const Results& results) { return PairedFigure(results).panels[0]; }

}  // namespace boltzlab::rademacher
