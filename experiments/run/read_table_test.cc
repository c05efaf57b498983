#include "experiments/run/read_table.h"

#include <bit>
#include <cmath>

#include "core/base/random.h"
#include "core/base/testing.h"

namespace boltzlab {
namespace {

using testing::HasSubstr;

Table Parsed(std::string_view csv) { return ReadTable(Input::FromBytes("t.csv", csv)); }

TEST(ReadTable, AnyNumberAndTextRoundTripThroughCsv) {
  Rng rng(0);
  Table table({"number", "a \"text\", quoted"});
  for (const double number : {0.1, 5e-324, 1e16, HUGE_VAL, -HUGE_VAL}) table.Add({number, ""});
  while (table.size() < 500) {
    std::string text(rng.Below(6), ' ');
    for (char& letter : text) letter = "x ,\"\r\n\t;="[rng.Below(9)];
    if (const auto number = std::bit_cast<double>(rng()); !std::isnan(number))
      table.Add({number, text});
  }
  EXPECT_TRUE(Parsed(table.ToCsv()) == table);
}

TEST(ReadTable, WritesPlainCsvAndReadsWindowsLineEnds) {
  Table table({"n", "name"});
  table.Add({100'000, "a,b"});
  table.Add({0.25, ""});
  EXPECT_EQ(table.ToCsv(), "n,name\n100000,\"a,b\"\n0.25,\n");
  EXPECT_TRUE(Parsed("n,name\r\n100000,\"a,b\"\r\n0.25,") == table);
  EXPECT_TRUE(std::isnan(Parsed("n\nnan\n").Number(0, "n")));
}

TEST(ReadTable, ADamagedFileIsNamedWithItsRow) {
  const auto error = [](const char* csv) { return ErrorOf([&] { Parsed(csv); }); };
  EXPECT_EQ(error(""), "t.csv is empty");
  EXPECT_THAT(error("a,b\n1,2\n3"), HasSubstr("t.csv, row 2"));
  EXPECT_THAT(error("a,b\n1,\"2\n"), HasSubstr("t.csv, line 2"));
  EXPECT_THAT(error("a,b\n1,2,3\n"), HasSubstr("t.csv, row 1"));
}

}  // namespace
}  // namespace boltzlab
