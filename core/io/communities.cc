#include "core/io/communities.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "core/base/check.h"
#include "core/io/formats.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

// Finds a variable by its name, or else by what only its name equals but for letter case.
class VariableFinder {
 public:
  explicit VariableFinder(std::span<const Variable> variables) {
    for (size_t i = 0; i < variables.size(); ++i) {
      exact_[variables[i].name] = i;
      const auto [entry, first] = folded_.emplace(Folded(variables[i].name), i);
      if (!first) entry->second = std::nullopt;
    }
  }

  std::optional<size_t> operator()(const std::string& name) const {
    if (const auto found = exact_.find(name); found != exact_.end()) return found->second;
    const auto found = folded_.find(Folded(name));
    return found == folded_.end() ? std::nullopt : found->second;
  }

 private:
  std::map<std::string, size_t> exact_;
  std::map<std::string, std::optional<size_t>> folded_;
};

struct CommunityTable {
  std::vector<TextRow> lines;  // From the header, if there is one.
  size_t names = 0;            // The column that names the most variables.
  size_t named = 0;            // How many that is.
};

CommunityTable CommunityTableOf(std::vector<TextRow> rows, const VariableFinder& find) {
  CommunityTable table{std::move(rows)};
  std::map<size_t, std::set<size_t>> variables_in;
  for (const TextRow& line : table.lines) {
    for (size_t c = 0; line.cells.size() > 1 && c < line.cells.size(); ++c) {
      if (const auto variable = find(line.cells[c])) variables_in[c].insert(*variable);
    }
  }
  for (const auto& [column, variables] : variables_in) {
    if (variables.size() <= table.named) continue;
    table.names = column;
    table.named = variables.size();
  }
  if (table.named == 0) return table;
  // Titles stand above the header, and have fewer cells than the first row of a variable.
  const auto first = std::ranges::find_if(
      table.lines, [&](const TextRow& line) { return find(line.Cell(table.names)).has_value(); });
  const auto is_title = [&](const TextRow& line) { return line.Used() != first->Used(); };
  table.lines.erase(table.lines.begin(),
                    std::ranges::find_if_not(table.lines.begin(), first, is_title));
  return table;
}

size_t CommunityColumn(const CommunityTable& table, const std::string& source) {
  const std::vector<std::string>& header = table.lines[0].cells;
  for (const char* title : {"community", "communities", "group", "cluster"}) {
    const size_t column = std::ranges::find(header, title, Folded) - header.begin();
    if (column < header.size() && column != table.names) return column;
  }
  for (const TextRow& line : table.lines) {
    if (line.Used() <= 2) continue;
    throw InputError(
        "{}, line {} has {}, and no header says which is the community; name that column "
        "'community', or put a name with a separator in quotes",
        source, line.line, Count(line.Used(), "cell"));
  }
  return 1 - table.names;
}

}  // namespace

Communities ReadCommunities(Input input, std::span<const Variable> variables,
                            Diagnostics& diagnostics) {
  const std::string source = input.name();
  const VariableFinder find(variables);
  const auto is_name = [&](const std::string& name) { return find(name).has_value(); };
  const CommunityTable table = CommunityTableOf(ReadTextRows(std::move(input), is_name), find);
  if (table.named == 0) {
    throw InputError(
        "{} needs a line such as NAME,COMMUNITY for each variable, and has none for {}", source,
        QuoteSome(NamesOf(variables)));
  }

  const size_t column = CommunityColumn(table, source);
  const bool titled = Folded(table.lines[0].Cell(column)) == "community";
  Communities communities(variables.size());
  std::map<std::string, std::string> spellings;  // The first of each community's name.
  std::vector<std::string> strangers;
  for (const TextRow& line : std::span(table.lines).subspan(titled ? 1 : 0)) {
    const std::optional<size_t> variable = find(line.Cell(table.names));
    if (!variable && &line != table.lines.data()) strangers.push_back(line.Cell(table.names));
    const std::string label = line.Cell(column);
    if (!variable || ValueOf(label).missing()) continue;
    const std::string& community = spellings.emplace(LabelKey(label), label).first->second;
    if (!communities[*variable].empty() && communities[*variable] != community) {
      throw InputError("{}, line {}: {} is put in {}, and was already in {}", source, line.line,
                       Quote(variables[*variable].name), Quote(community),
                       Quote(communities[*variable]));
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
