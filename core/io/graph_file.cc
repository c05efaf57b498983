#include "core/io/graph_file.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/read.h"
#include "core/io/records.h"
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

struct GraphLine {
  size_t number = 0;
  std::vector<std::string> cells;  // Empty after the last line.
};

Separator SeparatorOutsideQuotes(std::string_view text) {
  std::string outside;
  for (bool quoted = false; const char letter : text) {
    quoted = quoted != (letter == '"');
    if (!quoted) outside += letter;
  }
  for (const Separator mark : {Separator::kTab, Separator::kSemicolon, Separator::kComma}) {
    if (outside.find(static_cast<char>(mark)) != std::string::npos) return mark;
  }
  return Separator::kSpaces;
}

// Nothing for a cell that is a word. A blank one is no edge.
std::optional<bool> MarksAnEdge(const std::string& cell) {
  const Value value = ValueOf(cell);
  if (value.missing()) return false;
  if (value.number) return *value.number != 0;
  if (value.key == "true" || value.key == "false") return value.key == "true";
  return std::nullopt;
}

bool IsZeroWeight(const std::string& cell) {
  return !ValueOf(cell).missing() && MarksAnEdge(cell) == false;
}

bool HeadsWeights(const std::string& cell) {
  const std::string word = Folded(cell);
  return word == "weight" || word == "value" || word == "selected";
}

bool AreUsualHeadings(const std::string& first, const std::string& second) {
  constexpr auto kUsual = std::to_array<std::string_view>(
      {"a b", "from to", "source target", "node1 node2", "var1 var2", "v1 v2"});
  return std::ranges::count(kUsual, Folded(first + " " + second)) > 0;
}

class GraphReader {
 public:
  GraphReader(Input input, std::span<const Variable> variables)
      : input_(Decoded(std::move(input))), lines_(input_, Limits().line_bytes), graph_(variables) {}

  std::vector<Edge> Read(Diagnostics& diagnostics) {
    const GraphLine first = Next();
    const GraphLine second = Next();
    const std::string how =
        OpensAMatrix(first, second) ? ReadMatrix(first, second) : ReadList(first, second);
    std::vector<Edge> edges = graph_.edges();
    diagnostics.push_back(Note("graph", fmt::format("{}, {}", Count(edges.size(), "edge"), how)));
    diagnostics.back().place = input_.name();
    return edges;
  }

 private:
  // It passes over blank lines and comments.
  GraphLine Next() {
    std::vector<std::string_view> cells;
    for (Record record; lines_.NextRecord(record);) {
      const bool marked = record.text.starts_with('#');
      const Separator separator = separator_.value_or(SeparatorOutsideQuotes(record.text));
      SplitCells(record.text, separator, cells);
      GraphLine line{record.line};
      for (const std::string_view cell : cells) line.cells.push_back(CleanText(cell));
      if (std::ranges::all_of(cells, &std::string_view::empty)) continue;
      if (marked && !graph_.Has(line.cells[0])) continue;
      separator_ = separator;
      return line;
    }
    return {};
  }

  std::string PlaceOf(const GraphLine& line) const {
    return fmt::format("{}, line {}", input_.name(), line.number);
  }

