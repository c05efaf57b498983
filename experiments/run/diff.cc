// The difference is found once, as the JSON document, and the text is a view of that.
#include "experiments/run/diff.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "core/base/text.h"
#include "experiments/harness/plan.h"
#include "experiments/harness/row_match.h"
#include "experiments/run/job.h"
#include "experiments/run/migration.h"
#include "experiments/run/read_table.h"

namespace boltzlab {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

// JSON has no infinity and no NaN, so those are texts.
Json JsonOf(const Cell& cell) {
  return IsFinite(cell) ? Json(cell.number()) : cell == Cell() ? Json() : Json(cell.text());
}

Json Difference(const std::string& name, const Json& before, const Json& after) {
  return {{"name", name}, {"before", before}, {"after", after}};
}

// The members of two objects. A value is null where an object lacks the member.
Json SideBySide(Json before, Json after, bool only_changed) {
  for (const auto& member : after.items()) before.emplace(member.key(), nullptr);
  Json all = Json::array();
  for (const auto& [name, value] : before.items()) {
    if (!only_changed || value != after[name]) all.push_back(Difference(name, value, after[name]));
  }
  return all;
}

Json FactsOf(const RunRecord& record) {
  const BuildInfo& build = record.build;
  Json facts = {{"profile", record.profile},
                {"seed", std::to_string(record.seed)},
                {"experiments", Join(record.experiments, ",")},
                {"version", build.version},
                {"commit", build.commit.substr(0, 12) + (build.dirty ? ", changed" : "")},
                {"code digest", build.code_digest.substr(0, 12)},
                {"compiler", build.compiler},
                {"processor", record.cpu},
                {"kernels", record.kernel_target},
                {"scheduler", record.scheduler},
                {"threads", std::to_string(record.threads)},
                {"failed tasks", std::to_string(record.failures.size())}};
  if (record.shard_count > 0) {
    facts["shard"] = fmt::format("{}/{}", record.shard_index, record.shard_count);
  }
  for (const std::string& library : Split(build.libraries, ',')) {
    const std::string text(Trim(library));
    facts["library " + text.substr(0, text.find(' '))] = text.substr(text.find(' ') + 1);
  }
  for (const auto& [name, data] : record.data) facts["data " + name] = data.Describe();
  return facts;
}

Json SettingsAmong(const RunRecord& record, const Names& experiments) {
  Json settings = Json::object();
  for (const auto& [key, value] : record.settings) {
    if (std::ranges::count(experiments, key.substr(0, key.find('.'))) > 0) settings[key] = value;
  }
  for (const Variant& variant : record.variants) {
    // The listed ones are dozens, and follow from the settings of the robustness study.
    if (!variant.listed) settings["--vary, " + variant.name] = variant.Assignments();
  }
  return settings;
}

Names DistinctTexts(const Table& table, const std::string& column) {
  Names texts;
  for (const RowNumbers& rows : GroupRows(table, {column})) {
    texts.push_back(table.Text(rows[0], column));
  }
  return texts;
}

Json DiffClaims(const Table& before, const Table& after) {
  const MatchedRows rows = MatchRows(after, before, {"id"});
  Json moved = Json::array();
  for (size_t r = 0; r < rows.run.size(); ++r) {
    const Names outcomes = {"verdict", "grade"};
    if (KeyTexts(rows.run, r, outcomes) == KeyTexts(rows.reference, r, outcomes)) continue;
    moved.push_back({{"id", rows.run.Text(r, "id")}, {"statement", rows.run.Text(r, "statement")}});
    for (const std::string& column : outcomes) {
      moved.back()[column] =
          Difference(column, rows.reference.Text(r, column), rows.run.Text(r, column));
    }
  }
  return {{"in_both", rows.run.size()},
          {"moved", moved},
          {"removed", DistinctTexts(rows.only_in_reference, "id")},
          {"added", DistinctTexts(rows.only_in_run, "id")}};
}

// A table of a later release has none.
Names KeysOfTable(const std::string& name) {
  if (name == RobustnessSchema().name) return RobustnessSchema().keys;
  for (const Study& study : AllStudies()) {
    for (const TableSchema& own : study.tables) {
      for (const TableSchema& schema : {own, VariantSchema(own)}) {
        if (schema.name == name) return schema.keys;
      }
    }
  }
  return {};
}

// Replicates are all that runs with different seeds do not have in common.
Table MeansOverReplicates(const Table& table, const Names& keys) {
  Table means(table.columns());
  for (const RowNumbers& rows : GroupRows(table, keys)) {
    Table::Row row = table.rows()[rows[0]];
    for (size_t c = 0; c < row.size(); ++c) {
      std::vector<double> numbers;
      for (const size_t r : rows) {
        if (table.rows()[r][c].is_number()) numbers.push_back(table.rows()[r][c].number());
      }
      if (std::ranges::adjacent_find(numbers, std::not_equal_to()) != numbers.end()) {
        row[c] = MomentsOf(numbers).mean;
      }
    }
    means.Add(std::move(row));
  }
  return means;
}

// The column's largest change, as a share of its largest value; null if nothing changed.
Json LargestChange(const MatchedRows& rows, const std::string& column, const Names& keys) {
  double scale = 1e-6;  // It keeps a column of rounding errors from heading the list.
  RowNumbers changed;
  for (size_t r = 0; r < rows.run.size(); ++r) {
    for (const Cell& cell : {rows.run.At(r, column), rows.reference.At(r, column)}) {
      if (IsFinite(cell)) scale = std::max(scale, std::abs(cell.number()));
    }
    if (rows.run.Text(r, column) != rows.reference.Text(r, column)) changed.push_back(r);
  }
  if (changed.empty()) return nullptr;
  const auto size = [&](size_t r) {
    const Cell& was = rows.reference.At(r, column);
    const Cell& now = rows.run.At(r, column);
    return IsFinite(was) && IsFinite(now) ? std::abs(now.number() - was.number()) / scale : 1;
  };
  const size_t r = std::ranges::max(changed, {}, size);
  return {{"column", column},
          {"rows", changed.size()},
          {"row", RowLabel(rows.run, r, keys)},
          {"before", JsonOf(rows.reference.At(r, column))},
          {"after", JsonOf(rows.run.At(r, column))},
          {"size", size(r)}};
}

// Rows are matched by the keys that both have, and with none by their place. Null if nothing
// differs.
Json DiffTables(const std::string& name, Table before, Table after, bool means) {
  const Names shared = Among(before.columns(), after.columns());
  const Names removed = Without(before.columns(), shared);
  const Names added = Without(after.columns(), shared);
  Names keys = Among(KeysOfTable(name), shared);
  const Names values = Without(shared, keys);
  const Names levels = Without(keys, {kReplicateKey});
  means = means && levels != keys;
  for (Table* table : {&before, &after}) {
    if (means) *table = MeansOverReplicates(*table, levels);
    if (keys.empty()) *table = WithColumn(*table, "row", [](size_t r) { return r + 1; });
  }
  keys = keys.empty() ? Names{"row"} : means ? levels : keys;
  // If one value of a key gave way to one other, as when a setting changes, their rows are matched.
  Names renamed;
  for (const std::string& key : levels) {
    const Names gone = Without(DistinctTexts(before, key), DistinctTexts(after, key));
    const Names come = Without(DistinctTexts(after, key), DistinctTexts(before, key));
    if (gone.size() != 1 || come.size() != 1) continue;
    renamed.push_back(fmt::format("{0}={1} is set beside {0}={2}", key, gone[0], come[0]));
    for (size_t r = 0; r < before.size(); ++r) {
      if (before.Text(r, key) == gone[0]) before.At(r, key) = come[0];
    }
  }
  const MatchedRows rows = MatchRows(after, before, keys);
  std::vector<Json> changes;
  for (const std::string& column : values) changes.push_back(LargestChange(rows, column, keys));
  std::erase(changes, nullptr);
  std::ranges::stable_sort(changes, std::greater(), [](const Json& c) { return c["size"]; });
  const bool same_rows = rows.run.size() == std::max(before.size(), after.size());
  if (same_rows && removed == added && renamed.empty() && changes.empty()) return nullptr;
  return {{"table", name},
          {"means", means},
          {"rows_in_both", rows.run.size()},
          {"rows_removed", before.size() - rows.run.size()},
          {"rows_added", after.size() - rows.run.size()},
          {"columns_removed", removed},
          {"columns_added", added},
          {"renamed", renamed},
          {"changes", changes}};
}

// CPU seconds. A stored task counts as when it was computed.
struct RunTimes {
  RunTimes(const fs::path& folder, const TimingSummary& summary) {
    for (const KernelUse& use : summary.kernels) kernels[use.name] = use.cpu_s;
    // A reference may have been kept without the times of its tasks.
    if (!HasTable(folder / "timing.csv")) return;
    const Table timing = MigratedTiming(ReadTable(folder / "timing.csv"));
    for (size_t r = 0; r < timing.size(); ++r) {
      const double seconds = tasks[timing.Text(r, "task")] = timing.Number(r, "first_cpu_s");
      experiments[timing.Text(r, "experiment")] += seconds;
      total += seconds;
    }
  }

