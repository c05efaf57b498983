#include "core/io/frame.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <limits>

#include "core/io/testing.h"

namespace boltzlab {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using ValueLabels = std::map<double, std::string>;

DataTable ReadLabelledNumbers(const std::vector<double>& numbers, const ValueLabels& labels,
                              const ReadOptions& options = {},
                              const std::vector<MissingRange>& missing = {}) {
  return ReadFrame({.rows = numbers.size(),
                    .columns = {{"a", numbers.data(), 1, labels, false, missing}}},
                   options)
      .data;
}

TEST(FrameTest, GivesWhatTheSameTableGivesAsText) {
  Rng rng(3);
  const std::vector<std::vector<double>> kinds = {{0, 1}, {1, 0, NAN},  {-1, 1}, {1, 2, NAN},
                                                  {1},    {0.5, 12.25}, {1, NAN}};
  for (const size_t rows : {63, 64, 65, 1100}) {
    const size_t width = 70;
    std::vector<double> cells;  // Row after row.
    Frame frame{.name = "f", .rows = rows};
    std::string text;
    for (size_t c = 0; c < width; ++c) text += fmt::format("x{}{}", c, c + 1 < width ? ',' : '\n');
    for (size_t i = 0; i < rows * width; ++i) {
      const std::vector<double>& kind = kinds[i % width % kinds.size()];
      cells.push_back(i % width == 0 ? static_cast<double>(i) : kind[rng.Below(kind.size())]);
      if (!std::isnan(cells.back())) text += fmt::format("{}", cells.back());
      text += (i + 1) % width == 0 ? '\n' : ',';
    }
    for (size_t c = 0; c < width; ++c)
      frame.columns.push_back({fmt::format("x{}", c), &cells[c], width});
    for (const ReadOptions& options :
         {ReadOptions(), ReadOptions{.threshold = 1, .blank_is_zero = true}}) {
      DataTable ours = ReadFrame(frame, options).data;
      const DataTable theirs = ReadText(text, options);
      EXPECT_TRUE(ours.cells == theirs.cells) << rows;
      EXPECT_EQ(ours.variables, theirs.variables);
      ours.diagnostics[0] = theirs.diagnostics[0];  // Which names the format.
      EXPECT_EQ(ours.diagnostics, theirs.diagnostics);
    }
  }
}

TEST(FrameTest, TakesBytesIntegersAndFactors) {
  const std::vector<uint8_t> bytes = {1, 0, 1, 0};
  const std::vector<int32_t> logicals = {0, std::numeric_limits<int32_t>::min(), 1, 1};
  const std::vector<int32_t> codes = {0, 1, -1, 1};
  const std::vector<double> weights = {1, 2, 0.5, 0};
  const Frame frame{
      .rows = 4,
      .columns = {{"a", &bytes[3], -1},
                  {"b", logicals.data()},
                  {"c", codes.data(), 1, {{0, "yes"}, {1, "no"}, {2, "unused"}}, true},
                  {"g", codes.data(), 1, {{0, "old"}, {1, "new"}}, true},
                  {"w", weights.data()}}};
  const LabelledTable table = ReadFrame(frame, {.weights = "w", .label_columns = {"g"}});
  EXPECT_EQ(Sketch(table.data), "a,b,c: 001 1?0 01?");
  EXPECT_THAT(table.data.cells.weights, ElementsAre(1, 2, 0.5));
  EXPECT_THAT(table.labels[0].cells, ElementsAre("old", "new", ""));
  EXPECT_THAT(NeededColumns(frame, {.columns = {"b"}, .weights = "w"}),
              ElementsAre(false, true, false, false, true));
  EXPECT_THAT(ErrorOf([&] { ReadFrame(frame, {.weights = "b"}); }),
              HasSubstr("row 2, column 'b': the weight is missing"));
  EXPECT_THAT(ErrorOf([&] { ReadFrame(frame, {.transpose = true}); }),
              HasSubstr("transpose does not"));
}

TEST(FrameTest, AStrayNumberIsNamedByRowAndColumn) {
  std::vector<double> numbers(200, 1);
  numbers[3] = numbers[4] = 0;
  numbers[130] = 7;
  EXPECT_THAT(ErrorOf([&] { ReadLabelledNumbers(numbers, {}); }),
              HasSubstr("row 131, column 'a': '7' is neither '0' nor '1'"));
}

TEST(ValueLabelTest, TheLabelsSayWhichNumberIsOne) {
  const ValueLabels answers = {{1, "Yes"}, {2, "No"}, {9, "Refused"}};
  const std::vector<double> numbers = {1, 2, 9, 2, 1};
  for (const DataTable& data :
       {ReadLabelledNumbers(numbers, answers, {}, {{8, 9}}),
        ReadLabelledNumbers(numbers, answers, {.missing_labels = {"9"}}),
        ReadLabelledNumbers(numbers, answers, {.missing_labels = {"refused"}, .threshold = 2})}) {
    EXPECT_EQ(Sketch(data), "a: 1 0 ? 0 1");
    EXPECT_EQ(data.variables[0].coding, (Coding{"No", "Yes"}));
    EXPECT_THAT(WarningsOf(data), IsEmpty());
  }
  EXPECT_THAT(ErrorOf([&] { ReadLabelledNumbers(numbers, answers, {.threshold = 2}); }),
              HasSubstr("9, labelled 'Refused', would count as an answer"));
}

TEST(ValueLabelTest, LabelsWithoutASideFollowTheirNumbers) {
  const DataTable bits = ReadLabelledNumbers({0, 1}, {{0, "Placebo"}, {1, "Drug"}});
  EXPECT_EQ(Sketch(bits), "a: 0 1");
  EXPECT_THAT(WarningsOf(bits), IsEmpty());
  const ValueLabels sexes = {{1, "Male"}, {2, "Female"}};
  EXPECT_THAT(ReadLabelledNumbers({1, 2}, sexes).diagnostics,
              Contains(Says("a guess that 'Male' is 0")));
  for (const char* label : {"male", "1", "a=1"}) {
    EXPECT_EQ(Sketch(ReadLabelledNumbers({1, 2}, sexes, {.one = {label}})), "a: 1 0");
  }
}

TEST(ValueLabelTest, AScaleTakesAThresholdWhateverItsLabels) {
  for (const ValueLabels& scale :
       {ValueLabels{{1, "Disagree"}, {5, "Agree"}},
        ValueLabels{{1, "No"}, {2, "Hardly"}, {3, "Somewhat"}, {5, "Yes"}},
        ValueLabels{{1, "Yes"}, {2, "Mostly"}, {3, "Somewhat"}, {5, "No"}},
        ValueLabels{{1, "Never"}, {2, "Rarely"}, {3, "Often"}, {5, "Always"}}}) {
    EXPECT_EQ(Sketch(ReadLabelledNumbers({1, 5, 3, 2}, scale, {.threshold = 3})), "a: 0 1 1 0");
    EXPECT_EQ(Sketch(ReadLabelledNumbers({1, 2}, scale, {.threshold = 3})), "a: 0 0");
    EXPECT_THAT(ErrorOf([&] { ReadLabelledNumbers({1, 5, 3, 2, 1}, scale); }),
                HasSubstr("threshold"));
  }
}

TEST(ValueLabelTest, AModelMayHoldTheLabelsOrTheNumbers) {
  const auto read_for = [](const Coding& coding) {
    return Sketch(
        ReadLabelledNumbers({1, 2}, {{1, "Yes"}, {2, "No"}}, {.expected = {{"a", coding}}}));
  };
  EXPECT_EQ(read_for({"No", "Yes"}), "a: 1 0");
  EXPECT_EQ(read_for({"0", "1"}), "a: 1 0");
  EXPECT_EQ(read_for({"1", "2"}), "a: 0 1");
  EXPECT_EQ(read_for({.threshold = 2}), "a: 0 1");
}

TEST(ValueLabelTest, ALabelThatMeansNoAnswerStopsAThreshold) {
  const std::vector<double> numbers = {1, 5, 6, 2};
  for (const char* label :
       {"Don't know", "DON\u2019T KNOW", "6. Refused", "Not applicable", "DK/NA", "(Do not know)",
        "I would prefer not to say", "Wei\u00DF nicht", "Don't know or refused", "No_answer"}) {
    const ValueLabels scale = {{1, "Never"}, {5, "Always"}, {6, label}, {7, "Refused"}};
    for (const ReadOptions& options :
         {ReadOptions{.threshold = 3}, {.expected = {{"a", Coding{.threshold = 3}}}}}) {
      EXPECT_THAT(ErrorOf([&] { ReadLabelledNumbers(numbers, scale, options); }),
                  HasSubstr("use na=6 "))
          << label;
    }
    EXPECT_EQ(
        Sketch(ReadLabelledNumbers(numbers, scale, {.missing_labels = {"6"}, .threshold = 3})),
        "a: 0 1 ? 0");
    EXPECT_EQ(Sketch(ReadLabelledNumbers(numbers, scale, {.threshold = 3}, {{6, 7}})),
              "a: 0 1 ? 0");
  }
  for (const char* label : {"Not applicable at all", "Does not apply to me", "Missing teeth"}) {
    EXPECT_EQ(Sketch(ReadLabelledNumbers(numbers, {{6, label}}, {.threshold = 3})), "a: 0 1 1 0");
  }
  EXPECT_EQ(Sketch(ReadLabelledNumbers({0, 1}, {{0, "Refused"}, {1, "Accepted"}})), "a: 0 1");
  // An unused one does not make a scale of yes and no.
  EXPECT_EQ(Sketch(ReadLabelledNumbers({1, 3}, {{1, "Yes"}, {2, "Don't know"}, {3, "No"}},
                                       {.threshold = 2})),
            "a: 1 0");
}

TEST(ValueLabelTest, ALabelThatMeansNoAnswerMayBeGivenASide) {
  const std::vector<double> numbers = {1, 5, 6, 2};
  const ValueLabels scale = {{1, "Never"}, {5, "Always"}, {6, "Don't know"}};
  for (const char* name : {"6", "don't know"}) {
    const DataTable data = ReadLabelledNumbers(numbers, scale, {.threshold = 3, .zero = {name}});
    EXPECT_EQ(Sketch(data), "a: 0 1 0 0");
    EXPECT_EQ(Sketch(ReadLabelledNumbers(numbers, {}, {.expected = data.variables})), "a: 0 1 0 0");
  }
}

TEST(ValueLabelTest, ANumberIsNotOfferedAsMissingIfItIsAnAnswerElsewhere) {
  const std::vector<double> numbers = {1, 5, 8, 2};
  const ValueLabels scale = {{1, "Never"}, {8, "Don't know"}};
  const Frame frame{.rows = 4,
                    .columns = {{"a", numbers.data(), 1, scale},
                                {"b", numbers.data(), 1, scale},
                                {"visits", numbers.data()}}};
  EXPECT_THAT(ErrorOf([&] { ReadFrame(frame, {.threshold = 3}); }),
              testing::AllOf(HasSubstr("column 'a', 'b': 8"), HasSubstr("use na with the labels")));
  EXPECT_EQ(Sketch(ReadFrame(frame, {.missing_labels = {"don't know"}, .threshold = 3}).data),
            "a,b,visits: 000 111 ??1 000");
}

TEST(FrameTest, ARangeOfMissingValuesMayBeOpenAtOneEnd) {
  const auto read = [](MissingRange range) {
    return Sketch(ReadLabelledNumbers({-20, 4, 0, 1, 120, 4}, {}, {.threshold = 3}, {range}));
  };
  EXPECT_EQ(read({NAN, 0}), "a: ? 1 ? 0 1 1");
  EXPECT_EQ(read({90, NAN}), "a: 0 1 0 0 ? 1");
  EXPECT_EQ(read({NAN, NAN}), "a: 0 1 0 0 1 1");
}

TEST(FrameTest, TextMustBeUtf8) {
  EXPECT_THAT(ErrorOf([] { ReadLabelledNumbers({0, 1}, {{1, "m\xFC"}}); }),
              HasSubstr("column 1: a label is not valid UTF-8"));
  const std::vector<double> bits = {0, 1};
  EXPECT_THAT(ErrorOf([&] { ReadFrame({.rows = 2, .columns = {{"m\xFC", bits.data()}}}, {}); }),
              HasSubstr("column 1: its name is not valid UTF-8"));
}

TEST(FrameTest, ATaggedNaIsNoEmptyCell) {
  const auto plain = std::bit_cast<double>(0x7FF0'0000'0000'07A2);
  const auto tagged = std::bit_cast<double>(0x7FF0'0061'0000'07A2);
  EXPECT_EQ(Sketch(ReadLabelledNumbers({1, plain, tagged, NAN, 0}, {}, {.blank_is_zero = true})),
            "a: 1 0 ? 0 0");
}

TEST(FrameTest, ATickIsNotTakenForTheMeanOfOtherTicks) {
  Rng rng(1);
  std::vector<double> ticks(1200);
  for (double& cell : ticks) cell = rng.Below(5) > 0 ? 1 : NAN;
  Frame frame{.rows = 100};
  for (size_t c = 0; c < 12; ++c) frame.columns.push_back({"", &ticks[100 * c]});
  EXPECT_EQ(ReadFrame(frame, {.threshold = 1, .blank_is_zero = true}).data.variables.size(), 12);
}

}  // namespace
}  // namespace boltzlab
