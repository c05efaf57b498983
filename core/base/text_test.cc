#include "core/base/text.h"

#include "core/base/random.h"
#include "core/base/testing.h"

namespace boltzlab {
namespace {

using testing::ElementsAre;

TEST(Text, SplitKeepsEmptyPiecesSoThatJoinUndoesIt) {
  EXPECT_THAT(Split(",a,,b,", ','), ElementsAre("", "a", "", "b", ""));
  EXPECT_THAT(Split("", ','), ElementsAre(""));
  Rng rng(0);
  for (int trial = 0; trial < 100; ++trial) {
    std::string text(rng.Below(8), ' ');
    for (char& letter : text) letter = "a, "[rng.Below(3)];
    EXPECT_EQ(Join(Split(text, ','), ","), text);
  }
}

TEST(Text, TrimsAndReplaces) {
  EXPECT_EQ(Trim(" \ta b\r\n"), "a b");
  EXPECT_EQ(Trim(" \n"), "");
  EXPECT_EQ(ReplaceAll("a-a", "a", "aa"), "aa-aa");
  EXPECT_EQ(ReplaceAll("banana", "an", ""), "ba");
}

TEST(ParseNumber, TakesTheWholeTextOrNothing) {
  EXPECT_EQ(ParseNumber("-1.5e-3"), -0.0015);
  for (const char* text : {"", "1x", " 1", "1,5", "0x10", "1e999"}) {
    EXPECT_FALSE(ParseNumber(text).has_value()) << text;
  }
}

TEST(Nearest, CountsInsertionsDeletionsAndReplacements) {
  const std::vector<std::string> words = {"samples", "steps", "seed"};
  EXPECT_EQ(Nearest("ample", words), "samples");
  EXPECT_EQ(Nearest("xxsteps", words), "steps");
  EXPECT_EQ(Nearest("sead", words), "seed");
  EXPECT_EQ(Nearest("seed", {}), "");
}

TEST(EscapeMarkup, LeavesNothingThatEndsTextOrAnAttribute) {
  EXPECT_EQ(EscapeMarkup("<a b=\"&lt;\">\1é\n"), "&lt;a b=&quot;&amp;lt;&quot;&gt; é\n");
  EXPECT_EQ(EscapeMarkup("caf\xE9<\uFFFE\xED\xA0\x80😀\xC3"),
            "caf\uFFFD&lt;\uFFFD\uFFFD\uFFFD\uFFFD😀\uFFFD");
}

TEST(Format, ChoosesAUnitThatKeepsTheNumberShort) {
  EXPECT_EQ(FormatDuration(0.85), "850 ms");
  EXPECT_EQ(FormatDuration(12.34), "12.3 s");
  EXPECT_EQ(FormatDuration(246), "4.1 min");
  EXPECT_EQ(FormatDuration(7200), "2.0 h");
  EXPECT_EQ(FormatDuration(31 * 86'400), "31 days");
  EXPECT_EQ(FormatBytes(512), "512 B");
  EXPECT_EQ(FormatBytes(1.5 * (1 << 30)), "1.5 GiB");
  EXPECT_EQ(FormatBytes(999.9 * 1024), "0.976 MiB");
}

}  // namespace
}  // namespace boltzlab
