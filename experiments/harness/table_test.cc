#include "experiments/harness/table.h"

#include <bit>
#include <cmath>

#include "core/base/random.h"
#include "core/base/testing.h"

namespace boltzlab {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Table, AnyNumberAndTextRoundTripThroughCsv) {
  Rng rng(0);
  Table table({"number", "a \"text\", quoted"});
  for (const double number : {0.1, 5e-324, 1e16, HUGE_VAL, -HUGE_VAL}) table.Add({number, ""});
  while (table.size() < 500) {
    std::string text(rng.Below(6), ' ');
    for (char& letter : text) letter = "x ,\"\r\n"[rng.Below(6)];
    if (const auto number = std::bit_cast<double>(rng()); !std::isnan(number))
      table.Add({number, text});
  }
  EXPECT_TRUE(Table::FromCsv(table.ToCsv(), "test") == table);
}

TEST(Table, WritesPlainCsvAndReadsWindowsLineEnds) {
  Table table({"n", "name"});
  table.Add({100'000, "a,b"});
  table.Add({0.25, ""});
  EXPECT_EQ(table.ToCsv(), "n,name\n100000,\"a,b\"\n0.25,\n");
  EXPECT_TRUE(Table::FromCsv("n,name\r\n100000,\"a,b\"\r\n0.25,", "test") == table);
  EXPECT_TRUE(std::isnan(Table::FromCsv("n\nnan\n", "test").Number(0, "n")));
}

TEST(Table, ADamagedFileIsNamedWithItsRow) {
  const auto error = [](const char* csv) { return ErrorOf([&] { Table::FromCsv(csv, "t.csv"); }); };
  EXPECT_EQ(error(""), "t.csv is empty");
  EXPECT_THAT(error("a,b\n1,2\n3"), HasSubstr("t.csv, row 2"));
  EXPECT_THAT(error("a,b\n1,2,3\n"), HasSubstr("t.csv, row 1"));
}

TEST(Table, SelectsRowsAndColumns) {
  const Table table = Table::FromCsv("method,n,kl\nb,1,0.5\na,1,0.25\nb,2,2\nb,1,4\n", "test");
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
