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

std::vector<std::string> Texts(const TableCheck& check) {
  std::vector<std::string> texts;
  for (const Failure& failure : check.failures) texts.push_back(failure.text);
  return texts;
}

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
      Texts(CheckExactly(Schema(), Rows({{1, 0, HUGE_VAL, 2.0000001}, {2, 0, "", 0}}), reference)),
      ElementsAre("row (n=1, replicate=0): kl is 2.0000001, reference 2, tolerance 2.01e-09"));
  EXPECT_EQ(CheckExactly(Schema(), Rows({{1, 0, 1e300, HUGE_VAL}, {2, 0, 0, 0}}), reference)
                .failures.size(),
            3);
}

TEST(Checks, FailOnAnyDifferenceOfShapeAndOnNan) {
  const auto expect = [](const Table& run, const Table& reference, const std::string& words) {
    EXPECT_THAT(Texts(CheckExactly(Schema(), run, reference)), ElementsAre(HasSubstr(words)));
    EXPECT_THAT(Texts(CheckStatistically(Schema(), run, reference, 0.01)),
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
  // A little under 0.1 of them, as the tests overlap, within four standard errors.
  EXPECT_NEAR(alarms, 85, 37);
}

TEST(CheckStatistically, NamesTheGroupWhoseMeanMoved) {
  EXPECT_THAT(
      Texts(CheckStatistically(Schema(), Draws(0, 100, 1.2), Draws(1, 100), 0.001)),
      testing::Contains(AllOf(HasSubstr("row (n=4): the mean of kl"), HasSubstr("tolerance"))));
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
  EXPECT_TRUE(check.weak);
  EXPECT_FALSE(CheckStatistically(Schema(), Draws(0, 100), Draws(1, 100), 0.01).weak);
}

TEST(CheckStatistically, NamesTheColumnsThatItDoesNotCompare) {
  TableSchema schema = Schema();
  const auto power = [&] {
    return CheckStatistically(schema, Draws(0, 9), Draws(1, 9), 0.01).power;
  };
  EXPECT_THAT(power(), testing::Not(HasSubstr("does not compare")));
  schema.constants.clear();
  EXPECT_THAT(power(), testing::EndsWith("; does not compare bound"));
}

TEST(CheckStatistically, SeesAGrossChangeInFlagsAndErrorsWithTwoReplicatesAndNoFalseOne) {
  const TableSchema schema{.name = "t",
                           .columns = {"n", "replicate", "converged", "se"},
                           .keys = {"n", "replicate"},
                           .rough = {AsShare("converged"), AsSize("se")}};
  const auto draw = [&](uint64_t seed, double converging, double scale) {
    Rng rng(seed);
    Table table(schema.columns);
    for (int row = 0; row < 60; ++row) {
      table.Add({row / 2, row % 2, rng.Uniform() < converging, scale * std::abs(rng.Normal())});
    }
    return table;
  };
  for (uint64_t seed = 0; seed < 200; seed += 2) {
    const auto failures = [&](double converging, double scale) {
      return Texts(
          CheckStatistically(schema, draw(seed, converging, scale), draw(seed + 1, 0.7, 1), 0.001));
    };
    EXPECT_THAT(failures(0.7, 1), IsEmpty());
    EXPECT_THAT(failures(0, 1), ElementsAre(HasSubstr("mean of converged has moved by -")));
    EXPECT_THAT(failures(0.7, 100), ElementsAre(HasSubstr("times the reference's")));
    EXPECT_THAT(failures(0.7, 0.01), ElementsAre(HasSubstr("times the reference's")));
    EXPECT_THAT(failures(0.7, 0), ElementsAre(HasSubstr("mean sign of se")));
  }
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

TEST(Checks, PutTheWorstFailureFirstAndTakeATolerance) {
  const Table reference = Rows({{1, 0, 1, 2}, {2, 0, 1, 2}});
  const Table run = Rows({{1, 0, 1.00001, 2}, {2, 0, 1, 4}});
  EXPECT_THAT(Texts(CheckExactly(Schema(), run, reference)),
              ElementsAre(HasSubstr("kl is 4"), HasSubstr("bound is 1.00001")));
  EXPECT_THAT(Texts(CheckExactly(Schema(), run, reference, 1e-4)),
              ElementsAre(HasSubstr("kl is 4")));
}

TEST(Checks, NameANewColumnOrMethodWithoutFailing) {
  const TableSchema schema{.name = "t", .keys = {"method"}};
  const TableCheck check =
      CheckExactly(schema, TableOf({"method", "kl", "time"}, {{"old", 1, 2}, {"new", 1, 2}}),
                   TableOf({"method", "kl"}, {{"old", 1}}));
  EXPECT_FALSE(check.failed());
  EXPECT_THAT(check.unguarded, ElementsAre("the column time", "the rows with method=new"));
}

TEST(CheckStatistically, HoldsARunToAnInvariantAsFarAsTheReferenceKeepsIt) {
  TableSchema schema = Schema();
  schema.invariants = {{"kl", "the rise", 0.1, [](const TableRow& row) -> std::optional<double> {
                          const std::optional<TableRow> first = row.With({{"n", 1}});
                          if (!first) return std::nullopt;
                          return row["kl"] - (*first)["kl"];
                        }}};
  const auto rising = [](double rise) { return Rows({{1, 0, 1, 5}, {2, 0, 1, 5 + rise}}); };
  EXPECT_FALSE(CheckStatistically(schema, rising(0.09), rising(0), 0.01).failed());
  EXPECT_THAT(Texts(CheckStatistically(schema, rising(0.5), rising(0), 0.01)),
              ElementsAre("row (n=2, replicate=0): the rise is 0.5, and on any seed at most 0.1"));
  const TableCheck excused = CheckStatistically(schema, rising(0.5), rising(0.25), 0.01);
  EXPECT_FALSE(excused.failed());
  EXPECT_THAT(excused.notes, testing::Contains(HasSubstr("reaches 0.25 in the reference")));
}

}  // namespace
}  // namespace boltzlab
