// A figure's numbers, and a gnuplot script that plots them, for those who want to restyle it.
#ifndef BOLTZLAB_REPORT_GNUPLOT_H_
#define BOLTZLAB_REPORT_GNUPLOT_H_

#include "core/base/file.h"
#include "report/figure.h"

namespace boltzlab {

// NAME.dat and NAME.gp. `gnuplot NAME.gp` draws NAME.svg and NAME.pdf again. Text reaches it only
// inside single quotes with enhanced mode off, where nothing is substituted or run.
FileSet GnuplotFiles(const Figure& figure);

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_GNUPLOT_H_
