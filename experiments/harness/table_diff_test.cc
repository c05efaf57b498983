#include "experiments/harness/table_diff.h"

#include <cmath>

#include "core/base/testing.h"
#include "experiments/harness/testing.h"

namespace boltzlab {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

TableDiff DiffOfRows(const std::vector<Table::Row>& before, const std::vector<Table::Row>& after,
                     bool means) {
  const std::vector<std::string> columns = {"steps", "replicate", "kl", "error"};
  return DiffTables({.name = "t", .keys = {"steps", "replicate"}}, TableOf(columns, before),
                    TableOf(columns, after), means);
}

TEST(DiffTables, PutsTheLargestChangeFirstAndRoundingErrorsLast) {
  const TableDiff diff = DiffOfRows({{1, 0, 1, 1e-16}, {1, 1, 2, 0}, {1, 2, 3, 0}},
                                    {{1, 1, 4, 0}, {1, 0, 1.1, 9e-16}}, false);
  EXPECT_EQ(diff.rows_removed, 1);
  ASSERT_EQ(diff.changes.size(), 2);
  EXPECT_THAT(diff.changes[0], FieldsAre("kl", 2, "steps=1, replicate=1", Cell(2), Cell(4),
                                         testing::DoubleNear(0.5, 1e-6)));
  EXPECT_TRUE(DiffOfRows({{1, 0, NAN, ""}}, {{1, 0, NAN, ""}}, false).empty());
}

TEST(DiffTables, ComparesMeansAndFollowsAKeyThatASettingChanged) {
  const TableDiff diff = DiffOfRows({{400, 0, 1, 0}, {400, 1, 3, 0}}, {{800, 0, 5, 0}}, true);
  EXPECT_THAT(diff.renamed, ElementsAre("steps=400 is set beside steps=800"));
  EXPECT_THAT(diff.changes,
              ElementsAre(FieldsAre("kl", 1, "steps=800", Cell(2), Cell(5), testing::_)));
}

TEST(DiffTables, MatchesAnUnknownTableByPlace) {
  const TableDiff diff = DiffTables({.name = "t"}, TableOf({"a", "b"}, {{1, 1}, {2, 1}}),
                                    TableOf({"a", "c"}, {{1, 1}, {3, 1}, {4, 1}}), true);
  EXPECT_EQ(diff.rows_added, 1);
  EXPECT_THAT(diff.columns_removed, ElementsAre("b"));
  EXPECT_THAT(diff.columns_added, ElementsAre("c"));
  EXPECT_EQ(diff.changes.at(0).row, "row 2");
}

}  // namespace
}  // namespace boltzlab
