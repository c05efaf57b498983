#include "experiments/run/article.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/text.h"
#include "experiments/claims/ledger.h"
#include "experiments/run/job.h"
#include "experiments/run/robustness_section.h"
#include "experiments/run/run_sections.h"
#include "experiments/run/timing_section.h"

namespace boltzlab {
namespace {

Section FailuresSection(const RunRecord& record) {
  Grid grid{{"Task", "Cause"}, {}, true};
  for (const auto& [task, cause] : record.failures) grid.rows.push_back({task, cause});
  return {
      "failures",
      "Tasks that failed",
      {Paragraph{"An experiment with a failed task is left out of this report, claims and all."},
       grid}};
}

Section SourcesSection() {
  return {"papers",
          "The papers",
          {Paragraph{
               "X. Zhao, Y. Hou, D. Song and W. Li, \"A Confident Information First Principle for "
               "Parametric Reduction and Model Selection of Boltzmann Machines\", arXiv "
               "1502.01705. Our copy lacks its figures and part of section V, so we test what its "
               "text says."},
           Paragraph{
               "X. Zhang, \"Rademacher Complexity of the Restricted Boltzmann Machine\", 2018."}}};
}

// Without those that are younger than the run.
Settings RecordedSettings(const RunRecord& record) {
  std::vector<Setting> declared = DefaultSettings(record.profile).declared();
  std::erase_if(declared,
                [&](const Setting& setting) { return !record.settings.contains(setting.key); });
  Settings settings(std::move(declared), ParseProfile(record.profile));
  for (const auto& [key, value] : record.settings) settings.Set(key, value);
  return settings;
}

// Why the conclusions of this run are less than they could be.
std::vector<std::string> Caveats(const FinishedRun& run) {
  const RunRecord& record = run.record;
  std::vector<std::string> caveats = run.caveats;
  if (record.profile == "smoke") {
    caveats.emplace_back(
        "This is the smoke profile, which only shows that the program works. Its grades are not "
        "findings.");
  } else if (std::ranges::none_of(record.variants, &Variant::listed)) {
    caveats.emplace_back(
        "This run lacks the robustness study, so its grades rest on few settings.");
  }
  const Settings defaults = DefaultSettings(record.profile);
  const Settings recorded = RecordedSettings(record);
  std::vector<std::string> departures;
  for (const auto& [key, value] : recorded.values()) {
    const bool is_run = std::ranges::count(record.experiments, key.substr(0, key.find('.'))) > 0;
    const Origin origin = std::ranges::find(defaults.declared(), key, &Setting::key)->origin;
    if (is_run && origin == Origin::kPaper && value != defaults.Text(key)) {
      departures.push_back(fmt::format("{} = {}", key, value));
    }
  }
  if (!departures.empty()) {
    caveats.push_back(
        fmt::format("This run departs from the paper's own settings: {}.", Join(departures, ", ")));
  }
  if (!record.failures.empty()) caveats.emplace_back("Some tasks failed, so evidence is missing.");
  return caveats;
}

}  // namespace

Document ReportOf(const FinishedRun& run) {
  Document report{.title = "Two papers on Boltzmann machines: which claims hold",
                  .lead = Caveats(run),
                  .has_figure_files = true};
  std::vector<Section>& sections = report.sections;
  if (!run.record.failures.empty()) sections.push_back(FailuresSection(run.record));
  if (const std::vector<Block> varied = VariationBlocks(run); !varied.empty()) {
    sections.push_back({"variations", "Your variations", varied});
  }
  std::vector<Judgement> claims;
  std::map<std::string_view, Figure> emblems;
  std::vector<Section> without_claims;
  for (const Study& study : StudiesNamed(run.record.experiments)) {
    if (!study.section || !IsComplete(study, run.results)) continue;
    const std::vector<Judgement> own = ClaimsOf(run, study);
    Section& section =
        (own.empty() ? without_claims : sections).emplace_back(study.section(run.results));
    if (own.empty()) continue;
    section.blocks.emplace_back(FindingsList(own));
    if (study.emblem) emblems[own[0].paper.key] = study.emblem(run.results);
    std::ranges::copy(own, std::back_inserter(claims));
  }
  for (const Paper& paper : kPapers) {
    Section summary = SummarySection(paper, claims);
    if (emblems.contains(paper.key)) summary.blocks.emplace_back(emblems[paper.key]);
    if (!summary.blocks.empty()) report.summaries.push_back(summary);
  }
  if (!claims.empty()) {
    sections.insert(sections.end(),
                    {RobustnessSection(claims), LedgerSection(claims), EvidenceSection(claims)});
  }
  std::ranges::move(without_claims, std::back_inserter(sections));
  sections.push_back(SettingsSection(RecordedSettings(run.record), run.record.experiments));
  sections.push_back(TimingSection(run.record, run.results.timing));
  sections.push_back(ProvenanceSection(run.record));
  sections.push_back(SourcesSection());
  return report;
}

std::string SummaryOf(const FinishedRun& run) {
  const TimingSummary& timing = run.record.timing;
  std::vector<Block> blocks;
  std::vector<Judgement> claims;
  for (const Study& study : StudiesNamed(run.record.experiments)) {
    const auto spent = std::ranges::find(timing.by_experiment, study.name, &NamedSeconds::name);
    const double seconds = spent == timing.by_experiment.end() ? 0 : spent->seconds;
    blocks.emplace_back(
        Heading{fmt::format("{} ({} of work)", study.name, FormatDuration(seconds))});
    if (!IsComplete(study, run.results)) {
      blocks.emplace_back(Paragraph{"Incomplete, because a task failed."});
      continue;
    }
    std::ranges::move(study.headline ? study.headline(run.results) : VariationBlocks(run),
                      std::back_inserter(blocks));
    Grid grades;
    for (Judgement& claim : ClaimsOf(run, study)) {
      grades.rows.push_back({claim.id, Badge(claim.grade), claim.statement});
      claims.push_back(std::move(claim));
    }
    blocks.emplace_back(grades);
  }
  blocks.emplace_back(Heading{fmt::format(
      "Computed {} tasks and took {} from the store, in {} on {} thread{}; peak memory {}.",
      timing.computed, timing.cached, FormatDuration(timing.wall_s), run.record.threads,
      run.record.threads == 1 ? "" : "s", FormatBytes(timing.peak_bytes))});
  for (const Paper& paper : kPapers) {
    const Section summary = SummarySection(paper, claims);
    if (!summary.blocks.empty())
      blocks.insert(blocks.end(), {Heading{summary.title}, summary.blocks[0]});
  }
  for (const std::string& caveat : claims.empty() ? std::vector<std::string>() : Caveats(run)) {
    blocks.emplace_back(Heading{caveat});
  }
  return ToPlainText(blocks);
}

}  // namespace boltzlab
