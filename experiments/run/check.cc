#include "experiments/run/check.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/base/check.h"
#include "core/base/text.h"
#include "experiments/claims/ledger.h"
#include "experiments/harness/plan.h"
#include "experiments/harness/row_match.h"
#include "experiments/run/findings.h"
#include "experiments/run/job.h"
#include "experiments/run/migration.h"
#include "experiments/run/read_table.h"
#include "experiments/run/verdict_check.h"

namespace boltzlab {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> Obstacles(const RunRecord& run, const RunRecord& reference,
                                   bool statistical) {
  std::vector<std::string> obstacles = InputDifferences(run, reference);
  // Two profiles differ in dozens of settings.
  if (!obstacles.empty() && run.profile != reference.profile) {
    obstacles = {fmt::format("the profile is {}, not {}", run.profile, reference.profile)};
  }
  if (run.shard_count > 0 || reference.shard_count > 0)
    obstacles.emplace_back("one is a shard; merge first");
  if (!reference.failures.empty()) obstacles.emplace_back("the reference has failed tasks");
  if (!statistical && run.seed != reference.seed) {
    obstacles.push_back(
        fmt::format("the seed is {}, not {}, which needs --statistical", run.seed, reference.seed));
  }
  if (!statistical && run.kernel_family != reference.kernel_family) {
    obstacles.push_back(fmt::format("the kernels are {}, not {}, which needs --statistical",
                                    run.kernel_family, reference.kernel_family));
  }
  return obstacles;
}

struct CheckedRun {
  fs::path folder;
  RunRecord record;

  bool Has(const std::string& table) const { return std::ranges::count(record.tables, table) > 0; }
  // A file that the record does not list is not this run's.
  Table Read(const std::string& table) const {
    if (!Has(table)) throw InputError("{} did not write the table {}", folder.string(), table);
    return table == ClaimsSchema().name ? ReadMigratedClaims(folder) : ReadRunTable(folder, table);
  }
};

// As much of the run as the claims of `experiments` rest on.
FinishedRun PartOf(const CheckedRun& run, const Names& experiments) {
  FinishedRun part{run.record, {SettingsOf(run.record)}};
  part.record.experiments = experiments;
  for (const Study& study : StudiesNamed(experiments)) {
    for (const TableSchema& schema : study.claims ? study.tables : std::vector<TableSchema>()) {
      for (const std::string& name : {schema.name, VariantTable(schema.name)}) {
        if (run.Has(name)) part.results.tables[name] = run.Read(name);
      }
    }
  }
  MigrateTables(part);
  return part;
}

// The claims of `experiments` as this program judges them, without the run's variants.
Table OwnSettingsClaims(const CheckedRun& run, const Names& experiments) {
  FinishedRun part = PartOf(run, experiments);
  part.record.variants.clear();
  return ClaimsTable(ClaimsOf(part));
}

// A damaged table fails if it is the run's. If it is the reference's, nothing can be said.
template <class Compare>
TableCheck Guarded(const std::string& table, const Compare& compare) {
  try {
    return compare();
  } catch (const InputError& error) {
    return {.table = table,
            .failures = {{fmt::format("the table is missing or damaged: {}", error.what())}}};
  }
}

bool AddsReplicates(const RunRecord& record) {
  return std::ranges::any_of(record.settings, [](const auto& setting) {
    const auto& [key, value] = setting;
    return (key.ends_with("doublings") || key.ends_with(".pilot")) && value != "0";
  });
}

// `table` with the columns that only `companion` has, from its row that agrees in those of `keys`
// that it has. They are empty where there is no such row.
Table WithCompanion(const Table& table, const Table& companion, const Names& keys) {
  const Names shared = Among(keys, companion.columns());
  const TableRow::Index index = IndexRows(companion, shared);
  Table joined = table;
  for (const std::string& column : companion.columns()) {
    joined = WithColumn(std::move(joined), column, [&](size_t r) {
      const auto found = index.find(KeyTexts(table, r, shared));
      return found == index.end() ? Cell() : companion.At(found->second, column);
    });
  }
  return joined;
}

TableCheck CheckTable(const TableSchema& schema, const CheckedRun& run, const CheckedRun& reference,
                      const CheckOptions& options) {
  const bool joined = options.statistical && reference.Has(schema.companion);
  const auto read = [&](const CheckedRun& side) {
    const Table table = side.Read(schema.name);
    return joined ? WithCompanion(table, side.Read(schema.companion), schema.keys) : table;
  };
  const Table theirs = read(reference);
  // The level is the same with and without --only, and so is the outcome.
  const double false_alarm =
      options.false_alarm / static_cast<double>(reference.record.tables.size());
  return Guarded(schema.name, [&] {
    if (options.statistical && schema.sequential && AddsReplicates(reference.record)) {
      const MatchedRows rows = MatchRows(read(run), theirs, schema.keys);
      return CheckStatistically(schema, rows.run, rows.reference, false_alarm, options.tolerance);
    }
    return options.statistical
               ? CheckStatistically(schema, read(run), theirs, false_alarm, options.tolerance)
               : CheckExactly(schema, read(run), theirs, options.tolerance);
  });
}

TableCheck CheckClaims(const CheckedRun& run, const CheckedRun& reference,
                       const CheckOptions& options) {
  const TableSchema schema = ClaimsSchema();
  const Names& experiments = reference.record.experiments;
  const auto varied = [](const CheckedRun& side) {
    return std::ranges::any_of(side.record.variants, &Variant::listed);
  };
  const auto read = [&](const CheckedRun& side) {
    // Verdicts over many settings are not those over few.
    if (varied(side) && !(varied(run) && varied(reference))) {
      return OwnSettingsClaims(side, options.only.empty() ? side.record.experiments : experiments);
    }
    const Table stored = side.Read(schema.name);
    return options.only.empty()
               ? stored
               : MatchRows(stored, OwnSettingsClaims(side, experiments), schema.keys).run;
  };
  const Table theirs = read(reference);
  return Guarded(schema.name, [&] {
    return options.statistical ? CheckVerdictsStatistically(schema, read(run), theirs,
                                                            reference.record.profile == "smoke")
                               : CheckVerdictsExactly(schema, read(run), theirs, options.tolerance);
  });
}

TableCheck CheckRobustness(const CheckedRun& run, const CheckedRun& reference,
                           const CheckOptions& options) {
  const TableSchema schema = RobustnessSchema();
  const Table theirs = reference.Read(schema.name);
  return Guarded(schema.name, [&] {
    const Table ours = run.Read(schema.name);
    return options.statistical ? CheckShareReversed(schema, ours, theirs)
                               : CheckVerdictsExactly(schema, ours, theirs, options.tolerance);
  });
}

// Only sound tables can be judged, and after a failure in one there is no need to.
void CheckFindingsFollow(const CheckedRun& run, const CheckedRun& reference,
                         std::vector<TableCheck>& checks) {
  if (std::ranges::any_of(checks, &TableCheck::failed)) return;
  const Tables derived =
      DerivedTables(PartOf(run, Among(reference.record.experiments, run.record.experiments)));
  for (const TableSchema& schema : {ClaimsSchema(), RobustnessSchema()}) {
    const auto check = std::ranges::find(checks, schema.name, &TableCheck::table);
    if (check == checks.end() || !derived.contains(schema.name)) continue;
    HoldToOwnTables(schema, run.Read(schema.name), reference.Read(schema.name),
                    derived.at(schema.name), *check);
  }
}

// For a table of the reference that this program has dropped, or that a later one wrote.
TableCheck CheckUnknownTable(const std::string& table, const CheckedRun& run) {
  if (!run.Has(table)) return {.table = table, .failures = {{"the table is missing"}}};
  return {.table = table, .power = "this program does not know the table", .weak = true};
}

void FailOnUnguarded(TableCheck& check) {
  for (const std::string& what : std::exchange(check.unguarded, {})) {
    check.failures.push_back({"the reference lacks " + what, "", 0});
  }
}

}  // namespace

