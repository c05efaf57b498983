// The page about a fit: the network, its edges, and how well it accounts for the data.
#ifndef BOLTZLAB_REPORT_FIT_PAGE_H_
#define BOLTZLAB_REPORT_FIT_PAGE_H_

#include <cstddef>
#include <string>
#include <vector>

#include "core/base/diagnostic.h"
#include "core/io/model_file.h"
#include "core/kernels/kernels.h"
#include "core/model/assessment.h"

namespace boltzlab {

struct FinishedFit {
  const NamedModel& model;
  const Assessment& assessment;
  size_t resamples = 0;
  std::vector<std::string> notes;  // Of the reading and the fitting.
};

// As HTML. A figure that cannot be drawn is left out, with a warning.
std::string FitPage(const Kernels& kernels, const FinishedFit& fit, Diagnostics& diagnostics);

}  // namespace boltzlab

#endif  // BOLTZLAB_REPORT_FIT_PAGE_H_
