// The page that `fit --report` writes: the network, its edges, and how well it accounts for the
// data.
#ifndef BOLTZLAB_CLI_FIT_REPORT_H_
#define BOLTZLAB_CLI_FIT_REPORT_H_

#include <cstddef>
#include <span>
#include <string>

#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/io/model_file.h"
#include "core/kernels/kernels.h"
#include "core/workflow/options.h"

namespace boltzlab {

struct FinishedFit {
  const Observations& data;
  const FitOptions& options;
  const NamedModel& model;
  size_t resamples = 0;
  std::span<const std::string> notes;  // Of the reading and the fitting.
};

std::string FitReport(const Kernels& kernels, const FinishedFit& fit, Rng rng);

}  // namespace boltzlab

#endif  // BOLTZLAB_CLI_FIT_REPORT_H_
