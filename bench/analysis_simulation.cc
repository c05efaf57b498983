// The figures of docs/analysis.md: how often intervals hold the true weight, and how often a
// comparison rejects. Prints Markdown tables.
// Usage: analysis_simulation intervals|compare TABLES [WORDS]   Only the studies with those words.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <string_view>

#include "core/analyze/centrality.h"
#include "core/analyze/compare.h"
#include "core/analyze/testing.h"
#include "core/analyze/uncertainty.h"

namespace boltzlab {
namespace {

struct Share {
  size_t hits = 0;
  size_t trials = 0;

  void Add(bool hit) {
    hits += hit ? 1 : 0;
    ++trials;
  }
};

void PrintRow(std::string_view title, std::span<const Share> shares) {
  fmt::print("| {} |", title);
  for (const auto [hits, trials] : shares)
    fmt::print(" {:.1f} |", 100 * static_cast<double>(hits) / static_cast<double>(trials));
  fmt::print("\n");
  std::fflush(stdout);
}

struct CoverageStudy {
  std::string_view title;
  size_t rows = 0;
  std::string select;
  double bias = 0;  // Added to every variable's.
  double missing = 0;
};

void MeasureCoverage(const Context& context, const CoverageStudy& study, size_t tables) {
  std::array<Share, 6> shares;
  auto& [edges, absent, chosen, unwidened, strength, influence] = shares;
  for (size_t t = 0; t < tables; ++t) {
    const Rng rng = Rng(t).Fork(study.title);
    BoltzmannMachine truth = RandomNetwork(10, 15, 0.25, 2, rng.Fork("network"));
    for (double& bias : truth.biases()) bias += study.bias;
    const DataTable data =
        Stacked({ExactRows(truth, study.rows, rng.Fork("rows"))},
                std::vector(study.missing > 0 ? 1 : 0, study.missing), false, rng)
            .data;
    const FitOptions options{.select = study.select, .bootstrap = 200, .seed = t};
    const BootstrapResult bootstrap = Bootstrap(context, data, options);
    const Uncertainty found =
        UncertaintyOf(context, data.cells, options, bootstrap, WhichPairs::kAll);
    for (const auto& [pair, interval, kept] : found.pairs) {
      const double weight = truth.Weight(pair.a, pair.b);
      (weight != 0 ? edges : absent).Add(Holds(interval, weight));
      if (interval.value != 0) chosen.Add(Holds(interval, weight));
      if (weight != 0) unwidened.Add(Holds(PercentilesOf(bootstrap, pair).weight, weight));
    }
    const Centralities indices = CentralitiesOf(context, truth);
    for (size_t i = 0; i < truth.visible(); ++i) {
      strength.Add(Holds(found.centralities[0].values[i], indices[0].values[i]));
      influence.Add(Holds(found.centralities[1].values[i], indices[1].values[i]));
    }
  }
  PrintRow(study.title, shares);
}

void SimulateIntervals(const Context& context, size_t tables, std::string_view words) {
  fmt::print(
      "| Fit | True edges | Absent pairs | Chosen edges | True edges, by percentiles alone | "
      "Strength | Expected influence |\n|---|---|---|---|---|---|---|\n");
  for (const CoverageStudy& study :
       std::vector<CoverageStudy>{{"default, 250 rows", 250},
                                  {"default, 1,000 rows", 1000},
                                  {"default, 500 rows, rare ones", 500, "", -1},
                                  {"default, 500 rows, 10% missing", 500, "", 0, 0.1},
                                  {"l1-ebic, 1,000 rows", 1000, "l1-ebic"}}) {
    if (study.title.find(words) != std::string_view::npos) MeasureCoverage(context, study, tables);
  }
}

struct GroupStudy {
  std::string_view title;
  std::vector<size_t> rows;
  std::vector<double> missing;
  bool paired = false;
  // How the last group's network differs.
  double one_edge = 0;
  double scale = 1;
  double bias = 0;
};

BoltzmannMachine Altered(BoltzmannMachine network, const GroupStudy& study) {
  Strengthen(network, 0, std::copysign(study.one_edge, -network.weights()[0]));
  for (size_t e = 0; e < network.edges().size(); ++e)
    Strengthen(network, e, (study.scale - 1) * network.weights()[e]);
  for (double& bias : network.biases()) bias += study.bias;
  return network;
}

GroupedTable DrawGroups(const GroupStudy& study, const BoltzmannMachine& network,
                        const BoltzmannMachine& last, Rng rng) {
  std::vector<BitMatrix> groups;
  for (size_t g = 0; g < study.rows.size(); ++g) {
    const BoltzmannMachine& source = g + 1 < study.rows.size() ? network : last;
    groups.push_back(study.paired && g > 0 ? Retested(source, groups[0], rng.Fork(g))
                                           : ExactRows(source, study.rows[g], rng.Fork(g)));
  }
  return Stacked(groups, study.missing, study.paired, rng.Fork("gaps"));
}

// With 19 permutations, a p-value of 0.05 is that of beating them all.
void MeasureRejections(const Context& context, const GroupStudy& study, const std::string& select,
                       const std::string& title, size_t tables) {
  std::array<Share, 4> shares;
  auto& [structure, strength, centrality, equal_edge] = shares;
  for (size_t t = 0; t < tables; ++t) {
    const Rng rng = Rng(t).Fork(study.title);
    const BoltzmannMachine network = RandomNetwork(6, 6, 0.5, 2, rng.Fork("network"));
    const BoltzmannMachine last = Altered(network, study);
    const auto [data, grouping] = DrawGroups(study, network, last, rng);
    const GroupComparison found =
        CompareGroups(context, data, grouping, {.select = select, .seed = t}, {19}).comparison;
    structure.Add(found.structure.p_value <= 0.05);
    strength.Add(found.strength.p_value <= 0.05);
    centrality.Add(std::ranges::any_of(found.centralities[0].tests, [](const FamilyTest& test) {
      return test.p_adjusted <= 0.05;
    }));
    equal_edge.Add(std::ranges::any_of(found.edges, [&](const EdgeTest& edge) {
      const auto [a, b] = edge.pair;
      return edge.test.p_adjusted <= 0.05 && network.Weight(a, b) == last.Weight(a, b);
    }));
  }
  PrintRow(title, shares);
}

void SimulateComparisons(const Context& context, size_t tables, std::string_view words) {
  fmt::print(
      "| Groups | Structure | Strength | Any variable's strength | Any equal pair "
      "|\n|---|---|---|---|---|\n");
  const std::vector<GroupStudy> studies = {
      {"level: equal", {300, 300}},
      {"level: unequal", {100, 500}},
      {"level: three", {150, 200, 250}},
      {"level: paired", {300, 300}, {}, true},
      {"level: missing 15% and 15%", {300, 300}, {0.15, 0.15}},
      {"level: missing 0% and 30%", {300, 300}, {0, 0.3}},
      {.title = "level: only biases differ", .rows = {300, 300}, .bias = -1},
      {.title = "power: one edge by 2", .rows = {500, 500}, .one_edge = 2},
      {.title = "power: all edges halved", .rows = {500, 500}, .scale = 0.5},
      {"power: one edge by 2, missing 0% and 30%", {500, 500}, {0, 0.3}, false, 2}};
  for (const GroupStudy& study : studies) {
    for (const std::string select : {"", "l1-ebic"}) {
      const std::string title =
          fmt::format("{}, {}", study.title, select.empty() ? "default" : select);
      if (title.find(words) != std::string::npos)
        MeasureRejections(context, study, select, title, tables);
    }
  }
}

}  // namespace
}  // namespace boltzlab

int main(int argc, char** argv) {
  const std::string_view part = argc > 2 ? argv[1] : "";
  if (part != "intervals" && part != "compare") {
    std::fputs("Usage: analysis_simulation intervals|compare TABLES [WORDS]\n", stderr);
    return 2;
  }
  boltzlab::Context::Run({.threads = 1}, [&](const boltzlab::Context& context) {
    (part == "intervals" ? boltzlab::SimulateIntervals : boltzlab::SimulateComparisons)(
        context, std::stoul(argv[2]), argc > 3 ? argv[3] : "");
  });
}
