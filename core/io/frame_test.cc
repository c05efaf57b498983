#include "core/io/frame.h"

#include <fmt/format.h>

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
  EXPECT_EQ(table.places.Of(2), "the data, row 3");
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
              HasSubstr("'Refused' is neither"));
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

}  // namespace
}  // namespace boltzlab
