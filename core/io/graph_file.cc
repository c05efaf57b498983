#include "core/io/graph_file.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/formats.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

[[noreturn]] void RefuseGraph(std::string place, std::string message) {
  throw InputError(
      Diagnostic{.code = "bad-graph", .place = std::move(place), .message = std::move(message)});
}

// Collects edges by the names of their ends.
class NamedGraph {
 public:
  explicit NamedGraph(std::span<const Variable> variables) : names_(NamesOf(variables)) {
    for (uint32_t i = 0; i < names_.size(); ++i) units_.emplace(names_[i], i);
  }

  bool Has(const std::string& name) const { return units_.contains(name); }

  void Add(const std::string& a, const std::string& b, const std::string& place) {
    const uint32_t first = UnitOf(a, place);
    const uint32_t second = UnitOf(b, place);
    if (first == second) RefuseGraph(place, fmt::format("{} is joined to itself", Quote(a)));
    edges_.insert({std::min(first, second), std::max(first, second)});
  }

  std::vector<Edge> edges() const { return {edges_.begin(), edges_.end()}; }

 private:
  uint32_t UnitOf(const std::string& name, const std::string& place) const {
    if (Has(name)) return units_.at(name);
    constexpr size_t kLettersCompared = 200;
    RefuseGraph(place, fmt::format("the data has no variable {}; the nearest is {}", Quote(name),
                                   Quote(Nearest(name.substr(0, kLettersCompared), names_))));
  }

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
  const std::string word = Folded(cell);
  return word == "weight" || word == "weights" || word == "value" || word == "freq" ||
         word == "selected";
}

bool AreUsualHeadings(const std::string& first, const std::string& second) {
  constexpr auto kUsual = std::to_array<std::string_view>(
      {"a b", "from to", "source target", "node1 node2", "var1 var2", "v1 v2"});
  return std::ranges::count(kUsual, Folded(first + " " + second)) > 0;
}

class GraphReader {
 public:
  GraphReader(Input input, std::span<const Variable> variables)
      : source_(input.name()),
        graph_(variables),
        rows_(ReadTextRows(std::move(input),
                           [&](const std::string& name) { return graph_.Has(name); })) {}

  std::vector<Edge> Read(Diagnostics& diagnostics) {
    DropTitles();
    const std::string how =
        rows_.size() > 1 && OpensAMatrix(rows_[0], rows_[1]) ? ReadMatrix() : ReadList();
    std::vector<Edge> edges = graph_.edges();
    diagnostics.push_back(Note("graph", fmt::format("{}, {}", Count(edges.size(), "edge"), how)));
    diagnostics.back().place = source_;
    return edges;
  }

 private:
  // A title names no variable, and has one cell, or a header below it that names none either.
  void DropTitles() {
    const auto has_name = [&](const TextRow& row) {
      return std::ranges::any_of(row.cells,
                                 [&](const std::string& cell) { return graph_.Has(cell); });
    };
    const auto named = std::ranges::find_if(rows_, has_name);
    if (named == rows_.end()) return;
    auto first = rows_.begin();
    while (first != named &&
           (first->Used() == 1 || (first + 1 != named && (first->Used() != (first + 1)->Used() ||
                                                          first->line + 1 < (first + 1)->line))))
      ++first;
    rows_.erase(rows_.begin(), first);
  }

  std::string PlaceOf(const TextRow& line) const {
    return fmt::format("{}, line {}", source_, line.line);
  }

  bool OpensAMatrix(const TextRow& first, const TextRow& second) const {
    const std::vector<std::string>& row = second.cells;
    const auto is_entry = [](const std::string& cell) { return MarksAnEdge(cell).has_value(); };
    if (row.size() < 2 || !std::all_of(row.begin() + 1, row.end(), is_entry)) return false;
    if (!graph_.Has(row[1])) return !row[1].empty() || row.size() > 2;
    // The variables have names such as 0 and 1, so the row could be an edge as well.
    if (first.cells[0].empty()) return first.cells.size() > 1 && first.cells[1] == row[0];
    const std::set<std::string> heads(first.cells.begin(), first.cells.end());
    return heads.size() > 2 && heads.size() == first.cells.size() &&
           (row[0] == first.cells[0] || IsZeroWeight(row[0])) &&
           std::ranges::all_of(heads, [&](const std::string& head) { return graph_.Has(head); });
  }

