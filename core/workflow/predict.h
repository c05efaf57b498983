// What a model says of each row's cells and hidden units, given the cells that are known.
#ifndef BOLTZLAB_CORE_WORKFLOW_PREDICT_H_
#define BOLTZLAB_CORE_WORKFLOW_PREDICT_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/base/diagnostic.h"
#include "core/data/data_table.h"
#include "core/infer/queries/conditionals.h"
#include "core/io/read.h"
#include "core/kernels/context.h"
#include "core/model/machine.h"
#include "core/workflow/inference_options.h"

namespace boltzlab {

// The variables that `lists` name, in that order; all of them if there is no list. Each is as
// ReadOptions::columns.
std::vector<uint32_t> FindTargets(std::span<const Variable> variables,
                                  const std::vector<std::string>& lists);

struct PredictResult {
  Conditionals probabilities;
  Diagnostics diagnostics;
};

// P(target = 1 | the row's other known cells), whether or not the row has the target. The columns
// of `rows` are the model's variables.
PredictResult PredictRows(const Context& context, const BoltzmannMachine& machine,
                          const Observations& rows, std::span<const uint32_t> targets,
                          const InferenceOptions& options);

// P(hidden unit = 1 | the row's known cells). Throws InputError if there are no hidden units.
// A cell that has a probability adds that share of its weights to the fields of the unknown units.
PredictResult TransformRows(const Context& context, const BoltzmannMachine& machine,
                            const Observations& rows, const InferenceOptions& options,
                            const Probabilities& probabilities = {});

// The names of its columns: hidden1, hidden2, ...
std::vector<std::string> HiddenNames(const BoltzmannMachine& machine);

// Throws that error, for those who would know before they read a table.
void RequireHiddenUnits(const BoltzmannMachine& machine);

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_PREDICT_H_
