#include "core/io/communities.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/dialect.h"
#include "core/io/records.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

constexpr size_t kMaxCommunityBytes = size_t{16} << 20;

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

struct CommunityLine {
  size_t number = 0;
  std::vector<std::string> cells;

  std::string Cell(size_t column) const { return column < cells.size() ? cells[column] : ""; }
};

// The file as it reads under one separator.
struct CommunityTable {
  std::vector<CommunityLine> lines;
  size_t names = 0;  // The column that names the most variables.
  size_t named = 0;  // How many that is.
};

std::vector<Record> CommunityRecords(Input& input) {
  if (input.Peek(kMaxCommunityBytes + 1).size() > kMaxCommunityBytes) {
    throw InputError("{} is larger than the limit of {} for communities", input.name(),
                     FormatBytes(kMaxCommunityBytes));
  }
  std::vector<Record> records;
  Lines lines(input, kMaxCommunityBytes);
  for (Record record; lines.NextRecord(record);) {
    if (!IsRemark(record.text)) records.push_back(record);
  }
  return records;
}

CommunityTable SplitCommunities(std::span<const Record> records, Separator separator,
                                const VariableFinder& find) {
  CommunityTable table;
  std::map<size_t, std::set<size_t>> variables_in;
  std::vector<std::string_view> cells;
  for (Record record : records) {
    SplitCells(record.text, separator, cells);
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    if (cells.empty()) continue;
    CommunityLine& line = table.lines.emplace_back(CommunityLine{record.line});
    for (size_t c = 0; c < cells.size(); ++c) {
      line.cells.push_back(CleanText(cells[c]));
      if (const auto variable = find(line.cells[c]); variable && cells.size() > 1)
        variables_in[c].insert(*variable);
    }
  }
  for (const auto& [column, variables] : variables_in) {
    if (variables.size() <= table.named) continue;
    table.names = column;
    table.named = variables.size();
  }
  return table;
}

size_t CommunityColumn(const CommunityTable& table, const std::string& source) {
  const std::vector<std::string>& header = table.lines[0].cells;
  for (const char* title : {"community", "communities", "group", "cluster"}) {
    const size_t column = std::ranges::find(header, title, Folded) - header.begin();
    if (column < header.size() && column != table.names) return column;
  }
  for (const CommunityLine& line : table.lines) {
    if (line.cells.size() <= 2) continue;
    throw InputError(
        "{}, line {} has {}, and no header says which is the community; name that column "
        "'community', or put a name with a separator in quotes",
        source, line.number, Count(line.cells.size(), "cell"));
  }
  return 1 - table.names;
}

}  // namespace

Communities ReadCommunities(Input input, std::span<const Variable> variables,
                            Diagnostics& diagnostics) {
  input = Decoded(std::move(input));
  const std::string source = input.name();
  const std::vector<Record> records = CommunityRecords(input);
  const VariableFinder find(variables);
  CommunityTable table;
  for (const Separator separator : {Separator::kTab, Separator::kSemicolon, Separator::kComma,
                                    Separator::kBar, Separator::kSpaces}) {
    CommunityTable trial = SplitCommunities(records, separator, find);
    if (trial.named > table.named) table = std::move(trial);
  }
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
  for (const CommunityLine& line : std::span(table.lines).subspan(titled ? 1 : 0)) {
    const std::optional<size_t> variable = find(line.Cell(table.names));
    if (!variable && &line != table.lines.data()) strangers.push_back(line.Cell(table.names));
    const std::string label = line.Cell(column);
    if (!variable || label.empty() || label == "NA") continue;
    const std::string& community = spellings.emplace(Folded(label), label).first->second;
    if (!communities[*variable].empty() && communities[*variable] != community) {
      throw InputError("{}, line {}: {} is put in {}, and was already in {}", source, line.number,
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