  std::string ReadMatrix() {
    const TextRow& header = rows_[0];
    const std::vector<std::string>& top = rows_[1].cells;
    // Names of rows have a corner above them, or nothing at all.
    const size_t width = top.size();
    const bool corner = header.cells.size() == width &&
                        (header.cells[0].empty() || !MarksAnEdge(top[0]).has_value() ||
                         (graph_.Has(top[0]) && !graph_.Has(header.cells[0])));
    const bool named_rows = corner || header.cells.size() + 1 == width;
    const auto names = std::span(header.cells).subspan(corner ? 1 : 0);
    if (std::ranges::none_of(names, [&](const std::string& name) { return graph_.Has(name); }))
      RefuseGraph(PlaceOf(header), "a matrix needs the names of the variables above its columns");
    const size_t skipped = named_rows ? 1 : 0;
    const size_t rows = rows_.size() - 1;
    for (size_t r = 0; r < std::min(rows, names.size()); ++r) {
      const TextRow& line = rows_[r + 1];
      const std::string place = PlaceOf(line);
      if (line.cells.size() != skipped + names.size()) {
        RefuseGraph(place, fmt::format("{}, where the matrix has {}",
                                       Count(line.cells.size(), "cell"), skipped + names.size()));
      }
      for (size_t c = 0; c < names.size(); ++c) {
        const std::string& cell = line.cells[skipped + c];
        const std::optional<bool> edge = MarksAnEdge(cell);
        if (!edge) RefuseGraph(place, fmt::format("{} is not a number", Quote(cell)));
        if (*edge) graph_.Add(named_rows ? line.cells[0] : names[r], names[c], place);
      }
    }
    if (rows != names.size()) {
      RefuseGraph(source_, fmt::format("a matrix must be square, and this has {} and {} rows",
                                       Count(names.size(), "column"),
                                       rows < names.size() ? "fewer" : "more"));
    }
    return "from an adjacency matrix";
  }

  bool HasListHeader() const {
    const std::vector<std::string>& cells = rows_[0].cells;
    if (cells.size() < 2) return false;
    if (cells[0].empty() || std::any_of(cells.begin() + 2, cells.end(), HeadsWeights)) return true;
    if (graph_.Has(cells[0]) && graph_.Has(cells[1])) return false;
    return AreUsualHeadings(cells[0], cells[1]) ||
           (!graph_.Has(cells[0]) && !graph_.Has(cells[1]) && rows_.size() > 1);
  }

  // As exports name them.
  bool IsHiddenUnit(const std::string& name) const {
    constexpr std::string_view kStem = "hidden";
    return !graph_.Has(name) && name.starts_with(kStem) && name.size() > kStem.size() &&
           name.find_first_not_of("0123456789_", kStem.size()) == std::string::npos;
  }

  // The ends of the edge are the cells `from` and `from` + 1.
  void AddListed(const TextRow& line, size_t from, std::span<const size_t> weights) {
    const std::vector<std::string>& cells = line.cells;
    if (cells.size() < from + 2 || cells[from].empty() || cells[from + 1].empty())
      RefuseGraph(PlaceOf(line), "an edge needs the names of two variables");
    const auto is_zero = [&](size_t c) { return IsZeroWeight(line.Cell(c)); };
    if (std::ranges::any_of(weights, is_zero)) {
      ++zeros_;
    } else if (IsHiddenUnit(cells[from + 1])) {
      ++hidden_;
    } else {
      graph_.Add(cells[from], cells[from + 1], PlaceOf(line));
    }
  }

