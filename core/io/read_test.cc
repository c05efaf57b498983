#include "core/io/read.h"

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/io/records.h"
#include "core/io/testing.h"

namespace boltzlab {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;

constexpr std::string_view kNamed = "a,b,c: 101 001 110";
constexpr std::string_view kUnnamed = "V1,V2,V3: 101 001 110";

TEST(ReadTest, EveryDialectGivesTheSameTable) {
  for (const std::string_view text : {
           "a,b,c\n1,0,1\n0,0,1\n1,1,0\n",
           "a;b;c\r\n1;0;1\r\n0;0;1\r\n1;1;0",
           "a\tb\tc\r1\t0\t1\r0\t0\t1\r1\t1\t0\r",
           "a|b|c\n1|0|1\n0|0|1\n1|1|0\n",
           "  a  b c\n  1  0 1 \n\n  0\t0 1\n   \n  1  1 0\n",
           "a b c\n101\n001\n110\n",
           "\xEF\xBB\xBF\"a\", \"b\" ,\"c\"\n\"1\", \"0\",\"1\"\n0, 0, 1\n1,1,0\n",
           "a,b,c,\n1,0,1,\n0,0,1,\n,,,\n1,1,0,\n",
           "a,b,c\n1,0,1,\n0,0,1,\n1,1,0,\n",
           "a;b;c\n1,0;0,0;1,0\n0,0;0,0;1,0\n1,0;1,0;0,0\n",
           "My survey, wave 2\n\na,b,c\n1,0,1\n0,0,1\n1,1,0\n",
           "My survey,,\n,,\nGroup,Other,\na,b,c\n1,0,1\n0,0,1\n1,1,0\n",
           "Three word title\n# a remark\n2024\na,b,c\n1,0,1\n0,0,1\n1,1,0\n",
           "My small table\na b c\n1 0 1\n0 0 1\n1 1 0\n",
           "Ann, Bob, Cy\n\na,b,c\n'1','0','1'\n0,0,1\n1,1,0\n",
           "| a | b | c |\n|---|:--|---|\n| 1 | 0 | 1 |\n| 0 | 0 | 1 |\n| 1 | 1 | 0 |\n",
           "nr,a,b,c\n101,1,0,1\n205,0,0,1\n330,1,1,0\n",
           "sep=;\na;b;c\n1;0;1\n0;0;1\n1;1;0\n",
           "```csv\na,b,c\n1,0,1\n0,0,1\n1,1,0\n```\n",
           "# a b c\n1.0e+00 0.0e+00 1.0e+00\n0 0 1\n1 1 0\n",
           "id,a,b,c\n7,1,0,1\n6,0,0,1\n9,1,1,0\n8,,,\n",
           ",a,b,c\n0,1,0,1\n1,0,0,1\n2,1,1,0\n",
           "\"a\" \"b\" \"c\"\n\"1\" 1 0 1\n\"2\" 0 0 1\n\"3\" 1 1 0\n",
           "a,note,b,c\n1,\"two\nlines\",0,1\n0,\"x, \"\"y\"\"\",0,1\n1,z,1,0\n",
       }) {
    EXPECT_EQ(Read(text, {.drop_incomplete = true}), kNamed) << text;
  }
}

TEST(ReadTest, ATableWithoutAHeaderLosesNoRow) {
  for (const std::string_view text :
       {"1,0,1\n0,0,1\n1,1,0\n", "101\r\n001\r\n110\r\n", "A title\n1,0,1\n0,0,1\n1,1,0\n",
        "A long title here\n1 0 1\n0 0 1\n1 1 0\n", "dog,n,y\ncat,n,y\ndog,y,n\n"}) {
    EXPECT_EQ(Read(text), kUnnamed) << text;
  }
  EXPECT_EQ(Read("ann,1,0\nbob,0,0\ncy,1,1\n"), "V2,V3: 10 00 11");
  EXPECT_EQ(Read("0,1,1\n"), "V1,V2,V3: 011");
  EXPECT_EQ(Read("1\n-1\n1\n"), "V1: 1 0 1");
}

TEST(ReadTest, NamesMayLookLikeValues) {
  EXPECT_EQ(Read("0,1,2\n1,0,1\n0,0,1\n1,1,0\n"), "0,1,2: 101 001 110");
  EXPECT_EQ(Read("2019,2020\n1,0\n0,0\n1,1\n"), "2019,2020: 10 00 11");
  EXPECT_EQ(Read("y,n\n1,0\n0,1\n"), "y,n: 10 01");
  EXPECT_EQ(Read("0,1\n1,0\n", {.header = true}), "0,1: 10");
  EXPECT_EQ(Read("a,b\nc,d\n", {.header = false}), "V1,V2: 00 11");
  EXPECT_EQ(Read("a,a,\n1,0,1\n"), "a,a.2,V3: 101");
}

TEST(ReadTest, EveryCodingPutsTheSameSideAtOne) {
  for (const auto& [zero, one] : std::vector<std::pair<std::string, std::string>>{{"-1", "+1"},
                                                                                  {"−1", "1"},
                                                                                  {"1", "2"},
                                                                                  {"0.0", "1.0"},
                                                                                  {"no", "YES"},
                                                                                  {"N", "y"},
                                                                                  {"FALSE", "True"},
                                                                                  {"nein", "ja"},
                                                                                  {"cat", "dog"},
                                                                                  {"9", "10"},
                                                                                  {"-", "+"}}) {
    const std::string text = fmt::format(
        "a,b,c,low,high\n{1},{0},{1},{0},{1}\n"
        "{0},{0},{1},{0},{1}\n{1},{1},{0},{0},{1}\n",
        zero, one);
    EXPECT_EQ(Read(text), "a,b,c,low,high: 10101 00101 11001") << text;
  }
  EXPECT_EQ(Read("a\nYes\ny\nNO\n n \nyes\n"), "a: 1 1 0 0 1");
  EXPECT_EQ(Read("a,b\nété,１\nE\u0301TE\u0301,0\nbas,1\nbas,0\n"), "a,b: 11 10 01 00");
  EXPECT_THAT(ReadText("a\ndog\ncat\ncat\n").diagnostics,
              Contains(Says("coding: 'cat' is 0, 'dog' is 1 in every column")));
}

TEST(ReadTest, MissingCellsAreNeverZeros) {
  const DataTable data = ReadText("a,b,c\n1,NA,1\n0,,?\n1,1,0\nnan,0,0\n");
  EXPECT_EQ(Sketch(data), "a,b,c: 1?1 0?? 110 ?00");
  EXPECT_THAT(data.diagnostics, Contains(Says("4 missing cells in 3 rows")));
  EXPECT_EQ(CountColumns(data.cells)[1].zeros, 1);
  EXPECT_EQ(Read("a,b\n1,9\n0,1\n1,0\n", {.missing_labels = {"9.0"}}), "a,b: 1? 01 10");
  EXPECT_EQ(Read("a,b\n1,?\n0,1\n1,0\n", {.drop_incomplete = true}), "a,b: 01 10");
  EXPECT_THAT(ReadError("a,b\n1,?\n?,1\n", {.drop_incomplete = true}), HasSubstr("leaves none"));
}

TEST(ReadTest, RatingsNeedAThreshold) {
  constexpr std::string_view kRatings = "sex,mood,pet\n0,1,y\n1,5,n\n1,3,y\n0,3,n\n0,1,y\n1,5,n\n";
  EXPECT_THAT(ReadError(kRatings), AllOf(HasSubstr("'mood'"), HasSubstr("use threshold")));
  EXPECT_EQ(Read(kRatings, {.thresholds = {{"mood", 3}}}), "sex,mood,pet: 001 110 111 010 001 110");

  EXPECT_THAT(ReadError("a\n1\n4\nlots\n2\n", {.threshold = 3}), HasSubstr("line 4, column 1"));
  EXPECT_THAT(ReadError("id,a\nx,1\ny,4\nz,2\nTotal,7\n", {.threshold = 3}), HasSubstr("line 5"));
}

TEST(ReadTest, AFaultIsNamedByLineAndColumn) {
  for (const auto& [text, place] : std::vector<std::pair<std::string, std::string>>{
           {"a,b\n0,1\n\n1,0\n1,x\n0,0\n", "line 5, column 2 ('b'): 'x' is neither '0' nor '1'"},
           {"a,b\n#DIV/0!,1\n1,0\n0,1\n0,0\n", "line 2, column 1"},
           {"a,b\n0,1\n1,0\n1,2\n0,0\n1,1\n", "line 4, column 2"},
           {"a,b,c\n0,1,0\n1,0,0\n1,1,7\n", "line 4, column 3"},
           {"a,b\n0,0\n1,0\n1,o\n", "line 4, column 2"},
           {"a,b,c\n0,1,1\n1,0\n1,1,0\n0,0,0\n", "line 3, column 3: the line has 2 cells"},
           {"a,b\n0,1\n1,0,1\n1,1\n0,0\n", "line 3, column 3"},
           {"0,1\n1,0,1\n1,1,0\n", "line 1"},
           {"0 1\n1 0 1\n1 1 0\n", "line 1"},
           {"a,b\n1,0,1\n1,1,0\n0,0,0\n", "line 1"},
           {"011\n01\n110\n100\n", "line 2"},
           {"a,b\n0,\"1\n1,0\n", "line 2: a quote is opened"},
           {"a,b\n", "no rows"},
           {" \n", "is empty"},
           {"PK\3\4...", "Excel"},
       }) {
    EXPECT_THAT(ReadError(text), HasSubstr(place)) << text;
  }
}

TEST(ReadTest, ColumnsAreChosenByNameOrPosition) {
  constexpr std::string_view kText = "a,\"b,x\",c,age\n1,0,1,30\n0,0,1,30\n1,1,0,52\n1,1,0,7\n";
  EXPECT_EQ(Read(kText, {.columns = {"C,a"}}), "c,a: 11 10 01 01");
  EXPECT_EQ(Read(kText, {.columns = {"1-3"}, .drop = {"b,x"}}), "a,c: 11 01 10 10");
  EXPECT_THAT(ReadError(kText, {.drop = {"aeg"}}), HasSubstr("no column 'aeg'"));
  EXPECT_THAT(ReadError(kText, {.columns = {"2-9"}}), HasSubstr("columns 1 to 4"));
}

TEST(ReadTest, Transposes) {
  const ReadOptions options{.transpose = true};
  EXPECT_EQ(Read("1 0 1\n0 0 1\n1 1 0\n", options), kUnnamed);
  EXPECT_EQ(Read("a,1,0,1\nb,0,0,1\nc,1,1,0\n", options), kNamed);
  EXPECT_EQ(Read("a,m,f,m\nb,0,0,1\nc,1,1,0\n", options), kNamed);
  EXPECT_EQ(Read("id,p,q,r\na,y,n,y\nb,n,n,y\nc,y,y,n\n", options), kNamed);
  EXPECT_EQ(Read("a,1,?,1\nb,0,0,1\n", {.drop = {"b"}, .transpose = true}), "a: 1 ? 1");
  EXPECT_THAT(ReadError("a,1,0,1,0\nb,0,0,x,1\n", options), HasSubstr("line 2, column 4"));
}

TEST(ReadTest, ASecondFileIsCodedAsTheFirst) {
  const ReadOptions options{.expected = {{"b", Coding{"1", "2"}},
                                         {"a", Coding{"no", "yes"}},
                                         {"c", Coding{.threshold = 3}}}};
  EXPECT_EQ(Read("x,A,b,c\nfoo,Y,1,4\nfoo,y,1,2\n", options), "b,a,c: 011 010");
  EXPECT_EQ(Read("2,0,3\n1,1,1\n", options), "b,a,c: 101 010");
  EXPECT_THAT(ReadError("a,b,c\nno,0,1\n", options), HasSubstr("'0' is neither '1' nor '2'"));
  EXPECT_THAT(ReadError("a,b,c\n0,1,1\n-1,1,1\n", options), HasSubstr("column 1"));
  EXPECT_THAT(ReadError("a,bb,c\nno,1,1\n", options), HasSubstr("no column 'b'"));
}

TEST(ReadTest, RefusesWhatIsPastALimit) {
  constexpr std::string_view kText = "1,0,1\n0,0,1\n1,1,0\n";
  EXPECT_THAT(ReadError(kText, {.limits = {.rows = 2}}), HasSubstr("more rows"));
  EXPECT_THAT(ReadError(kText, {.limits = {.variables = 2}}), HasSubstr("more variables"));
  EXPECT_THAT(ReadError(kText, {.limits = {.cells = 8}}), HasSubstr("more cells"));
  EXPECT_THAT(ReadError(kText, {.limits = {.line_bytes = 4}}), HasSubstr("line 1: longer"));
  EXPECT_EQ(Read(kText, {.limits = {3, 3, 3, 9, 5}}), kUnnamed);
}

TEST(ReadTest, AnyNameSurvivesCsv) {
  const std::vector<std::string> names = {"=1+1",  "<script>", "a\"b", "`x`",
                                          "c,d;e", "@f",       "# g",  "é"};
  std::vector<std::string> cells;
  for (const std::string& name : names) cells.push_back(CsvCell(name));
  EXPECT_EQ(cells[0], "'=1+1");
  EXPECT_EQ(NamesOf(ReadText(Join(cells, ",") + "\n0,1,0,1,0,1,0,1\n").variables), names);
}

// The source hands over a few bytes at a time, so every boundary falls inside some line.
TEST(ReadTest, RandomTablesComeBackExactly) {
  Rng rng(1);
  for (const size_t columns : {2, 63, 64, 65, 130, 513}) {
    const BitMatrix values = BitMatrix::Random(230, columns, 0.4, rng);
    const BitMatrix missing = BitMatrix::Random(230, columns, 0.05, rng);
    const char separator = ",;\t "[rng.Below(4)];
    std::string text;
    for (size_t r = 0; r < values.rows(); ++r) {
      text += fmt::format("row{}", r);
      for (size_t c = 0; c < columns; ++c) {
        text += separator;
        text += missing.Get(r, c) ? "NA" : (values.Get(r, c) ? "1" : (c % 2 == 0 ? "0" : "-1"));
      }
      text += std::array{"\n", "\r\n", "\r"}[rng.Below(3)];
    }
    std::string_view rest = text;
    const auto trickle = [&](std::span<char> out) {
      const size_t count = rest.copy(out.data(), 1 + rng.Below(300));
      rest.remove_prefix(count);
      return count;
    };
    const DataTable data = ReadData({"f", trickle}, {});
    ASSERT_EQ(data.cells.missing, missing) << columns;
    for (size_t r = 0; r < values.rows(); ++r) {
      for (size_t c = 0; c < columns; ++c) {
        ASSERT_EQ(data.cells.values.Get(r, c), values.Get(r, c) && !missing.Get(r, c));
      }
    }
  }
}

}  // namespace
}  // namespace boltzlab
