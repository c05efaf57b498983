// What the commands that fit share: a table with its weights, the options, and a given graph.
#ifndef BOLTZLAB_CLI_FIT_FLAGS_H_
#define BOLTZLAB_CLI_FIT_FLAGS_H_

#include <cstddef>
#include <string>
#include <vector>

#include "cli/command.h"
#include "core/data/data_table.h"
#include "core/data/weight_kinds.h"
#include "core/io/table_options.h"
#include "core/learn/fit_options.h"

namespace boltzlab {

struct SharedFitFlags {
  std::string path;
  std::string graph;
  FitOptions fit;
  TableOptions data;
  WeightOptions weights;
};

// DATA goes before the flags that the command has, and the others after them.
void AddFitFlags(Command& command, SharedFitFlags& flags);

// Throws InputError for what is wrong whatever the data, so that it is said before a long read.
// `outputs` are as in CheckOutputs.
void CheckFitFlags(const SharedFitFlags& flags, const std::vector<std::string>& outputs);

struct FitInput {
  DataTable data;
  FitOptions options;               // With the graph.
  std::vector<size_t> source_rows;  // For each row, its place in the table as it was read.
};

// Reads the table and the graph, applies the weights, and prints the diagnostics.
FitInput LoadFitInput(const SharedFitFlags& flags);
// The same for a table that has been loaded.
FitInput PrepareFitInput(const SharedFitFlags& flags, DataTable data);

}  // namespace boltzlab

#endif  // BOLTZLAB_CLI_FIT_FLAGS_H_
