// What the commands that put questions to a model share: their flags, their table and their output.
#ifndef BOLTZLAB_CLI_QUERY_H_
#define BOLTZLAB_CLI_QUERY_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"
#include "core/data/weight_kinds.h"
#include "core/infer/queries/conditionals.h"
#include "core/io/model_file.h"
#include "core/io/table_options.h"
#include "core/workflow/inference_options.h"

namespace boltzlab {

struct QueryFlags {
  std::string model;
  std::string output = "-";
  bool coded = false;
  InferenceOptions inference;
  TableOptions data;
  WeightOptions weights;
};

// MODEL.json goes before the command's own flags, and the rest after them. The second also has
// those of a table, and the third those of its weights.
void AddModelFlags(Command& command, QueryFlags& flags);
void AddQueryFlags(Command& command, QueryFlags& flags);
void AddWeightedQueryFlags(Command& command, QueryFlags& flags);

// The table with its weights applied. Like the next, it prints the notices.
DataTable LoadWeighted(const QueryFlags& flags, const NamedModel& model, const std::string& path);
// With a row for each of the file's, blank ones too. The variables of `may_lack` need no column,
// and with `partial` none does if the others are found by name.
DataTable LoadAligned(const QueryFlags& flags, const NamedModel& model, const std::string& path,
                      bool partial = false, std::vector<std::string> may_lack = {});

// Standard output, or a file that is replaced only by Commit.
class QueryOutput {
 public:
  // Refuses a file that cannot be written, or that is the model or one of `tables`.
  QueryOutput(const QueryFlags& flags, const std::vector<std::string>& tables);

  void Write(std::string_view text);
  void Commit();

 private:
  std::string path_;
  std::string held_;
};

// As CSV, and commits it.
void WriteProbabilities(const Context& context, std::span<const Variable> columns,
                        const Conditionals& table, QueryOutput& output);

}  // namespace boltzlab

#endif  // BOLTZLAB_CLI_QUERY_H_
