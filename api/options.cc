// The members of the public structs, as a request. A new option needs none: `named` reaches it.
#include <algorithm>

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/frame.h"
#include "core/io/graph_file.h"
#include "state.h"

namespace boltzlab {
namespace {

using services::Request;

template <class Member, class Given>
void SetIfGiven(Member& member, const std::optional<Given>& given) {
  if (given) member = *given;  // NOLINT(bugprone-optional-value-conversion): or a plain member.
}

void AssignNamed(const std::vector<Option>& options, const Data::Named& named) {
  for (const auto& [name, value] : named) {
    const auto option = std::ranges::find(options, ReplaceAll(name, "_", "-"), &Option::name);
    Require(option != options.end(), "this call has no option '{}'", name);
    Assign(*option, value);
  }
}

}  // namespace

Request RequestOf(const Data::Options& options, ModelPointer model) {
  Request request{.model = std::move(model),
                  .reading = {.columns = options.columns,
                              .drop = options.drop,
                              .threshold = options.thresholds,
                              .na = options.na,
                              .skip = options.skip,
                              .transpose = options.transpose,
                              .one = options.one,
                              .zero = options.zero,
                              .header_rows = options.header_rows,
                              .weights = options.weights,
                              .cluster = options.cluster},
                  .coded = options.coded,
                  .by = options.by,
                  .paired = options.paired,
                  .keep_blank_rows = options.keep_blank_rows,
                  .partial = options.partial,
                  .may_lack = options.may_lack};
  if (options.threshold) request.reading.threshold.push_back(fmt::format("{}", *options.threshold));
  SetIfGiven(request.reading.missing, options.missing);
  SetIfGiven(request.reading.header, options.header);
  SetIfGiven(request.reading.blank, options.blank);
  SetIfGiven(request.weights.kind, options.weight_kind);
  if (options.probabilities) request.probabilities = "yes";
  constexpr unsigned kAllOfReading =
      services::kModel | services::kTable | services::kWeights | services::kProbabilities;
  AssignNamed(ReadingOptions(kAllOfReading, request), options.named);
  return request;
}

services::Result Perform(std::string_view name, Request request, const Model::Control& control) {
  const auto agree = [](const Variable& a, const Variable& b) {
    return a.name == b.name && (!a.coding || !b.coding || a.coding == b.coding);
  };
  for (const DataPointer& table : request.tables) {
    Require(!request.model ||
                std::ranges::equal(request.named_model().variables, table->variables, agree),
            "the data has other variables or codings than the model; read it with Model::Read");
  }
  const services::Operation& operation = services::OperationNamed(name);
  Prepare(operation, request);
  Controls controls{.threads = request.threads > 0 ? request.threads : control.threads,
                    .should_stop = WithTimeLimit(request, control.should_stop)};
  if (control.on_progress) {
    controls.on_progress = [&](const StageProgress& progress) {
      control.on_progress(
          {std::string(progress.stage), progress.share, progress.elapsed_s, progress.left_s});
    };
  }
  services::Result result;
  Context::Run(controls, [&](const Context& context) { result = operation.run(context, request); });
  return result;
}

services::Result Perform(std::string_view name, Request request, const Model::Options& options) {
  Require(name == "fit" || !options.validation, "validation rows are for Model::Fit alone");
  FitOptions& fit = request.fit;
  fit.select = options.select;
  fit.learner = options.learner;
  fit.layers.assign(options.layers.begin(), options.layers.end());
  fit.alpha = options.alpha;
  fit.refit = options.refit;
  fit.bootstrap = options.bootstrap;
  fit.tune = options.tune;
  fit.seed = options.seed;
  fit.curve = options.curve;
  fit.keep_when_stopped = name == "fit" && options.keep_when_stopped;
  if (name == "fit") request.max_seconds = options.max_seconds;
  SetIfGiven(fit.hidden, options.hidden);
  SetIfGiven(fit.l2, options.l2);
  SetIfGiven(fit.gamma, options.gamma);
  SetIfGiven(fit.rule, options.rule);
  SetIfGiven(fit.folds, options.folds);
  SetIfGiven(fit.candidates, options.candidates);
  SetIfGiven(fit.rate, options.rate);
  SetIfGiven(fit.epochs, options.epochs);
  SetIfGiven(fit.batch, options.batch);
  SetIfGiven(fit.budget, options.budget);
  SetIfGiven(request.stability.subsamples, options.subsamples);
  SetIfGiven(request.compare.permutations, options.permutations);
  SetIfGiven(request.compare.null, options.null);
  if (options.graph) fit.graph = EdgesNamed(*options.graph, request.tables.at(0)->variables);
  request.communities = options.communities;
  AssignNamed(WorkOptions(services::OperationNamed(name), request), options.named);
  return Perform(name, std::move(request), options.control);
}

services::Result Perform(std::string_view name, Request request, const Model::Inference& options) {
  request.inference.seed = options.seed;
  SetIfGiven(request.inference.precision, options.precision);
  SetIfGiven(request.inference.method, options.method);
  for (const auto& [variable, value] : options.given)
    request.given.push_back(fmt::format("{}={}", variable, value));
  request.target = options.targets;
  request.labels = options.labels;
  request.log_z = options.log_z;
  AssignNamed(WorkOptions(services::OperationNamed(name), request), options.named);
  return Perform(name, std::move(request), options.control);
}

TableSource FileSource(const std::string& path) {
  return [path](const ReadOptions& how) { return ReadLabelled(Input::FromFile(path), how); };
}

TableSource FrameSource(const std::vector<Data::Column>& columns, size_t rows) {
  Frame frame{.rows = rows};
  for (const Data::Column& column : columns) {
    Require(rows == 0 || std::visit([](auto* cells) { return cells != nullptr; }, column.cells),
            "Data::Column '{}' has no cells", column.name);
    frame.columns.push_back(
        {column.name, column.cells, column.stride, column.labels, column.categorical});
    for (const auto& [low, high] : column.missing)
      frame.columns.back().missing.push_back({low, high});
  }
  return [frame = std::move(frame)](const ReadOptions& how) { return ReadFrame(frame, how); };
}

}  // namespace boltzlab
