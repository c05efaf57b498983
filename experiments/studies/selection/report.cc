#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>

#include "core/base/text.h"
#include "experiments/datasets/catalog.h"
#include "experiments/studies/likelihood/likelihood.h"
#include "experiments/studies/selection/methods.h"
#include "experiments/studies/selection/selection.h"

namespace boltzlab::selection {
namespace {

constexpr std::array kSelectors = {kNone,           kFull,   kRandCv,   kCifCv, kCifHtest,
                                   kCifConditional, kL1Ebic, kRefitted, kAuto};
// A refit changes no edge, and keeping all or none chooses nothing.
constexpr std::array kChoosers = {kRandCv, kCifCv, kCifHtest, kCifConditional, kL1Ebic};

constexpr std::array kBenchmarkNames = {"nltcs", "plants", "jester", "dna", "bbc"};

Table RowsOf(const Table& rows, const MethodStyle& method) {
  return rows.Where({{"method", method.key}});
}

// Those that have rows. The last is the default of `fit`.
std::vector<MethodStyle> SelectorsIn(const Table& rows) {
  std::vector<MethodStyle> methods(kSelectors.begin(), kSelectors.end());
  std::erase_if(methods, [&](const MethodStyle& method) { return RowsOf(rows, method).empty(); });
  return methods;
}

// Over every row in which the column applies, whatever its family of graphs.
Interval Pooled(const Table& rows, std::string_view column) {
  std::vector<double> values;
  for (size_t r = 0; r < rows.size(); ++r) {
    if (rows.At(r, column).is_number()) values.push_back(rows.Number(r, column));
  }
  return values.empty() ? Exactly(NAN) : MeanInterval(values);
}

// Adds the column `seconds`: the time of the task that `task_of` names, or nothing if it is
// unknown.
Table WithSeconds(const Table& rows, const Table& timing,
                  const std::function<std::string(size_t row)>& task_of) {
  std::map<std::string, Cell> seconds;
  for (size_t r = 0; r < timing.size(); ++r) {
    seconds[timing.Text(r, "task")] = timing.At(r, "first_cpu_s");
  }
  std::vector<std::string> columns = rows.columns();
  columns.emplace_back("seconds");
  Table timed(columns);
  for (size_t r = 0; r < rows.size(); ++r) {
    Table::Row row = rows.rows()[r];
    row.push_back(seconds[task_of(r)]);
    timed.Add(row);
  }
  return timed;
}

Table KnownGraphs(const Results& results) {
  const Table& rows = results.tables.at("selection");
  return WithSeconds(rows, results.timing, [&](size_t r) {
    return fmt::format("selection/{}/n{}/r{}/N{}/{}", rows.Text(r, "graph"),
                       rows.Number(r, "variables"), rows.Number(r, "replicate"),
                       rows.Number(r, "samples"), rows.Text(r, "method"));
  });
}

Table Corpus(const Results& results) {
  const Table& all = results.tables.at("selection_data");
  const Table rows = all.Where({{"data", all.At(0, "data")}});
  return WithSeconds(rows, results.timing, [&](size_t r) {
    return fmt::format("selection/{}/r{}/{}", rows.Text(r, "data"), rows.Number(r, "replicate"),
                       rows.Text(r, "method"));
  });
}

std::string Shown(const Table& rows, std::string_view column, int decimals) {
  const double value = Pooled(rows, column).value;
  return std::isnan(value) ? "" : fmt::format("{:.{}f}", value, decimals);
}

std::string ShownTime(const Table& rows) {
  const double seconds = Pooled(rows, "seconds").value;
  return std::isnan(seconds) ? "" : FormatDuration(seconds);
}

// Of a logarithmic axis, which gnuplot would widen to whole decades and beyond.
std::optional<std::pair<double, double>> SnugRange(const Panel& panel) {
  double low = HUGE_VAL;
  double high = 0;
  for (const Series& series : panel.series) {
    for (const Point& point : series.points) {
      if (point.y.low > 0) low = std::min(low, point.y.low);
      high = std::max(high, point.y.high);
    }
  }
  if (high < 10 * low) return std::nullopt;  // It might have no tick.
  return std::pair(low / 1.3, high * 1.3);
}

// One panel for each size of graph, with the number of rows across. A linear axis is for a share.
void AddPanels(const Table& known, std::string_view column, const Axis& y,
               std::span<const MethodStyle> methods, Figure& figure) {
  for (const double variables : Levels(known, "variables")) {
    const Table rows = known.Where({{"variables", variables}});
    Panel panel{fmt::format("{} variables", variables), {"rows", true, Levels(rows, "samples")}, y};
    for (const MethodStyle& method : methods) {
      std::vector<Point> points = Along(RowsOf(rows, method), "samples", [&](const Table& level) {
        Interval mean = Pooled(level, column);
        mean.low = std::max(mean.low, y.log ? mean.value / 3 : 0);
        mean.high = std::min(mean.high, y.log ? mean.value * 3 : 1);
        return mean;
      });
      std::erase_if(points, [](const Point& point) { return std::isnan(point.y.value); });
      panel.series.push_back(method.Draw(points));
    }
    if (y.log) panel.y.range = SnugRange(panel);
    figure.panels.push_back(panel);
  }
  figure.columns = std::min<size_t>(Levels(known, "variables").size(), 3);
}

Figure EdgesFigure(const Table& known) {
  Figure figure{"selection_edges",
                "Precision (the share of kept edges that are real) and recall (the share of real "
                "edges that are kept), over trees, grids and random graphs, with 95% bands. A "
                "model without edges has no precision."};
  for (const char* column : {"precision", "recall"}) {
    AddPanels(known, column, {.label = column, .range = std::pair(0.0, 1.03)}, kChoosers, figure);
  }
  return figure;
}

Figure CostsFigure(const Table& known) {
  Figure figure{"selection_kl",
                "KL from the true model to the fitted one, and the time to select and fit on one "
                "core, with 95% bands that are cut at a factor of three from the mean. Where "
                "states are too many to enumerate, KL "
                "is an estimate; selection.csv has its basis and error."};
  const std::vector<MethodStyle> selectors = SelectorsIn(known);
  AddPanels(known, "kl", {"KL (nats)", true}, selectors, figure);
  AddPanels(known, "seconds", {"time (s)", true}, std::span(selectors).subspan(1), figure);
  return figure;
}

Table Largest(const Table& known) {
  return known.Where({{"variables", Levels(known, "variables").back()},
                      {"samples", Levels(known, "samples").back()}});
}

Grid FamilyGrid(const Table& rows) {
  Grid grid{{"Graph", "Selector", "Edges", "Precision", "Recall", "KL (nats)", "Time"}};
  for (const Cell& family : rows.Distinct("graph")) {
    const Table graphs = rows.Where({{"graph", family}});
    for (const MethodStyle& method : SelectorsIn(graphs)) {
      const Table own = RowsOf(graphs, method);
      grid.rows.push_back({fmt::format("{}, {} edges", family.text(), own.Text(0, "true_edges")),
                           std::string(method.label), Shown(own, "edges", 0),
                           Shown(own, "precision", 3), Shown(own, "recall", 3), Shown(own, "kl", 3),
                           ShownTime(own)});
    }
  }
  return grid;
}

Grid DiscoveryGrid(const Table& known, const Table& independent) {
  Grid grid{
      {"Data", "Variables", std::string(kCifHtest.label), std::string(kCifConditional.label)}};
  for (const double variables : Levels(independent, "variables")) {
    for (const double mean : Levels(independent, "column_mean")) {
      const Table rows = independent.Where({{"variables", variables}, {"column_mean", mean}});
      const auto rate = [&](const MethodStyle& method) {
        const Table own = RowsOf(rows, method);
        const size_t trials = own.size() * static_cast<size_t>(own.Number(0, "trials"));
        const double share = Pooled(own, "false_discovery_rate").value;
        return Format(ShareInterval(std::lround(share * static_cast<double>(trials)), trials));
      };
      grid.rows.push_back({fmt::format("independent, mean {}", mean), fmt::format("{}", variables),
                           rate(kCifHtest), rate(kCifConditional)});
    }
  }
  for (const double variables : Levels(known, "variables")) {
    const Table rows = known.Where({{"variables", variables}});
    grid.rows.push_back({"known graphs", fmt::format("{}", variables),
                         Format(Pooled(RowsOf(rows, kCifHtest), "false_share")),
                         Format(Pooled(RowsOf(rows, kCifConditional), "false_share"))});
  }
  return grid;
}

// "-31.20 ± 0.05 (estimate)", or the number alone if it is exact.
std::string ShownLikelihood(const Table& rows) {
  std::string value = Shown(rows, "loglik_test", 2);
  if (rows.Where({{"loglik_basis", "annealed"}}).empty()) return value;
  return fmt::format("{} ± {} (estimate)", value, Shown(rows, "loglik_se", 2));
}

Grid CorpusGrid(const Table& corpus) {
  Grid grid{{"Selector", "Edges", "Test log-likelihood", "Time"}};
  for (const MethodStyle& method : SelectorsIn(corpus)) {
    const Table own = RowsOf(corpus, method);
    grid.rows.push_back(
        {std::string(method.label), Shown(own, "edges", 0), ShownLikelihood(own), ShownTime(own)});
  }
  return grid;
}

void AddBenchmarks(const Table& all, Section& section) {
  std::vector<MethodStyle> methods = SelectorsIn(all);
  methods.insert(methods.end(), {kRbm, kVrbm});
  Grid grid{{"Set", "Model", "Chosen setting", "Visible edges", "Test log-likelihood"}};
  for (const std::string name : kBenchmarkNames) {
    const Table rows = all.Where({{"data", name}});
    if (rows.empty()) continue;
    for (const MethodStyle& method : methods) {
      const Table own = RowsOf(rows, method);
      grid.rows.push_back({name, std::string(method.label), own.Text(0, "setting"),
                           own.Text(0, "edges"), ShownLikelihood(own)});
    }
    grid.rows.push_back({name, "best published", "", "",
                         fmt::format("{}", likelihood::SetNamed(name).published.value())});
  }
  if (grid.rows.empty()) {
    section.blocks.emplace_back(
        Paragraph{"No benchmark set was run. The profile deep adds those of nltcs, plants, jester, "
                  "dna and bbc that a data folder has in benchmarks/."});
    return;
  }
  section.blocks.insert(
      section.blocks.end(),
      {Heading{"Benchmark sets", "selection-benchmarks"},
       Paragraph{"The sets of Lowd and Davis (2010) and of Van Haaren and Davis (2012). Each model "
                 "but the default and the refit has the setting that did best on the validation "
                 "rows. The "
                 "published figures are those of the study of likelihoods, and are of richer "
                 "models than these. Annealing that misses a mode makes an estimate too high, and "
                 "its error does not show that."},
       grid});
}

std::string KnownSentence(const Table& known) {
  const Table rows = Largest(known);
  std::vector<std::string> parts;
  for (const MethodStyle& method : {kCifHtest, kCifConditional, SelectorsIn(rows).back()}) {
    const Table own = RowsOf(rows, method);
    parts.push_back(
        fmt::format("{} finds {:.0f}% of the edges, with {:.0f}% of its own false and KL {}",
                    method.label, 100 * Pooled(own, "recall").value,
                    100 * Pooled(own, "false_share").value, Shown(own, "kl", 3)));
  }
  return fmt::format("On known graphs of {} variables and {} rows, {}.", rows.Text(0, "variables"),
                     rows.Text(0, "samples"), Join(parts, "; "));
}

std::string CorpusSentence(const Table& corpus) {
  const std::vector<MethodStyle> selectors = SelectorsIn(corpus);
  const MethodStyle best = std::ranges::max(selectors, {}, [&](const MethodStyle& method) {
    return Pooled(RowsOf(corpus, method), "loglik_test").value;
  });
  return fmt::format(
      "On the corpus {}, the best test log-likelihood is {}, with {} and {} edges; the default "
      "has {} with {}.",
      corpus.Text(0, "data"), ShownLikelihood(RowsOf(corpus, best)), best.label,
      Shown(RowsOf(corpus, best), "edges", 0), ShownLikelihood(RowsOf(corpus, selectors.back())),
      Shown(RowsOf(corpus, selectors.back()), "edges", 0));
}

}  // namespace

std::vector<Block> Headline(const Results& results) {
  return {Paragraph{KnownSentence(results.tables.at("selection")) + " " +
                    CorpusSentence(Corpus(results))}};
}

Section ReportSection(const Results& results) {
  const Table known = KnownGraphs(results);
  const Table corpus = Corpus(results);
  const Table& real = results.tables.at("selection_data");
  // The lasso's own estimates are shrunken, so they are not meant to pass the check of moments.
  const auto unfinished = [](const Table& rows) {
    const Table failed = rows.Where({{"converged", 0}});
    return failed.size() - RowsOf(failed, kL1Ebic).size() - RowsOf(failed, kNone).size();
  };
  Section section{
      "selection",
      "Beyond the paper: which selector to use",
      {Paragraph{fmt::format(
           "The paper's test sees each pair alone, so in a chain a-b-c it also keeps a-c. "
           "Conditional CIF holds the other variables in the model, and L1-EBIC is the node-wise "
           "lasso of R's IsingFit. Each model is what boltzlab fit gives with that selector. "
           "L1-EBIC keeps its own estimates unless it is refitted. The default is that refit, "
           "or a dense model if one predicts clearly better. Of the {} models in the tables, {} "
           "had a fit or a score that did not converge, "
           "not counting those without edges and unrefitted L1-EBIC.",
           known.size() + real.size(), unfinished(known) + unfinished(real))},
       Heading{"Known graphs", "selection-graphs"}, EdgesFigure(known), CostsFigure(known),
       Paragraph{KnownSentence(known) + " By family:"}, FamilyGrid(Largest(known)),
       Heading{"False discovery rate", "selection-level"},
       Paragraph{fmt::format(
           "The mean share of false edges among those kept, over all numbers of rows, with its 95% "
           "interval. Conditional CIF aims at {} or less; the paper's test sets no such aim.",
           results.settings.Number("selection.alpha"))},
       DiscoveryGrid(known, results.tables.at("selection_independent")),
       Heading{"Newsgroups", "selection-newsgroups"},
       Paragraph{CorpusSentence(corpus) +
                 " A fifth of the posts is held out. Log-likelihoods are in nats a row; an "
                 "estimate comes from annealing, and has the standard error of its ln Z."},
       CorpusGrid(corpus)}};
  if (corpus.Text(0, "data") == kSynthetic) {
    section.blocks.emplace_back(Paragraph{fmt::format(
        "There was no corpus, so that table is of a synthetic stand-in. {}", kHowToGetTheCorpus)});
  }
  AddBenchmarks(real, section);
  return section;
}

}  // namespace boltzlab::selection
