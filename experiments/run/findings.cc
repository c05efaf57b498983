#include "experiments/run/findings.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/check.h"
#include "core/base/text.h"
#include "experiments/run/job.h"
#include "experiments/run/read_table.h"
#include "experiments/run/run_sections.h"

namespace boltzlab {
namespace {

bool IsComplete(const Study& study, const FinishedRun& run) {
  return std::ranges::all_of(study.tables, [&](const TableSchema& schema) {
    return run.results.tables.contains(schema.name);
  });
}

Section FailuresSection(const RunRecord& record) {
  Grid grid{{"Task", "Cause"}, {}, true};
  for (const auto& [task, cause] : record.failures) grid.rows.push_back({task, cause});
  return {
      "failures",
      "Tasks that failed",
      {Paragraph{"An experiment with a failed task is left out of this report, claims and all."},
       grid}};
}

std::vector<std::string> Lead(const RunRecord& record) {
  std::vector<std::string> lead = {
      "This run repeats X. Zhao, Y. Hou, D. Song and W. Li, \"A Confident Information First "
      "Principle for "
      "Parametric Reduction and Model Selection of Boltzmann Machines\" (arXiv 1502.01705), and "
      "tests X. "
      "Zhang, \"Rademacher Complexity of the Restricted Boltzmann Machine\". Our copy of the first "
      "lacks "
      "its figures and part of section V, and both leave settings open, so \"not reproduced\" "
      "means: not "
      "under the choices listed below."};
  if (record.profile == "smoke") {
    lead.emplace_back(
        "This is the smoke profile, which only shows that the program works. Its verdicts "
        "are not findings.");
  }
  return lead;
}

}  // namespace

FinishedRun ReadRun(const std::filesystem::path& folder) {
  const RunRecord record = ReadRunRecord(folder);
  if (record.shard_count > 0) {
    throw InputError("{} is shard {} of {}; merge the shards first", folder.string(),
                     record.shard_index, record.shard_count);
  }
  FinishedRun run{record, {SettingsOf(record), {}, ReadTable(folder / "timing.csv")}};
  for (const std::string& name : record.tables) {
    run.results.tables[name] = ReadTable(folder / "tables" / (name + ".csv"));
  }
  return run;
}

std::vector<Claim> ClaimsOf(const FinishedRun& run) {
  std::vector<Claim> claims;
  for (const Study& study : StudiesNamed(run.record.experiments)) {
    if (!study.claims || !IsComplete(study, run)) continue;
    std::ranges::move(study.claims(run.results), std::back_inserter(claims));
  }
  return claims;
}

Document ReportOf(const FinishedRun& run) {
  Document report{"Two papers on Boltzmann machines: which claims hold", Lead(run.record)};
  std::vector<Section>& sections = report.sections;
  const std::vector<Claim> claims = ClaimsOf(run);
  if (!run.record.failures.empty()) sections.push_back(FailuresSection(run.record));
  if (!claims.empty()) sections.push_back(VerdictsSection(claims));
  for (const Study& study : StudiesNamed(run.record.experiments)) {
    if (IsComplete(study, run)) sections.push_back(study.section(run.results));
  }
  if (!claims.empty()) sections.push_back(EvidenceSection(claims));
  sections.push_back(SettingsSection(run.results.settings, run.record.experiments));
  sections.push_back(TimingSection(run.record, run.results.timing));
  sections.push_back(ProvenanceSection(run.record));
  return report;
}

std::string SummaryOf(const FinishedRun& run) {
  const TimingSummary& timing = run.record.timing;
  std::vector<Block> blocks;
  for (const Study& study : StudiesNamed(run.record.experiments)) {
    const auto spent = std::ranges::find(timing.by_experiment, study.name, &NamedSeconds::name);
    const double seconds = spent == timing.by_experiment.end() ? 0 : spent->seconds;
    blocks.emplace_back(
        Heading{fmt::format("{} ({} of work)", study.name, FormatDuration(seconds))});
    if (IsComplete(study, run)) {
      std::ranges::move(study.headline(run.results), std::back_inserter(blocks));
    } else {
      blocks.emplace_back(Paragraph{"Incomplete, because a task failed."});
    }
  }
  if (const std::vector<Claim> claims = ClaimsOf(run); !claims.empty()) {
    Grid ledger;
    for (const Claim& claim : claims) {
      ledger.rows.push_back({claim.id, std::string(NameOf(claim.verdict())), claim.statement});
    }
    blocks.insert(blocks.end(), {Heading{"Claims: " + CountVerdicts(claims)}, ledger});
  }
  blocks.emplace_back(Heading{fmt::format(
      "Computed {} tasks and took {} from the store, in {} on {} thread{}; peak memory {}.",
      timing.computed, timing.cached, FormatDuration(timing.wall_s), run.record.threads,
      run.record.threads == 1 ? "" : "s", FormatBytes(timing.peak_bytes))});
  return ToPlainText(blocks);
}

}  // namespace boltzlab
