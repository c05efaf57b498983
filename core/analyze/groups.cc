#include "core/analyze/groups.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include <utility>

#include "core/base/check.h"
#include "core/base/text.h"
#include "core/io/value.h"

namespace boltzlab {
namespace {

[[noreturn]] void RefuseGrouping(const char* option, std::string message) {
  throw InputError(
      Diagnostic{.code = "bad-groups", .option = option, .message = std::move(message)});
}

void WarnOfLeftOut(const char* option, size_t rows, std::string_view why,
                   Diagnostics& diagnostics) {
  if (rows == 0) return;
  diagnostics.push_back(
      Warning("rows-left-out", fmt::format("leaves out {} {}", Count(rows, "row"), why)));
  diagnostics.back().option = option;
}

void RequireLabelForEachRow(const char* option, size_t labels, size_t rows) {
  if (labels != rows)
    RefuseGrouping(option,
                   fmt::format("has {} for {}", Count(labels, "label"), Count(rows, "row")));
}

// Numbers by their value, and then words.
auto LabelOrder(const std::string& label) {
  const double number = ParseNumber(label).value_or(HUGE_VAL);
  return std::pair(std::isnan(number) ? HUGE_VAL : number, label);
}

Groups SortIntoGroups(const Observations& data, std::span<const std::string> labels,
                      Diagnostics& diagnostics) {
  std::map<std::pair<double, std::string>, std::vector<size_t>> sorted;
  size_t blank = 0;
  for (size_t r = 0; r < labels.size(); ++r) {
    if (labels[r].empty()) continue;
    std::vector<size_t>& rows = sorted[LabelOrder(labels[r])];
    if (data.MissingIn(r) < data.columns()) {
      rows.push_back(r);
    } else {
      ++blank;
    }
  }
  WarnOfLeftOut("by", std::ranges::count_if(labels, &std::string::empty), "with no group",
                diagnostics);
  WarnOfLeftOut("by", blank, "with no known cell", diagnostics);
  Groups groups;
  for (auto& [key, rows] : sorted) {
    groups.labels.push_back(key.second);
    groups.rows.push_back(std::move(rows));
  }
  return groups;
}

void RequireComparable(const Groups& groups) {
  const size_t count = groups.labels.size();
  if (count < 2) {
    RefuseGrouping("by", (count == 0 ? "has no value" : "has only " + Quote(groups.labels[0])) +
                             ", and a comparison needs two groups");
  }
  std::vector<std::string> small;
  for (size_t g = 0; g < count; ++g) {
    if (groups.rows[g].size() < 2) small.push_back(groups.labels[g]);
  }
  if (small.size() == count) {
    RefuseGrouping("by", fmt::format("has another value in every row ({}), so it names rows "
                                     "rather than groups",
                                     QuoteSome(small)));
  }
  if (count > kMaxGroups) {
    RefuseGrouping("by", fmt::format("has {} values, and at most {} groups can be compared", count,
                                     kMaxGroups));
  }
  if (!small.empty()) {
    RefuseGrouping("by",
                   "gives a group only one row, or none with a known cell, which is too few "
                   "for a network: " +
                       QuoteSome(small));
  }
}

void WarnOfSpellings(std::span<const std::string> labels, Diagnostics& diagnostics) {
  std::map<std::string, std::vector<std::string>> spellings;
  for (const std::string& label : labels) spellings[ValueOf(label).key].push_back(label);
  for (const auto& [key, alike] : spellings) {
    if (alike.size() < 2) continue;
    diagnostics.push_back(Warning(
        "similar-groups",
        "has groups that may be spellings of one, and are kept apart: " + QuoteSome(alike)));
    diagnostics.back().option = "by";
  }
}

// Keeps the people who have a row in every group, in the order of their labels.
void PairUp(std::span<const std::string> people, Groups& groups, Diagnostics& diagnostics) {
  const size_t count = groups.rows.size();
  std::map<std::string_view, std::vector<std::pair<size_t, size_t>>> rows_of;  // Group and row.
  size_t nameless = 0;
  for (size_t g = 0; g < count; ++g) {
    for (const size_t r : std::exchange(groups.rows[g], {})) {
      if (people[r].empty()) {
        ++nameless;
        continue;
      }
      auto& found = rows_of[people[r]];
      if (!found.empty() && found.back().first == g) {
        RefuseGrouping("paired", fmt::format("has {} twice in group {}, so its rows cannot be "
                                             "matched",
                                             Quote(people[r]), Quote(groups.labels[g])));
      }
      found.emplace_back(g, r);
    }
  }
  std::vector<std::string> incomplete;
  size_t unmatched = 0;
  for (const auto& [person, found] : rows_of) {
    if (found.size() < count) {
      incomplete.emplace_back(person);
      unmatched += found.size();
      continue;
    }
    for (const auto& [g, r] : found) groups.rows[g].push_back(r);
  }
  if (const size_t matched = groups.rows[0].size(); matched < 2) {
    RefuseGrouping("paired", fmt::format("has {} with a row in every group, and needs at least 2",
                                         Count(matched, "value")));
  }
  WarnOfLeftOut("paired", nameless, "with no value", diagnostics);
  WarnOfLeftOut("paired", unmatched, "without a partner in every group: " + QuoteSome(incomplete),
                diagnostics);
  groups.paired = true;
}

}  // namespace

GroupLabels ForCopiedRows(const GroupLabels& grouping, std::span<const size_t> source_rows) {
  GroupLabels copied;
  std::vector<size_t> copies(grouping.paired.size());
  for (const size_t r : source_rows) {
    copied.by.push_back(grouping.by.at(r));
    if (grouping.paired.empty()) continue;
    std::string& person = copied.paired.emplace_back(grouping.paired.at(r));
    if (++copies[r] > 1 && !person.empty()) person += fmt::format(" (copy {})", copies[r]);
  }
  return copied;
}

Groups FormGroups(const Observations& data, const GroupLabels& grouping, Diagnostics& diagnostics) {
  RequireLabelForEachRow("by", grouping.by.size(), data.rows());
  Groups groups = SortIntoGroups(data, grouping.by, diagnostics);
  RequireComparable(groups);
  WarnOfSpellings(groups.labels, diagnostics);
  if (!grouping.paired.empty()) {
    RequireLabelForEachRow("paired", grouping.paired.size(), data.rows());
    PairUp(grouping.paired, groups, diagnostics);
  }
  return groups;
}

}  // namespace boltzlab
