#include "core/workflow/score.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "cli/console.h"
#include "cli/own_data.h"
#include "cli/query.h"
#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/json_string.h"
#include "core/io/records.h"
#include "core/workflow/log_z_token.h"

namespace boltzlab {
namespace {

struct ScoreFlags {
  QueryFlags query;
  std::vector<std::string> paths;
  bool json = false;
  bool rows = false;
  std::string log_z;

  bool several() const { return paths.size() > 1; }
};

double RowError(const Likelihood& score, size_t r) { return score.exact ? 0 : score.row_errors[r]; }

std::string ScoreSummary(const ScoreFlags& flags, const Scores& scores, size_t table) {
  const Likelihood& score = scores.tables[table].likelihood;
  std::vector<std::string> lines;
  const auto add = [&](std::string_view key, const auto& value) {
    lines.push_back(flags.json ? fmt::format("\"{}\": {}", key, value)
                               : fmt::format("{}: {}", key, value));
  };
  const auto quoted = [&](std::string_view text) {
    return flags.json ? JsonString(text) : std::string(text);
  };
  if (flags.several()) add("file", quoted(flags.paths[table]));
  add("log_likelihood", score.mean);
  add("exact", score.exact);
  add("error", score.error);
  add("converged", score.converged);
  add("log_z", score.log_z);
  add("rows", score.rows.size());
  add("rows_se", score.rows_se);
  add("unit", quoted("nats per row"));
  add("method", quoted(NameOf(score.method)));
  add("log_z_forward", score.log_z_forward);
  add("log_z_reverse", score.log_z_reverse);
  add("log_z_token", quoted(scores.log_z_token));
  if (flags.rows) {
    std::string each;
    for (size_t r = 0; r < score.rows.size(); ++r) {
      each += fmt::format(R"({}{{"log_likelihood": {}, "error": {}}})", r > 0 ? ", " : "",
                          score.rows[r], RowError(score, r));
    }
    add("by_row", "[" + each + "]");
  }
  return flags.json ? "{" + Join(lines, ", ") + "}" : Join(lines, "\n");
}

void WriteRowScores(const ScoreFlags& flags, const Scores& scores, QueryOutput& output) {
  constexpr size_t kBytesAtOnce = size_t{1} << 20;
  std::string csv = flags.several() ? "file,log_likelihood,error\n" : "log_likelihood,error\n";
  for (size_t t = 0; t < scores.tables.size(); ++t) {
    const Likelihood& score = scores.tables[t].likelihood;
    const std::string file = flags.several() ? CsvCell(flags.paths[t]) + "," : "";
    for (size_t r = 0; r < score.rows.size(); ++r) {
      csv += fmt::format("{}{},{}\n", file, score.rows[r], RowError(score, r));
      if (csv.size() > kBytesAtOnce) output.Write(std::exchange(csv, {}));
    }
  }
  output.Write(csv);
}

ExitStatus PrintScore(const ScoreFlags& flags, const Context& context) {
  if (std::ranges::count(flags.paths, "-") > 1) {
    throw InputError("only one DATA can be standard input");
  }
  QueryOutput output(flags.query, flags.paths);
  const NamedModel model = LoadModel(flags.query.model);
  if (!flags.log_z.empty()) ReadLogZToken(model.machine, flags.log_z);  // Before the long reads.
  std::vector<DataTable> data;
  for (const std::string& path : flags.paths) {
    data.push_back(flags.rows ? LoadAligned(flags.query, model, path)
                              : LoadWeighted(flags.query, model, path));
  }
  std::vector<const Observations*> tables;
  for (const DataTable& table : data) tables.push_back(&table.cells);
  Scores scores = ScoreTables(context, model.machine, tables, flags.query.inference, flags.log_z);
  ExitStatus status = ExitStatus::kDone;
  for (size_t t = 0; t < tables.size(); ++t) {
    for (Diagnostic& diagnostic : scores.tables[t].diagnostics) {
      if (flags.several()) diagnostic.place = flags.paths[t];
    }
    NoticeAll(scores.tables[t].diagnostics);
    status = std::max(status, StatusOf(scores.tables[t].diagnostics));
  }

  if (flags.rows && !flags.json) {
    WriteRowScores(flags, scores, output);
  } else {
    std::vector<std::string> summaries;
    for (size_t t = 0; t < tables.size(); ++t) summaries.push_back(ScoreSummary(flags, scores, t));
    output.Write(flags.json && flags.several() ? "[" + Join(summaries, ",\n ") + "]\n"
                                               : Join(summaries, "\n\n") + "\n");
  }
  output.Commit();
  return status;
}

}  // namespace

Command ScoreCommand() {
  const auto flags = std::make_shared<ScoreFlags>();
  Command command{
      "score",
      "The mean log-likelihood of rows under a model, in nats a row",
      {"boltzlab score model.json train.csv test.csv",
       "boltzlab score model.json samples.csv --coded --json",
       "boltzlab score model.json test.csv --rows -o rows.csv"},
      {{"DATA", &flags->paths, "Tables, whose columns are matched by name", {}, true},
       {"--json", &flags->json, "Print one JSON object, or a list with one for each table"},
       {"--rows", &flags->rows, "Print each row's log-likelihood, in nats, as CSV"},
       {"--log-z", &flags->log_z,
        "The log_z_token of an earlier score, so as not to find ln Z again"}}};
  AddWeightedQueryFlags(command, flags->query);
  RunInContext(command, [flags](const Context& context) { return PrintScore(*flags, context); });
  return command;
}

}  // namespace boltzlab
