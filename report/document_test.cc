#include "report/document.h"

#include <regex>

#include "core/base/testing.h"
#include "core/base/text.h"
#include "report/mathml.h"

namespace boltzlab {
namespace {

using testing::HasSubstr;

// With `text` in every place that takes words.
Document FilledWith(const std::string& text) {
  const Grid grid{{text}, {{text}, {Text(text, "target", "yes")}}, true};
  const Figure figure{"plot", text, {{text, {text}, {text}}}};
  return {
      text, {text}, {{"section", text, {Paragraph{text}, Heading{text, "target"}, grid, figure}}}};
}

constexpr const char* kMarkup = "<script>\"a\" & `b` | *c* $x$\n[d](e)</script>";

TEST(ToHtml, EscapesTextWhereverItAppears) {
  // A figure's own text is inside its picture, and figure_test.cc looks at that.
  const auto page = [](const std::string& text) {
    return std::regex_replace(ToHtml(FilledWith(text)), std::regex("src=\"[^\"]*\""), "");
  };
  EXPECT_EQ(page(kMarkup),
            ReplaceAll(page("WORDS"), "WORDS",
                       "&lt;script&gt;&quot;a&quot; &amp; `b` | *c* $x$\n[d](e)&lt;/script&gt;"));
}

TEST(ToMarkdown, EscapesTextWhereverItAppears) {
  EXPECT_EQ(ToMarkdown(FilledWith(kMarkup)),
            ReplaceAll(ToMarkdown(FilledWith("WORDS")), "WORDS",
                       R"(\<script\>"a" \& \`b\` \| \*c\* \$x\$ \[d\](e)\</script\>)"));
}

TEST(ToMarkdown, LaysOutTablesAndLinks) {
  EXPECT_THAT(
      ToMarkdown(FilledWith("w")),
      HasSubstr("### <a id=\"target\"></a>w\n\n| w |\n|---|\n| w |\n| [**w**](#target) |\n"));
}

TEST(Figures, AreEmbeddedInThePageAndLinkedFromMarkdown) {
  EXPECT_THAT(ToHtml(FilledWith("5% & é")),
              testing::AllOf(HasSubstr(R"(src="data:image/svg+xml,<svg )"),
                             HasSubstr(">5%25 %26amp; %C3%A9</text>")));
  EXPECT_THAT(ToMarkdown(FilledWith("w")), HasSubstr("(figures/plot.svg)"));
}

TEST(Links, LeadToAnotherPageInTheSameFormat) {
  const Document document{.other_pages = {{"more", "evidence#claim", ""}}};
  EXPECT_THAT(ToHtml(document), HasSubstr(R"(<a href="evidence.html#claim">more</a>)"));
  EXPECT_THAT(ToMarkdown(document), HasSubstr("[more](evidence.md#claim)"));
}

TEST(Formulas, AreMathMlInThePageAndTexInMarkdown) {
  const Document document{
      .sections = {{"s", "t", {WithFormulas("a < b_c if $x_1$."), WithFormulas("$y$")}}}};
  EXPECT_THAT(ToMarkdown(document), HasSubstr("a \\< b\\_c if $x_1$.\n\n$$y$$\n"));
  EXPECT_THAT(ToHtml(document),
              HasSubstr("<p>a &lt; b_c if <math display=\"inline\"><mrow><msub><mi>x</mi><mn>1</mn>"
                        "</msub></mrow></math>.</p>\n<p><math display=\"block\">"));
  EXPECT_EQ(
      ToMathMl(R"(\frac{2.5}{\sqrt n} \le \sum_i a^2)"),
      "<mrow><mfrac><mrow><mn>2.5</mn></mrow><mrow><msqrt><mi>n</mi></msqrt></mrow></mfrac>"
      "<mo>≤</mo><munder><mo>∑</mo><mi>i</mi></munder><msup><mi>a</mi><mn>2</mn></msup></mrow>");
  EXPECT_ANY_THROW(ToMathMl("\\nonsense"));
  EXPECT_ANY_THROW(ToMathMl("x^"));
}

}  // namespace
}  // namespace boltzlab
