// Diagnostics and tables, as the caller gets them.
#include <algorithm>
#include <utility>

#include "call.h"
#include "core/base/check.h"
#include "state.h"

namespace boltzlab {
namespace {

Data::Diagnostic PublishedOne(const Diagnostic& diagnostic) {
  Data::Diagnostic published{.code = diagnostic.code,
                             .warning = diagnostic.severity != Severity::kNote,
                             .place = diagnostic.place,
                             .text = ToText(diagnostic),
                             .subject = diagnostic.option,
                             .message = diagnostic.message};
  for (const auto& [option, value, purpose] : diagnostic.remedies) {
    published.remedies.push_back({option, value, purpose});
    if (std::ranges::count(published.options, option) == 0) published.options.push_back(option);
  }
  return published;
}

template <class Cells>
const Cells& CellsNamed(const Data::Table& table, const std::string& name, const char* kind) {
  const auto found = std::ranges::find(table.columns, name, &Data::Table::Column::name);
  Require(found != table.columns.end() && std::holds_alternative<Cells>(found->cells),
          "Data::Table: there is no column '{}' of {}", name, kind);
  return std::get<Cells>(found->cells);
}

}  // namespace

std::vector<std::string> Notices(const Diagnostics& diagnostics) {
  std::vector<std::string> notices;
  for (const Diagnostic& diagnostic : diagnostics) notices.push_back(ToText(diagnostic));
  return notices;
}

std::vector<Data::Diagnostic> Published(const Diagnostics& diagnostics) {
  std::vector<Data::Diagnostic> published;
  for (const Diagnostic& diagnostic : diagnostics) published.push_back(PublishedOne(diagnostic));
  return published;
}

std::string Data::Diagnostic::Worded(Spelling spell) const {
  boltzlab::Diagnostic parts{.place = place, .option = subject, .message = message};
  for (const auto& [option, value, purpose] : remedies)
    parts.remedies.push_back({option, value, purpose});
  return ToText(parts, spell);
}

Data::Diagnostic Data::Diagnostic::Of(const std::exception& error) {
  if (const auto* diagnosed = dynamic_cast<const DiagnosedError*>(&error))
    return PublishedOne(diagnosed->diagnostic());
  const bool stopped = dynamic_cast<const Interrupted*>(&error) != nullptr;
  return PublishedOne(Warning(stopped ? "interrupted" : "error", error.what()));
}

Data::Table Published(const ResultTable& table, const Diagnostics& diagnostics) {
  Data::Table published{.diagnostics = Published(diagnostics)};
  for (const ResultColumn& column : table)
    published.columns.push_back({column.name, column.cells, binding::IsWhole(column)});
  return published;
}

const std::vector<double>& Data::Table::numbers(const std::string& column) const {
  return CellsNamed<std::vector<double>>(*this, column, "numbers");
}

const std::vector<std::string>& Data::Table::texts(const std::string& column) const {
  return CellsNamed<std::vector<std::string>>(*this, column, "text");
}

std::string Data::Table::ToCsv() const {
  ResultTable table;
  for (const Column& column : columns) table.push_back({column.name, column.cells});
  return boltzlab::ToCsv(table);
}

}  // namespace boltzlab
