// Rows drawn from a model.
#ifndef BOLTZLAB_CORE_WORKFLOW_SAMPLE_H_
#define BOLTZLAB_CORE_WORKFLOW_SAMPLE_H_

#include <cstddef>
#include <functional>

#include "core/base/diagnostic.h"
#include "core/data/bit_matrix.h"
#include "core/data/data_table.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"
#include "core/workflow/inference_options.h"

namespace boltzlab {

struct SampleResult {
  InferMethod method = InferMethod::kEnumeration;
  bool exact = true;
  bool converged = true;
  Diagnostics diagnostics;
};

// Draws rows given the known cells of the one row of `evidence`. It hands them to `take` a block at
// a time, so that memory does not grow with `count`.
SampleResult SampleRows(const Context& context, const BoltzmannMachine& machine,
                        const Observations& evidence, size_t count, const InferenceOptions& options,
                        const std::function<void(const BitMatrix&)>& take);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_SAMPLE_H_
