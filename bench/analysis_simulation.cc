// The figures of docs/analysis.md: how often intervals hold the true weight, and how often a
// comparison rejects. Prints Markdown tables.
// Usage: analysis_simulation intervals|compare TABLES [WORDS]   Only the studies with those words.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <string_view>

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
  std::array<Share, 4> shares;
  auto& [edges, absent, chosen, unwidened] = shares;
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
    for (const PairInterval& found :
         UncertaintyOf(context, data.cells, options, bootstrap, WhichPairs::kAll).pairs) {
      const double weight = truth.Weight(found.pair.a, found.pair.b);
      const auto holds = [&](const Interval& it) { return it.low <= weight && weight <= it.high; };
      (weight != 0 ? edges : absent).Add(holds(found.weight));
      if (found.weight.value != 0) chosen.Add(holds(found.weight));
      if (weight != 0) unwidened.Add(holds(PercentilesOf(bootstrap, found.pair).weight));
    }
  }
  PrintRow(study.title, shares);
}

void SimulateIntervals(const Context& context, size_t tables, std::string_view words) {
  fmt::print(
      "| Fit | True edges | Absent pairs | Chosen edges | True edges, by percentiles alone "
      "|\n|---|---|---|---|---|\n");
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

GroupedTable DrawGroups(const GroupStudy& study, Rng rng) {
  const BoltzmannMachine network = RandomNetwork(6, 6, 0.5, 2, rng.Fork("network"));
  BoltzmannMachine last = network;
  Strengthen(last, 0, std::copysign(study.one_edge, -last.weights()[0]));
  for (size_t e = 0; e < last.edges().size(); ++e)
    Strengthen(last, e, (study.scale - 1) * last.weights()[e]);
  for (double& bias : last.biases()) bias += study.bias;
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
  std::array<Share, 3> shares;
  auto& [structure, strength, centrality] = shares;
  for (size_t t = 0; t < tables; ++t) {
    const auto [data, grouping] = DrawGroups(study, Rng(t).Fork(study.title));
    const GroupComparison found =
        CompareGroups(context, data, grouping, {.select = select, .seed = t}, {19}).comparison;
    structure.Add(found.structure.p_value <= 0.05);
    strength.Add(found.strength.p_value <= 0.05);
    centrality.Add(std::ranges::any_of(found.centralities[0].tests, [](const FamilyTest& test) {
      return test.p_adjusted <= 0.05;
    }));
  }
  PrintRow(title, shares);
}

void SimulateComparisons(const Context& context, size_t tables, std::string_view words) {
  fmt::print("| Groups | Structure | Strength | Any variable's strength |\n|---|---|---|---|\n");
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
