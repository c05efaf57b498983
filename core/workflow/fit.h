// From a person's data to a model: choose the edges, then fit the parameters.
#ifndef BOLTZLAB_CORE_WORKFLOW_FIT_H_
#define BOLTZLAB_CORE_WORKFLOW_FIT_H_

#include <string>
#include <vector>

#include "core/base/random.h"
#include "core/data/data_table.h"
#include "core/kernels/kernels.h"
#include "core/workflow/options.h"
#include "core/workflow/parameters.h"

namespace boltzlab {

// A constant column gets no edges and a finite bias. Throws InputError for unusable options, and
// std::runtime_error if the fit diverges.
Fitted FitModel(const Kernels& kernels, const Observations& data, const FitOptions& options,
                Rng rng);

// What was chosen and why the fit stopped, as sentences.
std::vector<std::string> DescribeFit(const Fitted& fit, const FitOptions& options,
                                     const Observations& data);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_FIT_H_
