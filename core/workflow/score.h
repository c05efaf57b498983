// How well a model accounts for a table.
#ifndef BOLTZLAB_CORE_WORKFLOW_SCORE_H_
#define BOLTZLAB_CORE_WORKFLOW_SCORE_H_

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/base/diagnostic.h"
#include "core/infer/queries/likelihood.h"
#include "core/io/model_file.h"
#include "core/io/read.h"
#include "core/kernels/context.h"
#include "core/workflow/inference_options.h"

namespace boltzlab {

using TableSource = std::function<LabelledTable(const ReadOptions& options)>;

// Reads a table with the model's variables and codings; if `coded`, it holds their bits.
LabelledTable ReadFor(const NamedModel& model, const TableSource& read, ReadOptions options,
                      bool coded);
// The same variables, for a file that holds their bits rather than their labels.
std::vector<Variable> AsBits(std::vector<Variable> variables);

struct ScoreResult {
  Likelihood likelihood;
  Diagnostics diagnostics;
};

// The columns of `rows` are the model's variables.
ScoreResult ScoreRows(const Context& context, const BoltzmannMachine& machine,
                      const Observations& rows, const InferenceOptions& options);

struct Scores {
  std::vector<ScoreResult> tables;
  // ln Z as one word of text, sealed with a digest of the machine's edges and parameters.
  std::string log_z_token;
};

// The same for several tables, with one ln Z: that of an earlier `log_z_token`, or if that is empty
// a new one. Throws InputError if the token is of another machine, or has been changed.
Scores ScoreTables(const Context& context, const BoltzmannMachine& machine,
                   std::span<const Observations* const> tables, const InferenceOptions& options,
                   const std::string& log_z_token = {});

}  // namespace boltzlab

#endif  // BOLTZLAB_CORE_WORKFLOW_SCORE_H_
