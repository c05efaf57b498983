#include "core/workflow/description_tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <optional>

#include "cli/console.h"
#include "cli/own_data.h"
#include "cli/query.h"
#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/json_string.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

struct DescribeFlags {
  QueryFlags query;
  std::string path;
  bool json = false;
};

std::optional<Quantity> DataRowSum(const DataDescription& data, size_t sum) {
  return data.row_sums.empty() ? std::nullopt : std::optional(data.row_sums[sum]);
}

std::string FigureAsJson(std::string_view key, const std::optional<Quantity>& figure) {
  if (!figure) return fmt::format(R"("{0}": null, "{0}_error": null)", key);
  return fmt::format(R"("{0}": {1}, "{0}_error": {2})", key, figure->value, figure->error);
}

std::string DescriptionAsJson(std::span<const Variable> variables, const Description& description) {
  std::vector<std::string> items = {
      fmt::format(R"("unit": "nats per row", "exact": {}, "converged": {})", description.exact,
                  description.converged)};
  for (const auto& [key, figure] : HeadlineFigures(description)) {
    items.push_back(FigureAsJson(key, figure));
  }
  const std::optional<DataDescription>& data = description.data;
  std::vector<std::string> sums;
  for (size_t k = 0; k < description.row_sums.size(); ++k) {
    sums.push_back(fmt::format(R"({{"sum": {}, {}{}}})", k,
                               FigureAsJson("model", description.row_sums[k]),
                               data ? ", " + FigureAsJson("data", DataRowSum(*data, k)) : ""));
  }
  items.push_back("\"row_sums\": [\n  " + Join(sums, ",\n  ") + "]");
  if (data) {
    items.push_back(
        fmt::format(R"("rows": {}, "complete_rows": {})", data->rows, data->complete_rows));
    std::vector<std::string> triplets;
    for (const TripletPair& triplet : data->triplets) {
      const auto name = [&](size_t k) { return JsonString(variables[triplet.variables[k]].name); };
      triplets.push_back(fmt::format(R"({{"a": {}, "b": {}, "c": {}, {}, {}}})", name(0), name(1),
                                     name(2), FigureAsJson("model", triplet.model),
                                     FigureAsJson("data", triplet.data)));
    }
    items.push_back("\"triplets\": [\n  " + Join(triplets, ",\n  ") + "]");
  }
  return "{" + Join(items, ",\n ") + "}\n";
}

std::string FigureAsText(const std::optional<Quantity>& figure) {
  if (!figure) return "cannot be estimated";
  if (figure->error == 0) return fmt::format("{:.6g}", figure->value);
  return fmt::format("{:.6g} +- {:.2g}", figure->value, figure->error);
}

std::string TripletsAsText(std::span<const Variable> variables, std::vector<TripletPair> triplets) {
  constexpr size_t kShown = 10;
  if (triplets.empty()) return "";
  const auto errors_apart = [](const TripletPair& triplet) {
    const double gap = std::abs(triplet.model.value - triplet.data.value);
    return gap / std::hypot(triplet.model.error, triplet.data.error);
  };
  double squares = 0;
  for (const TripletPair& triplet : triplets) squares += Square(errors_apart(triplet));
  std::string text = fmt::format(
      "\nIn {}, model and data are {:.2f} standard errors apart (root mean square). The "
      "farthest:\n{:<26}{:<26}variables\n",
      Count(triplets.size(), "triplet"), std::sqrt(squares / static_cast<double>(triplets.size())),
      "model", "data");
  std::ranges::stable_sort(triplets, std::greater(), errors_apart);
  for (const TripletPair& triplet : std::span(triplets).first(std::min(kShown, triplets.size()))) {
    std::vector<std::string> names;
    for (const uint32_t i : triplet.variables) names.push_back(JsonString(variables[i].name));
    text += fmt::format("{:<26}{:<26}{}\n", FigureAsText(triplet.model), FigureAsText(triplet.data),
                        Join(names, " "));
  }
  return text;
}

std::string DescriptionAsText(std::span<const Variable> variables, const Description& description) {
  std::string text;
  for (const auto& [key, figure] : HeadlineFigures(description)) {
    text += fmt::format("{}: {}\n", key, FigureAsText(figure));
  }
  text += fmt::format("unit: nats per row\nexact: {}\nconverged: {}\n", description.exact,
                      description.converged);
  const std::optional<DataDescription>& data = description.data;
  if (data) text += fmt::format("rows: {}\ncomplete_rows: {}\n", data->rows, data->complete_rows);
  const auto add_line = [&](const auto& sum, std::string_view model, std::string_view of_data) {
    text += fmt::format("{}\n", Trim(fmt::format("{:<7}{:<26}{}", sum, model, of_data)));
  };
  text += "\nThe share of rows with each number of ones:\n";
  add_line("sum", "model", data ? "data" : "");
  for (size_t k = 0; k < description.row_sums.size(); ++k) {
    add_line(k, FigureAsText(description.row_sums[k]),
             data ? FigureAsText(DataRowSum(*data, k)) : "");
  }
  return data ? text + TripletsAsText(variables, data->triplets) : text;
}

ExitStatus PrintDescription(const DescribeFlags& flags, const Context& context) {
  if (flags.path.empty() && !flags.query.data.weights.empty()) {
    throw InputError("--weights names a column of DATA, and there is no DATA");
  }
  QueryOutput output(flags.query, {flags.path});
  const NamedModel model = LoadModel(flags.query.model);
  std::optional<DataTable> data;
  if (!flags.path.empty()) data = LoadWeighted(flags.query, model, flags.path);
  const Description description =
      DescribeModel(context, model.machine, data ? &data->cells : nullptr, flags.query.inference);
  NoticeAll(description.diagnostics);
  output.Write((flags.json ? DescriptionAsJson : DescriptionAsText)(model.variables, description));
  output.Commit();
  return StatusOf(description.diagnostics);
}

}  // namespace

Command DescribeCommand() {
  const auto flags = std::make_shared<DescribeFlags>();
  Command command{
      "describe",
      "A model's entropy and multi-information, and its row sums and triplets against data",
      {"boltzlab describe model.json", "boltzlab describe model.json data.csv --json"},
      {{"DATA", &flags->path, "A table to compare with, matched by name"},
       {"--json", &flags->json, "Print one JSON object"}}};
  AddWeightedQueryFlags(command, flags->query);
  RunInContext(command,
               [flags](const Context& context) { return PrintDescription(*flags, context); });
  return command;
}

}  // namespace boltzlab
