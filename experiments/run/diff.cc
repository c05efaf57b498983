#include "experiments/run/diff.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/base/text.h"
#include "experiments/harness/plan.h"
#include "experiments/harness/row_match.h"
#include "experiments/run/findings.h"
#include "experiments/run/job.h"
#include "experiments/run/migration.h"
#include "experiments/run/read_table.h"

namespace boltzlab {
namespace {

namespace fs = std::filesystem;

using NamedCells = std::map<std::string, Cell>;

std::vector<Difference> SideBySide(NamedCells before, NamedCells after) {
  for (const auto& [name, cell] : after) before.try_emplace(name);
  std::vector<Difference> all;
  for (const auto& [name, cell] : before) all.push_back({name, cell, after[name]});
  return all;
}

std::vector<Difference> Changed(std::vector<Difference> all) {
  std::erase_if(all, [](const Difference& pair) { return pair.before == pair.after; });
  return all;
}

NamedCells FactsOf(const RunRecord& record) {
  const BuildInfo& build = record.build;
  NamedCells facts = {{"profile", record.profile},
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
    const std::string_view text = Trim(library);
    facts[fmt::format("library {}", text.substr(0, text.find(' ')))] =
        text.substr(text.find(' ') + 1);
  }
  for (const auto& [name, data] : record.data) {
    facts["data " + name] = fmt::format("{} ({})", data.label, data.digest.substr(0, 12));
  }
  return facts;
}

NamedCells SettingsAmong(const RunRecord& record, const Names& experiments) {
  NamedCells settings;
  for (const auto& [key, value] : record.settings) {
    if (std::ranges::count(experiments, key.substr(0, key.find('.'))) > 0) settings[key] = value;
  }
  for (const Variant& variant : record.variants) {
    // The listed ones are dozens, and follow from the settings of the robustness study.
    if (!variant.listed) settings["--vary, " + variant.name] = variant.Assignments();
  }
  return settings;
}

void DiffClaims(const Table& before, const Table& after, RunDiff& diff) {
  const RowMatch match = MatchRows(after, before, {"id"});
  for (const size_t r : match.only_in_reference)
    diff.claims_removed.push_back(before.Text(r, "id"));
  for (const size_t r : match.only_in_run) diff.claims_added.push_back(after.Text(r, "id"));
  diff.claims_in_both = match.pairs.size();
  for (const RowPair pair : match.pairs) {
    const auto both = [&](const std::string& column) {
      return Difference{column, before.Has(column) ? before.At(pair.reference, column) : Cell(),
                        after.Has(column) ? after.At(pair.run, column) : Cell()};
    };
    const MovedClaim claim{after.Text(pair.run, "id"), both("statement").after.text(),
                           both("verdict"), both("grade")};
    const bool graded = before.Has("grade") && after.Has("grade");
    if (claim.verdict.before != claim.verdict.after ||
        (graded && claim.grade.before != claim.grade.after)) {
      diff.claims.push_back(claim);
    }
  }
}

// A table of a later release has no keys.
TableSchema SchemaNamed(const std::string& name) {
  if (name == RobustnessSchema().name) return RobustnessSchema();
  for (const Study& study : AllStudies()) {
    for (TableSchema schema : study.tables) {
      if (name == schema.name) return schema;
      schema.keys.insert(schema.keys.begin(), "setting");
      if (name == VariantTable(schema.name)) return {.name = name, .keys = schema.keys};
    }
  }
  return {.name = name};
}

double LargestChange(const TableDiff& diff) {
  return diff.changes.empty() ? 0 : diff.changes[0].size;
}

// CPU seconds by task. A reference may have been kept without them.
std::map<std::string, double> TaskTimes(const fs::path& folder) {
  std::map<std::string, double> times;
  std::error_code ignored;
  if (!exists(folder / "timing.csv", ignored) && !exists(folder / "timing.csv.gz", ignored))
    return times;
  Table timing = ReadTable(folder / "timing.csv");
  MigrateTiming(timing);
  for (size_t r = 0; r < timing.size(); ++r)
    times[timing.Text(r, "task")] = timing.Number(r, "first_cpu_s");
  return times;
}

struct RunTimes {
  RunTimes(const fs::path& folder, const TimingSummary& timing) : tasks(TaskTimes(folder)) {
    std::map<std::string, double> sums;
    for (const auto& [task, seconds] : tasks) sums[task.substr(0, task.find('/'))] += seconds;
    // Where a run kept no CPU times, its wall times stand in.
    for (const auto& [name, seconds] : timing.by_experiment) sums.try_emplace(name, seconds);
    for (const auto& [name, seconds] : sums) total += seconds;
    experiments = {sums.begin(), sums.end()};
    for (const KernelUse& use : timing.kernels) kernels[use.name] = use.cpu_s;
    for (const auto& [name, seconds] : timing.by_kernel) {
      if (seconds > 0) kernels.try_emplace(name, seconds);
    }
  }

