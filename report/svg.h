#ifndef BOLTZLAB_REPORT_SVG_H_
#define BOLTZLAB_REPORT_SVG_H_

#include <string>

namespace boltzlab {

// The same drawing in about half of the bytes: most of gnuplot's SVG is empty groups, indentation,
// and attributes that could be inherited. Text is left as it is.
std::string MinifiedSvg(const std::string& svg);

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_SVG_H_
