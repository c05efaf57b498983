// The operations on a model as a whole, which need no data.
#include <cmath>
#include <utility>

#include "api/services/services.h"
#include "core/base/check.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/io/export.h"
#include "core/io/model_formats.h"
#include "core/io/value.h"
#include "core/workflow/describe.h"
#include "report/findings.h"

namespace boltzlab::services {
namespace {

// In the tables of a description each figure has its standard error beside it, and one that cannot
// be estimated is NaN.
constexpr Quantity kUnknown{NAN, NAN};

ResultTable InformationTable(const Description& found, double constant) {
  ResultTable table = EmptyTable({"figure"}, {"value", "error"});
  const auto add = [&](const std::string& name, Quantity figure) {
    AddRow(table, {name}, {figure.value, figure.error});
  };
  const auto add_all = [&](const std::string& prefix, const Information& information) {
    add(prefix + "entropy", information.entropy);
    add(prefix + "independent_entropy", information.independent_entropy);
    add(prefix + "multi_information", information.multi_information);
  };
  add_all("", found.information);
  if (found.data) {
    add_all("data_", found.data->information.value_or(Information{kUnknown, kUnknown, kUnknown}));
    add("share", found.data->share.value_or(kUnknown));
  }
  add("log_z", {found.log_z.value + constant, found.log_z.error});
  return table;
}

std::vector<Option> DescribeOptions(Request& request) {
  return {{"temperature", &request.temperatures,
           "Give ln Z, energy, heat capacity and entropy at each of these, as in 1.5,2,2.5"}};
}

std::vector<double> TemperaturesOf(const Request& request) {
  std::vector<double> temperatures;
  for (const std::string& list : request.temperatures) {
    for (const std::string& text : Split(list, ','))
      Assign(TemperatureOption(temperatures.emplace_back()), Trim(text));
  }
  return temperatures;
}

ResultTable TemperatureTable(const Description& found, double constant) {
  ResultTable table = EmptyTable(
      {}, {"temperature", "log_z", "log_z_error", "energy", "energy_error", "heat_capacity",
           "heat_capacity_error", "entropy", "entropy_error", "exact", "converged"});
  for (const auto& [temperature, z, energy, capacity, entropy] : found.temperatures) {
    AddRow(table, {},
           {temperature, z.value + constant / temperature, z.error, energy.value - constant,
            energy.error, capacity.value, capacity.error, entropy.value, entropy.error,
            z.exact() ? 1.0 : 0.0, z.converged ? 1.0 : 0.0});
  }
  return table;
}

Result RunDescribe(const Context& context, const Request& request) {
  const NamedModel& model = request.named_model();
  const Description found = DescribeModel(context, model.machine, request.cells(),
                                          request.inference, TemperaturesOf(request));
  Result result{{{"information", InformationTable(found, model.constant)},
                 {"unit", "nats per row"},
                 {"exact", found.exact},
                 {"converged", found.converged}},
                found.diagnostics};
  const DataDescription data = found.data.value_or(DataDescription());
  if (found.data) {
    result.values.push_back({"rows", uint64_t{data.rows}});
    result.values.push_back({"complete_rows", uint64_t{data.complete_rows}});
  }
  ResultTable sums =
      EmptyTable({}, {"sum", "model", "model_error", "data", "data_error", "independent"});
  for (size_t k = 0; const auto [value, error] : found.row_sums) {
    const Quantity seen = data.row_sums.empty() ? kUnknown : data.row_sums[k];
    AddRow(sums, {},
           {static_cast<double>(k), value, error, seen.value, seen.error,
            found.independent_row_sums[k]});
    ++k;
  }
  ResultTable triplets =
      EmptyTable({"a", "b", "c"}, {"model", "model_error", "data", "data_error"});
  const std::vector<std::string> names = NamesOf(model.variables);
  for (const auto& [of, expected, seen] : data.triplets) {
    AddRow(triplets, {names[of[0]], names[of[1]], names[of[2]]},
           {expected.value, expected.error, seen.value, seen.error});
  }
  ResultTable means = EmptyTable({"variable"}, {"mean", "mean_error"});
  for (size_t i = 0; const auto [value, error] : found.means)
    AddRow(means, {names[i++]}, {value, error});
  ResultTable pairs = EmptyTable({"a", "b"}, {"covariance", "covariance_error", "correlation"});
  for (const auto& [of, covariance, correlation] : found.pairs)
    AddRow(pairs, {names[of.a], names[of.b]}, {covariance.value, covariance.error, correlation});
  const DescriptionFindings findings{model, sums, TemperatureTable(found, model.constant)};
  result.values.insert(result.values.end(),
                       {{"row_sums", sums},
                        {"triplets", WithLabelsOfOne(triplets, model.variables)},
                        {"means", WithLabelsOfOne(means, model.variables)},
                        {"correlations", WithLabelsOfOne(pairs, model.variables)},
                        {"temperatures", findings.temperatures}});
  result.pages = [owner = request.model, findings](const std::string& part) {
    return DrawFigure(findings, part).svg;
  };
  return result;
}

std::vector<Option> MinimizeOptions(Request& request) {
  return {{"n",
           &request.states,
           "How many states (default: 1, or all the local minima of a table)",
           {1, 1e6}},
          LabelsOption(request)};
}

// The table has a row for each of the result's rows: the lowest states, or a table's local minima.
Result RunMinimize(const Context& context, const Request& request) {
  const NamedModel& model = request.named_model();
  const size_t visible = model.variables.size();
  const auto [lowest, basins, diagnostics] =
      Minimize(context, model.machine, request.cells(), request.states, request.inference);
  const bool local = request.cells() != nullptr;
  const BitMatrix& states = local ? basins.minima : lowest.states;
  ResultTable table = EmptyTable({"state", "hidden"}, {"energy", "exact", "rows", "share"});
  for (size_t r = 0; r < states.rows(); ++r) {
    std::string digits;
    for (size_t i = 0; i < states.columns(); ++i) digits += states.Get(r, i) ? '1' : '0';
    AddRow(table, {digits.substr(0, visible), digits.substr(visible)},
           {(local ? basins.energies : lowest.energies)[r] - model.constant + 0.0,
            lowest.exact ? 1.0 : 0.0, local ? static_cast<double>(basins.rows[r]) : 0,
            local ? basins.shares[r] : 0});
  }
  std::erase_if(table, [&](const ResultColumn& column) {
    return IsListed(column.name, local ? "exact" : "rows,share") ||
           (column.name == "hidden" && model.machine.hidden() == 0);
  });
  std::vector<uint8_t> state;
  for (size_t i = 0; i < visible; ++i) state.push_back(lowest.states.Get(0, i) ? 1 : 0);
  return {.values = {{"energy", lowest.energies[0] - model.constant + 0.0},
                     {"state", state},
                     {"exact", lowest.exact},
                     {local ? "minima" : "states", table}},
          .diagnostics = diagnostics,
          .rows = states.FirstColumns(visible)};
}

std::vector<Option> FormatOption(Request& request) {
  return {{"to",
           &request.format,
           "The format. By default it is that of the extension: .uai, .qubo, .csv, or else JSON",
           {},
           {"json", "uai", "qubo", "spins"}}};
}

Result RunConvert(const Context& /*context*/, const Request& request) {
  Result result;
  result.values = {
      {"text", ModelText(request.named_model(), request.format, request.file, result.diagnostics)}};
  return result;
}

Result RunSave(const Context& context, const Request& request) {
  const Result converted = RunConvert(context, request);
  WriteFile(request.file, Member<std::string>(converted.values, "text"));
  return {{}, converted.diagnostics};
}

}  // namespace

std::vector<Operation> ModelOperations() {
  constexpr unsigned kWithRows = kModel | kInference | kOptionalTable | kWeights;
  return {{"describe", RunDescribe, kWithRows, DescribeOptions,
           [](Request& request) { TemperaturesOf(request); }, DescriptionFindings::kFigures},
          {"minimize", RunMinimize, kWithRows, MinimizeOptions},
          {"convert", RunConvert, kModel, FormatOption},
          {"save", RunSave, kModel, FormatOption}};
}

}  // namespace boltzlab::services
