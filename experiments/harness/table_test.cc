#include "experiments/harness/table.h"

#include "core/base/testing.h"
#include "experiments/harness/testing.h"

namespace boltzlab {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Table, SelectsRowsAndColumns) {
  const Table table =
      TableOf({"method", "n", "kl"}, {{"b", 1, 0.5}, {"a", 1, 0.25}, {"b", 2, 2}, {"b", 1, 4}});
  EXPECT_THAT(table.Where({{"method", "b"}, {"n", 1}}).Numbers("kl"), ElementsAre(0.5, 4));
  EXPECT_TRUE(table.Where({{"n", 3}}).empty());
  EXPECT_THAT(table.Distinct("method"), ElementsAre(Cell("b"), Cell("a")));
  EXPECT_THAT(ErrorOf([&] { table.Numbers("edges"); }), HasSubstr("no column 'edges'"));
  EXPECT_THAT(ErrorOf([&] { table.Numbers("method"); }), HasSubstr("'b'"));
}

TEST(Table, RefusesRowsOfAnotherShape) {
  Table table({"a", "b"});
  EXPECT_THROW(table.Add({1}), std::invalid_argument);
  EXPECT_THROW(table.Append(Table({"b", "a"})), std::invalid_argument);
}

}  // namespace
}  // namespace boltzlab