  // The columns beside the ends `from` and `from` + 1 in which 0 means no edge: those headed as
  // weights, or else the one that holds 0 and 1. `shift` is the column under the first heading.
  std::vector<size_t> WeightColumns(size_t from, size_t shift) const {
    std::vector<size_t> headed;
    std::vector<size_t> with_zeros;
    bool binary = true;
    const std::span<const TextRow> body = std::span(rows_).subspan(1);
    for (size_t c = shift; c < shift + rows_[0].cells.size(); ++c) {
      if (c == from || c == from + 1 || (c == 0 && rows_[0].cells[0].empty())) continue;
      if (HeadsWeights(rows_[0].cells[c - shift])) headed.push_back(c);
      if (std::ranges::none_of(body, [&](const TextRow& row) { return IsZeroWeight(row.Cell(c)); }))
        continue;
      with_zeros.push_back(c);
      binary = binary && std::ranges::all_of(body, [&](const TextRow& row) {
                 return ValueOf(row.Cell(c)).truth().has_value();
               });
    }
    if (!headed.empty()) return headed;
    if (with_zeros.size() <= 1 && binary) return with_zeros;
    RefuseGraph(
        PlaceOf(rows_[0]),
        fmt::format(
            "a 0 in the column {} may or may not mean that there is no edge; call the column "
            "'weight' if it does, and remove the column if not",
            Quote(rows_[0].cells[with_zeros[0] - shift])));
  }

  std::string ReadList() {
    std::string how = "from a list without a header";
    std::span<const TextRow> body = rows_;
    size_t from = 0;
    std::vector<size_t> weights = {2};
    if (!rows_.empty() && HasListHeader()) {
      const std::vector<std::string>& header = rows_[0].cells;
      body = body.subspan(1);
      how = fmt::format("from a list under the header {}", QuoteSome(header));
      // R and pandas number the rows, under an empty heading or under none.
      const bool shifted = !body.empty() && body[0].cells.size() == header.size() + 1 &&
                           ParseNumber(body[0].cells[0]) && !graph_.Has(body[0].cells[0]);
      from = header[0].empty() || shifted ? 1 : 0;
      // Other columns may come before the two of names.
      if (!body.empty() && !graph_.Has(body[0].Cell(from))) {
        const std::vector<std::string>& cells = body[0].cells;
        const auto ends =
            std::ranges::adjacent_find(cells, [&](const std::string& a, const std::string& b) {
              return graph_.Has(a) && graph_.Has(b);
            });
        if (ends != cells.end()) from = ends - cells.begin();
      }
      weights = WeightColumns(from, shifted ? 1 : 0);
    }
    const auto is_filled = [&](size_t c) {
      return std::ranges::any_of(body, [&](const TextRow& row) {
        return ValueOf(row.Cell(c)).number || MarksAnEdge(row.Cell(c)) == true;
      });
    };
    for (const size_t c : weights) {
      const auto gap = std::ranges::find_if(body, [&](const TextRow& row) {
        return row.Used() > from + 1 && ValueOf(row.Cell(c)).missing();
      });
      if (gap != body.end() && is_filled(c))
        RefuseGraph(PlaceOf(*gap), "the weight is missing; write 1 for an edge, or 0 for none");
    }
    for (const TextRow& line : body) AddListed(line, from, weights);
    if (zeros_ > 0) how += fmt::format("; passed over {} marked 0", Count(zeros_, "pair"));
    if (hidden_ > 0) how += fmt::format("; passed over {} to hidden units", Count(hidden_, "edge"));
    return how;
  }

  std::string source_;
  NamedGraph graph_;
  std::vector<TextRow> rows_;
  // The lines of a list that gave no edge.
  size_t zeros_ = 0;
  size_t hidden_ = 0;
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
                            Diagnostics& diagnostics) {
  return GraphReader(std::move(input), variables).Read(diagnostics);
}

}  // namespace boltzlab
