// Draws figures with gnuplot. Text reaches it only inside single quotes with enhanced mode off,
// where nothing is substituted or run.
#ifndef BOLTZLAB_REPORT_GNUPLOT_H_
#define BOLTZLAB_REPORT_GNUPLOT_H_

#include <span>
#include <string>
#include <vector>

#include "core/base/file.h"
#include "core/kernels/kernels.h"
#include "report/document.h"
#include "report/figure.h"

namespace boltzlab {

struct Drawings {
  // For each figure NAME.gp and NAME.dat, and the NAME.svg and NAME.pdf that `gnuplot NAME.gp`
  // draws.
  FileSet files;
  PanelImages panels;
  // Why figures are missing, as when gnuplot is. Their scripts and data are there all the same.
  std::vector<std::string> problems;
};

Drawings Draw(const Kernels& kernels, std::span<const Figure* const> figures);

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_GNUPLOT_H_
