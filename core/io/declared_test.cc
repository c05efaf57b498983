// Columns and values that the options name, and what a model keeps of them.
#include <fmt/format.h>

#include "core/base/text.h"
#include "core/io/model_file.h"
#include "core/io/testing.h"

namespace boltzlab {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// The options that read a second file for a stored model of this table.
ReadOptions ForModelOf(const DataTable& data) {
  const std::string json =
      ToJson(NamedModel{data.variables, BoltzmannMachine::Layered(data.variables.size(), 0, {})});
  Diagnostics diagnostics;
  return {.expected = ReadModel(Input::FromBytes("m", json), diagnostics).variables};
}

// Also with the table on its side, and as a second file without the options.
void ExpectRead(const std::string& text, ReadOptions options, const std::string& sketch) {
  const DataTable data = ReadText(text, options);
  EXPECT_EQ(Sketch(data), sketch) << text;
  EXPECT_THAT(WarningsOf(data), IsEmpty()) << text;
  EXPECT_EQ(Read(text, ForModelOf(data)), sketch) << text;
  std::vector<std::string> turned(data.variables.size());
  for (const std::string& line : Split(text, '\n')) {
    for (size_t c = 0; const std::string& cell : Split(line, ',')) {
      turned[c] += (turned[c].empty() ? "" : ",") + cell;
      ++c;
    }
  }
  options.transpose = true;
  options.header = false;
  EXPECT_EQ(Read(Join(turned, "\n"), options), sketch) << text;
}

TEST(DeclaredTest, MissingValuesComeInListsAndByColumn) {
  const std::string text = "a,b\n1,6\n8,1\n6,9\n1,3\n3,3";
  for (const char* list : {"8,9", "8, 9", "9.0,8"}) {
    ExpectRead(text, {.missing_labels = {list, "b=6"}, .threshold = 3}, "a,b: 0? ?0 1? 01 11");
  }
  EXPECT_EQ(Read("a\nNo\n\"No, not asked\"\nYes\nNo\nYes\n", {.missing_labels = {"No, not asked"}}),
            "a: 0 ? 1 0 1");
  for (const char* nowhere : {"7", "a=9", "c=6,1"}) {
    EXPECT_THAT(WarningsOf(ReadText(text, {.missing_labels = {"8,9", nowhere}, .threshold = 3})),
                ElementsAre(Says("matches no cell")))
        << nowhere;
  }
  // The model keeps a code for the columns that did not have it, too.
  const DataTable first = ReadText(text, {.missing_labels = {"6,8,9"}, .threshold = 3});
  EXPECT_EQ(Read("a,b\n9,8\n6,4\n", ForModelOf(first)), "a,b: ?? ?1");
}

TEST(DeclaredTest, SeveralLabelsMakeOneValue) {
  std::vector<std::string> votes = {"for", "in favour", "opposed", "rejects"};
  do {
    std::string sketch = "a,b:";
    std::string text = "a,b";
    for (size_t r = 0; r < 8; ++r) {
      text += fmt::format("\n{},{}", votes[r % 4], r % 2);
      sketch += fmt::format(" {:d}{}", votes[r % 4] < "o", r % 2);
    }
    const ReadOptions options{.one = {"for", "in favour"}, .zero = {"a=opposed", "a=rejects"}};
    EXPECT_THAT(ReadError(text, options), HasSubstr("column 1"));
    ExpectRead(text, {.one = options.one, .zero = {"opposed", "rejects"}}, sketch);
  } while (std::ranges::next_permutation(votes).found);

  ExpectRead("a,b\nNo,Nay\nAye,Yea\nNay,No\nYea,Yea\nNo,No", {.one = {"Aye", "Yea"}},
             "a,b: 00 11 00 11 00");
  ReadOptions second = ForModelOf(ReadText("a\nNo\nAye\nNo\nYea\n", {.one = {"Aye", "Yea"}}));
  EXPECT_THAT(ReadError("a\nNo\nAye\nContent\n", second), HasSubstr("'Content' is neither"));
  second.one = {"Content"};
  EXPECT_EQ(Read("a\nNo\nAye\nContent\n", second), "a: 0 1 1");
  second.one = {"No"};
  EXPECT_EQ(Read("a\nNo\nAye\n", second), "a: 0 1");
  EXPECT_THAT(WarningsOf(ReadText("a\nNo\nAye\n", second)), ElementsAre(Says("is ignored")));
}

TEST(DeclaredTest, AMarkerMayBeAValue) {
  for (const std::string marker : {".", "NA"}) {
    const auto with = [&](const char* text) { return ReplaceAll(text, "@", marker); };
    ExpectRead(with("a,b,c,d\n@,0,x,@\n1,@,@,@\n0,1,x,@\n?,1,@,@"), {.zero = {marker}},
               "a,b,c,d: 0010 1000 0110 ?100");
    ExpectRead(with("a,b,c\n@,99,@\n95,@,@\n80,?,@\n95,99,@"), {.threshold = 90, .zero = {marker}},
               "a,b,c: 010 100 0?0 110");
    ExpectRead(with("a,b\n@,@\n2,4\n4,2\n2,2"), {.threshold = 3, .one = {"a=" + marker}},
               "a,b: 1? 01 10 00");
    EXPECT_THAT(WarningsOf(ReadText("a\n0\n1\n", {.zero = {marker}})),
                ElementsAre(Says("matches no cell")));
    EXPECT_THAT(ReadError(with("a\n@\n0\n1\n"), {.zero = {marker, "1"}}), HasSubstr("both sides"));
  }
  std::string measures = "b,a\n";
  for (int r = 0; r < 50; ++r) measures += fmt::format("y,{}.5\n", r);
  EXPECT_THAT(Read(measures + "n,low\n", {.threshold = 9, .zero = {"low"}}),
              testing::EndsWith("11 00"));
}

TEST(DeclaredTest, ColumnsComeInSpansAndPatterns) {
  constexpr std::string_view kText = "q1,Check_a,q2,t:1,q[3],check_b\n1,0,1,0,1,0\n0,1,0,1,0,1\n";
  const auto names = [&](const ReadOptions& options) {
    return Join(NamesOf(ReadText(kText, options).variables), " ");
  };
  EXPECT_EQ(names({.columns = {"q1:q2"}}), "q1 Check_a q2");
  EXPECT_EQ(names({.columns = {"t:1:q[3],1:2"}}), "t:1 q[3] q1 Check_a");
  EXPECT_EQ(names({.drop = {"check_*,q?"}}), "t:1 q[3]");
  EXPECT_EQ(names({.columns = {"q[3]", "q[12]"}}), "q[3] q1 q2");
  EXPECT_THAT(ReadError(kText, {.drop = {"z*"}}), HasSubstr("no column 'z*'"));
  EXPECT_THAT(ReadError(kText, {.drop = {"q2:q1"}}), HasSubstr("comes after"));
}

TEST(SecondFileTest, AFewRowsOfSomeVariablesHaveAHeader) {
  const Coding answers{"No", "Yes"};
  const ReadOptions options{
      .expected = {{"worry", answers}, {"low mood", answers}, {"sad", answers}}, .partial = true};
  const DataTable data = ReadText("sad,worry\nYes,Yes\nNo,No\n", options);
  EXPECT_EQ(Sketch(data), "worry,low mood,sad: 1?1 0?0");
  EXPECT_THAT(data.diagnostics, Contains(Says("missing in every row: 'low mood'")));
  EXPECT_EQ(Read("id,sad\n7,No\n", options), "worry,low mood,sad: ??0");
  EXPECT_THAT(ReadError("sad,low.mood\nYes,No\n", options), HasSubstr("'low.mood' is nearly"));
  EXPECT_THAT(ReadError("Yes,No\nNo,No\n", options), HasSubstr("3 are needed"));
}

}  // namespace
}  // namespace boltzlab
