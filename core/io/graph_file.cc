#include "core/io/graph_file.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "core/base/text.h"
#include "core/io/refusal.h"
#include "core/io/side_file.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

// Collects edges by the names of their ends.
class NamedGraph {
 public:
  explicit NamedGraph(std::span<const Variable> variables) : names_(NamesOf(variables)) {
    for (uint32_t i = 0; i < names_.size(); ++i) units_.emplace(names_[i], i);
  }

  bool Has(const std::string& name) const { return units_.contains(name); }

  void Add(const std::string& a, const std::string& b, const std::string& place) {
    constexpr size_t kLettersCompared = 200;
    for (const std::string& name : {a, b}) {
      if (Has(name)) continue;
      RefuseAt(place, "bad-graph",
               fmt::format("the data has no variable {}; the nearest is {}", Quote(name),
                           Quote(Nearest(name.substr(0, kLettersCompared), names_))));
    }
    if (a == b) RefuseAt(place, "bad-graph", fmt::format("{} is joined to itself", Quote(a)));
    edges_.insert({std::min(units_[a], units_[b]), std::max(units_[a], units_[b])});
  }

  std::vector<Edge> edges() const { return {edges_.begin(), edges_.end()}; }

 private:
  std::vector<std::string> names_;
  std::map<std::string, uint32_t> units_;
  std::set<Edge> edges_;
};

// Nothing for a cell that is a word. A blank one is no edge.
std::optional<bool> MarksAnEdge(const std::string& cell) {
  const Value value = ValueOf(cell);
  if (value.missing()) return false;
  if (value.number) return *value.number != 0;
  return value.key == "+" || value.key == "-" ? std::nullopt : value.truth();  // Those are signs.
}

bool IsZeroWeight(const std::string& cell) {
  return !ValueOf(cell).missing() && MarksAnEdge(cell) == false;
}

bool HeadsWeights(const std::string& cell) {
  return IsListed(Folded(cell), "weight,weights,value,freq,selected");
}

class GraphReader {
 public:
  GraphReader(std::string source, std::span<const TextRow> rows, NamedGraph& graph)
      : source_(std::move(source)), rows_(rows), graph_(graph) {}

  // Returns how the file was understood.
  std::string Read() const { return rows_.size() > 1 && IsMatrix() ? ReadMatrix() : ReadList(); }

 private:
  std::string PlaceOf(const TextRow& row) const {
    return fmt::format("{}, line {}", source_, row.line);
  }
  [[noreturn]] void Refuse(const TextRow& row, const std::string& problem) const {
    RefuseAt(PlaceOf(row), "bad-graph", problem);
  }
  bool Has(const std::string& name) const { return graph_.Has(name); }

  bool IsMatrix() const {
    const std::vector<std::string>& heads = rows_[0].cells;
    const std::vector<std::string>& row = rows_[1].cells;
    const auto is_entry = [](const std::string& cell) { return MarksAnEdge(cell).has_value(); };
    if (row.size() < 2 || !std::all_of(row.begin() + 1, row.end(), is_entry)) return false;
    if (!Has(row[1])) return !row[1].empty() || row.size() > 2;
    // The variables have names such as 0 and 1, so the row could be an edge as well.
    if (heads[0].empty()) return rows_[0].Cell(1) == row[0];
    return heads.size() > 2 && std::set(heads.begin(), heads.end()).size() == heads.size() &&
           (row[0] == heads[0] || IsZeroWeight(row[0])) &&
           std::ranges::all_of(heads, [&](const std::string& head) { return Has(head); });
  }

  std::string ReadMatrix() const {
    const std::vector<std::string>& heads = rows_[0].cells;
    const std::vector<std::string>& top = rows_[1].cells;
    // Names of rows have a corner above them, or nothing at all.
    const bool corner =
        heads.size() == top.size() &&
        (heads[0].empty() || !MarksAnEdge(top[0]).has_value() || (Has(top[0]) && !Has(heads[0])));
    const size_t first =
        corner || heads.size() + 1 == top.size() ? 1 : 0;  // The column of entries.
    const auto names = std::span(heads).subspan(corner ? 1 : 0);
    if (std::ranges::none_of(names, [&](const std::string& name) { return Has(name); }))
      Refuse(rows_[0], "a matrix needs the names of the variables above its columns");
    const size_t rows = rows_.size() - 1;
    for (size_t r = 0; r < std::min(rows, names.size()); ++r) {
      const TextRow& row = rows_[r + 1];
      if (row.cells.size() != first + names.size())
        Refuse(row, fmt::format("{}, where the matrix has {}", Count(row.cells.size(), "cell"),
                                first + names.size()));
      for (size_t c = 0; c < names.size(); ++c) {
        const std::optional<bool> edge = MarksAnEdge(row.cells[first + c]);
        if (!edge) Refuse(row, Quote(row.cells[first + c]) + " is not a number");
        if (*edge) graph_.Add(first > 0 ? row.cells[0] : names[r], names[c], PlaceOf(row));
      }
    }
    if (rows == names.size()) return "from an adjacency matrix";
    RefuseAt(source_, "bad-graph",
             fmt::format("a matrix must be square, and this has {} and {}",
                         Count(names.size(), "column"), Count(rows, "row")));
  }

