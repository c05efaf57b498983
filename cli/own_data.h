// What the commands on a person's own data share: reading a table or a model, threads and progress.
#ifndef BOLTZLAB_CLI_OWN_DATA_H_
#define BOLTZLAB_CLI_OWN_DATA_H_

#include <functional>
#include <string>

#include "cli/command.h"
#include "core/data/weight_kinds.h"
#include "core/io/model_file.h"
#include "core/io/table_options.h"
#include "core/kernels/context.h"

namespace boltzlab {

// Gives the command --threads, and makes it run `body` within that limit, showing its progress.
void RunInContext(Command& command, std::function<ExitStatus(const Context&)> body);

// kNotConverged if one of them says that a fit failed its check or an estimate did not converge.
ExitStatus StatusOf(const Diagnostics& diagnostics);

// Each prints the diagnostics of what it read.
DataTable LoadData(const std::string& path, const ReadOptions& options);
LabelledTable LoadLabelled(const std::string& path, ReadOptions options);
// As ReadFor.
DataTable LoadDataFor(const NamedModel& model, const std::string& path, ReadOptions options,
                      bool coded);
NamedModel LoadModel(const std::string& path);

// After ApplyWeights, whose notices it prints.
DataTable Weighed(DataTable data, const WeightOptions& options);

}  // namespace boltzlab

#endif  // BOLTZLAB_CLI_OWN_DATA_H_