  double total = 0;
  std::map<std::string, double> tasks;
  std::map<std::string, double> experiments;
  std::map<std::string, double> kernels;
};

Json DiffTimes(const fs::path& before, const TimingSummary& was, const fs::path& after,
               const TimingSummary& now) {
  constexpr size_t kTasksShown = 5;
  const RunTimes first(before, was);
  const RunTimes second(after, now);
  std::vector<std::pair<double, std::string>> shared;  // The size of the change, and the task.
  for (const auto& [task, seconds] : first.tasks) {
    const auto found = second.tasks.find(task);
    if (found != second.tasks.end()) shared.emplace_back(std::abs(found->second - seconds), task);
  }
  std::ranges::sort(shared, std::greater());
  Json tasks = Json::array();
  for (const auto& [change, task] : shared) {
    if (change == 0 || tasks.size() == kTasksShown) break;
    tasks.push_back(Difference(task, first.tasks.at(task), second.tasks.at(task)));
  }
  Names cautions;
  if (shared.size() < std::max(first.tasks.size(), second.tasks.size())) {
    cautions.push_back(
        fmt::format("The times are of different work: {} and {} tasks, of which {} are in both.",
                    first.tasks.size(), second.tasks.size(), shared.size()));
  }
  for (const auto& [folder, timing] : {std::pair(before.string(), &was), {after.string(), &now}}) {
    const std::string warning = timing->BusyWarning();
    if (!warning.empty()) cautions.push_back(fmt::format("In {}, {}.", folder, warning));
    if (timing->cached == 0) continue;
    cautions.push_back(
        fmt::format("{} took {} tasks from the store, which its wall time and memory leave out.",
                    folder, timing->cached));
  }
  return {{"totals", Json::array({Difference("wall time", was.wall_s, now.wall_s),
                                  Difference("CPU time of all tasks", first.total, second.total)})},
          {"experiments", SideBySide(first.experiments, second.experiments, false)},
          {"kernels", SideBySide(first.kernels, second.kernels, false)},
          {"tasks", tasks},
          {"cautions", cautions}};
}

std::string Shown(const Json& value) {
  return value.is_null() ? "-" : value.is_string() ? value.get<std::string>() : value.dump();
}

// With just enough digits to tell two numbers apart.
std::string FromTo(const Json& difference) {
  const Json& before = difference["before"];
  const Json& after = difference["after"];
  for (int digits = 4; before.is_number() && after.is_number() && digits <= 17; ++digits) {
    const std::string from = fmt::format("{:.{}g}", before.get<double>(), digits);
    const std::string to = fmt::format("{:.{}g}", after.get<double>(), digits);
    if (from != to) return fmt::format("{} -> {}", from, to);
  }
  return before == after ? Shown(before) : fmt::format("{} -> {}", Shown(before), Shown(after));
}

std::vector<Block> TableBlocks(const Json& table) {
  constexpr size_t kColumnsShown = 3;
  Names facts = {Shown(table["rows_in_both"]) + (table["means"] ? " means" : " rows") + " in both"};
  if (table["rows_removed"] > 0) facts.push_back(Shown(table["rows_removed"]) + " removed");
  if (table["rows_added"] > 0) facts.push_back(Shown(table["rows_added"]) + " added");
  for (const Json& column : table["columns_removed"]) facts.push_back("without " + Shown(column));
  for (const Json& column : table["columns_added"]) facts.push_back("with " + Shown(column));
  for (const Json& renamed : table["renamed"]) facts.push_back(renamed);
  Grid grid;
  for (const Json& change : table["changes"]) {
    grid.rows.push_back({"", Shown(change["column"]), Shown(change["rows"]) + " changed",
                         FromTo(change), "at " + Shown(change["row"])});
  }
  if (grid.rows.size() > kColumnsShown) {
    facts.push_back(fmt::format("{} columns changed", grid.rows.size()));
    grid.rows.resize(kColumnsShown);
  }
  return {Paragraph{Shown(table["table"]) + ": " + Join(facts, "; ")}, grid};
}

Grid TimesGrid(const Json& diff) {
  Grid grid{{"", "Before", "After", "Ratio"}};
  const auto add = [&](const std::string& kind, const Json& amounts, auto format) {
    const auto show = [&](const Json& value) { return value.is_null() ? "-" : format(value); };
    for (const Json& amount : amounts) {
      const Json& before = amount["before"];
      const Json& after = amount["after"];
      const bool both = !before.is_null() && !after.is_null() && before > 0;
      grid.rows.push_back(
          {kind + Shown(amount["name"]), show(before), show(after),
           both ? fmt::format("{:.2f}", after.get<double>() / before.get<double>()) : "-"});
    }
  };
  add("", Json::array({diff["memory"]}), FormatBytes);
  add("", diff["time"]["totals"], FormatDuration);
  for (const std::string kind : {"experiment", "kernel", "task"}) {
    add(kind + " ", diff["time"][kind + "s"], FormatDuration);
  }
  return grid;
}

std::string DiffText(const Json& diff) {
  std::string text = fmt::format("From {} to {}\n", Shown(diff["before"]), Shown(diff["after"]));
  const auto add = [&](const std::vector<Block>& blocks) { text += ToPlainText(blocks); };
  const auto add_unshared = [&](const Json& part) {
    for (const auto& [list, run] : {std::pair("removed", "before"), {"added", "after"}}) {
      const Names names = part[list];
      if (!names.empty())
        add({Paragraph{"Only in " + Shown(diff[run]) + ": " + Join(names, ", ")}});
    }
  };
  for (const auto& [part, title] : {std::pair("run", "The runs"), {"settings", "Settings"}}) {
    Grid grid;
    for (const Json& item : diff[part]) grid.rows.push_back({Shown(item["name"]), FromTo(item)});
    add({Heading{title + std::string(grid.rows.empty() ? ": no difference" : "")}, grid});
  }
  const Json& claims = diff["claims"];
  Grid moved;
  for (const Json& claim : claims["moved"]) {
    moved.rows.push_back({Shown(claim["id"]), Shown(claim["statement"])});
    moved.rows.push_back(
        {"", "verdict: " + FromTo(claim["verdict"]) + "; grade: " + FromTo(claim["grade"])});
  }
  add({Heading{
           fmt::format("Claims: {} of {} moved", claims["moved"].size(), Shown(claims["in_both"]))},
       moved});
  add_unshared(claims);
  const Json& changed = diff["tables"]["changed"];
  add({Heading{fmt::format("Tables: {} of {} differ{}", changed.size(),
                           Shown(diff["tables"]["in_both"]),
                           changed.empty() ? "" : "; the largest change in each column")}});
  for (const Json& table : changed) add(TableBlocks(table));
  add_unshared(diff["tables"]);
  add({Heading{"Time and memory"}, TimesGrid(diff)});
  for (const Json& caution : diff["time"]["cautions"]) add({Paragraph{Shown(caution)}});
  return text;
}

}  // namespace

