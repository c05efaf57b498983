#include "report/svg.h"

#include "core/base/testing.h"

namespace boltzlab {
namespace {

TEST(MinifiedSvg, DropsWhatDrawsNothingAndKeepsText) {
  EXPECT_EQ(MinifiedSvg("<svg>\n<g id=\"gnuplot_plot_1\" ><title>gnuplot_plot_1</title>\n"
                        "<g color=\"red\">\n<g stroke=\"none\">\n</g>\n</g>\n"
                        "\t<g fill = 'red' stroke-linecap=\"butt\"><text>a,  b = \"c\"</text></g>\n"
                        "</g>\n</svg>\n"),
            "<svg><g fill='red'><text>a,  b = \"c\"</text></g></svg>\n");
}

TEST(MinifiedSvg, DropsAMarkerWhoseScaleRoundsToZero) {
  EXPECT_EQ(MinifiedSvg("<use transform='translate(1,2) scale(0.04)'/>"
                        "<use transform='translate(1,2) scale(2.48)'/>"),
            "<use transform='translate(1,2) scale(2.4)'/>\n");
}

TEST(MinifiedSvg, ShortensCoordinatesAlone) {
  EXPECT_EQ(MinifiedSvg("<path opacity='0.18' d='M1.25,30.50 L2,3.5 '/><text>0.25, </text>"),
            "<path opacity='0.18' d='M1.2,30.5 L2,3.5 '/><text>0.25, </text>\n");
}

}  // namespace
}  // namespace boltzlab