  std::map<std::string, double> tasks;
  double total = 0;
  NamedCells experiments;
  NamedCells kernels;
};

void DiffTimes(const RunTimes& before, const RunTimes& after, RunDiff& diff) {
  constexpr size_t kTasksShown = 5;
  diff.totals.push_back({"CPU time of all tasks", before.total, after.total});
  diff.experiments = SideBySide(before.experiments, after.experiments);
  diff.kernels = SideBySide(before.kernels, after.kernels);
  size_t shared = 0;
  for (const auto& [task, seconds] : before.tasks) {
    const auto found = after.tasks.find(task);
    shared += found != after.tasks.end() ? 1 : 0;
    if (found != after.tasks.end() && found->second != seconds) {
      diff.tasks.push_back({task, seconds, found->second});
    }
  }
  std::ranges::stable_sort(diff.tasks, std::greater(), [](const Difference& task) {
    return std::abs(task.after.number() - task.before.number());
  });
  diff.tasks.resize(std::min(diff.tasks.size(), kTasksShown));
  if (!before.tasks.empty() && !after.tasks.empty() &&
      shared < std::max(before.tasks.size(), after.tasks.size())) {
    diff.cautions.push_back(
        fmt::format("The times are of different work: {} and {} tasks, of which {} are in both.",
                    before.tasks.size(), after.tasks.size(), shared));
  }
}

void AddCautions(const std::string& folder, const TimingSummary& timing, RunDiff& diff) {
  if (const std::string warning = timing.BusyWarning(); !warning.empty()) {
    diff.cautions.push_back(fmt::format("In {}, {}.", folder, warning));
  }
  if (timing.cached > 0) {
    diff.cautions.push_back(
        fmt::format("{} took {} tasks from the store, which its wall time and memory leave out.",
                    folder, timing.cached));
  }
}

}  // namespace

RunDiff DiffRuns(const fs::path& before, const fs::path& after) {
  const RunRecord was = Migrated(ReadRunRecord(before));
  const RunRecord now = Migrated(ReadRunRecord(after));
  const Names experiments = Among(was.experiments, now.experiments);
  RunDiff diff{.before = before.string(),
               .after = after.string(),
               .run = Changed(SideBySide(FactsOf(was), FactsOf(now))),
               .settings = Changed(
                   SideBySide(SettingsAmong(was, experiments), SettingsAmong(now, experiments))),
               .tables_removed = Without(was.tables, now.tables),
               .tables_added = Without(now.tables, was.tables),
               .totals = {{"wall time", was.timing.wall_s, now.timing.wall_s}},
               .memory = {"peak memory", was.timing.peak_bytes, now.timing.peak_bytes}};

  const bool means = was.seed != now.seed || was.profile != now.profile;
  for (const std::string& name : Among(was.tables, now.tables)) {
    const Table old_table = ReadRunTable(before, name);
    const Table new_table = ReadRunTable(after, name);
    if (name == "claims") {
      DiffClaims(old_table, new_table, diff);
      continue;
    }
    ++diff.tables_in_both;
    TableDiff table = DiffTables(SchemaNamed(name), old_table, new_table, means);
    if (!table.empty()) diff.tables.push_back(std::move(table));
  }
  std::ranges::stable_sort(diff.tables, std::greater(), LargestChange);

  DiffTimes({before, was.timing}, {after, now.timing}, diff);
  AddCautions(diff.before, was.timing, diff);
  AddCautions(diff.after, now.timing, diff);
  return diff;
}

}  // namespace boltzlab
