#include <fmt/format.h>

#include <memory>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/own_data.h"
#include "core/base/text.h"
#include "core/workflow/score.h"

namespace boltzlab {
namespace {

struct ScoreFlags {
  std::string model;
  std::string path;
  bool json = false;
  bool coded = false;
  InferenceOptions inference;
  TableOptions data;
};

void PrintScore(const ScoreFlags& flags, const Context& context) {
  const ReadOptions options = Parsed(flags.data);
  const NamedModel model = LoadModel(flags.model);
  const DataTable data = ReadFor(model, Input::FromFile(flags.path), options, flags.coded);
  NoticeAll(data.diagnostics);
  const auto [score, diagnostics] = ScoreRows(context, model.machine, data.cells, flags.inference);
  NoticeAll(diagnostics);

  std::vector<std::string> lines;
  const auto add = [&](std::string_view key, const auto& value) {
    lines.push_back(flags.json ? fmt::format("\"{}\": {}", key, value)
                               : fmt::format("{}: {}", key, value));
  };
  add("log_likelihood", score.mean);
  add("exact", score.exact);
  add("error", score.error);
  add("converged", score.converged);
  add("log_z", score.log_z);
  add("rows", data.cells.rows());
  add("rows_se", score.rows_se);
  const auto quoted = [&](std::string_view text) {
    return fmt::format("{1}{0}{1}", text, flags.json ? "\"" : "");
  };
  add("unit", quoted("nats per row"));
  add("method", quoted(NameOf(score.method)));
  add("log_z_forward", score.log_z_forward);
  add("log_z_reverse", score.log_z_reverse);
  Print(flags.json ? "{" + Join(lines, ", ") + "}\n" : Join(lines, "\n") + "\n");
}

}  // namespace

Command ScoreCommand() {
  const auto flags = std::make_shared<ScoreFlags>();
  Command command{
      "score",
      "The mean log-likelihood of rows under a model, in nats a row",
      {"boltzlab score model.json test.csv",
       "boltzlab score model.json samples.csv --coded --json"},
      {{"MODEL.json", &flags->model, "From fit, or written by hand", {}, true},
       {"DATA", &flags->path, "A table, whose columns are matched by name", {}, true},
       {"--json", &flags->json, "Print one JSON object"},
       {"--coded", &flags->coded, "The table holds 0 and 1 rather than the model's labels"}}};
  AddFlags(command, Declare(flags->inference));
  AddFlags(command, Declare(flags->data));
  RunInContext(command, [flags](const Context& context) { PrintScore(*flags, context); });
  return command;
}

}  // namespace boltzlab
