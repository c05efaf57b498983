#include "core/select/duplicates.h"

#include "core/base/testing.h"
#include "core/learn/pseudo_likelihood.h"
#include "core/select/l1_ebic.h"
#include "core/select/testing.h"

namespace boltzlab {
namespace {

std::vector<FitOptions> RefittedSelectors() {
  return {{.refit = true}, {.select = "cif-conditional"}};
}

// Column c is column sources[c] of `values`.
BitMatrix CopiesOf(const BitMatrix& values, const std::vector<size_t>& sources) {
  BitMatrix copies(values.rows(), sources.size());
  for (size_t r = 0; r < values.rows(); ++r) {
    for (size_t c = 0; c < sources.size(); ++c) copies.Set(r, c, values.Get(r, sources[c]));
  }
  return copies;
}

bool IsConnected(const BoltzmannMachine& machine) {
  const std::vector<std::vector<uint32_t>> neighbours =
      NeighbourLists(machine.units(), machine.edges());
  std::vector<uint32_t> reached = {0};
  for (size_t i = 0; i < reached.size(); ++i) {
    for (const uint32_t next : neighbours[reached[i]]) {
      if (std::ranges::count(reached, next) == 0) reached.push_back(next);
    }
  }
  return reached.size() == machine.units();
}

TEST(Duplicates, CopiesAndOppositesFormAStarAndHideNoEdge) {
  Rng rng(1);
  BitMatrix values = CopiesOf(ChainsOf(3, 1000, 3, 2, rng), {0, 1, 2, 1, 1, 1, 1, 1});
  for (size_t r = 0; r < values.rows(); ++r) values.Set(r, 4, !values.Get(r, 4));
  const std::vector<Edge> expected = {{0, 1}, {1, 2}, {1, 3}, {1, 4}, {1, 5}, {1, 6}, {1, 7}};
  for (const char* name : {"", "l1-ebic", "cif-conditional"}) {
    EXPECT_EQ(SelectedBy({.select = name}, {values}).edges(), expected) << name;
  }
}

TEST(Duplicates, TheirParametersLeaveTheChosenDistributionAsItWas) {
  Rng rng(2);
  BitMatrix values = CopiesOf(ChainsOf(2, 4000, 2, 2, rng), {0, 1, 0, 1});
  for (size_t r = 0; r < values.rows(); ++r) values.Set(r, 2, !values.Get(r, 2));
  // The first columns are seldom known, so the edge goes to their duplicates.
  const Observations data =
      WithBlanks(values, rng, [](size_t /*r*/, size_t c) { return c < 2 ? 0.5 : 0; });
  BoltzmannMachine chosen(2, 0, AllEdges(2));
  std::ranges::copy(std::vector{-1.0, 0.5, 1.5}, chosen.parameters().begin());
  const BoltzmannMachine machine =
      SelectWithoutDuplicates(Kernels::Best(), data, [&](const Observations& merged) {
        EXPECT_EQ(merged, Observations{values.FirstColumns(2)});
        return chosen;
      });
  EXPECT_EQ(machine.edges(), (std::vector<Edge>{{0, 2}, {1, 3}, {2, 3}}));
  const StateTable small = Exponentials(LogProbabilities(Kernels::Best(), chosen));
  const StateTable large = Exponentials(LogProbabilities(Kernels::Best(), machine));
  for (size_t state = 0; state < 4; ++state)
    EXPECT_NEAR(large[state | (state ^ 1) << 2], small[state], 0.003);
}

TEST(Duplicates, WithMissingCellsFormATree) {
  Rng rng(3);
  const BitMatrix values = CopiesOf(BitMatrix::Random(2000, 1, 0.3, rng), std::vector<size_t>(30));
  for (const FitOptions& options : RefittedSelectors()) {
    const BoltzmannMachine machine = SelectedBy(options, WithShareBlank(values, 0.6, rng));
    EXPECT_TRUE(IsConnected(machine));
    EXPECT_EQ(machine.edges().size(), 29);
  }
}

TEST(Duplicates, WithAFewFlippedCellsStayJoinedToEachOtherAndToTheirNeighbours) {
  Rng rng(4);
  std::vector<size_t> sources(24);
  for (size_t c = 0; c < sources.size(); ++c) sources[c] = c % 3;
  for (const size_t flips : {1, 8}) {
    BitMatrix values = CopiesOf(ChainsOf(3, 1000, 3, 2, rng), sources);
    for (size_t i = 0; i < flips * values.columns(); ++i) {
      const size_t r = rng.Below(values.rows());
      values.Set(r, i / flips, !values.Get(r, i / flips));
    }
    for (const FitOptions& options : RefittedSelectors()) {
      EXPECT_TRUE(IsConnected(SelectedBy(options, {values}))) << options.select << " " << flips;
    }
  }
}

TEST(Duplicates, EveryItemOfASkippedBlockIsJoinedToItsQuestion) {
  Rng rng(5);
  BitMatrix values = BitMatrix::Random(1000, 40, 0.5, rng);
  for (size_t r = 0; r < values.rows(); ++r) {
    for (size_t c = 1; c < 40; ++c) values.Set(r, c, values.Get(r, c) && values.Get(r, 0));
  }
  for (const FitOptions& options : RefittedSelectors()) {
    EXPECT_EQ(NeighbourLists(40, SelectedBy(options, {values}).edges())[0].size(), 39)
        << options.select;
  }
}

TEST(Duplicates, TheLevelsOfAOneHotGroupAllExcludeEachOther) {
  Rng rng(6);
  const std::vector<double> shares = {0.4, 0.2, 0.15, 0.1, 0.06, 0.05, 0.03, 0.01};
  BitMatrix values(1500, shares.size());
  for (size_t r = 0; const uint32_t level : DrawIndices(shares, values.rows(), rng))
    values.Set(r++, level, true);
  for (const FitOptions& options : RefittedSelectors()) {
    EXPECT_EQ(SelectedBy(options, {values}).edges().size(), 28) << options.select;
  }
}

TEST(Duplicates, TwoColumnsWithOneAndTheSameOneGetNoEdge) {
  Rng rng(7);
  BitMatrix values = BitMatrix::Random(200, 4, 0.5, rng);
  for (size_t r = 0; r < values.rows(); ++r) {
    for (const size_t c : {2, 3}) values.Set(r, c, r == 9);
  }
  for (const char* name : {"", "l1-ebic"}) {
    EXPECT_THAT(SelectedBy({.select = name}, {values}).edges(),
                testing::Not(testing::Contains(Edge{2, 3})));
  }
}

TEST(Duplicates, ManyCopiesFormAStarThoughNoPairIsStrong) {
  std::vector<Edge> star;
  for (uint32_t c = 1; c < 30; ++c) star.push_back({0, c});
  for (const auto& [rows, ones] : {std::pair<size_t, size_t>{20, 10}, {500, 2}}) {
    BitMatrix values(rows, 30);
    for (size_t r = 0; r < rows; ++r) {
      for (size_t c = 0; c < 30; ++c) values.Set(r, c, (r < ones) != (c % 3 == 1));
    }
    for (const FitOptions& options : RefittedSelectors()) {
      EXPECT_EQ(SelectedBy(options, {values}).edges(), star) << options.select << " " << rows;
    }
  }
}

size_t DuplicateLinksOf(const Observations& data) {
  const auto none = [](const Observations& part) {
    return BoltzmannMachine(part.columns(), 0, {});
  };
  return SelectWithoutDuplicates(Kernels::Best(), data, none).edges().size();
}

TEST(Duplicates, AreNotColumnsOfAWideTableThatMatchByChance) {
  Rng rng(8);
  for (const size_t rows : {4, 8, 20, 50}) {
    for (const double mean : {0.04, 0.5}) {
      EXPECT_EQ(DuplicateLinksOf({BitMatrix::Random(rows, 1000, mean, rng)}), 0)
          << rows << " " << mean;
    }
  }
}

TEST(Duplicates, ThatShareFewRowsAreFoundTogetherAndTakeInNoOtherColumn) {
  Rng rng(9);
  std::vector<size_t> sources(60);
  for (size_t c = 0; c < sources.size(); ++c) sources[c] = c % 3 == 0 ? c + 1 : 0;
  BitMatrix values = CopiesOf(BitMatrix::Random(1000, 60, 0.6, rng), sources);
  for (size_t r = 0; r < values.rows(); ++r) {
    for (size_t c = 1; c < 60; c += 3) values.Set(r, c, !values.Get(r, c));
  }
  const Observations data = WithShareBlank(values, 0.9, rng);
  EXPECT_EQ(DuplicateLinksOf(data), 39);
  const BoltzmannMachine machine = SelectedBy({.refit = true}, data);
  EXPECT_EQ(
      std::ranges::count_if(machine.edges(), [](Edge e) { return e.a % 3 != 0 && e.b % 3 != 0; }),
      39);
}

TEST(Duplicates, AreNotColumnsThatAgreeByChanceInTheFewRowsTheyShare) {
  Rng rng(10);
  for (const double share : {0.8, 0.9, 0.95}) {
    for (const double mean : {0.05, 0.5}) {
      const BitMatrix values = BitMatrix::Random(1000, 400, mean, rng);
      EXPECT_EQ(DuplicateLinksOf(WithShareBlank(values, share, rng)), 0) << share << " " << mean;
    }
  }
}

TEST(Duplicates, OtherDataGetsTheLassosOwnGraph) {
  for (const size_t rows : {100, 1000}) {
    const BitMatrix values = KnownGraph(3, 10, 3, rows, Rng(rows)).data;
    EXPECT_EQ(SelectedBy({}, {values}).edges(),
              SelectByL1Ebic(Kernels::Best(), {values}, {}).machine.edges());
  }
}

}  // namespace
}  // namespace boltzlab
