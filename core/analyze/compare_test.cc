#include "core/analyze/compare.h"

#include <set>

#include "core/analyze/exchange.h"
#include "core/analyze/step_down.h"
#include "core/analyze/testing.h"
#include "core/infer/testing.h"

namespace boltzlab {
namespace {

CompareResult Compared(const GroupedTable& table, const FitOptions& fit, uint64_t permutations,
                       const std::string& null = "weights") {
  return CompareGroups(Kernels::Best(), table.data, table.grouping, fit, {permutations, null});
}

Exchange ExchangeOf(const GroupedTable& table, Diagnostics& diagnostics) {
  return {Kernels::Best(),
          table.data.cells,
          FormGroups(table.data.cells, table.grouping, diagnostics),
          true,
          Rng(0),
          diagnostics};
}

std::vector<FamilyTest> WithStatistics(const std::vector<double>& statistics) {
  std::vector<FamilyTest> tests(statistics.size());
  for (size_t t = 0; t < tests.size(); ++t) tests[t].statistic = statistics[t];
  return tests;
}

TEST(StepDownTest, CountsAsByHand) {
  StepDown family({{.statistic = 1}, {.statistic = 3}, {.statistic = 2}});
  family.Add(WithStatistics({0.0, 2.9, 0.0}));         // Reaches none.
  family.Add(WithStatistics({3.0 - 1e-9, 0.0, 0.0}));  // The first alone, and all by the maximum.
  family.Add(WithStatistics({0.0, 0.0, 0.0, 2.5}));    // The two smaller by the maximum.
  family.Add(WithStatistics({0.0, 0.0, 2.0}));         // The last.
  std::vector<double> p_values;
  for (const FamilyTest& test : family.Tests())
    p_values.insert(p_values.end(), {test.p_value, test.p_adjusted});
  EXPECT_THAT(p_values, AllNear(std::vector{0.4, 0.8, 0.2, 0.4, 0.4, 0.8}, 1e-12));
}

TEST(StepDownTest, CountsOnlyWhereAStatisticIsDefined) {
  StepDown family({{.statistic = NAN}, {.statistic = 1}});
  for (const double other : {0.0, 2.0, std::nan(""), 0.0}) family.Add(WithStatistics({0.5, other}));
  family.Add(WithStatistics({5.0, 0.0}));  // Reaches the second only by the maximum.
  const std::vector<FamilyTest> tests = family.Tests();
  EXPECT_TRUE(std::isnan(tests[0].p_value) && std::isnan(tests[0].p_adjusted));
  EXPECT_EQ(tests[1].p_value, 0.4);
  EXPECT_EQ(tests[1].p_adjusted, 0.5);
}

// Of the 70 splits, only this one and its mirror image set all agreeing rows apart. They tie.
TEST(CompareTest, GivesTheExactTestOnATinyTable) {
  const auto rows = [](const std::vector<uint32_t>& states) {
    return BitMatrix::FromStates(states, 2);
  };
  const CompareResult found = Compared(Stacked({rows({0, 0, 3, 3}), rows({1, 1, 2, 2})}),
                                       {.select = "full"}, 1500, "groups");
  EXPECT_NEAR(found.comparison.structure.p_value, 2.0 / 70, 0.012);
  EXPECT_EQ(found.comparison.strength.p_value, 1);
  EXPECT_THAT(found.diagnostics, testing::Contains(Says("constant in some of the 1500")));
}

// The tables, out of so many, in which the structure beats all of 3 permutations. That should be a
// quarter, since the groups differ only in their biases.
double Rejections(const SamplingDesign& design, uint64_t tables, const std::string& null) {
  double rejections = 0;
  for (uint64_t seed = 0; seed < tables; ++seed) {
    const GroupedTable table =
        DrawGroups(design, Chain(4, 1.5), Shifted(Chain(4, 1.5), -1), Rng(seed));
    const GroupComparison found =
        Compared(table, {.select = "l1-ebic", .refit = true, .seed = seed}, 3, null).comparison;
    rejections += found.structure.p_value == 0.25 ? 1 : 0;
  }
  return rejections;
}

TEST(CompareTest, KeepsItsLevelWhenOnlyTheBiasesDiffer) {
  const std::vector<SamplingDesign> designs = {{{200, 100}},
                                               {{100, 100, 150}},
                                               {.rows = {150, 150}, .same_people = true},
                                               {{150, 150}, {0, 0.3}},
                                               {{150, 150}, {}, {0.3, 1}},
                                               {{200, 200}, {}, {}, 5},
                                               {{200, 200}, {}, {}, 5, true}};
  for (size_t d = 0; d < designs.size(); ++d) {
    const uint64_t tables = designs[d].missing.empty() ? 120 : 50;  // Gaps make a fit slow.
    EXPECT_NEAR(Rejections(designs[d], tables, "weights"), tables * 0.25,
                3 * std::sqrt(tables * 0.25 * 0.75))
        << d;
  }
  EXPECT_GT(Rejections(designs[0], 120, "groups"), 50);
}

TEST(CompareTest, HasPowerForOneEdge) {
  int found = 0;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const BoltzmannMachine network = RandomNetwork(6, 6, 0.5, 2, Rng(seed));
    BoltzmannMachine other = network;
    Strengthen(other, 0, std::copysign(2, -network.weights()[0]));
    const CompareResult result =
        Compared(DrawGroups({{500, 500}}, network, other, Rng(seed)), {}, 19);
    found += result.comparison.structure.p_value <= 0.05 ? 1 : 0;
  }
  EXPECT_GE(found, 18);
}

TEST(CompareTest, HasPowerAndKeepsItsLevelWithinAFewSites) {
  const SamplingDesign design{.rows = {250, 400}, .sites = 6};
  BoltzmannMachine other = Shifted(Chain(4, 1), -0.5);
  Strengthen(other, 0, -2.5);
  int found = 0;
  for (uint64_t seed = 0; seed < 10; ++seed) {
    const CompareResult result =
        Compared(DrawGroups(design, Chain(4, 1), other, Rng(seed)), {.select = "full"}, 19);
    found += result.comparison.structure.p_value <= 0.05 ? 1 : 0;
  }
  EXPECT_GE(found, 8);
  EXPECT_NEAR(Rejections(design, 60, "weights"), 15, 9);
}

// Eight people give 40 rows at each of two times, and each row is much like the one before.
TEST(ExchangeTest, KeepsRowsThatRepeatEachOtherTogetherAndSaysIfThatLeavesNoPower) {
  Diagnostics diagnostics;
  ExchangeOf(
      DrawGroups({{320, 320}, {}, {}, 40, true}, Chain(6, 1), Shifted(Chain(6, 1), -1), Rng(0)),
      diagnostics);
  EXPECT_THAT(diagnostics, testing::ElementsAre(Says("rows in one group move together")));
}

TEST(CompareTest, TakesAHundredGroups) {
  const GroupedTable table = DrawGroups({std::vector<size_t>(kMaxGroups, 20)}, Chain(3, 2),
                                        Shifted(Chain(3, 2), -2), Rng(0));
  Diagnostics diagnostics;
  const Exchange exchange = ExchangeOf(table, diagnostics);
  EXPECT_THAT(diagnostics, testing::IsEmpty());
  double ones = 0;  // The last group keeps its few, where the others have about 30.
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const std::vector<Observations> groups = exchange.Draw(Rng(seed));
    for (const Observations& group : groups) ASSERT_EQ(group.rows(), 20);
    for (const ColumnCounts& counts : CountColumns(groups.back())) ones += counts.ones / 20.0;
  }
  EXPECT_LT(ones, 10);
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
  const Exchange exchange = ExchangeOf(table, diagnostics);
  const std::vector<double> scaled = {0.5, 1.5, 0.25, 1.75};
  for (uint64_t seed = 0; seed < 10; ++seed) {
    for (const Observations& rows : exchange.Draw(Rng(seed))) {
      for (size_t r = 0; r < 2; ++r) EXPECT_EQ(rows.weights[r], scaled[rows.values.States()[r]]);
    }
  }
}

