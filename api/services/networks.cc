// The operations that analyse or draw a network.
#include <algorithm>
#include <utility>

#include "api/services/services.h"
#include "core/analyze/assess.h"
#include "core/analyze/centrality.h"
#include "core/analyze/uncertainty.h"
#include "core/base/check.h"
#include "core/data/pairs.h"
#include "core/io/analysis_json.h"
#include "core/io/analysis_tables.h"
#include "core/io/export.h"
#include "core/select/confidence.h"
#include "core/workflow/cautions.h"
#include "core/workflow/fit_options.h"
#include "core/workflow/given.h"
#include "core/workflow/sample.h"
#include "report/findings.h"
#include "report/network_picture.h"
#include "report/training_pictures.h"

namespace boltzlab::services {
namespace {

template <class Findings>
std::string PageOf(const Findings& findings, const std::string& part) {
  if (part == "report") return ReportPage(findings);
  return part == "methods" ? MethodsText(findings) : DrawFigure(findings, part).svg;
}

bool Wants(const Request& request, std::string_view part) {
  return std::ranges::count(request.parts, part) > 0;
}

const Communities& CommunitiesOf(const Request& request) {
  return request.communities.empty() ? request.model->communities : request.communities;
}

Result RunStability(const Context& context, const Request& request) {
  const std::shared_ptr<const Dataset>& data = request.tables.at(0);
  const Communities& communities = request.communities;
  const auto found = std::make_shared<const StabilityResult>(
      MeasureStability(context, *data, request.fit, request.stability, communities));
  const auto pages = [data, communities, found](const std::string& part) {
    if (part == "json") return StabilityAsJson(found->stability);
    return PageOf(StabilityFindings{*data, found->fit.model, found->diagnostics, found->stability,
                                    communities},
                  part);
  };
  return {{{"cs", CsTable(found->stability)},
           {"levels", StabilityLevelTable(found->stability)},
           {"rows", uint64_t{found->stability.rows}}},
          found->diagnostics,
          {{{found->fit}, nullptr, {}, communities}},
          pages};
}

std::vector<Option> CompareOptionsOf(Request& request) {
  std::vector<Option> options = Declare(request.compare);
  options.push_back({"by", &request.by, "The column that names each row's group"});
  options.push_back(
      {"paired", &request.paired, "The column that names a person with a row in every group"});
  return options;
}

Result RunCompare(const Context& context, const Request& request) {
  const std::shared_ptr<const Dataset>& data = request.tables.at(0);
  if (data->by.empty()) {
    throw InputError({.code = "bad-option",
                      .option = "by",
                      .message = "is needed, to say which group each row is in"});
  }
  const Communities& communities = request.communities;
  const auto found = std::make_shared<const CompareResult>(
      CompareGroups(context, *data, data->groups, request.fit, request.compare, communities));
  const GroupComparison& comparison = found->comparison;
  Result result{{{"groups", GroupTable(comparison)},
                 {"tests", OverallTestTable(comparison)},
                 {"edges", EdgeTestTable(data->variables, comparison)},
                 {"centrality", CentralityTestTable(data->variables, comparison)},
                 {"null", NullHypothesis(comparison)},
                 {"permutations", uint64_t{comparison.permutations}}},
                found->diagnostics};
  for (const FitResult& fit : found->fits)
    result.models.push_back({{fit}, nullptr, {}, communities});
  result.pages = [data, communities, found](const std::string& part) {
    if (part == "json") return ComparisonAsJson(data->variables, found->comparison);
    std::vector<const NamedModel*> models;
    for (const FitResult& fit : found->fits) models.push_back(&fit.model);
    return PageOf(ComparisonFindings{*data, models, found->diagnostics, found->comparison,
                                     communities, data->by},
                  part);
  };
  return result;
}

void PrepareCentrality(Request& request) {
  RequireNetwork(0, request.named_model().machine.hidden(), {});
}

Result RunCentrality(const Context& context, const Request& request) {
  const Communities& communities = request.communities;
  const CentralityResult found =
      MeasureCentrality(context, request.named_model(), communities, request.cells());
  const auto pages = [model = request.model, communities, found](const std::string& part) {
    return DrawFigure(CentralityFindings{model->fit.model, communities, found.indices}, part).svg;
  };
  return {{{"centrality", CentralityTable(request.named_model().variables, found.indices)}},
          found.diagnostics,
          {},
          pages};
}

std::vector<Option> EdgesOptions(Request& request) {
  return {
      {"alpha", &request.fit.alpha, "A pair is selected if 2 p_value is below this", {0, 1, true}}};
}

Result RunEdges(const Context& context, const Request& request) {
  constexpr size_t kRowsInBlock = 1 << 14;
  const Dataset& data = *request.tables.at(0);
  const PairTables pairs(context, data.cells);
  Result result{{}, Cautions(data, pairs)};
  const ResultTable empty = EmptyTable({"a", "b"}, {"theta", "confidence", "p_value", "selected"});
  ResultTable table = empty;
  std::vector<std::string> names(2);
  for (uint32_t a = 0; a < data.variables.size(); ++a) {
    names[0] = data.variables[a].name;
    for (uint32_t b = a + 1; b < data.variables.size(); ++b) {
      names[1] = data.variables[b].name;
      const EdgeScore score = ScorePair(pairs, {a, b});
      const double selected = IsSignificant(score, request.fit.alpha) ? 1 : 0;
      AddRow(table, names, {score.theta, score.confidence, score.p_value(), selected});
    }
    if (request.take_table && (RowsOf(table) > kRowsInBlock || a + 1 == data.variables.size()))
      request.take_table(WithLabelsOfOne(std::exchange(table, empty), data.variables));
  }
  result.values.push_back({"edges", WithLabelsOfOne(std::move(table), data.variables)});
  return result;
}

std::vector<Option> PartsOption(Request& request) {
  return {{"parts", &request.parts, "The tables, pages or kinds of figure to make"}};
}

// The tables of a bootstrap that `parts` names, in that order.
Result RunResampled(const Context& context, const Request& request) {
  const Fitted& fitted = *request.model;
  const NamedModel& model = fitted.fit.model;
  Require(fitted.data != nullptr, "a loaded model has no data, and so no resamples");
  if (fitted.options.bootstrap == 0) {
    throw InputError({.code = "no-bootstrap",
                      .message = "the model was fitted without resamples",
                      .remedies = {{"bootstrap", "1000"}}});
  }
  if (Wants(request, "centrality") || Wants(request, "differences"))
    RequireNetwork(0, model.machine.hidden(), {});
  Uncertainty uncertainty;
  if (Wants(request, "pairs") || Wants(request, "centrality")) {
    const WhichPairs which = Wants(request, "pairs") ? WhichPairs::kAll : WhichPairs::kEverChosen;
    uncertainty = UncertaintyOf(context, fitted.options, fitted, which, fitted.communities);
  }
  const auto table = [&](const std::string& name) {
    if (name == "pairs") return PairIntervalTable(model.variables, uncertainty);
    if (name == "centrality") return CentralityIntervalTable(model.variables, uncertainty);
    if (name == "draws") return DrawTable(model.variables, fitted.draws);
    Require(name == "differences", "a bootstrap has no table '{}'", name);
    return DifferenceTable(model, TestDifferences(context, fitted, fitted.communities));
  };
  Result result;
  for (const std::string& name : request.parts) result.values.push_back({name, table(name)});
  return result;
}

std::vector<Option> DrawOptions(Request& request) {
  return {PartsOption(request)[0], ImageShapeOption(request)};
}

// Those that `parts` names. A report shows the curve if there is one, and images if they have a
// shape.
std::map<std::string, Picture> TrainingPictures(const Context& context, const Request& request,
                                                Diagnostics& diagnostics) {
  const BoltzmannMachine& machine = request.named_model().machine;
  const ResultTable& curve = request.model->fit.curve;
  const size_t width = ImageWidth(request.image_shape, machine.visible());
  const bool report = Wants(request, "report");
  std::map<std::string, Picture> pictures;
  if (Wants(request, "curve") || (report && !curve.empty())) pictures["curve"] = PlotCurve(curve);
  if (Wants(request, "filters") || (report && !request.image_shape.empty() && machine.hidden() > 0))
    pictures["filters"] = DrawFilters(machine, width);
  if (!Wants(request, "samples")) return pictures;
  BitMatrix rows = request.shown.value_or(BitMatrix(0, machine.visible()));
  if (!request.shown) {
    diagnostics =
        SampleRows(context, machine, EvidenceOf(request.named_model().variables, {}, false),
                   kMostImages, {request.fit.seed},
                   [&](const BitMatrix& block) { rows.Append(block.view()); })
            .diagnostics;
  }
  pictures["samples"] = DrawSamples(rows, width);
  return pictures;
}

// Computes what a model's `parts` need, once for them all. Its pages can make only those.
Result RunDraw(const Context& context, const Request& request) {
  if (request.pages) return {.pages = request.pages};
  const std::shared_ptr<const Fitted>& model = request.model;
  const Communities& communities = CommunitiesOf(request);
  RequireNetwork(request.named_model().variables.size(), 0, communities);
  Result result;
  const std::map<std::string, Picture> drawn =
      TrainingPictures(context, request, result.diagnostics);
  const auto needs_no_data = [&](const std::string& part) {
    return part == "network" || part == "weights" || drawn.contains(part) ||
           (part == "centrality" && !model->data);
  };
  if (std::ranges::all_of(request.parts, needs_no_data)) {
    CentralityFindings findings{model->fit.model, communities};
    if (Wants(request, "centrality"))
      findings.centralities = MeasureCentrality(context, findings.model, communities).indices;
    result.pages = [model, findings, drawn](const std::string& part) {
      return drawn.contains(part) ? drawn.at(part).svg : DrawFigure(findings, part).svg;
    };
    return result;
  }
  Require(model->data != nullptr, "a loaded model has no data, which this page or figure needs");
  const AppraisalOptions wanted{
      (Wants(request, "report") || Wants(request, "agreement")) && !model->fit.unfinished,
      Wants(request, "edge-differences") || Wants(request, "strength-differences")};
  const FitFindings findings{
      *model->data, model->fit.model, model->fit.diagnostics,
      AppraiseFit(context, model->data->cells, model->options, *model, communities, wanted), drawn};
  result.pages = [model, findings](const std::string& part) { return PageOf(findings, part); };
  const std::optional<Assessment>& found = findings.appraisal.assessment;
  if (found && (!found->converged || (found->held_out && !found->held_out->model.converged))) {
    result.diagnostics.push_back(
        Warning("not-converged",
                "not converged: annealing for the held-out likelihood, or for "
                "the model's side of the figures, did not pass its checks"));
  }
  return result;
}

// Where the figures put each unit: x and y, in the unit square.
Result RunLayout(const Context& /*context*/, const Request& request) {
  const BoltzmannMachine& machine = request.named_model().machine;
  std::vector<double> places;
  for (const auto [x, y] : ForceLayout(machine.units(), LinksOf(machine)))
    places.insert(places.end(), {x, y});
  return {{{"places", places}}};
}

// Of the file, or else the model that the request has.
Result RunLoad(const Context& /*context*/, const Request& request) {
  const std::string path = request.file == "-" ? "./-" : request.file;  // Not standard input.
  Result result;
  result.models.push_back(request.model ? *request.model : ReadFitted(Input::FromFile(path)));
  if (!request.model) result.diagnostics = result.models[0].fit.diagnostics;
  return result;
}

}  // namespace

Option ImageShapeOption(Request& request) {
  return {"image-shape",
          &request.image_shape,
          "HEIGHT,WIDTH of the images in the figures filters and samples (default: a square)",
          {1, 1e6}};
}

std::vector<Operation> NetworkOperations() {
  constexpr unsigned kOwnRows = kTable | kWeights | kCommunities;
  return {{"stability", RunStability, kOwnRows | kRefits,
           [](Request& request) { return Declare(request.stability); }, nullptr,
           StabilityFindings::kFigures},
          {"compare", RunCompare, kOwnRows | kRefits, CompareOptionsOf, nullptr,
           ComparisonFindings::kFigures},
          {"centrality", RunCentrality, kModel | kOptionalTable | kWeights | kCommunities, nullptr,
           PrepareCentrality, CentralityFindings::kFigures},
          {"edges", RunEdges, kTable | kWeights, EdgesOptions},
          {"resampled", RunResampled, kModel, PartsOption},
          {"draw", RunDraw, kModel | kCommunities, DrawOptions},
          {"layout", RunLayout, kModel},
          {"load", RunLoad}};
}

}  // namespace boltzlab::services
