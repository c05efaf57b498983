#include "core/workflow/score.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "core/base/check.h"
#include "core/infer/queries/rows.h"
#include "core/infer/weights.h"
#include "core/workflow/log_z_token.h"

namespace boltzlab {
namespace {

// The rows of every table may show it modes.
LogZEstimate LogZFor(const Context& context, const BoltzmannMachine& machine,
                     std::span<const Observations* const> tables, InferOptions options, Rng rng) {
  constexpr size_t kRowsOfEach = 1 << 12;
  BitMatrix pooled(0, machine.visible());
  if (tables.size() > 1) {
    for (const Observations* rows : tables)
      pooled.Append(SpacedRows(rows->values, kRowsOfEach).view());
  }
  options.known_rows = tables.size() > 1 ? &pooled : &tables[0]->values;
  return FindLogZ(context, machine, options, rng);
}

// Whether a row, or the distinct complete rows together, got a probability above 1.
bool OutweighZ(const Observations& rows, const Likelihood& score) {
  const RowGroups groups(rows);
  double total = 0;
  for (size_t g = 0; g < groups.size(); ++g) {
    const size_t r = groups[g][0];
    const double least = std::exp(score.rows[r] - 4 * score.row_errors[r]);
    if (rows.MissingIn(r) == 0) total += least;
    if (least > 1 || total > 1) return true;
  }
  return false;
}

Diagnostics VerdictOn(const Likelihood& score, const LogZEstimate& z, double precision) {
  if (!score.converged && z.converged) {
    return {Warning("not-converged",
                    "not converged: ln Z is sound, but annealing did not pass its checks in "
                    "summing out the unknown units of some rows. The score may be too low, by "
                    "more than its error")};
  }
  if (!score.converged) {
    return {Warning("not-converged",
                    fmt::format("not converged: annealing reached its cap before its checks "
                                "passed, with the forward and the reverse ln Z {:.2f} apart. "
                                "The score may be too high, by more than its error",
                                std::abs(score.log_z_forward - score.log_z_reverse)))};
  }
  if (score.error <= 1.5 * precision) return {};
  return {Note("precision-not-reached",
               fmt::format("annealing reached its cap at an error of {:.2g} nats", score.error))};
}

}  // namespace

LabelledTable ReadFor(const NamedModel& model, const TableSource& read, ReadOptions options,
                      bool coded) {
  options.expected = coded ? AsBits(model.variables) : model.variables;
  LabelledTable table = read(options);
  DataTable& data = table.data;
  // The bits stand for the model's labels, whatever they were read from.
  if (coded) data.variables = model.variables;
  if ((options.threshold || !options.thresholds.empty()) && options.expected[0].coding) {
    data.diagnostics.push_back(
        Warning("unused-option", "is ignored for the variables whose coding the model holds"));
    data.diagnostics.back().option = "threshold";
  }
  return table;
}

std::vector<Variable> AsBits(std::vector<Variable> variables) {
  for (Variable& variable : variables) variable.coding = Coding();
  return variables;
}

ScoreResult ScoreRows(const Context& context, const BoltzmannMachine& machine,
                      const Observations& rows, const InferenceOptions& options) {
  const Observations* const table = &rows;
  return std::move(ScoreTables(context, machine, {&table, 1}, options).tables[0]);
}

Scores ScoreTables(const Context& context, const BoltzmannMachine& machine,
                   std::span<const Observations* const> tables, const InferenceOptions& options,
                   const std::string& log_z_token) {
  const InferOptions infer = CheckedInferOptions(options);
  Require(!tables.empty(), "ScoreTables: there is no table");
  const Rng rng(options.seed);
  const LogZEstimate z = log_z_token.empty()
                             ? LogZFor(context, machine, tables, infer, rng.Fork("z"))
                             : ReadLogZToken(machine, log_z_token);
  Scores scores{.log_z_token = LogZToken(machine, z)};
  for (const Observations* rows : tables) {
    ScoreResult& result = scores.tables.emplace_back(ScoreResult{LogLikelihood(
        context, machine, *rows, z, {.precision = infer.precision, .method = infer.method}, rng)});
    if (!log_z_token.empty() && !z.exact() && OutweighZ(*rows, result.likelihood)) {
      result.likelihood.converged = false;
      result.diagnostics = {
          Warning("not-converged",
                  "is too low: these rows alone weigh more than its Z, so its "
                  "annealing missed a mode. The score is not converged; leave it out")};
      result.diagnostics[0].option = "log-z";
    } else {
      result.diagnostics = VerdictOn(result.likelihood, z, options.precision);
    }
  }
  return scores;
}

}  // namespace boltzlab
