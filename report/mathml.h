#ifndef BOLTZLAB_REPORT_MATHML_H_
#define BOLTZLAB_REPORT_MATHML_H_

#include <string>
#include <string_view>

namespace boltzlab {

// The content of a <math> element, for the little TeX that our own formulas use: groups, _ and ^,
// \frac, \sqrt, \mathrm and the symbols listed in mathml.cc. Throws on any other command.
std::string ToMathMl(std::string_view tex);

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_MATHML_H_
