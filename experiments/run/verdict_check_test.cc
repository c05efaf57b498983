#include "experiments/run/verdict_check.h"

#include <cmath>

#include "core/base/testing.h"

namespace boltzlab {
namespace {

TableSchema VerdictsSchema() { return {.name = "verdicts", .keys = {"id"}}; }

Table EqualVerdicts(size_t rows, const std::string& verdict, double value = 1) {
  Table table({"id", "verdict", "our_value", "role", "grade", "low", "high", "by_setting"});
  for (size_t r = 0; r < rows; ++r) {
    table.Add({"C" + std::to_string(r), verdict, value, "central", "holds", 0, 3, ""});
  }
  return table;
}

TEST(CheckShareReversed, FailsOnVerdictsThatAreReversedOrGone) {
  const auto check = [](const Table& run) {
    return CheckShareReversed(VerdictsSchema(), run, EqualVerdicts(30, "reproduced"));
  };
  Table half_open = EqualVerdicts(30, "reproduced", 2);
  for (size_t r = 0; r < 15; ++r) half_open.At(r, "verdict") = "inconclusive";
  EXPECT_FALSE(check(half_open).failed());
  EXPECT_TRUE(check(EqualVerdicts(30, "inconclusive", 2)).failed());
  EXPECT_TRUE(check(EqualVerdicts(30, "not reproduced")).failed());
  EXPECT_TRUE(check(EqualVerdicts(30, "not tested")).failed());
  EXPECT_TRUE(check(EqualVerdicts(29, "reproduced")).failed());
  EXPECT_TRUE(check(EqualVerdicts(30, "reproduced", NAN)).failed());
  EXPECT_THAT(check(EqualVerdicts(31, "reproduced")).unguarded,
              testing::ElementsAre("the rows with id=C30"));
}

TEST(CheckVerdictsStatistically, LetsAValueMoveButNotToNan) {
  const auto fails = [](double value) {
    return CheckVerdictsStatistically(VerdictsSchema(), EqualVerdicts(1, "reproduced", value),
                                      EqualVerdicts(1, "reproduced"), false)
        .failed();
  };
  EXPECT_FALSE(fails(2));
  EXPECT_TRUE(fails(NAN));
}

TEST(CheckVerdictsStatistically, LetsAGradeMoveOnlyWhereChanceCanMoveIt) {
  const auto claim = [](const char* role, const char* grade, double value, double width) {
    Table table({"id", "role", "grade", "our_value", "low", "high", "by_setting", "verdict"});
    table.Add({"C", role, grade, value, value - width, value + width, "", "reproduced"});
    return table;
  };
  const auto fails = [&](const char* role, const char* grade, double value, double width,
                         bool few_replicates) {
    return CheckVerdictsStatistically(VerdictsSchema(), claim(role, grade, value, width),
                                      claim(role, "holds", 1, width), few_replicates)
        .failed();
  };
  EXPECT_FALSE(fails("central", "undecided", 2, 0.5, false));
  EXPECT_FALSE(fails("central", "does not hold", 2, 0.5, true));
  EXPECT_TRUE(fails("central", "does not hold", 2, 0.5, false));
  EXPECT_TRUE(fails("central", "undecided", 1, 0, true));
  EXPECT_TRUE(fails("identity", "undecided", 2, 0, true));
}

}  // namespace
}  // namespace boltzlab
