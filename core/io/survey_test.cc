// Tables as survey and laboratory tools export them.
#include <fmt/format.h>

#include "core/base/text.h"
#include "core/io/table_options.h"
#include "core/io/testing.h"

namespace boltzlab {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view kAnswers = "a,b: 10 01 11 00 10";

// The rows of kAnswers. "{}" in `before` is the row's number.
std::string AnswerRows(std::string_view zero, std::string_view one, std::string_view before = "",
                       char separator = ',') {
  std::string text;
  for (int row = 10; const std::string_view bits : {"10", "01", "11", "00", "10"}) {
    text += fmt::format("{}{}{}{}\n", fmt::format(fmt::runtime(before), row++),
                        bits[0] == '1' ? one : zero, separator, bits[1] == '1' ? one : zero);
  }
  return text;
}

TEST(PolarityTest, AWordBesideItsNegationOrItsLesserIsOne) {
  for (const auto& [zero, one] :
       std::vector<std::pair<std::string, std::string>>{{"Unchecked", "Checked"},
                                                        {"Not selected", "Selected"},
                                                        {"non-smoker", "Smoker"},
                                                        {"not_quoted", "quoted"},
                                                        {"Inactive", "Active"},
                                                        {"I do not agree", "I do agree"},
                                                        {"2. No", "1. Yes"},
                                                        {"\"No, never\"", "\"Yes, once\""},
                                                        {"No pain", "Pain"},
                                                        {"low", "high"},
                                                        {"Low risk", "High risk"},
                                                        {"small", "large"},
                                                        {"below_median", "above_median"}}) {
    const DataTable data = ReadText("a,b\n" + AnswerRows(zero, one));
    EXPECT_EQ(Sketch(data), kAnswers) << one;
    EXPECT_THAT(WarningsOf(data), IsEmpty()) << one;
  }
}

TEST(PolarityTest, AGuessIsAWarningAndCanBeOverruled) {
  for (const auto& [zero, one] :
       std::vector<std::pair<std::string, std::string>>{{"WT", "MUT"},
                                                        {"None", "Mild"},
                                                        {"control", "case"},
                                                        {"cat", "dog"},
                                                        {"1", "2"},
                                                        {"-1", "0"},
                                                        {"F", "M"}}) {
    const DataTable guessed = ReadText("a,b\n" + AnswerRows(zero, one));
    EXPECT_EQ(Sketch(guessed), kAnswers) << one;
    EXPECT_THAT(WarningsOf(guessed), ElementsAre(AllOf(Says("a guess"), Says("use one")))) << one;

    const std::string reversed = "a,b\n" + AnswerRows(one, zero);
    for (const ReadOptions& told : {ReadOptions{.one = {zero}}, ReadOptions{.zero = {one}},
                                    ReadOptions{.one = {"A=" + zero}, .zero = {"b=" + one}}}) {
      EXPECT_EQ(Read(reversed, told), kAnswers) << one;
      EXPECT_THAT(WarningsOf(ReadText(reversed, told)), IsEmpty()) << one;
    }
  }
}

TEST(PolarityTest, ALabelForTheWholeTableSaysWhereItMisfires) {
  constexpr std::string_view kText = "sex,ill\nF,TRUE\nM,FALSE\nF,FALSE\nM,TRUE\n";
  EXPECT_THAT(WarningsOf(ReadText(kText, {.one = {"F"}})),
              ElementsAre(AllOf(Says("'ill'"), Says("'TRUE' is 0"), Says("one=NAME=LABEL"))));
  EXPECT_THAT(WarningsOf(ReadText(kText, {.one = {"M"}})), IsEmpty());
  EXPECT_THAT(WarningsOf(ReadText("a,b\n" + AnswerRows("no", "yes"), {.one = {"no"}})), IsEmpty());

  constexpr std::string_view kMixed = "ill,mood\n1,1\n2,3\n1,4\n2,1\n";
  EXPECT_THAT(WarningsOf(ReadText(kMixed, {.threshold = 2, .one = {"1"}})),
              ElementsAre(Says("'ill': its threshold overrules")));
  EXPECT_THAT(WarningsOf(ReadText(kMixed, {.threshold = 2, .one = {"2"}})), IsEmpty());
}

TEST(PolarityTest, NamesAndLabelsMayHoldAnEqualsSign) {
  constexpr std::string_view kText = "s (choice=x),age\ncat,<65\ndog,>=65\ndog,<65\ncat,>=65\n";
  EXPECT_EQ(Read(kText, {.one = {"s (choice=x)=cat"}, .zero = {">=65"}}),
            "s (choice=x),age: 11 00 01 10");
}

TEST(PolarityTest, AConstantColumnTakesTheSideItIsGiven) {
  constexpr std::string_view kText = "a,b\nsick,1\nsick,0\n";
  EXPECT_EQ(Read(kText, {.one = {"sick"}}), "a,b: 11 10");
  EXPECT_EQ(ReadText(kText, {.one = {"a=well"}}).variables[0].coding, (Coding{"sick", "well"}));
  EXPECT_EQ(Read("a,b\n1,5\n2,1\n2,3\n", {.threshold = 3, .one = {"a=1"}}), "a,b: 11 00 01");
}

TEST(PolarityTest, ALabelThatIsNowhereOrOnBothSidesIsRefused) {
  const std::string text = "a,b\n" + AnswerRows("cat", "dog");
  EXPECT_THAT(ReadError(text, {.one = {"dgo"}}), HasSubstr("one names 'dgo'"));
  EXPECT_THAT(ReadError(text, {.zero = {"a=cow"}}), HasSubstr("column 'a' has 'dog', 'cat'"));
  EXPECT_THAT(ReadError("a\nFALSE\nTRUE\nTRUE\n", {.one = {"F", "TRUE"}}),
              HasSubstr("both said to be 1"));
  EXPECT_THAT(ReadError(text, {.one = {"cat"}, .zero = {"cat"}}), HasSubstr("both 0 and 1"));
}

TEST(TickListTest, EmptyCellsAreZerosOnlyIfAskedAndNoRowIsLost) {
  const ReadOptions options{.blank_is_zero = true};
  for (const std::string tick : {"1", "x", "Yes", "✓"}) {
    for (const std::string& text :
         {"id,a,b\n" + AnswerRows("", tick, "s{},"), "a,b\n" + AnswerRows("", tick),
          "a\tb\n" + AnswerRows("", tick, "", '\t')}) {
      EXPECT_EQ(Read(text, options), kAnswers) << text;
      EXPECT_THAT(ReadError(text), HasSubstr("use blank=0")) << text;
    }
  }
  EXPECT_EQ(Read("a,never,always,b\nx,,x,NA\n,,x,x\n,,x,\n", options),
            "a,never,always,b: 101? 0011 0010");
  EXPECT_EQ(Read("id,a,b\n,,\n" + AnswerRows("", "x", "{},") + ",,\n", options), kAnswers);
  EXPECT_EQ(Read(",\n1,\n,1\n1,1\n", options), "V1,V2: 00 10 01 11");
  EXPECT_EQ(Read("a\n\n1\n\n1\n", options), "a: 0 1 0 1");
  EXPECT_EQ(Read("a,b\n3,\n,7\n1,2\n", {.threshold = 2, .blank_is_zero = true}), "a,b: 10 01 01");
  EXPECT_THAT(ReadError("a,b\n3,\n,4\n1,2\n", {.threshold = 1}), HasSubstr("blank=0"));
  EXPECT_EQ(Read("a,b\n1,\n,1\n1,1\n", {.blank_is_missing = true}), "a,b: 1? ?1 11");
  EXPECT_EQ(Read("a,b\n1,\n,1\n1,0\n"), "a,b: 1? ?1 10");
}

TEST(TickListTest, AnEmptyCellIsNeitherOfTwoNames) {
  const DataTable data =
      ReadText("pet,a\ncat,no\n,\ndog,yes\ndog,no\ncat,no\n", {.blank_is_zero = true});
  EXPECT_EQ(Sketch(data), "pet,a: 00 ?0 11 10 00");
  EXPECT_THAT(data.diagnostics, Contains(Says("'pet': its label for 0 does not mean no")));
  EXPECT_EQ(Read("sex,a\nF,F\n,\nM,T\nM,F\nF,T\n", {.blank_is_zero = true}),
            "sex,a: 00 ?0 11 10 01");
}

TEST(TickListTest, ASecondFileHasItsBlanksReadAsTheFirstHad) {
  const ReadOptions first{.thresholds = {{"n", 2}}, .blank_is_zero = true};
  const ReadOptions second{.expected =
                               ReadText("a,b,n\nx,no,1\n,yes,3\nx,no,0\n", first).variables};
  EXPECT_EQ(Read("a,b,n\n,,\nx,yes,2\n,no,NA\n", second), "a,b,n: 000 111 00?");
  EXPECT_THAT(ReadError("a,b,n\nx,,\nq,,\n", second), HasSubstr("line 3, column 1"));
}

TEST(MeasureTest, AFirstColumnThatMayBeIdsOrCountsStops) {
  constexpr std::string_view kRows = "3,0\n40,25\n170,9\n";
  const auto read = [&](const char* header, const ReadOptions& options) {
    return ReadText(fmt::format("{}\n{}", header, kRows), options);
  };
  EXPECT_THAT(ErrorOf([&] { read("a,b", {.threshold = 20}); }), HasSubstr("threshold=a=T"));
  EXPECT_EQ(Sketch(read("a,b", {.threshold = 20, .thresholds = {{"a", 20}}})), "a,b: 00 11 10");
  for (const char* header : {"id,b", ",b"})
    EXPECT_THAT(WarningsOf(read(header, {.threshold = 20})), IsEmpty()) << header;
  EXPECT_THAT(WarningsOf(ReadText("nr,b\n1,0\n2,25\n3,9\n", {.threshold = 20})), IsEmpty());
}

TEST(MeasureTest, ItsColumnSaysWhatTheCommaOfANumberIs) {
  constexpr std::string_view kSettled = "a;w\n1,234;2,125\n-0,125;1,500\n2,500;0,75\n";
  const DataTable data = ReadText(kSettled, {.threshold = 2, .weights = "w"});
  EXPECT_EQ(Sketch(data), "a: 0 0 1");
  EXPECT_THAT(data.cells.weights, ElementsAre(2.125, 1.5, 0.75));
  constexpr std::string_view kOpen = "a;b\n0;1,234\n1;12,500\n1;2,001\n";
  for (const ReadOptions& options : {ReadOptions{.threshold = 1}, ReadOptions{.weights = "b"}}) {
    EXPECT_THAT(ReadError(kOpen, options),
                HasSubstr("line 2, column 2 ('b'): '1,234' has a comma that could be"));
  }
}

TEST(HeaderTest, RowsUnderTheNamesBelongToTheHeader) {
  const std::string rows = AnswerRows("No", "Yes", "R_{},");
  const std::string imports =
      R"("{""ImportId"":""_id""}","{""ImportId"":""Q1""}","{""ImportId"":""Q2""}")";
  for (const auto& [header, count] : std::vector<std::pair<std::string, size_t>>{
           {"id,a,b\nResponse ID,\"Sleep,\nat night?\",Worry?\n" + imports + "\n", 3},
           {"id,a,b\n,Response,Response\n", 2},
           {"A survey\n\nid,a,b\nWho,Sleep?,Worry?\n", 2}}) {
    const DataTable guessed = ReadText(header + rows);
    EXPECT_EQ(Sketch(guessed), kAnswers) << header;
    EXPECT_THAT(WarningsOf(guessed), ElementsAre(Says("use header-rows"))) << header;
    const DataTable told = ReadText(header + rows, {.header_rows = count});
    EXPECT_EQ(Sketch(told), kAnswers) << header;
    EXPECT_THAT(WarningsOf(told), IsEmpty()) << header;
    EXPECT_THAT(ReadError(header + rows, {.header_rows = 1}), HasSubstr("line ")) << header;
  }
  EXPECT_EQ(Read("Which?,\na,b\n" + AnswerRows("", "x"), {.blank_is_zero = true, .header_rows = 2}),
            kAnswers);
  EXPECT_EQ(Read("a,b\nc,d\n", {.header_rows = 0}), "V1,V2: 00 11");
  EXPECT_THAT(ReadError("a,b\n0,1\n", {.header_rows = 9}), HasSubstr("header-rows is 9"));
  EXPECT_THAT(ErrorOf([] { Parsed(TableOptions{.header = "no", .header_rows = 2}); }),
              HasSubstr("header-rows"));
  EXPECT_EQ(Read("a,b\nRefused,Refused\n0,1\n1,0\n1,1\n", {.missing_labels = {"refused"}}),
            "a,b: ?? 01 10 11");
}

TEST(HeaderTest, NumberedColumnsAreNames) {
  EXPECT_THAT(WarningsOf(ReadText("2019,2020\n" + AnswerRows("0", "1"))),
              ElementsAre(Says("use header=no")));
  EXPECT_EQ(Read(",0,1\n" + AnswerRows("0", "1", "{},")), "0,1: 10 01 11 00 10");
  constexpr std::string_view kSamples =
      ",0,1,energy,n\n0,1,0,-1.0,3\n1,0,1,-2.5,1\n2,1,1,-1.0,1\n3,0,0,0.0,2\n";
  const DataTable data = ReadText(kSamples, {.drop = {"energy"}, .weights = "n"});
  EXPECT_EQ(Sketch(data), "0,1: 10 01 11 00");
  EXPECT_THAT(data.cells.weights, ElementsAre(3, 1, 1, 2));
  EXPECT_EQ(Read(kSamples, {.columns = {"2-3"}}), "0,1: 10 01 11 00");
}

TEST(FooterTest, MeansAndNotesDoNotPassForRows) {
  const std::string ratings = "id,a,b\n" + AnswerRows("1", "4", "s{},");
  for (const char* footer : {"Mean,2.8,2.2\nSD,1.6,1.6\n", "\nGrand Total,14,11\n"})
    EXPECT_THAT(ReadError(ratings + footer, {.threshold = 3}), HasSubstr("totals or means"));
  EXPECT_EQ(Read("cut,a\npartial,1\npartial,0\ntotal,0\ntotal,1\n"), "cut,a: 01 00 10 11");

  const std::string ticks = "id,a,b\n" + AnswerRows("", "x", "site {},");
  const auto warnings = [&](const char* footer) {
    const DataTable data = ReadText(ticks + footer, {.blank_is_zero = true});
    EXPECT_EQ(data.cells.rows(), WarningsOf(data).empty() ? 6 : 5);
    return WarningsOf(data);
  };
  EXPECT_THAT(warnings(",,\nAsked in May,,\nBy post,,\n"), ElementsAre(Says("from line 8 on")));
  EXPECT_THAT(warnings("Source: a survey,,\n"), ElementsAre(Says("from line 7 on")));
  EXPECT_THAT(warnings("site 15,,\n"), IsEmpty());
  EXPECT_THAT(Read(ticks + "\nsite 15,,\nsite 16,x,\n", {.blank_is_zero = true}),
              testing::EndsWith("10 00 10"));
}

TEST(RemarkTest, AHashMayBeginAnIdOrAName) {
  EXPECT_EQ(Read("id,a,b\n" + AnswerRows("0", "1", "# {},")), kAnswers);
  EXPECT_EQ(Read("# seed,7\nid,a,b\n" + AnswerRows("no", "yes", "# {},") +
                 "# the end, at last, really\n"),
            kAnswers);
  EXPECT_EQ(Read(AnswerRows("0", "1", "# {},")), "V2,V3: 10 01 11 00 10");
  EXPECT_EQ(Read("# of falls,b\n1,0\n0,1\n"), "# of falls,b: 10 01");
  EXPECT_EQ(Read("# cats,# dogs\n1,0\n0,1\n"), "# cats,# dogs: 10 01");
  std::string many = "id,a,b\n";
  for (int row = 0; row < 600; ++row)
    many += fmt::format("{}{},{},1\n", row % 3 == 0 ? "" : "# ", row, row % 2);
  EXPECT_EQ(ReadText(many).cells.rows(), 600);

  const DataTable data = ReadText("a,b\n" + AnswerRows("0", "1") + "# 1,1\n");
  EXPECT_EQ(Sketch(data), kAnswers);
  EXPECT_THAT(WarningsOf(data), ElementsAre(Says("line 7")));
}

TEST(AnnotationTest, TextBesideATransposedTableIsNoObservation) {
  constexpr std::string_view kCounts =
      "#OTU ID\tgene\tS1\tS2\tS3\ttaxonomy\na\tabc\t4.0\t0.0\t2.0\tk__B; "
      "p__X\nb\txyz\t0.0\t3.0\t1.0\tk__B; p__X\n";
  const DataTable guessed = ReadText(kCounts, {.transpose = true, .threshold = 1});
  EXPECT_EQ(Sketch(guessed), "a,b: 10 01 11");
  EXPECT_THAT(WarningsOf(guessed), ElementsAre(Says("'gene', 'taxonomy'")));
  const DataTable told =
      ReadText(kCounts, {.drop = {"gene,b", "Taxonomy"}, .transpose = true, .threshold = 1});
  EXPECT_EQ(Sketch(told), "a: 1 0 1");
  EXPECT_THAT(WarningsOf(told), IsEmpty());
}

TEST(SpellingTest, OtherProgramsMarksAreUnderstood) {
  EXPECT_EQ(Read("a,b\n1,#NULL!\n\\N,0\n0,1\n"), "a,b: 1? ?0 01");
  EXPECT_EQ(Read(R"("say \"hi\"","5\" nail","C:\","x\""")"
                 "\n1,0,1,0\n"),
            R"(say "hi",5" nail,C:\,x\": 1010)");
  EXPECT_EQ(Read(R"("a \" b" "c\"")"
                 "\n1 0\n0 1\n"),
            R"(a " b,c": 10 01)");
}

constexpr std::string_view kWeighted =
    "id,a,w,b,site\n99,1,2.5,0,x\n\n7,0,0,1,y\n8,NA,1,1,99\n9,1,99,1,NA\n5,0,1e-3,0,x\n";

TEST(SideColumnTest, WeightsAndLabelsFollowTheirRows) {
  const LabelledTable table =
      ReadLabelled(Input::FromBytes("f", kWeighted), {.missing_labels = {"99"},
                                                      .drop_incomplete = true,
                                                      .weights = "3",
                                                      .label_columns = {"site", "ID"}});
  EXPECT_EQ(Sketch(table.data), "a,b: 10 11 00");
  EXPECT_THAT(table.data.cells.weights, ElementsAre(2.5, 99, 1e-3));
  EXPECT_THAT(table.labels[0].cells, ElementsAre("x", "", "x"));
  EXPECT_THAT(table.labels[1].cells, ElementsAre("99", "9", "5"));
  EXPECT_EQ(table.labels[1].name, "id");
  EXPECT_THAT(table.data.diagnostics, Contains(Says("1 row of weight 0 dropped")));

  const LabelledTable turned =
      ReadLabelled(Input::FromBytes("f", "a,1,0,1\nw,2,0,3\ng,p,q,r\nb,0,1,1\n"),
                   {.transpose = true, .weights = "w", .label_columns = {"3"}});
  EXPECT_EQ(Sketch(turned.data), "a,b: 10 11");
  EXPECT_THAT(turned.data.cells.weights, ElementsAre(2, 3));
  EXPECT_THAT(turned.labels[0].cells, ElementsAre("p", "r"));
}

TEST(SideColumnTest, ClustersFollowTheirRows) {
  constexpr std::string_view kVisits =
      "who,a,w\n2,1,1\nx,0,1\n2.0,0,1\n,1,0\n99,1,1\n90071992547409931,1,1\n90071992547409932,0,"
      "1\n";
  ReadOptions options{.weights = "w", .cluster = "who", .label_columns = {"who"}};
  const LabelledTable table = ReadLabelled(Input::FromBytes("f", kVisits), options);
  EXPECT_EQ(Sketch(table.data), "a: 1 0 0 1 1 0");
  EXPECT_THAT(table.data.cells.clusters, ElementsAre(0, 1, 0, 2, 3, 4));
  EXPECT_EQ(table.labels.size(), 1);
  EXPECT_THAT(ReadError(kVisits, {.cluster = "who"}),
              HasSubstr("f, line 5, column 'who': the cluster is missing"));
  EXPECT_THAT(
      ReadError(kVisits, {.drop = {"who"}, .cluster = "w"}),
      testing::AllOf(HasSubstr("makes 2 clusters"), HasSubstr("use drop=w "), HasSubstr("by=w ")));
  EXPECT_THAT(ReadText("a,1,0,1,0,1,1\ng,p,q,r,p,s,t\n", {.transpose = true, .cluster = "g"})
                  .cells.clusters,
              ElementsAre(0, 1, 2, 0, 3, 4));
  EXPECT_THAT(ReadError("a,1,0,1,0,1,1\nw,1,0,1,1,1,1\ng,p,q,r,,s,t\n",
                        {.transpose = true, .weights = "w", .cluster = "g"}),
              HasSubstr("f, column 5, column 'g': the cluster is missing"));
}

TEST(SideColumnTest, ABadWeightIsNamedByItsPlace) {
  for (const std::string weight : {"-1", "", "NA", "inf", "1e999", "heavy"}) {
    EXPECT_THAT(ReadError("a,w\n1,2\n0," + weight + "\n", {.weights = "w"}),
                HasSubstr("f, line 3, column 2 ('w'): the weight is"))
        << weight;
  }
  EXPECT_THAT(ReadError("a,w\n1,0\n0,0\n", {.weights = "w"}),
              HasSubstr("f, column 'w': every weight is 0"));
  EXPECT_THAT(ReadError("a,w\n1,1e308\n0,1e308\n", {.weights = "w"}), HasSubstr("too large"));
  EXPECT_THAT(ReadError(kWeighted, {.weights = "1-2"}), HasSubstr("more than one column"));
  EXPECT_THAT(ReadError(kWeighted, {.label_columns = {"sight"}}),
              HasSubstr("the nearest is 'site'"));
}

TEST(SecondFileTest, RowsAndColumnsLineUpWithWhatIsExpected) {
  const ReadOptions options{.keep_blank_rows = true,
                            .expected = {{"a", Coding()}, {"y", Coding()}, {"b", Coding()}},
                            .may_lack = {"y"}};
  EXPECT_EQ(Read("b,a\n1,0\n,\n0,1\n", options), "a,y,b: 0?1 ??? 1?0");
  EXPECT_EQ(Read("0,1\n1,0\n", options), "a,y,b: 0?1 1?0");
  EXPECT_EQ(Read("a,y,b\n0,1,1\n", options), "a,y,b: 011");
  EXPECT_THAT(ReadError("a,y\n0,1\n", options), HasSubstr("no column 'b'"));

  const ReadOptions unnamed{.expected = {{"V1", Coding()}, {"V2", Coding()}}};
  EXPECT_EQ(Read("a,b\n0,1\n", unnamed), "V1,V2: 01");
  EXPECT_THAT(ReadError("V2,V3\n0,1\n", unnamed), HasSubstr("no column 'V1'"));
}

}  // namespace
}  // namespace boltzlab
