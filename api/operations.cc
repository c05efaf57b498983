// The calls of the public interface that are operations of the services.
#include <algorithm>
#include <utility>

#include "core/base/check.h"
#include "state.h"

namespace boltzlab {
namespace {

using Numbers = std::vector<double>;

Model::Estimates EstimatesOf(services::Result result) {
  const auto take = [&](std::string_view name) {
    return std::get<Numbers>(
        std::move(std::ranges::find(result.values, name, &NamedValue::name)->value));
  };
  return {Member<std::vector<std::string>>(result.values, "columns"), take("values"),
          take("errors"), Member<bool>(result.values, "converged"), Published(result.diagnostics)};
}

const AnyRecord& ScoreOf(const services::Result& result) {
  return std::get<AnyRecord>(Member<AnyList>(result.values, "scores").at(0));
}

std::string PageOfModel(ModelPointer model, const std::string& part, const Communities& communities,
                        const Model::Control& control) {
  return Perform("draw", {.model = std::move(model), .communities = communities, .parts = {part}},
                 control)
      .pages(part);
}

}  // namespace

Model Model::Fit(const Data& data) { return Fit(data, {}); }

Model Model::Fit(const Data& data, const Options& options) {
  return FitFrom(nullptr, data, options);
}

Model Model::Continue(const Data& data, const Options& options) const {
  return FitFrom(state_, data, options);
}

Model Model::FitFrom(std::shared_ptr<const State> start, const Data& data, const Options& options) {
  services::Request request{std::move(start), {data.state_}};
  if (options.validation) {
    const DataPointer rows = options.validation->state_;
    const auto agree = [](const Variable& a, const Variable& b) {
      return a.name == b.name && a.coding.value_or(Coding()) == b.coding.value_or(Coding());
    };
    Require(std::ranges::equal(rows->variables, data.state_->variables, agree),
            "Model::Fit: the validation rows must have the data's variables and codings, in order; "
            "read them with Model::Read of any model of the data");
    request.fit.validation = {rows, &rows->cells};
  }
  return State::Of(
      std::move(Perform(options.partial ? "partial_fit" : "fit", request, options).models[0]));
}

Data::Table Model::curve() const { return Published(state_->fit.curve); }

Data Model::Read(const std::string& path) const { return ReadWith(path, {}); }

Data Model::ReadWith(const std::string& path, const Data::Options& options) const {
  return Data::State::Of(ReadTable(RequestOf(options, state_), FileSource(path)));
}

Data Model::ReadColumns(const std::vector<Data::Column>& columns, size_t rows,
                        const Data::Options& options) const {
  return Data::State::Of(ReadTable(RequestOf(options, state_), FrameSource(columns, rows)));
}

Model::Score Model::Evaluate(const Data& data, uint64_t seed) const {
  return EvaluateWith(data, {.seed = seed});
}

Model::Score Model::EvaluateWith(const Data& data, const Inference& options) const {
  const AnyRecord score = ScoreOf(Perform("score", {state_, {data.state_}}, options));
  return {Member<double>(score, "log_likelihood"),
          Member<double>(score, "error"),
          Member<bool>(score, "exact"),
          Member<bool>(score, "converged"),
          Member<double>(score, "log_z"),
          Member<double>(score, "rows_se"),
          Member<double>(score, "log_z_forward"),
          Member<double>(score, "log_z_reverse"),
          Member<const char*>(score, "method")};
}

Model::Estimates Model::EvaluateRows(const Data& data, const Inference& options) const {
  const services::Result result =
      Perform("score", {.model = state_, .tables = {data.state_}, .by_row = true}, options);
  const AnyRecord& score = ScoreOf(result);
  const auto& rows = Member<ResultTable>(score, "by_row");
  return {{rows[0].name},
          std::get<Numbers>(rows[0].cells),
          Member<bool>(score, "exact") ? Numbers() : std::get<Numbers>(rows[1].cells),
          Member<bool>(score, "converged"),
          Published(result.diagnostics),
          Member<std::string>(score, "log_z_token")};
}

Model::Estimates Model::Predict(const Data& data, const Inference& options) const {
  return EstimatesOf(Perform("predict", {state_, {data.state_}}, options));
}

Model::Estimates Model::Transform(const Data& data, const Inference& options) const {
  return EstimatesOf(Perform("transform", {state_, {data.state_}}, options));
}

Model::Samples Model::Impute(const Data& data, size_t draws, const Inference& options) const {
  services::Result found =
      Perform("impute", {.model = state_, .tables = {data.state_}, .draws = draws}, options);
  return {
      Data::State::Of({{state_->fit.model.variables, {std::move(found.rows)}, found.diagnostics}}),
      Member<bool>(found.values, "exact"), Member<bool>(found.values, "converged")};
}

Data Model::Sample(size_t rows, uint64_t seed) const {
  return SampleWith(rows, {.seed = seed}).rows;
}

Model::Samples Model::SampleWith(size_t rows, const Inference& options) const {
  Require(rows > 0, "Model::Sample: there must be at least one row");
  services::Request request{.model = state_, .n = rows};
  if (options.start) request.tables = {options.start->state_};
  services::Result found = Perform("sample", request, options);
  return {
      Data::State::Of({{state_->fit.model.variables, {std::move(found.rows)}, found.diagnostics}}),
      Member<bool>(found.values, "exact"), Member<bool>(found.values, "converged"),
      Member<const char*>(found.values, "method"), Member<Numbers>(found.values, "energies")};
}

Data::Table Model::Centrality() const { return Centrality(state_->communities, {}, {}); }

Data::Table Model::Centrality(const std::vector<std::string>& communities,
                              const std::optional<Data>& data, const Control& control) const {
  services::Request request{state_, {}, communities};
  if (data) request.tables = {data->state_};
  const services::Result found = Perform("centrality", request, control);
  return Published(Member<ResultTable>(found.values, "centrality"), found.diagnostics);
}

Data::Table Model::Resampled(const std::string& table, const Control& control) const {
  return Published(Member<ResultTable>(
      Perform("resampled", {.model = state_, .parts = {table}}, control).values, table));
}

std::vector<double> Model::Layout() const {
  return Member<Numbers>(Perform("layout", {state_}, Control()).values, "places");
}

std::string Model::FigureSvg(const std::string& kind, const std::vector<std::string>& communities,
                             const Control& control) const {
  return PageOfModel(state_, kind.empty() ? "network" : kind, communities, control);
}

std::string Model::ImagesSvg(const std::string& kind, size_t height, size_t width,
                             const Control& control) const {
  return Perform("draw", {.model = state_, .parts = {kind}, .image_shape = {height, width}},
                 control)
      .pages(kind);
}

std::string Model::ReportHtml(const Control& control) const {
  return PageOfModel(state_, "report", {}, control);
}

std::string Model::MethodsText(const Control& control) const {
  return PageOfModel(state_, "methods", {}, control);
}

struct Model::Analysis::State : services::Result {
  template <class Options>
  static Analysis Of(std::string_view name, const services::Request& request,
                     const Options& options) {
    return Analysis(std::make_shared<State>(State{Perform(name, request, options), name, request}));
  }

