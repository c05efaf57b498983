// The operations that put a question to a model.
#include <array>
#include <utility>

#include "api/services/services.h"
#include "core/base/check.h"
#include "core/infer/queries/chains.h"
#include "core/infer/queries/hamming.h"
#include "core/kernels/memory.h"
#include "core/workflow/given.h"
#include "core/workflow/impute.h"
#include "core/workflow/log_z_token.h"
#include "core/workflow/predict.h"
#include "core/workflow/sample.h"

namespace boltzlab::services {
namespace {

constexpr std::array<std::string_view, 2> kImageFigures = {"samples", "filters"};

// The result has a row for each of the table's, and a variable that the table lacks is unknown.
void PrepareRowByRow(Request& request) { request.keep_blank_rows = request.partial = true; }

std::vector<Option> ScoreOptions(Request& request) {
  return {{"rows", &request.by_row, "Give each row's log-likelihood, in nats"},
          {"log-z", &request.log_z,
           "The log_z_token of an earlier score, so as not to find ln Z again"}};
}

void PrepareScore(Request& request) {
  if (!request.log_z.empty()) ReadLogZToken(request.named_model().machine, request.log_z);
  request.keep_blank_rows = request.by_row;
  if (request.by_row && !(request.reading.weights + request.reading.cluster).empty()) {
    throw InputError(
        {.code = "bad-option",
         .option = request.reading.weights.empty() ? "cluster" : "weights",
         .message = "cannot be used here: it bears on a mean, and not on single rows"});
  }
}

// "scores" has a record for each table.
Result RunScore(const Context& context, const Request& request) {
  std::vector<const Observations*> tables;
  for (const auto& table : request.tables) tables.push_back(&table->cells);
  Scores scores =
      ScoreTables(context, request.named_model().machine, tables, request.inference, request.log_z);
  const double constant = request.named_model().constant;
  Result result;
  AnyList records;
  for (size_t t = 0; auto& [score, diagnostics] : scores.tables) {
    const std::string& name = request.tables[t++]->name;
    AnyRecord record = {{"log_likelihood", score.mean},
                        {"exact", score.exact},
                        {"error", score.error},
                        {"converged", score.converged},
                        {"log_z", score.log_z + constant},
                        {"rows", uint64_t{score.rows.size()}},
                        {"rows_se", score.rows_se},
                        {"unit", "nats per row"},
                        {"method", NameOf(score.method).data()},  // NOLINT(*-data-usage): literal.
                        {"log_z_forward", score.log_z_forward + constant},
                        {"log_z_reverse", score.log_z_reverse + constant},
                        {"log_z_token", scores.log_z_token}};
    if (tables.size() > 1) record.insert(record.begin(), {"file", name});
    if (request.by_row) {
      score.row_errors.resize(score.rows.size());
      record.push_back(
          {"by_row", ResultTable{{"log_likelihood", score.rows}, {"error", score.row_errors}}});
    }
    records.emplace_back(std::move(record));
    for (Diagnostic& diagnostic : diagnostics) {
      if (tables.size() > 1) diagnostic.place = name;
      result.diagnostics.push_back(diagnostic);
    }
  }
  result.values.push_back({"scores", std::move(records)});
  return result;
}

// "values" and "errors" hold row after row. There are no errors if all values are exact.
Result ProbabilitiesOf(std::vector<std::string> columns, PredictResult found) {
  Result result{{{"columns", std::move(columns)}, {"converged", found.probabilities.converged()}},
                std::move(found.diagnostics)};
  result.values.push_back({"values", std::move(found.probabilities.values)});
  result.values.push_back({"errors", std::move(found.probabilities.errors)});
  return result;
}

std::vector<Option> PredictOptions(Request& request) {
  return {{"target", &request.target,
           "Only these of the model's variables, as in age,3-8. The table need not have them"}};
}

std::vector<std::string> TargetNames(const Request& request) {
  const std::vector<Variable>& variables = request.named_model().variables;
  std::vector<std::string> names;
  for (const uint32_t i : FindTargets(variables, request.target))
    names.push_back(variables[i].name);
  return names;
}

void PreparePredict(Request& request) {
  PrepareRowByRow(request);
  if (!request.target.empty()) request.may_lack = TargetNames(request);
}

Result RunPredict(const Context& context, const Request& request) {
  const NamedModel& model = request.named_model();
  return ProbabilitiesOf(
      TargetNames(request),
      PredictRows(context, model.machine, request.tables.at(0)->cells,
                  FindTargets(model.variables, request.target), request.inference));
}

void PrepareTransform(Request& request) {
  PrepareRowByRow(request);
  RequireHiddenUnits(request.named_model().machine);
  request.auto_fractions = Fractions::kProbabilitiesIfPlain;
}

Result RunTransform(const Context& context, const Request& request) {
  const BoltzmannMachine& machine = request.named_model().machine;
  return ProbabilitiesOf(HiddenNames(machine),
                         TransformRows(context, machine, request.tables.at(0)->cells,
                                       request.inference, request.tables[0]->probabilities));
}

std::vector<Option> ImputeOptions(Request& request) {
  return {{"draws", &request.draws, "So many tables, one under another"}, LabelsOption(request)};
}

Result RunImpute(const Context& context, const Request& request) {
  ImputeResult found =
      ImputeRows(context, request.named_model().machine, request.tables.at(0)->cells,
                 request.draws.value_or(1), request.inference);
  return {.values = {{"exact", found.exact}, {"converged", found.converged}},
          .diagnostics = std::move(found.diagnostics),
          .rows = std::move(found.tables)};
}

std::vector<Option> SampleOptions(Request& request) {
  return {{"n", &request.n, "How many rows"},
          {"given", &request.given, "NAME=VALUE: hold a variable at 0, 1 or one of its labels"},
          LabelsOption(request),
          TemperatureOption(request.sampling.temperature),
          {"sweeps",
           &request.sampling.sweeps,
           "Each row is the end of a plain Gibbs chain of so many sweeps, converged or not",
           {0, 1e9}},
          {"energy", &request.energy, "Give each row's energy"}};
}

// A table has the rows that chains start from, and by default there is a chain for each.
Result RunSample(const Context& context, const Request& request) {
  const NamedModel& model = request.named_model();
  std::vector<Given> given;
  for (const std::string& text : request.given) given.push_back(ParseGiven(model.variables, text));
  const Observations evidence = EvidenceOf(model.variables, given, request.labels);
  BitMatrix rows(0, model.variables.size());
  std::vector<double> energies;
  auto take = request.take_rows;
  uint64_t n = request.n == 0 && request.cells() != nullptr ? request.cells()->rows() : request.n;
  if (!take) {
    CheckValues({{Option{"n", &n, "", {1, static_cast<double>(Limits().rows)}}}});
    constexpr size_t kCopies = 2;  // While the table grows.
    RequireMemory(static_cast<double>(kCopies * n * rows.view().words() * sizeof(uint64_t)),
                  fmt::format("a sample of {} rows", n), {});
    take = [&](const BitMatrix& block, const std::vector<double>& own) {
      rows.Append(block.view());
      energies.insert(energies.end(), own.begin(), own.end());
    };
  }
  SamplingOptions sampling = request.sampling;
  sampling.start = request.cells();
  sampling.with_hidden = request.energy;
  const auto hand_on = [&](const BitMatrix& states) {
    if (!request.energy) return take(states, {});
    std::vector<double> own = Energies(context, model.machine, states);
    for (double& energy : own) energy = energy - model.constant + 0.0;  // Not -0.
    take(states.FirstColumns(model.variables.size()), own);
  };
  const SampleResult found =
      SampleRows(context, model.machine, evidence, n, request.inference, hand_on, sampling);
  return {.values = {{"exact", found.exact},
                     {"converged", found.converged},
                     {"energies", std::move(energies)},
                     // NOLINTNEXTLINE(*-data-usage): literal.
                     {"method", sampling.sweeps ? "gibbs" : NameOf(found.method).data()}},
          .diagnostics = found.diagnostics,
          .rows = std::move(rows)};
}

// The first table is the data, and the second holds the samples.
Result RunHamming(const Context& context, const Request& request) {
  const Dataset& samples = *request.tables.at(1);
  if (!samples.cells.complete()) {
    throw InputError({.code = "bad-input",
                      .place = samples.name,
                      .message = "a sample cannot have missing cells",
                      .remedies = {{"missing", "drop"}}});
  }
  const Observations& data = *request.cells();
  return {{{"hamming", HammingScore(context, data.values, samples.cells.values, data.missing)}}};
}

}  // namespace

std::vector<Operation> QueryOperations() {
  constexpr unsigned kQuery = kModel | kInference;
  return {{"score", RunScore, kQuery | kSeveralTables | kWeights | kProbabilities, ScoreOptions,
           PrepareScore},
          {"predict", RunPredict, kQuery | kTable, PredictOptions, PreparePredict},
          {"transform", RunTransform, kQuery | kTable | kProbabilities, nullptr, PrepareTransform},
          {"impute", RunImpute, kQuery | kTable, ImputeOptions, PrepareRowByRow},
          {"sample", RunSample, kQuery | kOptionalTable, SampleOptions, nullptr, kImageFigures},
          {"hamming", RunHamming, kTable}};
}

}  // namespace boltzlab::services
