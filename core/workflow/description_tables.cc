#include "core/workflow/description_tables.h"

#include <cmath>
#include <utility>

#include "core/io/export.h"

namespace boltzlab {
namespace {

constexpr Quantity kUnknownQuantity{NAN, NAN};

}  // namespace

std::vector<NamedFigure> HeadlineFigures(const Description& description) {
  std::vector<NamedFigure> figures;
  const auto add = [&](const std::string& prefix, const std::optional<Information>& information) {
    for (const auto& [key, member] :
         {std::pair{"entropy", &Information::entropy},
          std::pair{"independent_entropy", &Information::independent_entropy},
          std::pair{"multi_information", &Information::multi_information}}) {
      figures.push_back({prefix + key});
      if (information) figures.back().figure = (*information).*member;
    }
  };
  add("", description.information);
  if (!description.data) return figures;
  add("data_", description.data->information);
  figures.push_back({"share", description.data->share});
  return figures;
}

ResultTable InformationTable(const Description& description) {
  ResultTable table = EmptyTable({"figure"}, {"value", "error"});
  for (const auto& [key, figure] : HeadlineFigures(description)) {
    const auto [value, error] = figure.value_or(kUnknownQuantity);
    AddRow(table, {key}, {value, error});
  }
  return table;
}

ResultTable RowSumTable(const Description& description) {
  ResultTable table = EmptyTable({}, {"sum", "model", "model_error", "data", "data_error"});
  const std::optional<DataDescription>& data = description.data;
  for (size_t k = 0; const Quantity& model : description.row_sums) {
    const Quantity seen = data && !data->row_sums.empty() ? data->row_sums[k] : kUnknownQuantity;
    AddRow(table, {}, {static_cast<double>(k++), model.value, model.error, seen.value, seen.error});
  }
  return table;
}

ResultTable TripletTable(std::span<const Variable> variables, const Description& description) {
  ResultTable table = EmptyTable({"a", "b", "c"}, {"model", "model_error", "data", "data_error"});
  if (!description.data) return table;
  for (const auto& [of, model, data] : description.data->triplets) {
    AddRow(table, {variables[of[0]].name, variables[of[1]].name, variables[of[2]].name},
           {model.value, model.error, data.value, data.error});
  }
  return WithLabelsOfOne(table, variables);
}

}  // namespace boltzlab
