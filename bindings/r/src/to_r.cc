#include "to_r.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <ranges>
#include <string_view>
#include <variant>

namespace boltzlab::r {
namespace {

// The options of files.
bool LacksArgument(std::string_view option) {
  constexpr auto kLacking =
      std::to_array<std::string_view>({"header", "header-rows", "sheet", "skip", "transpose"});
  return std::ranges::count(kLacking, option) > 0;
}

std::string ArgumentFor(std::string_view option) {
  std::string argument(option);
  std::ranges::replace(argument, '-', '_');
  return argument;
}

std::string Quoted(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + '"';
}

// A value as it is typed in R.
std::string Literal(std::string_view value) {
  if (const size_t equals = value.rfind('='); equals != std::string_view::npos)
    return "c(" + Quoted(value.substr(0, equals)) + " = " + Literal(value.substr(equals + 1)) + ")";
  if (value == "TRUE") return "TRUE";
  if (value == "T" || value == "LABEL" || value == "LIST")
    return "<" + std::string(value) + ">";  // Placeholders.
  const bool number = value.find_first_not_of("0123456789.-+e") == std::string_view::npos &&
                      value.find_first_of("0123456789") != std::string_view::npos;
  return number ? std::string(value) : Quoted(value);
}

// "8,9" is c(8, 9).
std::string ListLiteral(std::string_view list) {
  if (list.find(',') == std::string_view::npos || list.find('=') != std::string_view::npos)
    return Literal(list);
  std::string items;
  for (const auto item : std::views::split(list, ','))
    items += (items.empty() ? "" : ", ") + Literal({item.begin(), item.end()});
  return "c(" + items + ")";
}

std::string Spelled(std::string_view option, std::string_view value) {
  if (value.empty()) return "`" + ArgumentFor(option) + "`";
  const bool list = option == "na" || option == "columns" || option == "drop";
  return "`" + ArgumentFor(option) + " = " + (list ? ListLiteral(value) : Literal(value)) + "`";
}

// One member of each element, or whatever else `cell` makes of it.
template <class Cell, class Element, class CellOf>
cpp11::sexp Each(const std::vector<Element>& elements, CellOf cell) {
  std::vector<Cell> cells;
  for (const Element& element : elements) cells.push_back(std::invoke(cell, element));
  return ToR(cells);
}

cpp11::sexp EdgeColumns(const std::vector<Model::Edge>& edges) {
  using Edge = Model::Edge;
  const auto interval = [&](double Model::Interval::* member) {
    return Each<double>(
        edges, [&](const Edge& edge) { return edge.interval ? *edge.interval.*member : NAN; });
  };
  return Named({{"a", Each<double>(edges, [](const Edge& edge) { return edge.a + 1; })},
                {"b", Each<double>(edges, [](const Edge& edge) { return edge.b + 1; })},
                {"weight", Each<double>(edges, &Edge::weight)},
                {"low", interval(&Model::Interval::low)},
                {"high", interval(&Model::Interval::high)},
                {"kept", interval(&Model::Interval::kept)}});
}

cpp11::sexp CodingColumns(const std::vector<Data::Coding>& codings) {
  const auto threshold = [](const Data::Coding& coding) { return coding.threshold.value_or(NAN); };
  return Named({{"zero", Each<std::string>(codings, &Data::Coding::zero)},
                {"one", Each<std::string>(codings, &Data::Coding::one)},
                {"threshold", Each<double>(codings, threshold)}});
}

cpp11::sexp WithNames(const std::vector<cpp11::sexp>& values,
                      const std::vector<std::string>& names) {
  cpp11::writable::list list(static_cast<R_xlen_t>(values.size()));
  for (R_xlen_t i = 0; const cpp11::sexp& value : values) list[i++] = value;
  list.names() = ToR(names);
  return static_cast<SEXP>(list);
}

}  // namespace

cpp11::sexp Named(std::initializer_list<std::pair<const char*, cpp11::sexp>> members) {
  std::vector<std::string> names;
  std::vector<cpp11::sexp> values;
  for (const auto& [name, value] : members) {
    names.emplace_back(name);
    values.push_back(value);
  }
  return WithNames(values, names);
}

cpp11::sexp ToR(bool flag) { return cpp11::as_sexp(flag); }

cpp11::sexp ToR(double number) { return ToR(std::vector{number}); }

cpp11::sexp ToR(const std::string& text) { return cpp11::as_sexp(text); }

cpp11::sexp ToR(const std::vector<double>& numbers) {
  const cpp11::sexp vector = cpp11::safe[Rf_allocVector](REALSXP, std::ssize(numbers));
  std::ranges::transform(numbers, REAL(vector),
                         [](double number) { return std::isnan(number) ? NA_REAL : number; });
  return vector;
}

cpp11::sexp ToR(const std::vector<std::string>& texts) { return cpp11::as_sexp(texts); }

cpp11::sexp ToR(Data::Diagnostic diagnostic) {
  std::erase_if(diagnostic.options, LacksArgument);
  std::erase_if(diagnostic.remedies,
                [](const auto& remedy) { return LacksArgument(remedy.option); });
  for (auto& [option, value, purpose] : diagnostic.remedies) {
    if (option == "coded" || option == "labels" || option == "refit") value = "TRUE";
  }
  return Named({{"code", ToR(diagnostic.code)},
                {"warning", ToR(diagnostic.warning)},
                {"message", ToR(diagnostic.Worded(Spelled))},
                {"arguments", Each<std::string>(diagnostic.options, ArgumentFor)}});
}

cpp11::sexp ToR(const Data::Table& table) {
  std::vector<std::string> names;
  std::vector<cpp11::sexp> columns;
  for (const Data::Table::Column& column : table.columns) {
    names.push_back(column.name);
    columns.push_back(std::visit([](const auto& cells) { return ToR(cells); }, column.cells));
  }
  return Named({{"columns", WithNames(columns, names)}, {"diagnostics", ToR(table.diagnostics)}});
}

cpp11::sexp ToR(const Model& model) {
  return Named({{"variables", ToR(model.variables())},
                {"codings", CodingColumns(model.codings())},
                {"labels_of_one", ToR(model.labels_of_one())},
                {"biases", ToR(model.biases())},
                {"edges", EdgeColumns(model.edges())},
                {"hidden_biases", ToR(model.hidden_biases())},
                {"hidden_weights", ToR(model.hidden_weights())},
                {"hidden_edges", EdgeColumns(model.hidden_edges())},
                {"converged", ToR(model.converged())},
                {"json", ToR(model.ToJson())},
                {"diagnostics", ToR(model.diagnostics())}});
}

cpp11::sexp ToR(const Model::Estimates& estimates) {
  return Named({{"columns", ToR(estimates.columns)},
                {"values", ToR(estimates.values)},
                {"errors", ToR(estimates.errors)},
                {"diagnostics", ToR(estimates.diagnostics)}});
}

cpp11::sexp ToR(const Model::Samples& samples) {
  const std::vector<std::string> names = samples.rows.variables();
  const std::vector<uint8_t> bits = samples.rows.values();
  const size_t rows = samples.rows.rows();
  std::vector<cpp11::sexp> columns;
  for (size_t c = 0; c < names.size(); ++c) {
    int* cells = INTEGER(columns.emplace_back(cpp11::safe[Rf_allocVector](INTSXP, rows)));
    for (size_t r = 0; r < rows; ++r) cells[r] = bits[r * names.size() + c];
  }
  return Named(
      {{"columns", WithNames(columns, names)}, {"diagnostics", ToR(samples.rows.diagnostics())}});
}

cpp11::sexp ToR(const Model::Analysis& analysis) {
  std::vector<cpp11::sexp> tables;
  for (const std::string& name : analysis.tables()) tables.push_back(ToR(analysis.table(name)));
  return Named({{"tables", WithNames(tables, analysis.tables())},
                {"models", ToR(analysis.models())},
                {"diagnostics", ToR(analysis.diagnostics())}});
}

}  // namespace boltzlab::r
