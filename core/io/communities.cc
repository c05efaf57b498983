#include "core/io/communities.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/base/check.h"
#include "core/io/column_names.h"
#include "core/io/side_file.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

// The column that names the most variables, if any does.
std::optional<size_t> ColumnOfNames(std::span<const TextRow> rows, const ColumnNames& names) {
  std::map<size_t, std::set<size_t>> variables_in;
  for (const TextRow& row : rows) {
    for (size_t c = 0; row.cells.size() > 1 && c < row.cells.size(); ++c) {
      if (const auto variable = names.Find(row.cells[c])) variables_in[c].insert(*variable);
    }
  }
  if (variables_in.empty()) return std::nullopt;
  const auto count = [](const auto& entry) { return entry.second.size(); };
  return std::ranges::max_element(variables_in, {}, count)->first;
}

size_t CommunityColumn(std::span<const TextRow> rows, size_t of_names, const std::string& source) {
  const std::vector<std::string>& header = rows[0].cells;
  for (const char* title : {"community", "communities", "group", "cluster"}) {
    const size_t column = std::ranges::find(header, title, Folded) - header.begin();
    if (column < header.size() && column != of_names) return column;
  }
  const TextRow widest = std::ranges::max(rows, {}, &TextRow::used);
  if (widest.used <= 2) return 1 - of_names;
  throw InputError(
      "{}, line {} has {}, and no header says which is the community; name that column "
      "'community', or put a name with a separator in quotes",
      source, widest.line, Count(widest.used, "cell"));
}

}  // namespace

Communities ReadCommunities(Input input, std::span<const Variable> variables,
                            Diagnostics& diagnostics, const std::string& encoding) {
  const std::string source = input.name();
  const ColumnNames names(source, NamesOf(variables));
  const auto is_name = [&](const std::string& name) { return names.Find(name).has_value(); };
  std::vector<TextRow> rows = ReadSideFile(std::move(input), encoding, is_name);
  const std::optional<size_t> of_names = ColumnOfNames(rows, names);
  if (!of_names) {
    throw InputError(
        "{} needs a line such as NAME,COMMUNITY for each variable, and has none for {}", source,
        QuoteSome(NamesOf(variables)));
  }
  // A header has as many cells as the rows; otherwise it is a title.
  if (!is_name(rows[0].Cell(*of_names)) && rows[0].used != rows[1].used) rows.erase(rows.begin());

  const size_t column = CommunityColumn(rows, *of_names, source);
  const bool titled = Folded(rows[0].Cell(column)) == "community";
  Communities communities(variables.size());
  std::map<std::string, std::string> spellings;  // The first of each community's name.
  std::vector<std::string> strangers;
  for (const TextRow& row : std::span(rows).subspan(titled ? 1 : 0)) {
    const std::optional<size_t> variable = names.Find(row.Cell(*of_names));
    if (!variable && &row != rows.data()) strangers.push_back(row.Cell(*of_names));
    const std::string label = row.Cell(column);
    if (!variable || ValueOf(label).missing()) continue;
    const std::string& community = spellings.emplace(LabelKey(label), label).first->second;
    if (!communities[*variable].empty() && communities[*variable] != community) {
      throw InputError("{}, line {}: {} is put in {}, and was already in {}", source, row.line,
                       Quote(names[*variable]), Quote(community), Quote(communities[*variable]));
    }
    communities[*variable] = community;
  }

  std::vector<std::string> lacking;
  for (size_t i = 0; i < variables.size(); ++i) {
    if (communities[i].empty()) lacking.push_back(variables[i].name);
  }
  if (!lacking.empty()) {
    throw InputError("{} gives no community to {}{}", source, QuoteSome(lacking),
                     strangers.empty() ? "" : "; it names " + QuoteSome(strangers) + " instead");
  }
  if (!strangers.empty()) {
    diagnostics.push_back(Warning(
        "unknown-variable", "these are no variables, and are ignored: " + QuoteSome(strangers)));
    diagnostics.back().place = source;
  }
  return communities;
}

}  // namespace boltzlab