std::string DiffRuns(const fs::path& before, const fs::path& after, bool as_json) {
  const RunRecord was = ReadMigratedRecord(before);
  const RunRecord now = ReadMigratedRecord(after);
  const Names experiments = Among(was.experiments, now.experiments);
  const Names in_both = Among(was.tables, now.tables);
  const Names compared = Without(in_both, {"claims"});
  std::vector<Json> tables;
  for (const std::string& name : compared) {
    tables.push_back(DiffTables(name, ReadRunTable(before, name), ReadRunTable(after, name),
                                was.seed != now.seed || was.profile != now.profile));
  }
  std::erase(tables, nullptr);
  std::ranges::stable_sort(tables, std::greater(), [](const Json& table) {
    return table["changes"].empty() ? 0.0 : table["changes"][0]["size"].get<double>();
  });
  // A shard has no tables, and so no claims.
  const auto claims = [&](const fs::path& folder) {
    return compared == in_both ? Table({"id"}) : ReadMigratedClaims(folder);
  };
  const Json diff = {
      {"format", "boltzlab-diff"},
      {"version", 1},
      {"before", before.string()},
      {"after", after.string()},
      {"run", SideBySide(FactsOf(was), FactsOf(now), true)},
      {"settings",
       SideBySide(SettingsAmong(was, experiments), SettingsAmong(now, experiments), true)},
      {"claims", DiffClaims(claims(before), claims(after))},
      {"tables",
       {{"in_both", compared.size()},
        {"changed", tables},
        {"removed", Without(was.tables, now.tables)},
        {"added", Without(now.tables, was.tables)}}},
      {"time", DiffTimes(before, was.timing, after, now.timing)},
      {"memory", Difference("peak memory", was.timing.peak_bytes, now.timing.peak_bytes)}};
  return as_json ? diff.dump(2, ' ', false, Json::error_handler_t::replace) + "\n" : DiffText(diff);
}

}  // namespace boltzlab
