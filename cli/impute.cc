#include "core/workflow/impute.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <optional>

#include "cli/console.h"
#include "cli/own_data.h"
#include "cli/query.h"
#include "core/io/export.h"

namespace boltzlab {
namespace {

struct ImputeFlags {
  QueryFlags query;
  std::string path;
  std::optional<uint64_t> draws;
  bool include = false;
  bool labels = false;

  bool long_form() const { return draws || include; }
};

// Starts each record with its draw, and with its row's number, which counts on from `first`.
std::string WithDrawAndRow(std::string_view csv, size_t draw, size_t first) {
  std::string numbered;
  bool quoted = false;
  for (size_t start = 0, k = 0; k < csv.size(); ++k) {
    if (csv[k] == '"') quoted = !quoted;
    if (csv[k] != '\n' || quoted) continue;
    numbered += fmt::format("{},{},{}", draw, ++first, csv.substr(start, k + 1 - start));
    start = k + 1;
  }
  return numbered;
}

ExitStatus PrintImputations(const ImputeFlags& flags, const Context& context) {
  QueryOutput output(flags.query, {flags.path});
  const NamedModel model = LoadModel(flags.query.model);
  const DataTable data = LoadAligned(flags.query, model, flags.path, true);
  const size_t draws = flags.draws.value_or(1);
  const ImputeResult result =
      ImputeRows(context, model.machine, data.cells, draws, flags.query.inference);
  NoticeAll(result.diagnostics);

  constexpr size_t kCellsAtOnce = size_t{1} << 20;
  const size_t rows = data.cells.rows();
  const size_t step = DivideUp(kCellsAtOnce, data.cells.columns());
  output.Write((flags.long_form() ? ".imp,.id," : "") + CsvHeader(data.variables));
  for (size_t draw = flags.include ? 0 : 1; draw <= draws; ++draw) {
    for (size_t first = 0; first < rows; first += step) {
      std::vector<size_t> some(std::min(step, rows - first));
      std::iota(some.begin(), some.end(), draw == 0 ? first : (draw - 1) * rows + first);
      const std::string csv = CsvRows(
          data.variables,
          draw == 0 ? data.cells.Rows(some) : Observations{result.tables.Rows(some)}, flags.labels);
      output.Write(flags.long_form() ? WithDrawAndRow(csv, draw, first) : csv);
    }
  }
  output.Commit();
  return StatusOf(result.diagnostics);
}

}  // namespace

Command ImputeCommand() {
  const auto flags = std::make_shared<ImputeFlags>();
  Command command{
      "impute",
      "Draws the missing cells of each row, given its known ones, as CSV",
      {"boltzlab impute model.json data.csv --labels -o filled.csv",
       "boltzlab impute model.json data.csv --draws 20 --include -o long.csv"},
      {{"DATA", &flags->path, "A table, whose columns are matched by name", {}, true},
       {"--draws", &flags->draws,
        "So many tables, one under another, numbered by the columns .imp and .id as in mice"},
       {"--include", &flags->include, "Start with the incomplete table, as .imp 0, for as.mids()"},
       {"--labels", &flags->labels, "Print the data's own labels rather than 0 and 1"}}};
  AddQueryFlags(command, flags->query);
  RunInContext(command,
               [flags](const Context& context) { return PrintImputations(*flags, context); });
  return command;
}

}  // namespace boltzlab
