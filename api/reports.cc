// A model's network: its centralities, what a bootstrap says of it, and its figures and page.
#include <algorithm>

#include "core/analyze/assess.h"
#include "core/analyze/centrality.h"
#include "core/analyze/uncertainty.h"
#include "core/base/check.h"
#include "core/io/analysis_tables.h"
#include "report/findings.h"
#include "report/network_picture.h"
#include "state.h"

namespace boltzlab {

const DataTable& Model::State::FittedData(std::string_view caller) const {
  Require(data != nullptr, "{}: a loaded model has no data", caller);
  return *data;
}

Data::Table Model::Centrality() const { return Centrality(state_->communities, {}, {}); }

Data::Table Model::Centrality(const std::vector<std::string>& communities,
                              const std::optional<Data>& data, const Control& control) const {
  const NamedModel& model = state_->fit.model;
  const Observations* rows = data ? &state_->CellsOf(*data->state_, "Model::Centrality") : nullptr;
  const CentralityResult result = RunUnder(control, [&](const Context& context) {
    return MeasureCentrality(context, model, communities, rows);
  });
  return Published(CentralityTable(model.variables, result.indices), result.diagnostics);
}

Data::Table Model::Resampled(const std::string& table, const Control& control) const {
  const State& state = *state_;
  const NamedModel& model = state.fit.model;
  state.FittedData("Model::Resampled");  // A loaded model has no resamples.
  if (state.options.bootstrap == 0) {
    throw InputError({.code = "no-bootstrap",
                      .message = "the model was fitted without resamples",
                      .remedies = {{"bootstrap", "1000"}}});
  }
  if (table == "centrality" || table == "differences") RequireNetwork(0, hidden(), {});
  return Published(RunUnder(control, [&](const Context& context) {
    const auto uncertainty = [&](WhichPairs which) {
      return UncertaintyOf(context, state.options, state, which, state.communities);
    };
    if (table == "pairs") return PairIntervalTable(model.variables, uncertainty(WhichPairs::kAll));
    if (table == "centrality")
      return CentralityIntervalTable(model.variables, uncertainty(WhichPairs::kEverChosen));
    if (table == "differences")
      return DifferenceTable(model, TestDifferences(context, state, state.communities));
    Require(table == "draws", "Model::Resampled: there is no table '{}'", table);
    return DrawTable(model.variables, state.draws);
  }));
}

std::vector<double> Model::Layout() const {
  const BoltzmannMachine& machine = state_->fit.model.machine;
  std::vector<double> places;
  for (const auto [x, y] : ForceLayout(machine.units(), LinksOf(machine)))
    places.insert(places.end(), {x, y});
  return places;
}

std::string Model::FigureSvg(const std::string& kind, const std::vector<std::string>& communities,
                             const Control& control) const {
  const State& state = *state_;
  const NamedModel& model = state.fit.model;
  const Communities& shown = communities.empty() ? state.communities : communities;
  if (!shown.empty()) RequireNetwork(model.variables.size(), hidden(), shown);
  if (kind.empty() || kind == "network")
    return DrawFigure(CentralityFindings{model, shown}, "network").svg;
  return RunUnder(control, [&](const Context& context) {
    if (kind == "centrality" && !state.data) {
      const CentralityFindings findings{model, shown,
                                        MeasureCentrality(context, model, shown).indices};
      return DrawFigure(findings, kind).svg;
    }
    const DataTable& data = state.FittedData("Model::FigureSvg");
    const AppraisalOptions wanted{.assessment = kind == "agreement",
                                  .differences_at_any_size = kind.ends_with("differences")};
    const FitFindings findings{
        data, model, state.fit.diagnostics,
        AppraiseFit(context, data.cells, state.options, state, shown, wanted)};
    return DrawFigure(findings, kind).svg;
  });
}

std::string Model::ReportHtml(const Control& control) const {
  const State& state = *state_;
  const DataTable& data = state.FittedData("Model::ReportHtml");
  return RunUnder(control, [&](const Context& context) {
    return ReportPage(
        FitFindings{data, state.fit.model, state.fit.diagnostics,
                    AppraiseFit(context, data.cells, state.options, state, state.communities)});
  });
}

std::string Model::MethodsText(const Control& control) const {
  const State& state = *state_;
  const DataTable& data = state.FittedData("Model::MethodsText");
  return RunUnder(control, [&](const Context& context) {
    return boltzlab::MethodsText(
        FitFindings{data, state.fit.model, state.fit.diagnostics,
                    AppraiseFit(context, data.cells, state.options, state, state.communities,
                                {.assessment = false})});
  });
}

}  // namespace boltzlab
