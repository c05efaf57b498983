#include "experiments/run/findings.h"

#include <algorithm>
#include <fstream>

#include "core/base/check.h"
#include "experiments/claims/ledger.h"
#include "experiments/run/job.h"
#include "experiments/run/migration.h"
#include "experiments/run/read_table.h"
#include "experiments/studies/robustness/robustness.h"

namespace boltzlab {
namespace {

// The study's claims as if the run had had the variant's settings.
std::vector<Claim> ClaimsUnder(const FinishedRun& run, const Variant& variant, const Study& study) {
  if (!study.claims || std::ranges::count(variant.studies, study.name) == 0) return {};
  Results results{SettingsOf(run.record, variant)};
  for (const TableSchema& schema : study.tables) {
    const auto all = run.results.tables.find(VariantTable(schema.name));
    if (all == run.results.tables.end()) return {};
    results.tables[schema.name] = all->second.Where({{"setting", variant.name}});
  }
  return study.claims(results);
}

void AddRow(const Judgement& claim, const Trial* trial, Table::Row start, Table& table) {
  if (trial != nullptr) {
    const Evidence& piece = claim.Deciding(*trial);
    start.insert(start.end(), {trial->admissible(), piece.measure, piece.interval.value,
                               piece.interval.low, piece.interval.high, trial->objection});
  }
  start.resize(table.columns().size());
  table.Add(std::move(start));
}

Table RobustnessTable(const FinishedRun& run, std::span<const Judgement> claims) {
  Table table(RobustnessSchema().columns);
  for (const Judgement& claim : claims) {
    for (const Trial& trial : claim.trials) {
      if (trial.choices.empty()) continue;
      AddRow(claim, &trial,
             {claim.id, "listed", trial.setting(), NameOf(claim.VerdictUnder(trial)), ""}, table);
    }
    for (const Trial& trial : claim.unmeasured) {
      table.Add({claim.id, "listed", trial.setting(), NameOf(Verdict::kInconclusive), "", false, "",
                 "", "", "", trial.objection});
    }
  }
  for (const auto& [setting, varied] : VariedClaimsOf(run)) {
    for (const Judgement& claim : varied) {
      AddRow(claim, claim.Quoted(),
             {claim.id, "vary", setting, NameOf(claim.verdict()), NameOf(claim.grade)}, table);
    }
  }
  return table;
}

Table ReadUncut(const std::filesystem::path& folder, const std::string& file,
                const RunRecord& record) {
  const std::filesystem::path path = folder / file;
  Table table = ReadTable(path);
  if (const auto written = record.rows.find(file);
      written != record.rows.end() && table.size() < written->second) {
    throw InputError("{} is cut short: it has {} of its {} rows", path.string(), table.size(),
                     written->second);
  }
  // A packed table is not at this path, and has a check of its own.
  if (std::ifstream text(path); text.seekg(-1, std::ios::end) && text.get() != '\n') {
    throw InputError("{} is cut short: row {} has no end", path.string(), table.size());
  }
  return table;
}

}  // namespace

FinishedRun ReadRun(const std::filesystem::path& folder) {
  const RunRecord record = ReadMigratedRecord(folder);
  if (record.shard_count > 0) {
    throw InputError("{} is shard {} of {}; merge the shards first", folder.string(),
                     record.shard_index, record.shard_count);
  }
  FinishedRun run{record, {SettingsOf(record), {}, ReadUncut(folder, "timing.csv", record)}};
  for (const std::string& name : record.tables)
    run.results.tables[name] = ReadUncut(folder, "tables/" + name + ".csv", record);
  MigrateTables(run);
  return run;
}

bool IsComplete(const Study& study, const Results& results) {
  return std::ranges::all_of(study.tables, [&](const TableSchema& schema) {
    return results.tables.contains(schema.name);
  });
}

std::vector<Judgement> ClaimsOf(const FinishedRun& run, const Study& study) {
  if (!study.claims || !IsComplete(study, run.results)) return {};
  std::vector<Claim> claims = study.claims(run.results);
  for (const Variant& variant : run.record.variants) {
    if (variant.listed) robustness::AddTrials(variant, ClaimsUnder(run, variant, study), claims);
  }
  std::vector<Judgement> judged;
  std::ranges::transform(claims, std::back_inserter(judged), Judge);
  return judged;
}

std::vector<Judgement> ClaimsOf(const FinishedRun& run) {
  std::vector<Judgement> claims;
  for (const Study& study : StudiesNamed(run.record.experiments)) {
    std::ranges::move(ClaimsOf(run, study), std::back_inserter(claims));
  }
  return claims;
}

std::vector<VariantClaims> VariedClaimsOf(const FinishedRun& run) {
  std::vector<VariantClaims> all;
  for (const Variant& variant : run.record.variants) {
    if (variant.listed) continue;
    std::vector<Judgement>& judged = all.emplace_back(VariantClaims{variant.Assignments()}).claims;
    for (const Study& study : StudiesNamed(variant.studies)) {
      std::ranges::transform(ClaimsUnder(run, variant, study), std::back_inserter(judged), Judge);
    }
  }
  return all;
}

TableSchema RobustnessSchema() {
  return {.name = kVariantsStudy,
          .columns = {"id", "source", "setting", "verdict", "grade", "admissible", "measure",
                      "our_value", "low", "high", "objection"},
          .keys = {"id", "source", "setting"},
          .findings = {"verdict", "grade", "admissible", "our_value", "low", "high"},
          .exempt = {{{"measure", "objection"}, "how a claim is described is no result"}}};
}

Tables DerivedTables(const FinishedRun& run) {
  const std::vector<Judgement> claims = ClaimsOf(run);
  Tables tables = {{ClaimsSchema().name, ClaimsTable(claims)}};
  if (std::ranges::count(run.record.experiments, kVariantsStudy) > 0) {
    tables[RobustnessSchema().name] = RobustnessTable(run, claims);
  }
  return tables;
}

}  // namespace boltzlab
