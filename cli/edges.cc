#include <fmt/format.h>

#include <memory>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/own_data.h"
#include "core/base/check.h"
#include "core/data/pairs.h"
#include "core/data/weight_kinds.h"
#include "core/io/export.h"
#include "core/io/records.h"
#include "core/select/confidence.h"
#include "core/workflow/cautions.h"

namespace boltzlab {
namespace {

struct EdgesFlags {
  std::string path;
  double alpha = 0.05;
  TableOptions data;
  WeightOptions weights;
};

ExitStatus PrintEdges(const EdgesFlags& flags, const Context& context) {
  if (flags.alpha <= 0 || flags.alpha >= 1) {
    throw InputError("--alpha is {}, and must be between 0 and 1", flags.alpha);
  }
  const DataTable data = Weighed(LoadData(flags.path, Parsed(flags.data)), flags.weights);
  const PairTables tables(context, data.cells);
  NoticeAll(Cautions(data, tables));
  std::vector<std::string> names;
  for (const Variable& variable : data.variables) names.push_back(CsvCell(variable.name));

  const CsvLabelsOfOne ones(data.variables);
  Print("a,b,theta,confidence,p_value,selected" + ones.Header() + '\n');
  for (uint32_t a = 0; a < names.size(); ++a) {
    std::string lines;
    for (uint32_t b = a + 1; b < names.size(); ++b) {
      const EdgeScore score = ScorePair(tables, {a, b});
      lines +=
          fmt::format("{},{},{},{},{},{:d}{}\n", names[a], names[b], score.theta, score.confidence,
                      score.p_value(), IsSignificant(score, flags.alpha), ones.Cells(a, b));
    }
    Print(lines);
  }
  return ExitStatus::kDone;
}

}  // namespace

Command EdgesCommand() {
  const auto flags = std::make_shared<EdgesFlags>();
  Command command{"edges",
                  "Scores and tests every pair of columns on its own, as CSV",
                  {"boltzlab edges data.csv > pairs.csv",
                   "boltzlab edges ratings.csv --threshold 3 --alpha 0.01"},
                  {{"DATA", &flags->path, "A table, or - for standard input", {}, true},
                   {"--alpha", &flags->alpha,
                    "A pair is selected if 2 p_value is below this (default: 0.05)"}}};
  AddFlags(command, Declare(flags->data));
  AddFlags(command, DeclareWeights(flags->data));
  AddFlags(command, Declare(flags->weights));
  RunInContext(command, [flags](const Context& context) { return PrintEdges(*flags, context); });
  return command;
}

}  // namespace boltzlab
