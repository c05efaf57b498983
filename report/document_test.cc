#include "report/document.h"

#include "core/base/testing.h"
#include "core/base/text.h"

namespace boltzlab {
namespace {

using testing::HasSubstr;
using testing::Not;

// With `text` in every place that takes words.
Document FilledWith(const std::string& text) {
  const Grid grid{{text}, {{text}, {Text(text, "target", "yes")}}, true};
  const Figure figure{"plot", text, {{text, {text}, {text}}}};
  return {
      text, {text}, {{"section", text, {Paragraph{text}, Heading{text, "target"}, grid, figure}}}};
}

constexpr const char* kMarkup = "<script>\"a\" & `b` | *c*\n[d](e)</script>";

TEST(ToHtml, EscapesTextWhereverItAppears) {
  const PanelImages images = {{"plot", {"<svg/>"}}};
  EXPECT_EQ(ToHtml(FilledWith(kMarkup), images),
            ReplaceAll(ToHtml(FilledWith("WORDS"), images), "WORDS",
                       "&lt;script&gt;&quot;a&quot; &amp; `b` | *c*\n[d](e)&lt;/script&gt;"));
}

TEST(ToMarkdown, EscapesTextWhereverItAppears) {
  EXPECT_EQ(ToMarkdown(FilledWith(kMarkup), {}),
            ReplaceAll(ToMarkdown(FilledWith("WORDS"), {}), "WORDS",
                       R"(\<script\>"a" \& \`b\` \| \*c\* \[d\](e)\</script\>)"));
}

TEST(ToMarkdown, LaysOutTablesAndLinks) {
  EXPECT_THAT(
      ToMarkdown(FilledWith("w"), {}),
      HasSubstr("### <a id=\"target\"></a>w\n\n| w |\n|---|\n| w |\n| [**w**](#target) |\n"));
}

TEST(Figures, AreEmbeddedInThePageAndLinkedFromMarkdown) {
  const PanelImages images = {{"plot", {"<svg fill=\"#fff\">5% &amp; é</svg>"}}};
  EXPECT_THAT(
      ToHtml(FilledWith("w"), images),
      HasSubstr(R"(src="data:image/svg+xml,<svg fill=%22%23fff%22>5%25 %26amp; %C3%A9</svg>")"));
  EXPECT_THAT(ToMarkdown(FilledWith("w"), images), HasSubstr("(figures/plot.svg)"));
  EXPECT_EQ(FilledWith("w").Figures().size(), 1);
}

TEST(Figures, ThatWereNotDrawnSayWhatIsMissing) {
  for (const auto render : {ToHtml, ToMarkdown}) {
    EXPECT_THAT(render(FilledWith("w"), {}),
                testing::AllOf(HasSubstr("needs gnuplot"), Not(HasSubstr("svg"))));
  }
}

}  // namespace
}  // namespace boltzlab
