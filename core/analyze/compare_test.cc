#include "core/analyze/compare.h"

#include <set>

#include "core/analyze/exchange.h"
#include "core/analyze/step_down.h"
#include "core/analyze/testing.h"
#include "core/infer/testing.h"

namespace boltzlab {
namespace {

CompareResult Compared(const GroupedTable& table, const FitOptions& fit, uint64_t permutations) {
  return CompareGroups(Kernels::Best(), table.data, table.grouping, fit, {permutations});
}

TEST(StepDownTest, CountsAsByHand) {
  StepDown family({{.statistic = 1}, {.statistic = 3}, {.statistic = 2}});
  family.Add(std::vector{0.0, 2.9, 0.0});         // Reaches none.
  family.Add(std::vector{3.0 - 1e-9, 0.0, 0.0});  // The first alone, and all by the maximum.
  family.Add(std::vector{0.0, 0.0, 0.0}, 2.5);    // The two smaller by the maximum.
  family.Add(std::vector{0.0, 0.0, 2.0});         // The last.
  std::vector<double> p_values;
  for (const FamilyTest& test : std::move(family).Finish())
    p_values.insert(p_values.end(), {test.p_value, test.p_adjusted});
  EXPECT_THAT(p_values, AllNear(std::vector{0.4, 0.8, 0.2, 0.4, 0.4, 0.8}, 1e-12));
}

// Of the 70 splits, only this one and its mirror image set all agreeing rows apart. They tie.
TEST(CompareTest, GivesTheExactTestOnATinyTable) {
  const auto rows = [](const std::vector<uint32_t>& states) {
    return BitMatrix::FromStates(states, 2);
  };
  const CompareResult found =
      Compared(Stacked({rows({0, 0, 3, 3}), rows({1, 1, 2, 2})}), {.select = "full"}, 1500);
  EXPECT_NEAR(found.comparison.structure.p_value, 2.0 / 70, 0.012);
  EXPECT_EQ(found.comparison.strength.p_value, 1);
  EXPECT_THAT(found.diagnostics, testing::Contains(Says("constant in some of the 1500")));
}

TEST(CompareTest, KeepsItsLevel) {
  struct Design {
    std::vector<size_t> rows;
    std::vector<double> missing;
    bool paired = false;
  };
  for (const Design& design : std::vector<Design>{
           {{60, 300}}, {{100, 100, 150}}, {{150, 150}, {}, true}, {{200, 200}, {0, 0.4}}}) {
    const uint64_t tables = design.missing.empty() ? 300 : 60;  // Gaps make a fit slow.
    int structure = 0;
    int strength = 0;
    for (uint64_t seed = 0; seed < tables; ++seed) {
      const Rng rng(seed);
      std::vector<BitMatrix> groups;
      for (const size_t rows : design.rows) {
        groups.push_back(design.paired && !groups.empty()
                             ? Retested(Chain(4, 2), groups[0], rng.Fork("again"))
                             : ChainRows(rows, 4, 2, rng.Fork(groups.size())));
      }
      const GroupComparison found = Compared(Stacked(groups, design.missing, design.paired, rng),
                                             {.select = "l1-ebic", .seed = seed}, 3)
                                        .comparison;
      EXPECT_EQ(found.gaps_fixed, !design.missing.empty());
      structure += found.structure.p_value == 0.25 ? 1 : 0;
      strength += found.strength.p_value == 0.25 ? 1 : 0;
    }
    // With 3 permutations, a quarter of the tables should beat them all.
    const double error = std::sqrt(tables * 0.25 * 0.75);
    EXPECT_NEAR(structure, tables * 0.25, 3.5 * error) << design.rows[0];
    EXPECT_NEAR(strength, tables * 0.25, 3.5 * error) << design.rows[0];
  }
}

TEST(CompareTest, FindsTheOneEdgeThatDiffersInTheThirdGroup) {
  BoltzmannMachine other = Chain(5, 1.5);
  Strengthen(other, 2, -3);
  const CompareResult found =
      Compared(Stacked({ChainRows(400, 5, 1.5, Rng(0)), ChainRows(300, 5, 1.5, Rng(1)),
                        ExactRows(other, 400, Rng(2))}),
               {}, 39);
  EXPECT_EQ(found.comparison.structure.p_value, 1.0 / 40);
  EXPECT_GT(found.comparison.strength.p_value, 0.05);
  for (const auto& [pair, test] : found.comparison.edges) {
    EXPECT_EQ(test.p_adjusted <= 0.05, (pair == Edge{2, 3}));
    EXPECT_GE(test.p_adjusted, test.p_value);
    EXPECT_EQ(test.values[2], found.fits[2].model.machine.Weight(pair.a, pair.b));
  }
}

TEST(ExchangeTest, WeightsTravelWithTheirRowsOnTheirGroupsScale) {
  GroupedTable table = Stacked({BitMatrix::FromStates(std::vector<uint32_t>{0, 1}, 2),
                                BitMatrix::FromStates(std::vector<uint32_t>{2, 3}, 2)});
  table.data.cells.weights = {1, 3, 100, 700};
  Diagnostics diagnostics;
  const Groups groups = FormGroups(table.data.cells, table.grouping, diagnostics);
  const Exchange exchange(Kernels::Best(), table.data, groups, {}, diagnostics);
  const std::vector<double> scaled = {0.5, 1.5, 0.25, 1.75};
  for (uint64_t seed = 0; seed < 10; ++seed) {
    for (const Observations& rows : exchange.Draw(Rng(seed))) {
      for (size_t r = 0; r < 2; ++r) EXPECT_EQ(rows.weights[r], scaled[rows.values.States()[r]]);
    }
  }
}

TEST(ExchangeTest, WarnsOfWhatElseTellsTheGroupsApart) {
  const auto warnings = [](double mean, double heaviest) {
    Rng rng(0);
    GroupedTable table =
        Stacked({BitMatrix::Random(200, 3, 0.5, rng), BitMatrix::Random(200, 3, mean, rng)});
    for (size_t r = 0; r < 400; ++r)
      table.data.cells.weights.push_back(r % 2 == 0 ? 1 : (r < 200 ? 2 : heaviest));
    Diagnostics diagnostics;
    const Groups groups = FormGroups(table.data.cells, table.grouping, diagnostics);
    const Exchange exchange(Kernels::Best(), table.data, groups, {}, diagnostics);
    return diagnostics;
  };
  EXPECT_THAT(warnings(0.5, 2), testing::IsEmpty());
  EXPECT_THAT(warnings(0.2, 2), testing::ElementsAre(Says("how often")));
  EXPECT_THAT(warnings(0.5, 9), testing::ElementsAre(Says("weights vary more")));
}

TEST(GroupsTest, PairsRowsAndMovesThemOnlyWithinAPerson) {
  Diagnostics diagnostics;
  const Groups groups = FormGroups(
      {BitMatrix(7, 1)},
      {{"10", "9", "9", "10", "", "9", "10"}, {"ann", "bo", "ann", "bo", "cy", "cy", ""}},
      diagnostics);
  EXPECT_THAT(groups.labels, testing::ElementsAre("9", "10"));
  EXPECT_EQ(groups.rows, (GroupRows{{2, 1}, {0, 3}}));
  EXPECT_THAT(diagnostics, testing::ElementsAre(Says("1 row with no group"),
                                                Says("1 row with no value"), Says("group: 'cy'")));
  std::set<std::vector<size_t>> seen;
  for (uint64_t seed = 0; seed < 40; ++seed) seen.insert(Permuted(groups, Rng(seed))[0]);
  EXPECT_EQ(seen, (std::set<std::vector<size_t>>{{0, 1}, {0, 3}, {2, 1}, {2, 3}}));
}

TEST(GroupsTest, WarnsOfBlankRowsAndOfTwoSpellings) {
  Observations rows{BitMatrix(5, 1), BitMatrix(5, 1)};
  rows.missing.Set(4, 0, true);
  Diagnostics diagnostics;
  EXPECT_EQ(FormGroups(rows, {{"Old", "old", "Old", "old", "old"}}, diagnostics).rows,
            (GroupRows{{0, 2}, {1, 3}}));
  EXPECT_THAT(diagnostics,
              testing::ElementsAre(Says("1 row with no known cell"), Says("'Old', 'old'")));
}

TEST(GroupsTest, CopiesOfAPersonArePeople) {
  Diagnostics diagnostics;
  const GroupLabels copied =
      ForCopiedRows({{"a", "b"}, {"ann", "ann"}}, std::vector<size_t>{0, 0, 1, 1});
  EXPECT_EQ(FormGroups({BitMatrix(4, 1)}, copied, diagnostics).rows, (GroupRows{{0, 1}, {2, 3}}));
}

TEST(GroupsTest, RefusesWhatCannotBeCompared) {
  for (const auto& [grouping, words] : std::vector<std::pair<GroupLabels, std::string>>{
           {{{"a", "a", "a", ""}}, "by has only 'a'"},
           {{{"", "", "", ""}}, "by has no value"},
           {{{"a", "b", "c", "d"}}, "names rows rather than groups"},
           {{{"a", "a", "a", "b"}}, "too few for a network: 'b'"},
           {{{"a", "b"}}, "2 labels for 4 rows"},
           {{{"a", "a", "b", "b"}, {"1", "1", "1", "2"}}, "paired has '1' twice in group 'a'"},
           {{{"a", "a", "b", "b"}, {"1", "2", "3", "4"}}, "0 values with a row in every group"}}) {
    Diagnostics diagnostics;
    const GroupLabels& given = grouping;
    EXPECT_THAT(ErrorOf([&] { FormGroups({BitMatrix(4, 1)}, given, diagnostics); }),
                testing::HasSubstr(words));
  }
}

}  // namespace
}  // namespace boltzlab
