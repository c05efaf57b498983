#include <fmt/format.h>

#include <memory>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/data_flags.h"
#include "core/base/text.h"
#include "core/infer/likelihood.h"

namespace boltzlab {
namespace {

struct ScoreFlags {
  std::string model;
  std::string path;
  bool json = false;
  bool coded = false;
  uint64_t seed = 0;
  DataFlags data;
};

void PrintScore(const ScoreFlags& flags, const Kernels& kernels) {
  ReadOptions options = flags.data.ToOptions();
  const NamedModel model = LoadModel(flags.model);
  options.expected = flags.coded ? AsBits(model.variables) : model.variables;
  if ((options.threshold || !options.thresholds.empty()) && options.expected[0].coding) {
    Notice("--threshold is ignored for the variables whose coding the model holds");
  }
  const DataTable data = LoadData(flags.path, options);
  const Likelihood score = LogLikelihood(kernels, model.machine, data.cells, {}, Rng(flags.seed));
  if (!score.converged) Notice("the annealed runs disagree, so the true error may be larger");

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
       {"--coded", &flags->coded, "The table holds 0 and 1 rather than the model's labels"},
       {"--seed", &flags->seed, "For annealing (default: 0)"}}};
  flags->data.AddTo(command);
  RunOnThreads(command, [flags](const Kernels& kernels) { PrintScore(*flags, kernels); });
  return command;
}

}  // namespace boltzlab