  bool HasListHeader() const {
    if (rows_.empty() || rows_[0].cells.size() < 2) return false;
    const std::vector<std::string>& cells = rows_[0].cells;
    if (cells[0].empty() || std::any_of(cells.begin() + 2, cells.end(), HeadsWeights)) return true;
    if (Has(cells[0]) && Has(cells[1])) return false;
    return (!Has(cells[0]) && !Has(cells[1]) && rows_.size() > 1) ||
           IsListed(Folded(cells[0] + " " + cells[1]),
                    "a b,from to,source target,node1 node2,var1 var2,v1 v2");
  }

  // Under a header, the first of the two columns of names, and the columns in which 0 means no
  // edge: those headed as weights, or else the one that holds 0 and 1.
  std::pair<size_t, std::vector<size_t>> ColumnsOfList() const {
    const std::vector<std::string>& heads = rows_[0].cells;
    const std::span<const TextRow> body = rows_.subspan(1);
    const std::vector<std::string> top = body.empty() ? heads : body[0].cells;
    // R and pandas number the rows, under an empty heading or under none.
    const size_t shift =
        top.size() == heads.size() + 1 && ParseNumber(top[0]) && !Has(top[0]) ? 1 : 0;
    size_t from = heads[0].empty() ? 1 : shift;
    // Other columns may come before the two of names.
    const auto ends = std::ranges::adjacent_find(
        top, [&](const std::string& a, const std::string& b) { return Has(a) && Has(b); });
    if (ends != top.end() && !Has(top[from])) from = ends - top.begin();
    std::vector<size_t> headed;
    std::vector<size_t> with_zeros;
    bool binary = true;
    for (size_t c = shift; c < shift + heads.size(); ++c) {
      if (c == from || c == from + 1 || (c == 0 && heads[0].empty())) continue;
      if (HeadsWeights(heads[c - shift])) headed.push_back(c);
      if (std::ranges::none_of(body, [&](const TextRow& row) { return IsZeroWeight(row.Cell(c)); }))
        continue;
      with_zeros.push_back(c);
      for (const TextRow& row : body) binary = binary && ValueOf(row.Cell(c)).truth().has_value();
    }
    if (!headed.empty() || (with_zeros.size() <= 1 && binary))
      return {from, headed.empty() ? with_zeros : headed};
    Refuse(rows_[0],
           fmt::format(
               "a 0 in the column {} may or may not mean that there is no edge; call the column "
               "'weight' if it does, and remove the column if not",
               Quote(heads[with_zeros[0] - shift])));
  }

  // As exports name them.
  bool IsHiddenUnit(const std::string& name) const {
    constexpr std::string_view kStem = "hidden";
    return !Has(name) && name.starts_with(kStem) && name.size() > kStem.size() &&
           name.find_first_not_of("0123456789_", kStem.size()) == std::string::npos;
  }

  std::string ReadList() const {
    const bool header = HasListHeader();
    const std::span<const TextRow> body = rows_.subspan(header ? 1 : 0);
    auto [from, weights] =
        header ? ColumnsOfList() : std::pair<size_t, std::vector<size_t>>(0, {2});
    std::erase_if(weights, [&](size_t c) {
      return std::ranges::all_of(body, [&](const TextRow& row) {
        return ValueOf(row.Cell(c)).missing() || !MarksAnEdge(row.Cell(c));
      });
    });
    size_t zeros = 0;
    size_t hidden = 0;
    for (const TextRow& row : body) {
      if (row.Cell(from).empty() || row.Cell(from + 1).empty())
        Refuse(row, "an edge needs the names of two variables");
      if (std::ranges::any_of(weights, [&](size_t c) { return ValueOf(row.Cell(c)).missing(); }))
        Refuse(row, "the weight is missing; write 1 for an edge, or 0 for none");
      if (std::ranges::any_of(weights, [&](size_t c) { return IsZeroWeight(row.Cell(c)); })) {
        ++zeros;
      } else if (IsHiddenUnit(row.cells[from + 1])) {
        ++hidden;
      } else {
        graph_.Add(row.cells[from], row.cells[from + 1], PlaceOf(row));
      }
    }
    std::string how = header ? "from a list under the header " + QuoteSome(rows_[0].cells)
                             : "from a list without a header";
    if (zeros > 0) how += fmt::format("; passed over {} marked 0", Count(zeros, "pair"));
    if (hidden > 0) how += fmt::format("; passed over {} to hidden units", Count(hidden, "edge"));
    return how;
  }

  std::string source_;
  std::span<const TextRow> rows_;
  NamedGraph& graph_;
};

}  // namespace

std::vector<Edge> EdgesNamed(std::span<const std::pair<std::string, std::string>> pairs,
                             std::span<const Variable> variables) {
  NamedGraph graph(variables);
  for (size_t i = 0; const auto& [a, b] : pairs)
    graph.Add(a, b, fmt::format("pair {} of the graph", ++i));
  return graph.edges();
}

std::vector<Edge> ReadGraph(Input input, std::span<const Variable> variables,
                            Diagnostics& diagnostics, const std::string& encoding) {
  const std::string source = input.name();
  NamedGraph graph(variables);
  const auto is_name = [&](const std::string& name) { return graph.Has(name); };
  const std::string how =
      GraphReader(source, ReadSideFile(std::move(input), encoding, is_name), graph).Read();
  std::vector<Edge> edges = graph.edges();
  diagnostics.emplace_back(Note("graph", Count(edges.size(), "edge") + ", " + how)).place = source;
  return edges;
}

}  // namespace boltzlab
