#include "report/lettering.h"

#include <set>

#include "core/base/testing.h"

namespace boltzlab {
namespace {

TEST(ShortNames, FitStayApartAndAreNotCutInsideACharacter) {
  const std::string stem = "How often in the last two weeks did you feel ";
  const std::vector<std::string> names = {
      "sad", stem + "low in the evening?", stem + "tense in the evening?",
      "過去二週間にどのくらいの頻度で落ち込みましたか", "Нарушения сна и раннее пробуждение"};
  const std::vector<std::string> labels = ShortNames(names, 12, 120);
  EXPECT_EQ(labels[0], "sad");
  EXPECT_THAT(labels[2], testing::StartsWith("…tense"));
  const std::string filler(40, 'x');
  EXPECT_THAT(ShortNames(std::vector{filler + "a" + filler, filler + "b" + filler}, 12, 120)[1],
              testing::EndsWith("x #2"));
  EXPECT_EQ(std::set(labels.begin(), labels.end()).size(), names.size());
  for (const std::string& label : labels) {
    EXPECT_LE(TextWidth(label, 12), 120 + 1e-9) << label;
    EXPECT_EQ(Printable(label), label);
  }
}

TEST(Lettering, KnowsWideLettersAccentsAndBrokenText) {
  EXPECT_GE(TextWidth("睡眠", 10), 20);
  EXPECT_EQ(TextWidth("e\u0301", 10), TextWidth("e", 10));
  EXPECT_EQ(InLine("שינה") + InLine("a"), "שינה\u200Ea");
  EXPECT_EQ(Printable("a\xff\n\uFFFF"), "a\uFFFD \uFFFD");
}

}  // namespace
}  // namespace boltzlab