std::vector<TableCheck> CheckRun(const fs::path& run, const fs::path& reference,
                                 const CheckOptions& options) {
  const CheckedRun ours{run, ReadMigratedRecord(run)};
  CheckedRun theirs{reference, ReadMigratedRecord(reference)};
  if (const Names unknown = Without(options.only, theirs.record.experiments); !unknown.empty()) {
    throw InputError("--only names '{}', and the reference has {}", unknown[0],
                     Join(theirs.record.experiments, ", "));
  }
  if (!options.only.empty()) theirs.record.experiments = options.only;
  if (const Names obstacles = Obstacles(ours.record, theirs.record, options.statistical);
      !obstacles.empty()) {
    throw InputError("{} cannot be compared with {}: {}", run.string(), reference.string(),
                     Join(obstacles, "; "));
  }

  std::vector<TableCheck> checks;
  Names lacking =
      options.only.empty() ? Without(ours.record.tables, theirs.record.tables) : Names();
  for (const TableSchema& schema : SchemasOf(theirs.record)) {
    if (theirs.Has(schema.name)) {
      checks.push_back(CheckTable(schema, ours, theirs, options));
    } else if (!options.only.empty() && ours.Has(schema.name)) {
      lacking.push_back(schema.name);
    }
  }
  if (options.only.empty() && theirs.Has(RobustnessSchema().name)) {
    checks.push_back(CheckRobustness(ours, theirs, options));
  }
  checks.push_back(CheckClaims(ours, theirs, options));
  if (options.statistical) CheckFindingsFollow(ours, theirs, checks);
  for (const std::string& table : theirs.record.tables) {
    if (options.only.empty() && std::ranges::count(checks, table, &TableCheck::table) == 0) {
      checks.push_back(CheckUnknownTable(table, ours));
    }
  }
  for (const std::string& table : lacking) {
    checks.push_back({.table = table, .unguarded = {"the whole table"}, .weak = true});
  }
  if (options.strict) std::ranges::for_each(checks, FailOnUnguarded);
  return checks;
}

}  // namespace boltzlab
