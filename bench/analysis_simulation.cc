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
  SamplingDesign design;
  double bias = 0;  // Added to every variable's.
  size_t variables = 10;
  std::string select;
  bool dense = false;  // Whether every pair is a weak edge.
};

void MeasureCoverage(const Context& context, const CoverageStudy& study, size_t tables) {
  const size_t n = study.variables;
  std::array<Share, 7> shares;  // Three of pairs, and then the first four indices.
  for (size_t t = 0; t < tables; ++t) {
    const Rng rng = Rng(t).Fork(study.title);
    const BoltzmannMachine truth =
        Shifted(study.dense ? RandomNetwork(n, n * (n - 1) / 2, 0.05, 0.5, rng.Fork("network"))
                            : RandomNetwork(n, n * 3 / 2, 0.25, 2, rng.Fork("network")),
                study.bias);
    const DataTable data = DrawGroups(study.design, truth, truth, rng).data;
    const FitOptions options{.select = study.select, .bootstrap = 79, .seed = t};
    const Uncertainty found =
        UncertaintyOf(context, options, Bootstrap(context, data, options), WhichPairs::kAll);
    for (const auto& [pair, interval, kept] : found.pairs) {
      const double weight = truth.Weight(pair.a, pair.b);
      shares[weight != 0 ? 0 : 1].Add(Holds(interval, weight));
      if (interval.value != 0) shares[2].Add(Holds(interval, weight));
    }
    const Centralities indices = CentralitiesOf(context, truth);
    for (size_t k = 0; k < 4; ++k) {
      for (size_t i = 0; const Interval& interval : found.centralities[k].values) {
        const double value = indices[k].values[i++];
        if (!std::isnan(value + interval.low)) shares.at(3 + k).Add(Holds(interval, value));
      }
    }
  }
  PrintRow(study.title, shares);
}

void SimulateIntervals(const Context& context, size_t tables, std::string_view words) {
  fmt::print(
      "| Data | True edges | Absent pairs | Selected edges | Strength | Expected influence | "
      "Closeness | Betweenness |\n|---|---|---|---|---|---|---|---|\n");
  const std::vector<CoverageStudy> studies = {
      {"250 rows", {{250}}},
      {"1,000 rows", {{1000}}},
      {"500 rows, biases lower by 1", {{500}}, -1},
      {"500 rows, biases lower by 2", {{500}}, -2},
      {"500 rows, 10% of cells missing", {{500}, {0.1}}},
      {"500 rows, log-normal weights", {{500}, {}, {0.7}}},
      {"100 clusters of 5 rows", {.rows = {500}, .cluster_rows = 5}},
      {"500 rows of 16 variables", {{500}}, 0, 16},
      {"250 rows, `full`", {{250}}, 0, 10, "full"},
      {"500 rows of 16 variables, `full`", {{500}}, 0, 16, "full"},
      {"500 rows, 45 edges of 0.05 to 0.5, `full`", {{500}}, 0, 10, "full", true},
      {.title = "1,000 rows, `l1-ebic`", .design = {{1000}}, .select = "l1-ebic"}};
  for (const CoverageStudy& study : studies) {
    if (study.title.find(words) != std::string_view::npos) MeasureCoverage(context, study, tables);
  }
}

struct GroupStudy {
  std::string_view title;
  SamplingDesign design;
  // How the last group's network differs: in so many biases, and in one edge.
  double bias = 0;
  size_t biases = SIZE_MAX;
  double one_edge = 0;
  size_t variables = 6;
  double common_bias = 0;
  std::string null = "weights";
};

