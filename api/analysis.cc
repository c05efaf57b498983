// Stability, the comparison of groups, and a model's description.
#include <algorithm>
#include <functional>
#include <utility>

#include "core/analyze/compare.h"
#include "core/analyze/stability.h"
#include "core/base/check.h"
#include "core/io/analysis_tables.h"
#include "core/workflow/description_tables.h"
#include "report/findings.h"
#include "state.h"

namespace boltzlab {

struct Model::Analysis::State {
  // `findings` makes what report/ draws from, and owns all that this refers to.
  template <class MakeFindings>
  void DrawFrom(const MakeFindings& findings) {
    const auto& kinds = std::invoke_result_t<MakeFindings>::kFigures;
    figures.assign(kinds.begin(), kinds.end());
    figure = [=](const std::string& kind) { return DrawFigure(findings(), kind).svg; };
    page = [=] { return ReportPage(findings()); };
    methods = [=] { return boltzlab::MethodsText(findings()); };
  }

  void AddModel(const FitResult& fit, const Communities& communities) {
    auto model = std::make_shared<Model::State>();
    model->fit = fit;
    model->communities = communities;
    models.push_back(Model(std::move(model)));
  }

  const State& Drawable() const {
    Require(!figures.empty(), "Analysis: a description has no figures, page or methods");
    return *this;
  }

  std::vector<std::pair<std::string, ResultTable>> tables;
  Diagnostics diagnostics;
  std::vector<Model> models;
  std::vector<std::string> figures;
  std::function<std::string(const std::string& kind)> figure;
  std::function<std::string()> page;
  std::function<std::string()> methods;
};

Model::Analysis::Analysis(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Model::Analysis Model::Analysis::Stability(const Data& data, const Model::Options& options) {
  const std::shared_ptr<const DataTable> table = data.state_;
  Require(!options.validation, "Model::Analysis: validation rows are for Model::Fit alone");
  const FitOptions fit = FitOptionsOf(options, table->variables);
  const StabilityOptions how{options.subsamples.value_or(StabilityOptions().subsamples)};
  const auto result = RunUnder(options.control, [&](const Context& context) {
    return std::make_shared<StabilityResult>(
        MeasureStability(context, *table, fit, how, options.communities));
  });
  State state{
      {{"cs", CsTable(result->stability)}, {"levels", StabilityLevelTable(result->stability)}},
      result->diagnostics};
  state.AddModel(result->fit, options.communities);
  state.DrawFrom([table, result, communities = options.communities] {
    return StabilityFindings{*table, result->fit.model, result->diagnostics, result->stability,
                             communities};
  });
  return Analysis(std::make_shared<State>(std::move(state)));
}

Model::Analysis Model::Analysis::Compare(const Data& data, const Model::Options& options) {
  const std::shared_ptr<const Data::State> table = data.state_;
  if (table->groups.by.empty()) {
    throw InputError({.code = "bad-input",
                      .message = "the data was read without a column of groups",
                      .remedies = {{"by"}}});
  }
  Require(!options.validation, "Model::Analysis: validation rows are for Model::Fit alone");
  const FitOptions fit = FitOptionsOf(options, table->variables);
  CompareOptions how;
  how.permutations = options.permutations.value_or(how.permutations);
  how.null = options.null.value_or(how.null);
  const auto result = RunUnder(options.control, [&](const Context& context) {
    return std::make_shared<CompareResult>(
        CompareGroups(context, *table, table->groups, fit, how, options.communities));
  });
  const GroupComparison& comparison = result->comparison;
  State state{{{"groups", GroupTable(comparison)},
               {"tests", OverallTestTable(comparison)},
               {"edges", EdgeTestTable(table->variables, comparison)},
               {"centrality", CentralityTestTable(table->variables, comparison)}},
              result->diagnostics};
  for (const FitResult& group : result->fits) state.AddModel(group, options.communities);
  state.DrawFrom([table, result, communities = options.communities] {
    std::vector<const NamedModel*> fitted;
    for (const FitResult& group : result->fits) fitted.push_back(&group.model);
    return ComparisonFindings{*table,      fitted,   result->diagnostics, result->comparison,
                              communities, table->by};
  });
  return Analysis(std::make_shared<State>(std::move(state)));
}

Model::Analysis Model::Analysis::Describe(const Model& model, const std::optional<Data>& data,
                                          const Model::Inference& options) {
  const NamedModel& named = model.state_->fit.model;
  const Observations* rows =
      data ? &model.state_->CellsOf(*data->state_, "Analysis::Describe") : nullptr;
  const Description description = RunUnder(options.control, [&](const Context& context) {
    return DescribeModel(context, named.machine, rows, InferenceOptionsOf(options));
  });
  return Analysis(
      std::make_shared<State>(State{{{"information", InformationTable(description)},
                                     {"row_sums", RowSumTable(description)},
                                     {"triplets", TripletTable(named.variables, description)}},
                                    description.diagnostics,
                                    {model}}));
}

std::vector<std::string> Model::Analysis::tables() const {
  std::vector<std::string> names;
  for (const auto& [name, table] : state_->tables) names.push_back(name);
  return names;
}

Data::Table Model::Analysis::table(const std::string& name) const {
  const auto found =
      std::ranges::find(state_->tables, name, &std::pair<std::string, ResultTable>::first);
  Require(found != state_->tables.end(), "Analysis: there is no table '{}'", name);
  return Published(found->second);
}

std::vector<Model> Model::Analysis::models() const { return state_->models; }

std::vector<Data::Diagnostic> Model::Analysis::diagnostics() const {
  return Published(state_->diagnostics);
}

std::vector<std::string> Model::Analysis::figures() const { return state_->figures; }

std::string Model::Analysis::FigureSvg(const std::string& kind) const {
  return state_->Drawable().figure(kind);
}

std::string Model::Analysis::ReportHtml() const { return state_->Drawable().page(); }

std::string Model::Analysis::MethodsText() const { return state_->Drawable().methods(); }

}  // namespace boltzlab
