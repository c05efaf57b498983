#include "cli/fit_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/data_flags.h"
#include "core/analyze/resampling.h"
#include "core/base/math.h"
#include "core/data/pairs.h"
#include "core/infer/sampling.h"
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

Section EdgeSection(const FinishedFit& fit) {
  constexpr size_t kMostRows = 2000;
  const NamedModel& model = fit.model;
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
        Count(fit.resamples, "resample"));
  }
  if (links.size() > kMostRows) {
    lead += fmt::format(" These are the strongest {} of {}; --edges writes all.", kMostRows,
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

// The share of its rows in which a pair, or a column paired with itself, is all ones.
double ShareOfOnes(const PairCounts& counts) { return counts.n11 / counts.rows(); }

Panel Agreement(std::string title, std::span<const Edge> pairs, const PairTables& data,
                const PairTables& model) {
  constexpr size_t kMostPoints = 3000;
  Series points{.ink = kBlue, .mark = Mark::kPoints};
  double top = 0.01;
  for (size_t i = 0; i < pairs.size(); i += DivideUp(pairs.size(), kMostPoints)) {
    if (data[pairs[i]].rows() == 0) continue;
    points.points.push_back(At(ShareOfOnes(data[pairs[i]]), ShareOfOnes(model[pairs[i]])));
    top = std::max({top, points.points.back().x, points.points.back().y.value});
  }
  return {std::move(title),
          {"in the data"},
          {"in the model"},
          {{"", kGrey, Mark::kDashed, {At(0, 0), At(top, top)}}, points}};
}

// The samples lose the cells that the data lacks, so that the two count over the same columns.
Panel RowSums(const Observations& data, const BitMatrix& samples) {
  std::vector<double> seen(data.columns() + 1);
  std::vector<double> drawn(seen.size());
  for (size_t r = 0; r < data.rows(); ++r) ++seen[data.values.RowSum(r)];
  for (size_t s = 0; s < samples.rows(); ++s) {
    size_t sum = 0;
    const size_t twin = s * data.rows() / samples.rows();
    ForEachOne(samples.view().row(s), [&](size_t c) { sum += data.IsMissing(twin, c) ? 0 : 1; });
    ++drawn[sum];
  }
  while (seen.back() == 0 && drawn[seen.size() - 1] == 0) seen.pop_back();
  Series of_data{"data", kBlack, Mark::kPoints};
  Series of_model{"model", kBlue, Mark::kLine};
  for (size_t sum = 0; sum < seen.size(); ++sum) {
    const auto x = static_cast<double>(sum);
    of_data.points.push_back(At(x, seen[sum] / static_cast<double>(data.rows())));
    of_model.points.push_back(At(x, drawn[sum] / static_cast<double>(samples.rows())));
  }
  return {"Row sums", {"ones in a row"}, {"share of rows"}, {of_model, of_data}};
}

Section ComparisonSection(const Kernels& kernels, const FinishedFit& fit, Rng rng) {
  const size_t n = fit.data.columns();
  const size_t count = n <= 24 ? 200'000 : 4096;
  const Samples samples = Sample(kernels, fit.model.machine, count, {}, rng);
  const PairTables data(kernels, fit.data);
  const PairTables model(kernels, {samples.rows});
  std::vector<Edge> singles;
  Grid means{
      {"Variable", "1 stands for", "Known cells", "Bias", "Mean in the data", "Mean in the model"}};
  for (uint32_t i = 0; i < n; ++i) {
    singles.push_back({i, i});
    const Coding coding = fit.model.variables[i].coding.value_or(Coding());
    const PairCounts known = data[{i, i}];
    means.rows.push_back(
        {fit.model.variables[i].name,
         coding.threshold ? fmt::format("{} or more", *coding.threshold) : coding.one,
         fmt::format("{}", known.rows()), Fixed(fit.model.machine.biases()[i]),
         known.rows() > 0 ? Fixed(ShareOfOnes(known)) : "", Fixed(ShareOfOnes(model[{i, i}]))});
  }
  const Figure figure{
      "comparison",
      fmt::format(
          "The data against {} rows drawn from the model{}. Points on the dashed line agree. "
          "Row sums are not fitted, so they are the hardest test.",
          count,
          samples.exact
              ? ""
              : (samples.converged ? " by annealing" : " by annealed runs that disagree")),
      {Agreement("Means", singles, data, model),
       Agreement("Pairs: both are 1", AllEdges(n), data, model), RowSums(fit.data, samples.rows)},
      3};
  return {"agreement", "Model against data", {figure, means}};
}

Section HeldOutSection(const Kernels& kernels, const FinishedFit& fit, Rng rng) {
  Section section{"held-out", "Held-out log-likelihood"};
  if (fit.data.rows() < kHeldOutFolds) {
    section.blocks = {Paragraph{"There are too few rows to hold any out."}};
    return section;
  }
  const HeldOut held_out = HeldOutLikelihood(kernels, fit.data, fit.options, rng);
  const auto row = [](const char* name, const Likelihood& score) -> std::vector<Text> {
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

std::string FitReport(const Kernels& kernels, const FinishedFit& fit, Rng rng) {
  const Document document{
      "A Boltzmann machine for " + Count(fit.data.columns(), "variable"),
      {fit.notes.begin(), fit.notes.end()},
      {NetworkSection(fit.model), HeldOutSection(kernels, fit, rng.Fork("held out")),
       ComparisonSection(kernels, fit, rng.Fork("samples")), EdgeSection(fit)}};
  const Drawings drawings = Draw(kernels, document.Figures());
  NoticeAll(drawings.problems);
  return ToHtml(document, drawings.panels);
}

}  // namespace boltzlab