  bool OpensAMatrix(const GraphLine& first, const GraphLine& second) const {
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

  std::string ReadMatrix(const GraphLine& header, GraphLine line) {
    // Names of rows have a corner above them, or nothing at all.
    const size_t width = line.cells.size();
    const bool corner = header.cells.size() == width &&
                        (header.cells[0].empty() || !MarksAnEdge(line.cells[0]).has_value() ||
                         (graph_.Has(line.cells[0]) && !graph_.Has(header.cells[0])));
    const bool named_rows = corner || header.cells.size() + 1 == width;
    const auto names = std::span(header.cells).subspan(corner ? 1 : 0);
    if (std::ranges::none_of(names, [&](const std::string& name) { return graph_.Has(name); }))
      RefuseGraph(PlaceOf(header), "a matrix needs the names of the variables above its columns");
    const size_t skipped = named_rows ? 1 : 0;
    size_t rows = 0;
    for (; !line.cells.empty() && rows < names.size(); line = Next(), ++rows) {
      const std::string place = PlaceOf(line);
      if (line.cells.size() != skipped + names.size()) {
        RefuseGraph(place, fmt::format("{}, where the matrix has {}",
                                       Count(line.cells.size(), "cell"), skipped + names.size()));
      }
      for (size_t c = 0; c < names.size(); ++c) {
        const std::string& cell = line.cells[skipped + c];
        const std::optional<bool> edge = MarksAnEdge(cell);
        if (!edge) RefuseGraph(place, fmt::format("{} is not a number", Quote(cell)));
        if (*edge) graph_.Add(named_rows ? line.cells[0] : names[rows], names[c], place);
      }
    }
    if (rows < names.size() || !line.cells.empty()) {
      RefuseGraph(input_.name(), fmt::format("a matrix must be square, and this has {} and {} rows",
                                             Count(names.size(), "column"),
                                             line.cells.empty() ? "fewer" : "more"));
    }
    return "from an adjacency matrix";
  }

  bool IsListHeader(const GraphLine& first, const GraphLine& second) const {
    const std::vector<std::string>& cells = first.cells;
    if (cells.size() < 2) return false;
    if (cells[0].empty() || std::any_of(cells.begin() + 2, cells.end(), HeadsWeights)) return true;
    if (graph_.Has(cells[0]) && graph_.Has(cells[1])) return false;
    return AreUsualHeadings(cells[0], cells[1]) ||
           (!graph_.Has(cells[0]) && !graph_.Has(cells[1]) && !second.cells.empty());
  }

  // As exports name them.
  bool IsHiddenUnit(const std::string& name) const {
    constexpr std::string_view kStem = "hidden";
    return !graph_.Has(name) && name.starts_with(kStem) && name.size() > kStem.size() &&
           name.find_first_not_of("0123456789_", kStem.size()) == std::string::npos;
  }

  // The ends of the edge are the cells `from` and `from` + 1.
  void AddListed(const GraphLine& line, size_t from, std::span<const size_t> weights) {
    const std::vector<std::string>& cells = line.cells;
    if (cells.empty()) return;
    if (cells.size() < from + 2 || cells[from].empty() || cells[from + 1].empty())
      RefuseGraph(PlaceOf(line), "an edge needs the names of two variables");
    const auto is_zero = [&](size_t c) { return c < cells.size() && IsZeroWeight(cells[c]); };
    if (std::ranges::any_of(weights, is_zero)) {
      ++zeros_;
    } else if (IsHiddenUnit(cells[from + 1])) {
      ++hidden_;
    } else {
      graph_.Add(cells[from], cells[from + 1], PlaceOf(line));
    }
  }

  std::string ReadList(const GraphLine& first, GraphLine line) {
    std::string how = "from a list without a header";
    size_t from = 0;
    std::vector<size_t> weights;
    if (IsListHeader(first, line)) {
      how = fmt::format("from a list under the header {}", QuoteSome(first.cells));
      // R and pandas number the rows, under an empty heading or under none.
      const size_t shift = line.cells.size() == first.cells.size() + 1 &&
                                   ParseNumber(line.cells[0]) && !graph_.Has(line.cells[0])
                               ? 1
                               : 0;
      from = first.cells[0].empty() ? 1 : shift;
      for (size_t c = 2; c < first.cells.size(); ++c) {
        if (HeadsWeights(first.cells[c])) weights.push_back(shift + c);
      }
    } else {
      weights = {2};
      AddListed(first, from, weights);
    }
    for (; !line.cells.empty(); line = Next()) AddListed(line, from, weights);
    if (zeros_ > 0) how += fmt::format("; passed over {} marked 0", Count(zeros_, "pair"));
    if (hidden_ > 0) how += fmt::format("; passed over {} to hidden units", Count(hidden_, "edge"));
    return how;
  }

  Input input_;
  Lines lines_;
  std::optional<Separator> separator_;  // That of the first line.
  NamedGraph graph_;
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
