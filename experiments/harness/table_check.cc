// What the checks of tables found, for a terminal and for JUnit.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/base/text.h"
#include "experiments/harness/regression.h"

namespace boltzlab {
namespace {

bool IsTooWeak(const TableCheck& check) { return check.weak && !check.failed(); }

// "kl 3, edges 20795", with the column of the worst failure first.
std::string CountsByColumn(const std::vector<Failure>& failures) {
  std::map<std::string, size_t> counts;
  for (const Failure& failure : failures) ++counts[failure.column];
  std::vector<std::string> parts;
  for (const Failure& failure : failures) {
    if (const auto count = counts.extract(failure.column)) {
      parts.push_back(
          fmt::format("{} {}", count.key().empty() ? "(shape)" : count.key(), count.mapped()));
    }
  }
  return Join(parts, ", ");
}

// The worst few, and the worst of every column.
std::vector<std::string> WorstFailures(const TableCheck& check) {
  constexpr size_t kShown = 5;
  std::vector<std::string> lines;
  std::set<std::string> columns;
  for (const Failure& failure : check.failures) {
    if (columns.insert(failure.column).second || lines.size() < kShown) {
      lines.push_back(check.table + ", " + failure.text);
    }
  }
  if (const size_t more = check.failures.size() - lines.size(); more > 0) {
    lines.push_back(fmt::format("and {} more, none worse in its column", more));
  }
  if (check.failures.size() > 1) {
    lines.push_back("failures by column: " + CountsByColumn(check.failures));
  }
  return lines;
}

std::vector<std::string> Remarks(const TableCheck& check) {
  std::vector<std::string> lines;
  for (const std::string& what : check.unguarded) {
    lines.push_back("unguarded: the reference lacks " + what);
  }
  for (const std::string& note : check.notes) lines.push_back("note: " + note);
  return lines;
}

std::string TestCase(const TableCheck& check) {
  std::string body;
  if (check.failed()) {
    std::vector<std::string> texts;
    for (const Failure& failure : check.failures) texts.push_back(failure.text);
    body += fmt::format("    <failure message=\"{}\">{}</failure>\n", EscapeMarkup(texts[0]),
                        EscapeMarkup(Join(texts, "\n")));
  } else if (check.weak) {
    body += "    <skipped message=\"too weak to tell\"/>\n";
  }
  std::vector<std::string> remarks = Remarks(check);
  if (!check.power.empty()) remarks.insert(remarks.begin(), check.power);
  if (!remarks.empty()) {
    body += fmt::format("    <system-out>{}</system-out>\n", EscapeMarkup(Join(remarks, "\n")));
  }
  return fmt::format("  <testcase classname=\"boltzlab.check\" name=\"{}\">\n{}  </testcase>\n",
                     EscapeMarkup(check.table), body);
}

}  // namespace

void TableCheck::SortWorstFirst() {
  std::ranges::stable_sort(failures, std::greater(), &Failure::excess);
}

std::string DescribeChecks(const std::vector<TableCheck>& checks) {
  std::vector<const TableCheck*> failed;
  std::string text;
  for (const TableCheck& check : checks) {
    if (check.failed()) failed.push_back(&check);
    const char* status = check.failed() ? "FAIL" : check.weak ? "weak" : "ok  ";
    text += fmt::format("{} {}: {} comparisons{}{}\n", status, check.table, check.comparisons,
                        check.power.empty() ? "" : "; ", check.power);
    for (const auto& lines : {WorstFailures(check), Remarks(check)}) {
      for (const std::string& line : lines) text += fmt::format("     {}\n", line);
    }
  }
  if (failed.size() > 1) {
    const TableCheck* worst = std::ranges::max(
        failed, {}, [](const TableCheck* check) { return check->failures[0].excess; });
    text += fmt::format("worst: {}, {}\n", worst->table, worst->failures[0].text);
  }
  const size_t weak = std::ranges::count_if(checks, IsTooWeak);
  return text + fmt::format("tables: {} passed, {} failed{}\n",
                            checks.size() - failed.size() - weak, failed.size(),
                            weak > 0 ? fmt::format(", {} too weak to tell", weak) : "");
}

std::string ToJunit(const std::vector<TableCheck>& checks) {
  std::string cases;
  for (const TableCheck& check : checks) cases += TestCase(check);
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<testsuite name=\"boltzlab check\" tests=\"{}\" failures=\"{}\" skipped=\"{}\">\n"
      "{}</testsuite>\n",
      checks.size(), std::ranges::count_if(checks, &TableCheck::failed),
      std::ranges::count_if(checks, IsTooWeak), cases);
}

}  // namespace boltzlab
