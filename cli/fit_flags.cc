#include "cli/fit_flags.h"

#include <utility>

#include "cli/console.h"
#include "cli/output_files.h"
#include "cli/own_data.h"
#include "core/base/check.h"
#include "core/io/graph_file.h"
#include "core/workflow/fit_options.h"

namespace boltzlab {

void AddFitFlags(Command& command, SharedFitFlags& flags) {
  command.flags.insert(command.flags.begin(),
                       Flag{"DATA", &flags.path, "A table, or - for standard input", {}, true});
  command.flags.push_back(
      {"--graph", &flags.graph, "Fit exactly the edges in this file: pairs of names, or a matrix"});
  AddFlags(command, Declare(flags.fit));
  AddFlags(command, Declare(flags.data));
  AddFlags(command, DeclareWeights(flags.data));
  AddFlags(command, Declare(flags.weights));
}

void CheckFitFlags(const SharedFitFlags& flags, const std::vector<std::string>& outputs) {
  FitOptions options = flags.fit;
  if (!flags.graph.empty()) options.graph.emplace();
  Validate(options);
  CheckOutputs(outputs, flags.path);
  if (flags.graph.empty()) return;
  if (flags.graph == "-" && flags.path == "-")
    throw InputError("DATA and --graph cannot both be standard input");
  CheckOutputs(outputs, flags.graph);
}

FitInput LoadFitInput(const SharedFitFlags& flags) {
  return PrepareFitInput(flags, LoadData(flags.path, Parsed(flags.data)));
}

FitInput PrepareFitInput(const SharedFitFlags& flags, DataTable data) {
  FitInput input{std::move(data), flags.fit};
  Diagnostics& diagnostics = input.data.diagnostics;
  const auto printed = std::ssize(diagnostics);
  input.source_rows = ApplyWeights(input.data, flags.weights);
  if (!flags.graph.empty()) {
    input.options.graph =
        ReadGraph(Input::FromFile(flags.graph), input.data.variables, diagnostics);
  }
  NoticeAll({diagnostics.begin() + printed, diagnostics.end()});
  return input;
}

}  // namespace boltzlab
