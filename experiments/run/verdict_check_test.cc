#include "experiments/run/verdict_check.h"

#include <cmath>

#include "core/base/testing.h"

namespace boltzlab {
namespace {

TableSchema VerdictsSchema() { return {.name = "verdicts", .keys = {"id"}}; }

Table EqualVerdicts(size_t rows, const std::string& verdict, double value = 1) {
  Table table({"id", "verdict", "our_value"});
  for (size_t r = 0; r < rows; ++r) table.Add({"C" + std::to_string(r), verdict, value});
  return table;
}

TEST(CheckShareReversed, FailsOnVerdictsThatAreReversedOrGone) {
  const auto check = [](const Table& run) {
    return CheckShareReversed(VerdictsSchema(), run, EqualVerdicts(30, "reproduced"));
  };
  EXPECT_FALSE(check(EqualVerdicts(30, "inconclusive", 2)).failed());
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

}  // namespace
}  // namespace boltzlab