// With 19 permutations, a p-value of 0.05 is that of beating them all.
void MeasureRejections(const Context& context, const GroupStudy& study, size_t tables) {
  std::array<Share, 6> shares;
  auto& [structure, strength, equal_edge, node_strength, closeness, few_swaps] = shares;
  const auto any_differs = [](const CentralityTests& index) {
    return std::ranges::any_of(index.tests,
                               [](const FamilyTest& test) { return test.p_adjusted <= 0.05; });
  };
  for (size_t t = 0; t < tables; ++t) {
    const Rng rng = Rng(t).Fork(study.title);
    const BoltzmannMachine network =
        Shifted(RandomNetwork(study.variables, study.variables, 0.5, 2, rng.Fork("network")),
                study.common_bias);
    BoltzmannMachine last = Shifted(network, study.bias, study.biases);
    Strengthen(last, 0, std::copysign(study.one_edge, -network.weights()[0]));
    const auto [data, grouping] = DrawGroups(study.design, network, last, rng);
    const CompareResult result =
        CompareGroups(context, data, grouping, {.seed = t}, {19, study.null});
    const GroupComparison& found = result.comparison;
    structure.Add(found.structure.p_value <= 0.05);
    strength.Add(found.strength.p_value <= 0.05);
    equal_edge.Add(std::ranges::any_of(found.edges, [&](const EdgeTest& edge) {
      const auto [a, b] = edge.pair;
      return edge.test.p_adjusted <= 0.05 && network.Weight(a, b) == last.Weight(a, b);
    }));
    node_strength.Add(any_differs(found.centralities[0]));
    closeness.Add(any_differs(found.centralities[2]));
    few_swaps.Add(std::ranges::count(result.diagnostics, "few-swaps", &Diagnostic::code) > 0);
  }
  PrintRow(study.title, shares);
}

void SimulateComparisons(const Context& context, size_t tables, std::string_view words) {
  fmt::print(
      "| Rows in the groups | They differ in | Structure | Strength | Any equal pair | Any "
      "variable's strength | Any closeness | Warned of few swaps |\n"
      "|---|---|---|---|---|---|---|---|\n");
  const SamplingDesign even{{300, 300}};
  const SamplingDesign in_sites{.rows = {500, 500}, .sites = 10};
  const std::vector<GroupStudy> studies = {
      {"300, 300 | nothing", even},
      {"300, 300 | every bias, by 1", even, -1},
      {.title = "300, 300; `--null groups` | every bias, by 1",
       .design = even,
       .bias = -1,
       .null = "groups"},
      {"300, 300 | every bias, by 2", even, -2},
      {"300, 300 | two biases, by 2", even, -2, 2},
      {"100, 500 | every bias, by 1", {{100, 500}}, -1},
      {"150, 200, 250 | every bias, by 1", {{150, 200, 250}}, -1},
      {"300, 300; rare ones | every bias, by 1", even, -1, SIZE_MAX, 0, 6, -1.5},
      {"150, 150; 16 variables | every bias, by 1", {{150, 150}}, -1, SIZE_MAX, 0, 16},
      {"300, paired | every bias, by 1", {.rows = {300, 300}, .same_people = true}, -1},
      {"300, 300; 15% missing | every bias, by 1", {{300, 300}, {0.15, 0.15}}, -1},
      {"200, 400; 0% and 30% missing | every bias, by 1", {{200, 400}, {0, 0.3}}, -1},
      {"300, 300; weights of unequal spread | every bias, by 1", {{300, 300}, {}, {0.3, 1}}, -1},
      {"60, 60 clusters of 5 | every bias, by 1", {.rows = {300, 300}, .cluster_rows = 5}, -1},
      {"60 clusters of 5 in both | every bias, by 1", {{300, 300}, {}, {}, 5, true}, -1},
      {"500, 500 within 10 sites | nothing", in_sites},
      {"500, 500 within 10 sites | every bias, by 1", in_sites, -1},
      {"10 clusters of 30 in both | nothing", {{300, 300}, {}, {}, 30, true}},
      {"500, 500 within 10 sites | one edge, by 2", in_sites, 0, 0, 2},
      {"500, 500 | one edge, by 2", {{500, 500}}, 0, 0, 2},
      {"500, 500 | one edge, by 2, and every bias, by 1", {{500, 500}}, -1, SIZE_MAX, 2},
      {"500, 500; 0% and 30% missing | one edge, by 2", {{500, 500}, {0, 0.3}}, 0, 0, 2}};
  for (const GroupStudy& study : studies) {
    if (study.title.find(words) != std::string_view::npos)
      MeasureRejections(context, study, tables);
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