TEST(ExchangeTest, WarnsOfGroupsThatTheRowsSeparate) {
  const auto warnings = [](double mean) {
    Rng rng(0);
    Diagnostics diagnostics;
    ExchangeOf(
        Stacked({BitMatrix::Random(200, 12, mean, rng), BitMatrix::Random(200, 12, 1 - mean, rng)}),
        diagnostics);
    return diagnostics;
  };
  EXPECT_THAT(warnings(0.4), testing::IsEmpty());
  EXPECT_THAT(warnings(0.1), testing::ElementsAre(Says("no power")));
}

TEST(ExchangeTest, GapsStayWithTheirGroupsOnlyIfTheRatesDiffer) {
  for (const double rate : {0.0, 0.3}) {
    Diagnostics diagnostics;
    const Exchange exchange = ExchangeOf(
        DrawGroups({{100, 100}, {rate, 0.3}}, Chain(4, 1), Chain(4, 1), Rng(1)), diagnostics);
    EXPECT_EQ(exchange.gaps_fixed(), rate == 0);
    EXPECT_EQ(exchange.Draw(Rng(0))[0].CompleteRows().rows() == 100, rate == 0);
  }
}

// Cluster 7 is in both groups, and each of the others in one.
TEST(SwapsTest, MovesClustersWholeAndThoseThatSpanGroupsWithinThemselves) {
  Observations rows{BitMatrix(8, 1)};
  rows.clusters = {7, 7, 1, 1, 7, 7, 2, 2};
  const Groups groups{{"a", "b"}, {{0, 1, 2, 3}, {4, 5, 6, 7}}};
  const Swaps swaps(Kernels::Best(), rows, groups, true, Rng(0));
  std::set<std::vector<size_t>> seen;
  for (uint64_t seed = 0; seed < 40; ++seed) seen.insert(swaps.Draw(Rng(seed))[0]);
  EXPECT_EQ(seen, (std::set<std::vector<size_t>>{
                      {0, 1, 2, 3}, {0, 1, 6, 7}, {4, 5, 2, 3}, {4, 5, 6, 7}}));
  EXPECT_THAT(ErrorOf([&] {
                Swaps(Kernels::Best(), rows, {groups.labels, groups.rows, true}, true, Rng(0));
              }),
              testing::HasSubstr("paired rows in different clusters"));
  rows.clusters = {1, 1, 1, 1, 2, 2, 3, 3};
  EXPECT_THAT(ErrorOf([&] { Swaps(Kernels::Best(), rows, groups, true, Rng(0)); }),
              testing::HasSubstr("one value in all rows of group 'a'"));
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
  const Swaps swaps(Kernels::Best(), {BitMatrix(7, 1)}, groups, true, Rng(0));
  for (uint64_t seed = 0; seed < 40; ++seed) seen.insert(swaps.Draw(Rng(seed))[0]);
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
