// A RunDiff for a terminal.
#include <fmt/format.h>

#include <algorithm>

#include "core/base/text.h"
#include "experiments/run/diff.h"
#include "report/document.h"

namespace boltzlab {
namespace {

std::string Shown(const Cell& cell) { return cell == Cell() ? "-" : cell.text(); }

// With just enough digits to tell two numbers apart.
std::string FromTo(const Cell& before, const Cell& after) {
  for (int digits = 4; before.is_number() && after.is_number() && digits <= 17; ++digits) {
    const std::string from = fmt::format("{:.{}g}", before.number(), digits);
    const std::string to = fmt::format("{:.{}g}", after.number(), digits);
    if (from != to) return fmt::format("{} -> {}", from, to);
  }
  return before == after ? Shown(before) : fmt::format("{} -> {}", Shown(before), Shown(after));
}

class DiffPage {
 public:
  explicit DiffPage(const RunDiff& diff) : diff_(diff) {
    AddDifferences("The runs", diff.run);
    AddDifferences("Settings", diff.settings);
    AddClaims();
    AddTables();
    AddTimes();
  }

  std::string text() const {
    return fmt::format("From {} to {}\n{}", diff_.before, diff_.after, ToPlainText(blocks_));
  }

 private:
  void AddList(const std::string& title, const std::vector<std::string>& names) {
    if (!names.empty()) blocks_.emplace_back(Paragraph{title + ": " + Join(names, ", ")});
  }

  void AddDifferences(const std::string& title, const std::vector<Difference>& differences) {
    blocks_.emplace_back(Heading{title + (differences.empty() ? ": no difference" : "")});
    Grid grid;
    for (const auto& [name, before, after] : differences) {
      grid.rows.push_back({name, FromTo(before, after)});
    }
    blocks_.emplace_back(grid);
  }

  void AddClaims() {
    blocks_.emplace_back(
        Heading{fmt::format("Claims: {} of {} moved", diff_.claims.size(), diff_.claims_in_both)});
    for (const auto& [id, statement, verdict, grade] : diff_.claims) {
      const bool graded = grade.before != Cell() || grade.after != Cell();
      blocks_.emplace_back(
          Grid{{},
               {{fmt::format("{:4}", id), statement},
                {"", fmt::format("verdict: {}{}", FromTo(verdict.before, verdict.after),
                                 graded ? "; grade: " + FromTo(grade.before, grade.after) : "")}}});
    }
    AddList("Only in " + diff_.before, diff_.claims_removed);
    AddList("Only in " + diff_.after, diff_.claims_added);
  }

  void AddTable(const TableDiff& table) {
    constexpr size_t kColumnsShown = 3;
    std::vector<std::string> facts = {
        fmt::format("{} {} in both", table.rows_in_both, table.means ? "means" : "rows")};
    if (table.rows_removed > 0) facts.push_back(fmt::format("{} removed", table.rows_removed));
    if (table.rows_added > 0) facts.push_back(fmt::format("{} added", table.rows_added));
    for (const std::string& column : table.columns_removed) facts.push_back("without " + column);
    for (const std::string& column : table.columns_added) facts.push_back("with " + column);
    facts.insert(facts.end(), table.renamed.begin(), table.renamed.end());
    if (table.changes.size() > kColumnsShown) {
      facts.push_back(fmt::format("{} columns changed", table.changes.size()));
    }
    Grid grid;
    for (size_t c = 0; c < std::min(table.changes.size(), kColumnsShown); ++c) {
      const ColumnChange& change = table.changes[c];
      grid.rows.push_back({"", change.column, fmt::format("{} changed", change.rows),
                           FromTo(change.before, change.after), "at " + change.row});
    }
    blocks_.insert(blocks_.end(), {Paragraph{table.table + ": " + Join(facts, "; ")}, grid});
  }

  void AddTables() {
    blocks_.emplace_back(
        Heading{fmt::format("Tables: {} of {} differ{}", diff_.tables.size(), diff_.tables_in_both,
                            diff_.tables.empty() ? "" : "; the largest change in each column")});
    for (const TableDiff& table : diff_.tables) AddTable(table);
    AddList("Only in " + diff_.before, diff_.tables_removed);
    AddList("Only in " + diff_.after, diff_.tables_added);
  }

  void AddTimes() {
    Grid grid{{"", "Before", "After", "Ratio"}};
    const auto add = [&](const std::string& kind, const std::vector<Difference>& amounts,
                         std::string (*format)(double)) {
      const auto show = [&](const Cell& cell) {
        return cell.is_number() ? format(cell.number()) : "-";
      };
      for (const auto& [name, before, after] : amounts) {
        const bool both = before.is_number() && after.is_number() && before.number() > 0;
        grid.rows.push_back({kind + name, show(before), show(after),
                             both ? fmt::format("{:.2f}", after.number() / before.number()) : "-"});
      }
    };
    add("", {diff_.memory}, FormatBytes);
    add("", diff_.totals, FormatDuration);
    add("experiment ", diff_.experiments, FormatDuration);
    add("kernel ", diff_.kernels, FormatDuration);
    add("task ", diff_.tasks, FormatDuration);
    blocks_.insert(blocks_.end(), {Heading{"Time and memory"}, grid});
    for (const std::string& caution : diff_.cautions) blocks_.emplace_back(Paragraph{caution});
  }

  const RunDiff& diff_;
  std::vector<Block> blocks_;
};

}  // namespace

std::string ToPlainText(const RunDiff& diff) { return DiffPage(diff).text(); }

}  // namespace boltzlab
