#include "experiments/harness/regression.h"

#include <cmath>

#include "core/base/random.h"
#include "core/base/testing.h"
#include "experiments/harness/testing.h"

namespace boltzlab {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TableSchema Schema() {
  return {"t", {"n", "replicate", "bound", "kl"}, {"n", "replicate"}, {{"kl"}}, {"bound"}};
}

// Four groups of unit normal draws, with `shift` added to the last.
Table Draws(uint64_t seed, size_t replicates, double shift = 0) {
  Rng rng(seed);
  Table table(Schema().columns);
  for (int n = 1; n <= 4; ++n) {
    for (size_t r = 0; r < replicates; ++r)
      table.Add({n, r, 0.5 * n, rng.Normal() + (n == 4 ? shift : 0)});
  }
  return table;
}

Table Rows(const std::vector<Table::Row>& rows) {
  return TableOf({"n", "replicate", "bound", "kl"}, rows);
}

TEST(CheckExactly, AllowsRoundingAndRowOrderAndNothingMore) {
  const Table reference = Rows({{1, 0, HUGE_VAL, 2}, {2, 0, "", 0}});
  const TableCheck same =
      CheckExactly(Schema(), Rows({{2, 0, "", 1e-13}, {1, 0, HUGE_VAL, 2.0000000001}}), reference);
  EXPECT_THAT(same.failures, IsEmpty());
  EXPECT_EQ(same.comparisons, 8);
  EXPECT_THAT(
      CheckExactly(Schema(), Rows({{1, 0, HUGE_VAL, 2.0000001}, {2, 0, "", 0}}), reference)
          .failures,
      ElementsAre("row (n=1, replicate=0): kl is 2.0000001, reference 2, tolerance 2.01e-09"));
  EXPECT_EQ(CheckExactly(Schema(), Rows({{1, 0, 1e300, HUGE_VAL}, {2, 0, 0, 0}}), reference)
                .failures.size(),
            3);
}

TEST(Checks, FailOnAnyDifferenceOfShapeAndOnNan) {
  const auto expect = [](const Table& run, const Table& reference, const std::string& words) {
    EXPECT_THAT(CheckExactly(Schema(), run, reference).failures, ElementsAre(HasSubstr(words)));
    EXPECT_THAT(CheckStatistically(Schema(), run, reference, 0.01).failures,
                ElementsAre(HasSubstr(words)));
  };
  const Table one = Rows({{1, 0, 1, 2}});
  expect(one, Rows({{1, 0, 1, 2}, {1, 1, 1, 3}}), "(n=1, replicate=1): is missing");
  expect(Rows({}), one, "is missing");
  expect(Rows({{1, 0, 1, 2}, {1, 1, 1, 3}}), one, "is not in the reference");
  expect(Rows({{1, 0, 1, 2}, {1, 0, 1, 2}}), one, "appears twice");
  expect(TableOf({"n", "replicate", "bound"}, {{1, 0, 1}}), one, "the column kl is missing");
  expect(Rows({{1, 0, 1, NAN}}), one, "NaN");
  expect(Rows({{1, 0, 1, NAN}}), Rows({{1, 0, 1, NAN}}), "NaN");
  expect(Rows({{1, 0, 1, ""}}), one, "kl is , reference 2");
  expect(Rows({{1, 0, 1.5, 2}}), one, "bound is 1.5, reference 1");
}

TEST(CheckStatistically, RaisesFalseAlarmsAtTheStatedRate) {
  int alarms = 0;
  for (uint64_t seed = 0; seed < 1000; ++seed) {
    alarms += !CheckStatistically(Schema(), Draws(2 * seed, 3), Draws(2 * seed + 1, 3), 0.1)
                   .failures.empty();
  }
  // 1 - (1 - 0.1 / 4)^4 of them, within four standard errors.
  EXPECT_NEAR(alarms, 96, 37);
}

TEST(CheckStatistically, NamesTheGroupWhoseMeanMoved) {
  EXPECT_THAT(CheckStatistically(Schema(), Draws(0, 100, 1.2), Draws(1, 100), 0.001).failures,
              ElementsAre(AllOf(HasSubstr("row (n=4): the mean of kl"), HasSubstr("tolerance"))));
}

TEST(CheckStatistically, AnInfiniteValueCannotHideInItsOwnSpread) {
  EXPECT_EQ(CheckStatistically(Schema(), Rows({{1, 0, 1, 2}, {1, 1, 1, HUGE_VAL}}),
                               Rows({{1, 0, 1, 2}, {1, 1, 1, 3}}), 0.01)
                .failures.size(),
            1);
}

TEST(CheckStatistically, SaysWhenOneReplicateLeavesNothingToCompare) {
  const TableCheck check = CheckStatistically(Schema(), Draws(0, 1), Draws(1, 1), 0.01);
  EXPECT_THAT(check.failures, IsEmpty());
  EXPECT_THAT(check.notes, ElementsAre(HasSubstr("4 values have one replicate")));
}

TEST(CheckStatistically, UsesAStatedErrorAndALeastSpread) {
  const auto passes = [](double mean, double se, double least_sd) {
    const TableSchema schema{
        "t", {"n", "mean", "se", "count"}, {"n"}, {{"mean", "se", "count", least_sd}}};
    Table run(schema.columns);
    Table reference(schema.columns);
    run.Add({1, mean, se, 10'000});
    reference.Add({1, 0, se, 10'000});
    return CheckStatistically(schema, run, reference, 0.05).failures.empty();
  };
  // The limit is 1.96 sqrt(2) = 2.772 errors.
  EXPECT_TRUE(passes(2.76, 1, 0));
  EXPECT_FALSE(passes(2.78, 1, 0));
  EXPECT_TRUE(passes(2.76, 0, 100));
  EXPECT_FALSE(passes(2.78, 0, 100));
}

TEST(ToJunit, CountsFailedTablesAndEscapesTheirMessages) {
  EXPECT_EQ(ToJunit({{"good", 1, {}, {"a & b"}}, {"bad", 1, {"\"x\" < 1", "second"}}}),
            R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="boltzlab check" tests="2" failures="1">
  <testcase classname="boltzlab.check" name="good">
    <system-out>a &amp; b</system-out>
  </testcase>
  <testcase classname="boltzlab.check" name="bad">
    <failure message="&quot;x&quot; &lt; 1">&quot;x&quot; &lt; 1
second</failure>
  </testcase>
</testsuite>
)");
}

}  // namespace
}  // namespace boltzlab
