// Tables completed by a model.
#ifndef BOLTZLAB_CORE_WORKFLOW_IMPUTE_H_
#define BOLTZLAB_CORE_WORKFLOW_IMPUTE_H_

#include <cstddef>

#include "core/base/diagnostic.h"
#include "core/data/bit_matrix.h"
#include "core/data/data_table.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"
#include "core/workflow/inference_options.h"

namespace boltzlab {

struct ImputeResult {
  BitMatrix tables;  // One under another: row r of draw d is row d * rows.rows() + r.
  bool exact = true;
  bool converged = true;
  Diagnostics diagnostics;
};

// Draws each row's missing cells jointly, given its known ones, `draws` times. The columns of
// `rows` are the model's variables.
ImputeResult ImputeRows(const Context& context, const BoltzmannMachine& machine,
                        const Observations& rows, size_t draws, const InferenceOptions& options);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_IMPUTE_H_
