#include <memory>
#include <utility>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/own_data.h"
#include "core/io/export.h"
#include "core/workflow/sample.h"

namespace boltzlab {
namespace {

struct SampleFlags {
  std::string model;
  uint64_t count = 0;
  bool labels = false;
  InferenceOptions inference;
};

void PrintSamples(const SampleFlags& flags, const Context& context) {
  const NamedModel model = LoadModel(flags.model);
  std::string header = CsvHeader(model.variables);  // Waits until nothing can be refused.
  const auto print = [&](const BitMatrix& rows) {
    constexpr size_t kCellsAtOnce = size_t{1} << 20;
    const size_t step = DivideUp(kCellsAtOnce, rows.columns());
    Print(std::exchange(header, {}));
    for (size_t first = 0; first < rows.rows(); first += step) {
      Print(CsvRows(model.variables, {rows.Rows(first, std::min(first + step, rows.rows()))},
                    flags.labels));
    }
  };
  NoticeAll(SampleRows(context, model.machine, flags.count, flags.inference, print).diagnostics);
  Print(header);
}

}  // namespace

Command SampleCommand() {
  const auto flags = std::make_shared<SampleFlags>();
  Command command{
      "sample",
      "Draws rows from a model, as CSV",
      {"boltzlab sample model.json -n 1000 --seed 7 > samples.csv"},
      {{"MODEL.json", &flags->model, "From fit, or written by hand", {}, true},
       {"-n", &flags->count, "How many rows", {}, true},
       {"--labels", &flags->labels, "Print the data's own labels rather than 0 and 1"}}};
  AddFlags(command, Declare(flags->inference));
  RunInContext(command, [flags](const Context& context) { PrintSamples(*flags, context); });
  return command;
}

}  // namespace boltzlab