  std::string Page(const std::string& part) const {
    Require(pages != nullptr, "Analysis: {} has no figures, page or methods", operation);
    return pages(part);
  }

  std::string_view operation;
  services::Request request;
};

Model::Analysis::Analysis(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Model::Analysis Model::Analysis::Stability(const Data& data, const Model::Options& options) {
  return State::Of("stability", {.tables = {data.state_}}, options);
}

Model::Analysis Model::Analysis::Compare(const Data& data, const Model::Options& options) {
  return State::Of("compare", {.tables = {data.state_}}, options);
}

Model::Analysis Model::Analysis::Describe(const Model& model, const std::optional<Data>& data,
                                          const Model::Inference& options) {
  services::Request request{model.state_};
  if (data) request.tables = {data->state_};
  return State::Of("describe", request, options);
}

Model::Analysis Model::Analysis::Minimize(const Model& model, const std::optional<Data>& data,
                                          const Model::Inference& options) {
  services::Request request{model.state_};
  if (data) request.tables = {data->state_};
  return State::Of("minimize", request, options);
}

std::vector<std::string> Model::Analysis::tables() const {
  std::vector<std::string> names;
  for (const auto& [name, value] : state_->values) {
    if (std::holds_alternative<ResultTable>(value)) names.push_back(name);
  }
  return names;
}

Data::Table Model::Analysis::table(const std::string& name) const {
  Require(std::ranges::count(tables(), name) > 0, "Analysis: there is no table '{}'", name);
  return Published(Member<ResultTable>(state_->values, name));
}

std::vector<Model> Model::Analysis::models() const {
  if (state_->request.model) return {Model::State::Of(*state_->request.model)};
  std::vector<Model> models;
  for (const services::Fitted& model : state_->models) models.push_back(Model::State::Of(model));
  return models;
}

std::vector<Data::Diagnostic> Model::Analysis::diagnostics() const {
  return Published(state_->diagnostics);
}

std::vector<std::string> Model::Analysis::figures() const {
  const auto kinds = services::OperationNamed(state_->operation).figures;
  return {kinds.begin(), kinds.end()};
}

std::string Model::Analysis::FigureSvg(const std::string& kind) const { return state_->Page(kind); }

std::string Model::Analysis::ReportHtml() const { return state_->Page("report"); }

std::string Model::Analysis::MethodsText() const { return state_->Page("methods"); }

}  // namespace boltzlab
