// What a model says of rows.
#include <algorithm>
#include <utility>

#include "core/base/check.h"
#include "core/kernels/memory.h"
#include "core/workflow/given.h"
#include "core/workflow/impute.h"
#include "core/workflow/predict.h"
#include "core/workflow/sample.h"
#include "core/workflow/score.h"
#include "state.h"

namespace boltzlab {
namespace {

const char* MethodName(InferMethod method) {
  return NameOf(method).data();  // NOLINT(bugprone-suspicious-stringview-data-usage): a literal.
}

Scores ScoresOf(const BoltzmannMachine& machine, const Observations* rows,
                const Model::Inference& options) {
  return RunUnder(options.control, [&](const Context& context) {
    return ScoreTables(context, machine, {&rows, 1}, InferenceOptionsOf(options), options.log_z);
  });
}

Model::Estimates EstimatesOf(std::vector<std::string> columns, PredictResult result) {
  Conditionals& found = result.probabilities;
  return {std::move(columns), std::move(found.values), std::move(found.errors), found.converged(),
          Published(result.diagnostics)};
}

}  // namespace

const Observations& Model::State::CellsOf(const DataTable& rows, std::string_view caller) const {
  const auto agree = [](const Variable& a, const Variable& b) {
    return a.name == b.name && (!a.coding || !b.coding || a.coding == b.coding);
  };
  Require(std::ranges::equal(fit.model.variables, rows.variables, agree),
          "{}: the data has other variables or codings; read it with Model::Read", caller);
  return rows.cells;
}

Data Model::Read(const std::string& path) const { return ReadWith(path, {}); }

Data Model::ReadWith(const std::string& path, const Data::Options& options) const {
  const auto read = [&](const ReadOptions& how) {
    return ReadLabelled(Input::FromFile(path), how);
  };
  return Data(Data::State::Of(
      ReadFor(state_->fit.model, read, ReadOptionsOf(options), options.coded), options));
}

Data Model::ReadColumns(const std::vector<Data::Column>& columns, size_t rows,
                        const Data::Options& options) const {
  const auto read = [&](const ReadOptions& how) { return ReadFrame(FrameOf(columns, rows), how); };
  return Data(Data::State::Of(
      ReadFor(state_->fit.model, read, ReadOptionsOf(options), options.coded), options));
}

Model::Score Model::Evaluate(const Data& data, uint64_t seed) const {
  return EvaluateWith(data, {.seed = seed});
}

Model::Score Model::EvaluateWith(const Data& data, const Inference& options) const {
  const Observations& rows = state_->CellsOf(*data.state_, "Model::Evaluate");
  const Likelihood score = ScoresOf(state_->fit.model.machine, &rows, options).tables[0].likelihood;
  return {score.mean,          score.error,         score.exact,
          score.converged,     score.log_z,         score.rows_se,
          score.log_z_forward, score.log_z_reverse, MethodName(score.method)};
}

Model::Estimates Model::EvaluateRows(const Data& data, const Inference& options) const {
  const Observations& rows = state_->CellsOf(*data.state_, "Model::EvaluateRows");
  Scores scores = ScoresOf(state_->fit.model.machine, &rows, options);
  auto& [score, diagnostics] = scores.tables[0];
  return {{"log_likelihood"}, std::move(score.rows),  std::move(score.row_errors),
          score.converged,    Published(diagnostics), std::move(scores.log_z_token)};
}

Model::Estimates Model::Predict(const Data& data, const Inference& options) const {
  const NamedModel& model = state_->fit.model;
  const Observations& rows = state_->CellsOf(*data.state_, "Model::Predict");
  const std::vector<uint32_t> targets = FindTargets(model.variables, options.targets);
  std::vector<std::string> names;
  for (const uint32_t target : targets) names.push_back(model.variables[target].name);
  return EstimatesOf(std::move(names), RunUnder(options.control, [&](const Context& context) {
                       return PredictRows(context, model.machine, rows, targets,
                                          InferenceOptionsOf(options));
                     }));
}

Model::Estimates Model::Transform(const Data& data, const Inference& options) const {
  const BoltzmannMachine& machine = state_->fit.model.machine;
  const Observations& rows = state_->CellsOf(*data.state_, "Model::Transform");
  return EstimatesOf(HiddenNames(machine), RunUnder(options.control, [&](const Context& context) {
                       return TransformRows(context, machine, rows, InferenceOptionsOf(options));
                     }));
}

Model::Samples Model::Impute(const Data& data, size_t draws, const Inference& options) const {
  const NamedModel& model = state_->fit.model;
  const Observations& rows = state_->CellsOf(*data.state_, "Model::Impute");
  ImputeResult result = RunUnder(options.control, [&](const Context& context) {
    return ImputeRows(context, model.machine, rows, draws, InferenceOptionsOf(options));
  });
  Data::State filled{{model.variables, {std::move(result.tables)}, std::move(result.diagnostics)}};
  return {Data(std::make_shared<Data::State>(std::move(filled))), result.exact, result.converged};
}

Data Model::Sample(size_t rows, uint64_t seed) const {
  return SampleWith(rows, {.seed = seed}).rows;
}

Model::Samples Model::SampleWith(size_t rows, const Inference& options) const {
  Require(rows > 0 && rows <= Limits().rows, "Model::Sample: {} rows, not 1 to {}", rows,
          Limits().rows);
  const NamedModel& model = state_->fit.model;
  std::vector<Given> given;
  for (const auto& [name, value] : options.given) given.push_back({name, value});
  const Observations evidence = EvidenceOf(model.variables, given, options.labels);
  Data::State drawn{{model.variables, {BitMatrix(0, model.variables.size())}}};
  constexpr size_t kCopies = 2;  // While the table grows.
  const size_t words = drawn.cells.values.view().words();
  RequireMemory(static_cast<double>(kCopies * rows * words * sizeof(uint64_t)),
                fmt::format("a sample of {} rows", rows), {});
  const auto keep = [&](const BitMatrix& block) { drawn.cells.values.Append(block.view()); };
  const SampleResult result = RunUnder(options.control, [&](const Context& context) {
    return SampleRowsGiven(context, model.machine, evidence, rows, InferenceOptionsOf(options),
                           keep);
  });
  drawn.diagnostics = result.diagnostics;
  return {Data(std::make_shared<Data::State>(std::move(drawn))), result.exact, result.converged,
          MethodName(result.method)};
}

}  // namespace boltzlab
